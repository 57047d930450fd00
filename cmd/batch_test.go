package cmd

import (
	"strings"
	"testing"

	"ccctl/internal/cloud"
)

func TestAPanicFailsOneItemOfABatch(t *testing.T) {
	var stdout, stderr strings.Builder
	e := newEnv(t.Context(), nil, &stdout, &stderr)
	names := []string{"a", "b", "c"}
	outcomes := e.runBatch(len(names), func(i int) (cloud.Request, error) {
		if i == 1 {
			panic("boom")
		}
		return cloud.Request{RequestToken: "token", Identifier: names[i], Status: cloud.StatusSuccess}, nil
	})
	code := e.exitCode(e.finishBatch(nil, names, outcomes, "Identifier"))
	if said := stderr.String(); code != exitFailed || strings.Count(stdout.String(), "SUCCESS") != 2 ||
		!strings.HasPrefix(said, "error: internal error: boom\n  hint: this is a bug") || strings.Contains(said, "goroutine") {
		t.Errorf("exit %d:\n%s%s", code, &stdout, said)
	}
}
