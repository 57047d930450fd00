package cmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/schema"
)

type waitOptions struct {
	all     bool
	timeout positiveDuration
}

func newWait(e *env) *cobra.Command {
	var opts waitOptions
	c := &cobra.Command{
		Use:   "wait (TOKEN... | --all)",
		Short: "Follow requests to their end",
		Long: `Follow requests until they end, and exit as the writes themselves would have.
Giving up, by --timeout or Ctrl-C, leaves them running.`,
		Example: `  ccctl wait 26daf9d4-7a63-458c-bb4f-cbd8a53e40f7
  ccctl wait "$(ccctl create -f db.yaml --no-wait -o id)" --timeout 30m
  ccctl wait --all -o json`,
		RunE: func(_ *cobra.Command, args []string) error { return runWait(e, opts, args) },
	}
	c.Flags().BoolVar(&opts.all, "all", false, "follow every request that is running in the region")
	c.Flags().Var(&opts.timeout, "timeout", "stop waiting after this long (default: the handler's own limit)")
	e.serviceFlags(c)
	return c
}

func runWait(e *env, opts waitOptions, tokens []string) error {
	if opts.all == (len(tokens) > 0) {
		return usagef("wait takes either request tokens or --all").withHint("ccctl requests shows the tokens")
	}
	client, tokens, err := e.connectForTokens(tokens)
	if err != nil {
		return err
	}
	ctx, cancel := withOptionalTimeout(e.ctx, opts.timeout)
	defer cancel()
	known := make([]cloud.Request, len(tokens))
	for i, token := range tokens {
		known[i].RequestToken = token
	}
	if opts.all {
		if known, err = listRequests(ctx, client, cloud.Running()); err != nil {
			return err
		}
		if len(known) == 0 {
			e.out.Notef("no request is running in %s", client.Region())
		}
		for _, r := range known {
			tokens = append(tokens, r.RequestToken)
		}
	}
	outcomes := e.runBatch(len(known), func(i int) (cloud.Request, error) {
		r, err := e.follow(ctx, client, known[i])
		return r, e.explainRequest(client, err)
	})
	// A request that was still in the queue is running all the same.
	for i, o := range outcomes {
		if !o.begun && e.ctx.Err() != nil {
			r, err := client.Wait(e.ctx, known[i], nil)
			outcomes[i] = outcome{r, e.explainRequest(client, err), true}
		}
	}
	return e.finishBatch(client, tokens, outcomes, "Identifier")
}

// connectForTokens checks request tokens, drops repeats, and connects.
func (e *env) connectForTokens(tokens []string) (*cloud.Client, []string, error) {
	for _, token := range tokens {
		if err := cloud.CheckToken(token); err != nil {
			return nil, nil, err
		}
	}
	client, err := e.client()
	return client, distinct(tokens), err
}

func withOptionalTimeout(ctx context.Context, timeout positiveDuration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(timeout))
}

// follow waits for a request with a progress line. If ctx has no deadline, the
// limit is the handler's own, which is known once the request's type is.
func (e *env) follow(ctx context.Context, client *cloud.Client, r cloud.Request) (cloud.Request, error) {
	line := e.out.Activity(r.Action())
	defer line.Clear()
	if _, limited := ctx.Deadline(); !limited {
		if r.Status == "" {
			first, err := client.Status(ctx, r.RequestToken)
			if err != nil && ctx.Err() == nil {
				return r, err
			} else if err == nil {
				r = first
			}
		}
		limit := cloud.DefaultTimeout
		if t, err := e.offlineType(r.Type); err == nil {
			limit = t.Timeout(schema.Operation(r.Operation.Verb()))
		}
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	if r.Status != "" {
		e.showProgress(line, "", r)
	}
	r, err := client.Wait(ctx, r, func(r cloud.Request) { e.showProgress(line, "", r) })
	if err == nil {
		line.Done(doneText(r))
	}
	return r, err
}
