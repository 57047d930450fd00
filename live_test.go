//go:build live

package main

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// TestLive checks ccctl's assumptions against AWS, in the runner's own account
// and region. It makes a few resources that cost nothing, and deletes them:
//
//	CCCTL_LIVE_ACCOUNT=123456789012 go test -tags live -run TestLive -timeout 30m -v .
func TestLive(t *testing.T) {
	account := os.Getenv("CCCTL_LIVE_ACCOUNT")
	if account == "" {
		t.Skip("set CCCTL_LIVE_ACCOUNT to the id of the account to test in")
	}
	env := append(os.Environ(), "CCCTL_SANDBOX=0", "CCCTL_CACHE_DIR="+t.TempDir())
	name := fmt.Sprintf("/ccctl-live-test/%d", time.Now().UnixNano())
	for _, r := range []lifeCycle{logGroupLife(name), parameterLife(name)} {
		t.Run(r.typeName, func(t *testing.T) { r.run(t, env, account) })
	}
	fmt.Print("\n", checkAssumptions(t, account, env), "\n")
}
