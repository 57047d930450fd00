package cloud

import (
	"context"
	"time"

	"ccctl/internal/fail"
)

// A pause of 12% of the time so far notices the end within 15%, the call
// included, and makes 66 polls in five minutes.
const (
	firstPause   = 100 * time.Millisecond
	minPause     = 200 * time.Millisecond
	maxPause     = 10 * time.Second
	pausePercent = 12
	// pollPatience is how long polls may fail in a row before waiting is given up.
	pollPatience = 2 * time.Minute
)

func pause(elapsed time.Duration, retryAfter time.Time) time.Duration {
	own := max(minPause, elapsed*pausePercent/100)
	if elapsed < firstPause {
		own = firstPause
	}
	return min(max(own, time.Until(retryAfter)), maxPause)
}

// Wait polls until the request ends or ctx does. r needs only its RequestToken;
// report, if not nil, gets each state. Giving up does not stop the work in AWS,
// so the last state is returned even with an error, and is in the Error too. A
// request that failed or was cancelled is an error.
func (c *Client) Wait(ctx context.Context, r Request, report func(Request)) (Request, error) {
	if err := CheckToken(r.RequestToken); err != nil {
		return r, err
	}
	r, e := c.follow(ctx, r, report)
	if e != nil && r.Status.Final() {
		e.Leftover = c.leftover(ctx, r, "")
	}
	return r, orNil(e)
}

func (c *Client) follow(ctx context.Context, r Request, report func(Request)) (Request, *Error) {
	start := time.Now()
	heard := start
	for polled := false; !r.Status.Final(); polled = true {
		if (polled || r.Status != "") && !Sleep(ctx, pause(time.Since(start), r.retryAfter)) {
			return r, leftRunning(r, stopped(ctx))
		}
		next, e := c.status(ctx, r.RequestToken)
		switch {
		case e == nil:
			r, heard = next.after(r), time.Now()
			if report != nil {
				report(r)
			}
		case ctx.Err() != nil || !worthPolling(r, e, time.Since(heard)):
			return r, leftRunning(r, e)
		}
	}
	return r, r.failure()
}

// worthPolling says whether to go on after a failed poll, having heard nothing
// of the request for the given time.
func worthPolling(r Request, e *Error, quiet time.Duration) bool {
	switch {
	case r.Status == "" || e.Kind == fail.Denied || e.Kind == fail.Invalid:
		return false
	case e.fault == final: // the request was accepted, so even "not found" may be lag
		return quiet < readLag
	}
	return quiet < pollPatience
}

// leftRunning attaches the request to the error that ended the wait for it.
func leftRunning(r Request, e *Error) *Error {
	if e.Kind == fail.TimedOut || e.Kind == fail.Interrupted {
		e.Action = r.Action()
	}
	if r.Status == "" && e.Kind != fail.TimedOut && e.Kind != fail.Interrupted {
		return e // nothing says that there is such a request
	}
	if e.Kind == fail.NotFound { // the resource may well exist
		e.Kind = fail.Failed
	}
	e.Request = &r
	return e
}
