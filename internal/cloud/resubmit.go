package cloud

import (
	"context"
	"time"
)

const (
	maxSubmissions = 4
	// The pause doubles with each submission, up to the longest.
	resubmitPause, longestResubmitPause = time.Second, 8 * time.Second
	// waitLimit covers the minute that IAM takes to settle, and SQS to free a name.
	waitLimit = 65 * time.Second
)

// retrier decides whether a write that failed and left nothing is sent again.
type retrier struct {
	write *Write
	// waitingSince is when a failure first had a cause that passes.
	waitingSince time.Time
}

// pause waits after the nth submission has failed, and reports whether to make another.
func (t *retrier) pause(ctx context.Context, n int, r Request, e *Error) bool {
	w := t.write
	sendable := w.Body != "" || w.Operation == Delete
	if w.NoWait || r.Status == StatusCancelled || !sendable {
		return false
	}
	awaited := ""
	if w.WaitsFor != nil {
		awaited = w.WaitsFor(e.Code, e.Message)
	}
	switch {
	case awaited != "" && t.waitingSince.IsZero():
		t.waitingSince = time.Now()
		w.note("%s failed with %s; waiting up to a minute for %s", w.action(), e.Code, awaited)
	case awaited != "":
		if time.Since(t.waitingSince) >= waitLimit {
			return false
		}
	case n < maxSubmissions && canResubmit(r):
		w.note("%s failed with %s; sending it again (attempt %d of %d)", r.Action(), r.ErrorCode, n+1, maxSubmissions)
	default:
		return false
	}
	if awaited != "" && w.Waiting != nil {
		w.Waiting(awaited)
	}
	return Sleep(ctx, min(resubmitPause<<(n-1), longestResubmitPause))
}

func canResubmit(r Request) bool {
	switch r.ErrorCode {
	case "Throttling", "NetworkFailure", "ServiceInternalError", "ResourceConflict":
		return r.Status == StatusFailed
	}
	return false
}
