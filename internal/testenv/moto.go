package testenv

import (
	"net"
	"net/url"
	"os"
	"testing"
)

// Moto returns the URL of the moto server named by CCCTL_TEST_MOTO, and skips the test when there is none.
// Tests share the server, so each must use names of its own and never reset it.
func Moto(tb testing.TB) string {
	tb.Helper()
	address := os.Getenv("CCCTL_TEST_MOTO")
	if address == "" {
		tb.Skip("set CCCTL_TEST_MOTO to the URL of a moto server on loopback, as .ci/run does")
	}
	parsed, err := url.Parse(address)
	if err != nil || !net.ParseIP(parsed.Hostname()).IsLoopback() {
		tb.Fatalf("CCCTL_TEST_MOTO is %q, and must be a URL such as http://127.0.0.1:5000", address)
	}
	return address
}
