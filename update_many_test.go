//go:build unix

package main

import (
	"fmt"
	"io"
	"strings"
	"syscall"
	"testing"

	"github.com/creack/pty"

	"ccctl/internal/sandbox"
)

func TestUpdatesOfManyAreAskedOnce(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]struct {
		answer, meanwhile string
		code, updates     int
	}{
		"yes":                  {answer: "y", updates: 3},
		"no":                   {answer: "n", code: 2},
		"one changes meantime": {answer: "y", meanwhile: "update logs/loggroup g000001 --set Tags.theirs=b", code: 1},
	} {
		s := serveLogGroups(t, 3, sandbox.Options{})
		c := s.command("update logs/loggroup - --set Tags.ours=a")
		c.Stdin = strings.NewReader("g000000\ng000001\ng000002\n")
		attributes := &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1}
		terminal, err := pty.StartWithAttrs(c, &pty.Winsize{Rows: 24, Cols: 80}, attributes)
		if err != nil {
			t.Fatal(err)
		}
		if asked := readUntil(t, terminal, "[y/N]", 1); !strings.Contains(asked, "Update 3 resources in sandbox") {
			t.Errorf("%s: the question: %s", name, asked)
		}
		if want.meanwhile != "" {
			if out, err := s.command(want.meanwhile).CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
		}
		before := s.Calls()[sandbox.OpUpdate]
		fmt.Fprintln(terminal, want.answer)
		said, _ := io.ReadAll(terminal) // it ends in an error when the command closes its side
		_ = c.Wait()
		terminal.Close()
		if updates := s.Calls()[sandbox.OpUpdate] - before; c.ProcessState.ExitCode() != want.code || updates != want.updates {
			t.Errorf("%s: exit %d after %d updates:\n%s", name, c.ProcessState.ExitCode(), updates, said)
		}
	}
}
