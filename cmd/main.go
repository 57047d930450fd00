// Package cmd is the command line: flags, questions, signals and exit codes.
package cmd

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
)

// Main runs one command and returns its exit code.
func Main(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	delayFirstCollection(args)
	ctx, stop := watchSignals()
	defer stop()
	e := newEnv(ctx, stdin, stdout, stderr)
	err := guard.Run(func() error {
		root := newRoot(e)
		root.SetArgs(append([]string{}, args...))
		command, err := root.ExecuteContextC(ctx)
		if err != nil && !e.started {
			return asUsage(command, err)
		}
		return e.pointToByName(err)
	})
	e.out.Pause()
	e.out.Report(err)
	return exitCode(ctx, err)
}

// asUsage classes what went wrong before a command began: its flags and arguments.
func asUsage(command *cobra.Command, err error) error {
	if _, classified := errors.AsType[*fail.Error](err); classified && cloud.KindOf(err) == fail.None {
		return err
	}
	return fail.Invalidf("%s", strings.TrimSpace(err.Error())).WithHint("see %s --help", command.CommandPath())
}

// errTerminated is the cause of a context that SIGTERM ended.
var errTerminated = fmt.Errorf("terminated: %w", context.Canceled)

// signalEcho is how long a repeat counts as the same signal: timeout(1) and
// other wrappers send one to the process and again to its group.
const signalEcho = 500 * time.Millisecond

// watchSignals ends the context at the first signal, so that a command can say
// what it leaves running. A second signal kills the process.
func watchSignals() (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(context.Background())
	ending := make(chan os.Signal, 1)
	signal.Notify(ending, os.Interrupt, syscall.SIGTERM)
	// A closed pipe must be an error to handle, not death in the middle of a write.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	go func() {
		select {
		case s := <-ending:
			if s == syscall.SIGTERM {
				cancel(errTerminated)
			}
			cancel(nil)
			time.Sleep(signalEcho)
		case <-ctx.Done():
		}
		signal.Stop(ending)
	}()
	return ctx, func() { cancel(nil) }
}

func terminated(ctx context.Context) bool { return errors.Is(context.Cause(ctx), errTerminated) }
