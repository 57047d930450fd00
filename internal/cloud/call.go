package cloud

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"ccctl/internal/fail"
)

// retryPolicy bounds one call.
type retryPolicy struct {
	timeout     time.Duration // for each attempt
	maxAttempts attemptCounts
	// grace is how long an attempt in flight may outlive an interruption.
	grace time.Duration
}

// attemptCounts holds a number of failed attempts for each retryClass.
type attemptCounts [numRetryClasses]int

// Read and list handlers get 30 s, and an update begins with a read.
const handlerTimeout = 35 * time.Second

var (
	readPolicy = retryPolicy{
		timeout: handlerTimeout,
		maxAttempts: attemptCounts{
			throttled: 15, transient: 8, noResponse: 2, unreachable: 3, handlerFailed: 3, credentialsExpired: 2,
		},
	}
	// The grace lets Ctrl-C during a submission still learn the request token.
	writePolicy = retryPolicy{
		timeout: handlerTimeout,
		maxAttempts: attemptCounts{
			throttled: 15, transient: 10, noResponse: 2, unreachable: 3, handlerFailed: 3, credentialsExpired: 2,
		},
		grace: time.Second,
	}
	statusPolicy = retryPolicy{timeout: 10 * time.Second, maxAttempts: readPolicy.maxAttempts}
	// An endpoint may lack STS or DescribeType, and most commands can do without.
	optionalPolicy = retryPolicy{
		timeout:     4 * time.Second,
		maxAttempts: attemptCounts{throttled: 6, transient: 2, credentialsExpired: 2},
	}
)

const (
	firstBackoff = 50 * time.Millisecond
	maxBackoff   = 3 * time.Second
)

// callSpec holds a call's retry policy, and the words that name it in errors and the debug log.
type callSpec struct {
	name     string // the API's name for it
	verb     string // the user's
	typeName string
	subject  string // an identifier or a token
	detail   string // for the debug log only
	policy   retryPolicy
}

func (spec callSpec) action() string { return joinWords(spec.verb, spec.typeName, spec.subject) }

func joinWords(words ...string) string {
	var kept []string
	for _, w := range words {
		if w != "" {
			kept = append(kept, w)
		}
	}
	return strings.Join(kept, " ")
}

// sdkMethod is a method of an SDK client, such as GetResource.
type sdkMethod[In, Out, Option any] func(context.Context, In, ...Option) (Out, error)

// invoke is Client.call for one SDK method and its input.
func invoke[In, Out, Option any](
	ctx context.Context, c *Client, spec callSpec, method sdkMethod[In, Out, Option], in In,
) (out Out, e *Error) {
	e = c.call(ctx, spec, func(ctx context.Context) (err error) {
		out, err = method(ctx, in)
		return err
	})
	return out, e
}

// call makes one logical call in the expected account.
func (c *Client) call(ctx context.Context, spec callSpec, send func(context.Context) error) *Error {
	if e := c.checkAccount(ctx); e != nil {
		return e
	}
	return c.retry(ctx, spec, send)
}

// retry calls send, paced by the region's limiter, until it succeeds or the
// policy is spent. send must be safe to repeat.
func (c *Client) retry(ctx context.Context, spec callSpec, send func(context.Context) error) *Error {
	if c.opts.CallTimeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, c.opts.CallTimeout)
		defer cancel()
	}
	var failures attemptCounts
	maybeDelivered := false
	for n := 1; ; n++ {
		e := c.attempt(ctx, spec, n, send)
		if e == nil {
			return nil
		}
		maybeDelivered = maybeDelivered || e.maybeDelivered
		failures[e.class]++
		shouldRetry := failures[e.class] < spec.policy.maxAttempts[e.class] && n != c.cfg.RetryMaxAttempts
		if shouldRetry && e.class == credentialsExpired {
			c.creds.renew()
		}
		if shouldRetry && Sleep(ctx, c.opts.backoff(failures[e.class])) {
			continue
		}
		if ctx.Err() != nil && e.class != notRetryable {
			e = contextError(ctx)
		}
		e.maybeDelivered = maybeDelivered
		if e.Kind == fail.Denied && e.Hint == "" {
			e.Hint = deniedHint(e, spec.verb, spec.typeName)
		}
		if e.Code != CodeNoCredentials {
			e.Action = spec.action()
		}
		return e
	}
}

func (c *Client) attempt(ctx context.Context, spec callSpec, n int, send func(context.Context) error) *Error {
	if e := c.creds.check(ctx); e != nil {
		return e
	}
	if !c.limiter.wait(ctx) {
		return contextError(ctx)
	}
	attemptCtx, cancel := spec.policy.attemptContext(ctx)
	defer cancel()
	start := time.Now()
	var e *Error
	if err := send(attemptCtx); err != nil {
		e = classify(err)
	}
	if e != nil && e.class == credentialsExpired {
		e.Hint = "renew the credentials (for SSO, run: " + ssoLogin(c.creds.profile) + ") and check this computer's clock"
	}
	c.limiter.record(start, e)
	c.trace(spec, n, time.Since(start), e)
	return e
}

// attemptContext ends at the timeout, or the grace after ctx does.
func (p retryPolicy) attemptContext(ctx context.Context) (context.Context, context.CancelFunc) {
	if p.grace == 0 {
		return context.WithTimeout(ctx, p.timeout)
	}
	attemptCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), p.timeout)
	stop := context.AfterFunc(ctx, func() {
		Sleep(attemptCtx, p.grace)
		cancel()
	})
	return attemptCtx, func() { stop(); cancel() }
}

func (c *Client) trace(spec callSpec, n int, took time.Duration, e *Error) {
	if c.opts.Debug == nil {
		return
	}
	outcome := "ok"
	if e != nil {
		outcome = e.Error()
	}
	what := joinWords(c.region, spec.name, spec.typeName, spec.subject, spec.detail)
	c.opts.Debug(fmt.Sprintf("%s (attempt %d, %s): %s", what, n, took.Round(time.Millisecond), outcome))
}

// backoff is the pause after the nth failure: doubling, with the upper half random.
func (o Options) backoff(n int) time.Duration {
	d := min(firstBackoff<<min(n, 10), maxBackoff)
	if o.NoJitter {
		return d
	}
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
