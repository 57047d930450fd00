//go:build live

package main

import (
	"fmt"
	"os"
	"os/signal"
	"testing"
	"time"
)

// TestLive checks ccctl's assumptions against AWS, in the runner's own account
// and region. It makes a few resources that cost nothing, and deletes them:
//
//	CCCTL_LIVE_ACCOUNT=123456789012 go test -tags live -run TestLive -timeout 0 -v .
func TestLive(t *testing.T) {
	account := os.Getenv("CCCTL_LIVE_ACCOUNT")
	if account == "" {
		t.Skip("set CCCTL_LIVE_ACCOUNT to the id of the account to test in")
	}
	// Ctrl-C ends the ccctl that is running, and must leave this process to clean up.
	ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt)
	defer stop()
	env := append(os.Environ(), "CCCTL_SANDBOX=0", "CCCTL_CACHE_DIR="+t.TempDir())
	name := fmt.Sprintf("/ccctl-live-test/%d", time.Now().UnixNano())
	for _, r := range []lifeCycle{logGroupLife(name), parameterLife(name)} {
		if ctx.Err() == nil {
			t.Run(r.typeName, func(t *testing.T) { r.run(t, env, account) })
		}
	}
	fmt.Print("\n", checkAssumptions(ctx, t, account, env), "\n")
}
