package cmd

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/render"
)

// The exit codes are a released interface.
const (
	exitOK          = 0
	exitFailed      = 1
	exitUsage       = 2
	exitDifferent   = 3
	exitNotFound    = 4
	exitDenied      = 5
	exitNotAllowed  = 6
	exitTimedOut    = 7
	exitPartial     = 8
	exitInterrupted = 130
	exitTerminated  = 143
)

// failure is an error with its exit code and next step. With no err, the user has already been told.
type failure struct {
	code int
	err  error
	hint string
}

func (f *failure) Error() string {
	if f.err == nil {
		return fmt.Sprintf("exit %d", f.code)
	}
	return f.err.Error()
}

func (f *failure) Unwrap() error { return f.err }

func (f *failure) withHint(format string, args ...any) *failure {
	f.hint = fmt.Sprintf(format, args...)
	return f
}

func failf(code int, format string, args ...any) *failure {
	return &failure{code: code, err: fmt.Errorf(format, args...)}
}

// usagef is bad usage or bad input: nothing was sent.
func usagef(format string, args ...any) *failure { return failf(exitUsage, format, args...) }

// reported ends a command with a code and no further message.
func reported(code int) error {
	if code == exitOK {
		return nil
	}
	return &failure{code: code}
}

// asUsage classes what went wrong before a command began: its flags and arguments.
func asUsage(command *cobra.Command, err error) error {
	if _, ok := errors.AsType[*failure](err); ok {
		return err
	}
	return usagef("%s", strings.TrimSpace(err.Error())).withHint("see %s --help", command.CommandPath())
}

// exitCode is the one place where errors become exit codes.
func (e *env) exitCode(err error) int {
	if f, ok := errors.AsType[*failure](err); ok {
		return f.code
	}
	_, unknown := errors.AsType[*catalog.UnknownError](err)
	switch kind := fail.KindOf(err); {
	case err == nil || errors.Is(err, render.ErrClosedPipe):
		return exitOK
	case kind == fail.NotAllowed:
		return exitNotAllowed
	case kind == fail.Different:
		return exitDifferent
	case unknown || kind == fail.Invalid:
		return exitUsage
	case kind == fail.NotFound:
		return exitNotFound
	case kind == fail.Denied:
		return exitDenied
	case kind == fail.TimedOut:
		return exitTimedOut
	case kind == fail.Partial:
		return exitPartial
	case kind == fail.Interrupted:
		if terminated(e.ctx) {
			return exitTerminated
		}
		return exitInterrupted
	}
	return exitFailed
}

// commonCode is the exit code of a command with several outcomes: the code that
// its failures share, or 1 when they differ. Once anything was sent, "nothing
// was sent" is no longer true.
func commonCode(codes []int, sent bool) int {
	code := exitOK
	for _, c := range codes {
		if sent && (c == exitUsage || c == exitNotAllowed) {
			c = exitFailed
		}
		switch {
		case c == exitOK:
		case slices.Contains([]int{exitInterrupted, exitTerminated}, c):
			return c
		case code == exitOK:
			code = c
		case code != c:
			code = exitFailed
		}
	}
	return code
}

// report prints an error with its next step, unless the user has already been told.
func (e *env) report(err error) {
	f, isFailure := errors.AsType[*failure](err)
	if err == nil || errors.Is(err, render.ErrClosedPipe) || isFailure && f.err == nil {
		return
	}
	if findings, ok := errors.AsType[diag.List](err); ok {
		e.out.Findings(findings)
		return
	}
	if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok {
		e.out.Findings(diag.List{unknown.Finding(diag.Range{})})
		return
	}
	message, hint := err.Error(), fail.HintOf(err)
	if message == "" {
		return
	}
	if cloud.KindOf(err) == fail.None && errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	if bug, ok := errors.AsType[*guard.Panic](err); ok {
		hint = "this is a bug in ccctl; ccctl requests shows any write that was sent, and --debug says where it happened"
		if e.flags.debug {
			e.out.Debug(bug.Stack)
		}
	}
	if isFailure && f.hint != "" {
		hint = f.hint
	}
	e.out.Error(message, hint)
}
