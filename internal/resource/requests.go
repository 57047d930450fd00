package resource

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"ccctl/internal/batch"
	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
)

// cancelWatch is how long a cancellation is watched when no timeout is given.
const cancelWatch = 5 * time.Second

// ListRequests returns the requests that pass the filter, newest first. With an
// error, it returns those that were read before it.
func (c *Client) ListRequests(ctx context.Context, filter cloud.RequestFilter) ([]cloud.Request, error) {
	var requests []cloud.Request
	var lastErr error
	seen := map[string]bool{} // a new request shifts the pages
	for page, err := range c.Cloud.ListRequests(ctx, filter) {
		for _, r := range page {
			if filter.Allows(r) && !seen[r.RequestToken] {
				requests = append(requests, r)
				seen[r.RequestToken] = true
			}
		}
		lastErr = err
	}
	slices.SortStableFunc(requests, func(a, b cloud.Request) int { return b.Time.Compare(a.Time) })
	return requests, lastErr
}

// Wait follows requests to their end, or with no tokens all that are running.
// With no timeout, each may take as long as its handler in types allows.
func (c *Client) Wait(
	ctx context.Context,
	tokens []string,
	types *catalog.Catalog,
	timeout time.Duration,
) (*batch.Batch, error) {
	limited := ctx
	if timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, timeout)
		defer cancel()
	}
	// Each request is looked at before any is waited for, so that one which has
	// ended is not held up behind those that have not.
	b := c.newBatch(tokens...)
	b.Run(ctx, func(i int) (cloud.Request, error) {
		r, err := c.Cloud.Status(limited, tokens[i])
		if kind := cloud.KindOf(err); kind == fail.TimedOut || kind == fail.Interrupted {
			return cloud.Request{RequestToken: tokens[i]}, nil // following it says how to resume
		}
		return r, err
	})
	if len(tokens) == 0 {
		if err := c.addRunning(limited, b); err != nil {
			return nil, err
		}
	}
	b.Continue(func(r cloud.Request) (cloud.Request, error) {
		ctx, cancel := context.WithTimeout(limited, cmp.Or(timeout, handlerLimit(types, r)))
		defer cancel()
		return c.follow(ctx, r)
	})
	return b, nil
}

func (c *Client) addRunning(ctx context.Context, b *batch.Batch) error {
	running, err := c.ListRequests(ctx, cloud.Running())
	if err != nil {
		return err
	}
	if len(running) == 0 {
		c.Events.Notef("no request is running in %s", c.Cloud.Region())
	}
	for _, r := range running {
		b.Items = append(b.Items, batch.Item{Name: r.RequestToken, Started: true, Request: r})
	}
	return nil
}

func handlerLimit(types *catalog.Catalog, r cloud.Request) time.Duration {
	t, err := types.Load(r.Type)
	if err != nil {
		return cloud.DefaultTimeout
	}
	return HandlerTimeout(t, r.Operation)
}

func (c *Client) follow(ctx context.Context, r cloud.Request) (cloud.Request, error) {
	task := &event.Task{Action: r.Action()}
	defer c.Events.Start(task)()
	progress := func(r cloud.Request) { c.Events(event.Progress{Task: task, Request: r}) }
	if r.Status != "" {
		progress(r)
	}
	r, err := c.Cloud.Wait(ctx, r, progress)
	if err == nil {
		c.succeeded(task, r)
	}
	return r, c.Explain(err)
}

// Cancel tells every request to stop, and then watches that they do. Only with a timeout must they have.
func (c *Client) Cancel(ctx context.Context, tokens []string, opts WriteOptions) *batch.Batch {
	b := c.newBatch(tokens...)
	b.Run(ctx, func(i int) (cloud.Request, error) { return c.Cloud.Cancel(ctx, tokens[i]) })
	if opts.NoWait {
		return b
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, cancelWatch))
	defer cancel()
	b.Continue(func(r cloud.Request) (cloud.Request, error) {
		defer c.Events.Start(&event.Task{Action: "cancel " + r.Action()})()
		r, err := c.Cloud.Wait(ctx, r, nil)
		if opts.Timeout == 0 && cloud.KindOf(err) == fail.TimedOut {
			c.Events.Notef(
				"%s is still being cancelled; follow it with: %s",
				r.Action(),
				c.Target.Command("wait", r.RequestToken),
			)
			return r, nil
		}
		return r, c.checkCancelled(r, err)
	})
	return b
}

// checkCancelled turns the end of a wait around: here a cancelled request is the success.
func (c *Client) checkCancelled(r cloud.Request, err error) error {
	switch r.Status {
	case cloud.StatusCancelled:
		c.Events.Notef("cancelled %s; what it had already done is not undone", r.Action())
		if service, ok := errors.AsType[*cloud.Error](err); ok && service.Leftover == cloud.Left {
			c.Events.Warnf("the resource %s exists; if this create made it, remove it with: %s",
				r.Identifier, c.Target.Command("delete", r.Type, r.Identifier))
		}
		return nil
	case cloud.StatusSuccess:
		return fail.Errorf(fail.Failed, "%s succeeded before it could be cancelled", r.Action())
	}
	return c.Explain(err)
}
