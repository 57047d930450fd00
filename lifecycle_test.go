package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// lifeCycle takes one resource from creation to deletion. TestLive runs it
// against AWS, and TestLifeCyclesInTheSandbox keeps it working in between.
type lifeCycle struct {
	typeName, id             string
	before, after, renamed   string // three desired states
	changedPath, changedWant string
}

func logGroupLife(name string) lifeCycle {
	const state = "{LogGroupName: %s, RetentionInDays: %d, Tags: [{Key: b, Value: x}, {Key: a, Value: y}]}"
	return lifeCycle{"AWS::Logs::LogGroup", name,
		fmt.Sprintf(state, name, 1), fmt.Sprintf(state, name, 3), fmt.Sprintf(state, name+"-other", 3), "RetentionInDays", "3"}
}

func parameterLife(name string) lifeCycle {
	const state = "{Name: %s, Type: String, Value: %s, Description: made by a test of ccctl}"
	return lifeCycle{"AWS::SSM::Parameter", name,
		fmt.Sprintf(state, name, "1.1"), fmt.Sprintf(state, name, "1.10"), fmt.Sprintf(state, name+"-other", "1.10"), "Value", "1.10"}
}

// boundedCommand is interrupted if it is stuck. The test's own timeout would skip the cleanup.
func boundedCommand(t *testing.T, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Minute)
	t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "ccctl", args...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	return command
}

func (r lifeCycle) run(t *testing.T, env []string, account string) {
	ccctl := func(code int, stdin, verb string, args ...string) string {
		t.Helper()
		command := boundedCommand(t, append([]string{verb, r.typeName, "--account", account}, args...)...)
		var stderr strings.Builder
		command.Env, command.Stdin, command.Stderr = env, strings.NewReader(stdin), &stderr
		out, err := command.Output()
		if command.ProcessState.ExitCode() != code {
			t.Fatalf("%s %q: %v, want exit %d\n%s%s", verb, args, err, code, out, stderr.String())
		}
		return strings.TrimSpace(string(out))
	}
	t.Cleanup(func() { ccctl(0, "", "delete", r.id, "--yes", "--ignore-not-found") })

	token := rand.Text()
	for range 2 { // the second is a replay, and not AlreadyExists
		if id := ccctl(0, r.before, "create", "-f", "-", "--client-token", token, "-o", "id"); id != r.id {
			t.Fatalf("created %q, want %q", id, r.id)
		}
	}
	ccctl(1, r.before, "create", "-f", "-")
	ccctl(0, r.before, "diff", r.id, "-f", "-")
	ccctl(0, ccctl(0, "", "get", r.id, "-o", "yaml"), "diff", r.id, "-f", "-")
	ccctl(3, r.after, "diff", r.id, "-f", "-")
	if got := ccctl(0, r.after, "update", r.id, "-f", "-", "--query", "Properties."+r.changedPath, "-o", "text"); got != r.changedWant {
		t.Errorf("%s is %q after the update, want %q", r.changedPath, got, r.changedWant)
	}
	ccctl(0, r.after, "diff", r.id, "-f", "-")
	ccctl(6, r.renamed, "update", r.id, "-f", "-")
	if listed := ccctl(0, "", "list", "-o", "id"); !strings.Contains(listed, r.id) {
		t.Errorf("%s is not listed", r.id)
	}
	ccctl(0, "", "delete", r.id, "--yes")
	ccctl(4, "", "get", r.id)
	ccctl(4, "", "delete", r.id, "--yes")
}

func TestLifeCyclesInTheSandbox(t *testing.T) {
	for _, r := range []lifeCycle{logGroupLife("/test/a"), parameterLife("/test/a")} {
		t.Run(r.typeName, func(t *testing.T) {
			t.Parallel()
			r.run(t, append(offline(t.TempDir()), "CCCTL_SANDBOX=1"), "123456789012")
		})
	}
}
