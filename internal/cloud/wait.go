package cloud

import (
	"context"
	"time"

	"ccctl/internal/fail"
)

// A pause of 12% of the time so far notices the end within 15%, the call
// included, and makes 65 polls in five minutes.
const (
	firstPollInterval   = 100 * time.Millisecond
	minPollInterval     = 200 * time.Millisecond
	maxPollInterval     = 10 * time.Second
	pollIntervalPercent = 12
	// maxPollOutage is how long polls may fail in a row before waiting is given up.
	maxPollOutage = 2 * time.Minute
)

// pollInterval is the time until the next poll. The service's retryAfter can only lengthen it.
func pollInterval(elapsed time.Duration, retryAfter time.Time) time.Duration {
	interval := max(minPollInterval, elapsed*pollIntervalPercent/100)
	if elapsed < firstPollInterval {
		interval = firstPollInterval
	}
	return min(max(interval, time.Until(retryAfter)), maxPollInterval)
}

// Wait polls until the request ends or ctx does. r needs only its RequestToken;
// report, if not nil, gets each state. Giving up does not stop the work in AWS,
// so the last state is returned even with an error, and is in the Error too. A
// request that failed or was cancelled is an error.
func (c *Client) Wait(ctx context.Context, r Request, report func(Request)) (Request, error) {
	if err := CheckToken(r.RequestToken); err != nil {
		return r, err
	}
	r, e := c.poll(ctx, r, report)
	if e != nil && r.Status.Final() {
		e.Leftover = c.findLeftover(ctx, r, "")
	}
	return r, orNil(e)
}

// poll is Wait without the check of the token or the search for a leftover.
func (c *Client) poll(ctx context.Context, r Request, report func(Request)) (Request, *Error) {
	start := time.Now()
	lastAnswer := start
	for polled := false; !r.Status.Final(); polled = true {
		pauseFirst := polled || r.Status != "" // with only a token, the first poll is at once
		if pauseFirst && !Sleep(ctx, pollInterval(time.Since(start), r.retryAfter)) {
			return r, attachRequest(r, contextError(ctx))
		}
		next, e := c.status(ctx, r.RequestToken)
		switch {
		case e == nil:
			r = next.withDefaults(r)
			lastAnswer = time.Now()
			if report != nil {
				report(r)
			}
		case ctx.Err() != nil || !keepPolling(r, e, time.Since(lastAnswer)):
			return r, attachRequest(r, e)
		}
	}
	return r, r.failure()
}

// keepPolling says whether to go on after a failed poll, when polls have
// been failing for the given time.
func keepPolling(r Request, e *Error, outage time.Duration) bool {
	switch {
	case r.Status == "" || e.Kind == fail.Denied || e.Kind == fail.Invalid:
		return false
	case e.class == notRetryable: // the request was accepted, so even "not found" may be lag
		return outage < readLag
	}
	return outage < maxPollOutage
}

// attachRequest attaches the request to the error that ended the wait for it.
func attachRequest(r Request, e *Error) *Error {
	if e.Kind == fail.TimedOut || e.Kind == fail.Interrupted {
		e.Action = r.Action()
	} else if r.Status == "" {
		return e // nothing says that there is such a request
	}
	if e.Kind == fail.NotFound { // the resource may well exist
		e.Kind = fail.Failed
	}
	e.Request = &r
	return e
}
