// Package fail has the one error that ccctl reports: a message, the next step,
// and a kind from which the exit code follows.
package fail

import (
	"context"
	"errors"
	"fmt"

	"ccctl/internal/diag"
)

// Kind sorts failures by what the caller does next.
type Kind int

const (
	// None is the kind of a nil error.
	None Kind = iota
	// Failed means that the service refused, a request failed, or going on would not be safe.
	Failed
	// Invalid means that the input or the settings are wrong, and nothing was sent.
	Invalid
	// NotFound means that the resource or the request does not exist.
	NotFound
	// Denied means no credentials, bad credentials or a missing permission.
	Denied
	// NotAllowed means that the plan destroys something without the flag for it, and nothing was sent.
	NotAllowed
	// TimedOut means that the deadline passed. An accepted request is still running.
	TimedOut
	// Interrupted means that a signal came. An accepted request is still running.
	Interrupted
	// OutcomeUnknown means that a write was sent and no answer came.
	OutcomeUnknown
	// Partial means that a listing stopped before its end.
	Partial
	// Different means that a comparison found differences.
	Different
)

// Error is a failure as the user sees it. Other error types convert to it with an As method.
type Error struct {
	Kind Kind
	// Message is empty when the user has already been told.
	Message string
	// Hint holds the next steps, one a line.
	Hint string
	// Flags are those that would lift a NotAllowed, if any would.
	Flags []string
	Cause error
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// Errorf makes an error. As in fmt.Errorf, %w wraps a cause.
func Errorf(kind Kind, format string, args ...any) *Error {
	err := fmt.Errorf(format, args...)
	return &Error{Kind: kind, Message: err.Error(), Cause: errors.Unwrap(err)}
}

// Invalidf is Errorf for bad usage or bad input.
func Invalidf(format string, args ...any) *Error { return Errorf(Invalid, format, args...) }

// WithHint sets the next steps, and returns e.
func (e *Error) WithHint(format string, args ...any) *Error {
	e.Hint = fmt.Sprintf(format, args...)
	return e
}

// Reported ends a command whose failures have all been shown. It is nil for None.
func Reported(kind Kind) error {
	if kind == None {
		return nil
	}
	return &Error{Kind: kind}
}

// KindOf returns the kind of any error. The outermost one that has a kind decides.
func KindOf(err error) Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	_, findings := errors.AsType[diag.List](err)
	switch {
	case err == nil:
		return None
	case findings:
		return Invalid
	case errors.Is(err, context.Canceled):
		return Interrupted
	}
	return Failed
}

// HintOf returns the outermost hint in err, or "".
func HintOf(err error) string {
	e, ok := errors.AsType[*Error](err)
	switch {
	case !ok:
		return ""
	case e.Hint != "":
		return e.Hint
	}
	return HintOf(e.Cause)
}
