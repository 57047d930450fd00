package cloud

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"ccctl/internal/fail"
)

// policy bounds one call.
type policy struct {
	deadline time.Duration // for each attempt
	attempts [faults]int   // how many attempts may end in each kind of fault
	// grace is how long an attempt in flight may outlive an interruption.
	grace time.Duration
}

// Read and list handlers get 30 s, and an update begins with a read.
const handlerDeadline = 35 * time.Second

var (
	readPolicy = policy{
		deadline: handlerDeadline,
		attempts: [faults]int{throttled: 15, broken: 8, silent: 2, unreachable: 3, handler: 3, expired: 2},
	}
	// The grace lets Ctrl-C during a submission still learn the request token.
	writePolicy = policy{
		deadline: handlerDeadline,
		attempts: [faults]int{throttled: 15, broken: 10, silent: 2, unreachable: 3, handler: 3, expired: 2},
		grace:    time.Second,
	}
	statusPolicy = policy{deadline: 10 * time.Second, attempts: readPolicy.attempts}
	// An endpoint may lack STS or DescribeType, and most commands can do without.
	optionalPolicy = policy{deadline: 4 * time.Second, attempts: [faults]int{throttled: 6, broken: 2, expired: 2}}
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 3 * time.Second
)

// operation describes a call for errors and the debug log.
type operation struct {
	name     string // the API's name for it
	verb     string // the user's
	typeName string
	subject  string // an identifier or a token
	detail   string // for the debug log only
	policy   policy
}

func (op operation) action() string { return joinWords(op.verb, op.typeName, op.subject) }

func joinWords(words ...string) string {
	var kept []string
	for _, w := range words {
		if w != "" {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, " ")
}

// call makes one logical call in the expected account.
func (c *Client) call(ctx context.Context, op operation, send func(context.Context) error) *Error {
	if e := c.guardAccount(ctx); e != nil {
		return e
	}
	return c.retry(ctx, op, send)
}

// retry calls send, paced by the region's limiter, until it succeeds or the
// policy is spent. send must be safe to repeat.
func (c *Client) retry(ctx context.Context, op operation, send func(context.Context) error) *Error {
	if c.opts.Patience > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.opts.Patience)
		defer cancel()
	}
	var seen [faults]int
	unanswered := false
	for n := 1; ; n++ {
		e := c.attempt(ctx, op, n, send)
		if e == nil {
			return nil
		}
		unanswered = unanswered || e.unanswered
		seen[e.fault]++
		again := seen[e.fault] < op.policy.attempts[e.fault] && n != c.cfg.RetryMaxAttempts
		if again && e.fault == expired {
			c.creds.renew()
		}
		if again && Sleep(ctx, backoff(seen[e.fault])) {
			continue
		}
		if ctx.Err() != nil && e.fault != final {
			e = stopped(ctx)
		}
		e.unanswered = unanswered
		if e.Kind == fail.Denied && e.Hint == "" {
			e.Hint = deniedHint(e, op.verb, op.typeName)
		}
		if e.Code != CodeNoCredentials {
			e.Action = op.action()
		}
		return e
	}
}

func (c *Client) attempt(ctx context.Context, op operation, n int, send func(context.Context) error) *Error {
	if e := c.creds.check(ctx); e != nil {
		return e
	}
	if !c.limiter.wait(ctx) {
		return stopped(ctx)
	}
	limited, cancel := op.policy.limit(ctx)
	defer cancel()
	start := time.Now()
	var e *Error
	if err := send(limited); err != nil {
		e = classify(err)
	}
	c.limiter.record(start, e != nil && e.fault == throttled)
	c.trace(op, n, time.Since(start), e)
	return e
}

// limit returns the context for one attempt.
func (p policy) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.grace == 0 {
		return context.WithTimeout(ctx, p.deadline)
	}
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.deadline)
	stop := context.AfterFunc(ctx, func() {
		Sleep(limited, p.grace)
		cancel()
	})
	return limited, func() { stop(); cancel() }
}

func (c *Client) trace(op operation, n int, took time.Duration, e *Error) {
	if c.opts.Debug == nil {
		return
	}
	outcome := "ok"
	if e != nil {
		outcome = e.Error()
	}
	c.opts.Debug(fmt.Sprintf("%s (attempt %d, %s): %s",
		joinWords(c.region, op.name, op.typeName, op.subject, op.detail), n, took.Round(time.Millisecond), outcome))
}

// backoff is the pause after the nth failure: doubling, with the upper half random.
func backoff(n int) time.Duration {
	d := min(firstBackoff<<min(n, 10), maxBackoff)
	return d/2 + rand.N(d/2)
}

// Sleep reports whether d passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return ctx.Err() == nil
}
