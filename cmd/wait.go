package cmd

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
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
	timeoutFlag(c, &opts.timeout)
	e.serviceFlags(c)
	return c
}

func runWait(e *env, opts waitOptions, tokens []string) error {
	if opts.all == (len(tokens) > 0) {
		return fail.Invalidf("wait takes either request tokens or --all").WithHint("ccctl requests shows the tokens")
	}
	client, tokens, err := e.connectForTokens(tokens)
	if err != nil {
		return err
	}
	ctx, cancel := withOptionalTimeout(e.ctx, opts.timeout)
	defer cancel()
	// Each request is looked at before any is waited for, so that one which has
	// ended is not held up behind those that have not.
	outcomes := e.runBatch(len(tokens), func(i int) (cloud.Request, error) {
		r, err := client.Status(ctx, tokens[i])
		if kind := cloud.KindOf(err); kind == fail.TimedOut || kind == fail.Interrupted {
			r, err = cloud.Request{RequestToken: tokens[i]}, nil // following it says how to resume
		}
		return r, err
	})
	if opts.all {
		running, err := listRequests(ctx, client, cloud.Running())
		if err != nil {
			return err
		}
		if len(running) == 0 {
			e.out.Notef("no request is running in %s", client.Region())
		}
		for _, r := range running {
			tokens, outcomes = append(tokens, r.RequestToken), append(outcomes, outcome{request: r, begun: true})
		}
	}
	e.continueBatch(outcomes, func(r cloud.Request) (cloud.Request, error) {
		r, err := e.follow(ctx, client, r)
		return r, e.explainRequest(client, err)
	})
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
	return client, diag.Distinct(tokens), err
}

func withOptionalTimeout(ctx context.Context, timeout positiveDuration) (context.Context, context.CancelFunc) {
	if timeout == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeout(ctx, time.Duration(timeout))
}

// follow waits for a request with a progress line. If ctx has no deadline, the
// limit is the handler's own.
func (e *env) follow(ctx context.Context, client *cloud.Client, r cloud.Request) (cloud.Request, error) {
	line := e.out.Activity(r.Action())
	defer line.Clear()
	if _, limited := ctx.Deadline(); !limited {
		limit := cloud.DefaultTimeout
		if t, err := e.schema(r.Type, catalog.Cached); err == nil {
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
		e.succeeded(line, "", r)
	}
	return r, err
}
