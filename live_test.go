//go:build live

package main

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// TestLive checks ccctl's assumptions against AWS, in the runner's own account
// and region. It makes a log group and an SSM parameter, and deletes them:
//
//	CCCTL_LIVE_ACCOUNT=123456789012 go test -tags live -run TestLive -v .
func TestLive(t *testing.T) {
	account := os.Getenv("CCCTL_LIVE_ACCOUNT")
	if account == "" {
		t.Skip("set CCCTL_LIVE_ACCOUNT to the id of the account to test in")
	}
	name := fmt.Sprintf("/ccctl-live-test/%d", time.Now().UnixNano())
	for _, r := range []lifeCycle{logGroupLife(name), parameterLife(name)} {
		t.Run(r.typeName, func(t *testing.T) {
			r.run(t, append(os.Environ(), "CCCTL_SANDBOX=0", "CCCTL_CACHE_DIR="+t.TempDir()), account)
		})
	}
}
