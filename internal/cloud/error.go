package cloud

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"ccctl/internal/fail"
)

// Codes that callers act on. Exceptions lose their "Exception" suffix, so an
// exception and a FAILED request with the same cause mostly have the same code.
const (
	CodeAlreadyExists = "AlreadyExists"
	CodeTypeNotFound  = "TypeNotFound"
	CodeUnsupported   = "UnsupportedAction"
	CodeValidation    = "Validation"
	CodeTokenConflict = "ClientTokenConflict"
	CodeConcurrent    = "ConcurrentOperation"
	CodeNoRequest     = "RequestTokenNotFound"

	// These are ccctl's own, and mean that no call can succeed.
	CodeNoCredentials = "NoCredentials"
	CodeNoRegion      = "NoRegion"
	CodeWrongAccount  = "WrongAccount"
	CodeUnreachable   = "Unreachable"
)

// Error is any failure of this package.
type Error struct {
	Kind fail.Kind
	// Code is the service's code, one of ccctl's own, or empty.
	Code string
	// Message may quote the service, and so a write-only value.
	Message string
	// Hint names the next step, when there is one.
	Hint string
	// Action is what was being done, such as "get AWS::S3::Bucket logs".
	Action string
	// Request is the last known state of the request, if one was accepted.
	Request *Request
	// ClientToken is set when a write may have been accepted without our hearing
	// of it. Sending the same write with it again is safe.
	ClientToken string
	// Leftover is set for a failed or cancelled create.
	Leftover Leftover

	class retryClass
	// maybeDelivered is set when some attempt may have arrived though no answer did.
	maybeDelivered bool
	cause          error
}

var stockMessage = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^Resource of type '(.+)' with identifier '(.+)' (was not found|already exists)\.$`)
})

func (e *Error) Error() string {
	// The service's own text for these two only repeats the type and the identifier.
	stock := stockMessage().FindStringSubmatch(e.Message)
	if stock != nil && strings.HasSuffix(e.Action, stock[1]+" "+stock[2]) {
		return e.Action + ": it " + stock[3] + " (" + e.Code + ")"
	}
	var parts []string
	if e.Action != "" {
		parts = append(parts, e.Action)
	}
	if e.Code != "" && !e.hasLocalCode() {
		parts = append(parts, e.Code)
	}
	if e.Message != "" {
		parts = append(parts, e.Message)
	}
	return strings.Join(parts, ": ")
}

func (e *Error) Unwrap() error { return e.cause }

// As lets e be reported as any other failure.
func (e *Error) As(target any) bool {
	failure, ok := target.(**fail.Error)
	if ok {
		*failure = &fail.Error{Kind: e.Kind, Message: e.Error(), Hint: e.Hint}
	}
	return ok
}

func (e *Error) hasLocalCode() bool {
	switch e.Code {
	case CodeNoCredentials, CodeNoRegion, CodeWrongAccount, CodeUnreachable:
		return true
	}
	return false
}

func (e *Error) clone() *Error {
	c := *e
	return &c
}

// KindOf returns the Kind of the *Error in err, or fail.None if there is none.
func KindOf(err error) fail.Kind {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Kind
	}
	return fail.None
}

// CodeOf returns the Code of the *Error in err, or "" if there is none.
func CodeOf(err error) string {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Code
	}
	return ""
}

// IsNotFound reports whether the service said that the thing does not exist.
// No other failure means that.
func IsNotFound(err error) bool { return KindOf(err) == fail.NotFound }

// IsFatal reports whether err is about the caller and not about one call, so
// that every other call would end the same way.
func IsFatal(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	misconfigured := e.Code == CodeNoCredentials || e.Code == CodeNoRegion || e.Code == CodeWrongAccount
	return misconfigured || e.Kind == fail.Interrupted || e.class == credentialsExpired
}

// IsRegionWide reports whether every call in the same region would end as err
// did, because there is no connection or the credentials are not accepted there.
func IsRegionWide(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return false
	}
	rejected := e.badCredentials() && e.Code != "InvalidCredentials" // that code comes from one type's handler
	return rejected || e.Code == CodeUnreachable
}

func (e *Error) badCredentials() bool {
	return e.Code != "AccessDenied" && kindOfCode(e.Code) == fail.Denied
}

func invalid(format string, args ...any) *Error {
	return &Error{Kind: fail.Invalid, Message: fmt.Sprintf(format, args...)}
}

// contextError is the error for a context that has ended.
func contextError(ctx context.Context) *Error {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return &Error{Kind: fail.TimedOut, Message: "timed out", cause: context.Cause(ctx)}
	}
	return &Error{Kind: fail.Interrupted, Message: "interrupted", cause: errors.Join(ctx.Err(), context.Cause(ctx))}
}

// orNil keeps a nil *Error from becoming a non-nil error.
func orNil(e *Error) error {
	if e == nil {
		return nil
	}
	return e
}
