package cmd

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"golang.org/x/term"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/render"
	"ccctl/internal/sandbox"
)

var errNoTerminal = errors.New("not a terminal")

// confirm asks before an action such as "delete 2 resources", naming the
// account and the regions, by default the client's. It returns nil on a yes, or under --yes.
func (e *env) confirm(action string, regions ...string) error {
	if e.flags.yes {
		return nil
	}
	where, err := e.where(regions...)
	if err != nil {
		return err
	}
	action = render.Escape(action + " in " + where)
	answer, err := e.ask(e.out.Err.Bold(strings.ToUpper(action[:1])+action[1:]+"?") + " [y/N] ")
	switch {
	case errors.Is(err, errNoTerminal):
		return fail.Invalidf("cannot ask for confirmation to %s: %w", action, err).WithHint("add --yes to go ahead")
	case err != nil:
		return err
	case !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes"):
		return fail.Invalidf("not confirmed; nothing was sent")
	}
	return nil
}

// ask reads one line from the user's terminal.
func (e *env) ask(prompt string) (string, error) {
	input := e.stdin
	if !isTerminal(input) {
		if !e.files.UsedStdin() || !isTerminal(e.stderr) {
			return "", errNoTerminal
		}
		name := "/dev/tty"
		if runtime.GOOS == "windows" {
			name = "CONIN$"
		}
		terminal, err := os.Open(name)
		if err != nil {
			return "", errNoTerminal
		}
		defer terminal.Close()
		input = terminal
	}
	defer e.out.Pause()()
	e.out.Message(prompt)
	if terminal, ok := input.(io.Writer); ok && !isTerminal(e.stderr) {
		_, _ = io.WriteString(terminal, prompt) // or the command would wait on a question that nobody sees
	}
	line, err := guard.Interruptibly(e.ctx, func() (string, error) { return bufio.NewReader(input).ReadString('\n') })
	if err != nil {
		e.out.Message("\n")
	}
	if errors.Is(err, io.EOF) {
		return "", nil
	}
	return strings.TrimSpace(line), err
}

// isTerminal takes a reader or a writer.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}

// where names the account and region that a write would go to. It fails when no
// write could go there, so that nobody is asked a question in vain.
func (e *env) where(regions ...string) (string, error) {
	client, err := e.client()
	if err != nil {
		return "", err
	}
	identity, err := client.Identity(e.ctx)
	region := cmp.Or(diag.Join(regions, "and"), client.Region())
	place := "account " + identity.Account
	switch {
	case cloud.IsFatal(err):
		return "", err
	case e.flags.sandbox:
		return "sandbox, " + region, nil
	case err != nil:
		place = "an account that could not be identified"
	case identity.Account == sandbox.DefaultAccount && strings.HasSuffix(identity.ARN, ":user/sandbox"):
		place = "sandbox"
	}
	if client.Endpoint() != "" {
		return fmt.Sprintf("%s, %s, at %s", place, region, client.Endpoint()), nil
	}
	return place + ", " + region, nil
}
