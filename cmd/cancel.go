package cmd

import (
	"cmp"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
)

// cancelSettles is how long a cancellation is watched when no --timeout is given.
const cancelSettles = positiveDuration(5 * time.Second)

type cancelOptions struct {
	noWait  bool
	timeout positiveDuration
}

func newCancel(e *env) *cobra.Command {
	var opts cancelOptions
	c := &cobra.Command{
		Use:   "cancel TOKEN...",
		Short: "Cancel running requests",
		Long: `Ask the service to stop requests, and watch for a few seconds that they do.
Cancelling undoes nothing: a resource may be left half made or half changed.`,
		Example: `  ccctl cancel 26daf9d4-7a63-458c-bb4f-cbd8a53e40f7
  ccctl cancel $(ccctl requests --status running -o id) --timeout 5m`,
		Args: takes(1, -1),
		RunE: func(_ *cobra.Command, args []string) error { return runCancel(e, opts, args) },
	}
	c.Flags().BoolVar(&opts.noWait, "no-wait", false, "print each request as soon as the cancellation is accepted")
	c.Flags().Var(&opts.timeout, "timeout", "wait this long for the requests to stop, and exit 7 if they have not")
	e.serviceFlags(c)
	return c
}

func runCancel(e *env, opts cancelOptions, tokens []string) error {
	client, tokens, err := e.connectForTokens(tokens)
	if err != nil {
		return err
	}
	// Every request is told to stop before any is waited for.
	outcomes := e.runBatch(len(tokens), func(i int) (cloud.Request, error) { return client.Cancel(e.ctx, tokens[i]) })
	if !opts.noWait {
		ctx, cancel := withOptionalTimeout(e.ctx, cmp.Or(opts.timeout, cancelSettles))
		defer cancel()
		e.continueBatch(outcomes, func(r cloud.Request) (cloud.Request, error) {
			line := e.out.Activity("cancel " + r.Action())
			defer line.Clear()
			r, err := client.Wait(ctx, r, nil)
			return r, e.judgeCancel(client, r, err, opts.timeout == 0)
		})
	}
	return e.finishBatch(client, tokens, outcomes, "Identifier")
}

// judgeCancel turns the end of a wait around: here a cancelled request is the success.
func (e *env) judgeCancel(client *cloud.Client, r cloud.Request, err error, mayGoOn bool) error {
	switch {
	case r.Status == cloud.StatusCancelled:
		e.out.Notef("cancelled %s; what it had already done is not undone", r.Action())
		if ce, ok := errors.AsType[*cloud.Error](err); ok && ce.Leftover == cloud.Left {
			e.out.Warnf("the resource %s exists; if this create made it, remove it with: %s", r.Identifier, e.commandLine(client, "delete", r.Type, r.Identifier))
		}
		return nil
	case r.Status == cloud.StatusSuccess:
		return fail.Errorf(fail.Failed, "%s succeeded before it could be cancelled", r.Action())
	case mayGoOn && cloud.KindOf(err) == fail.TimedOut:
		e.out.Notef("%s is still being cancelled; follow it with: %s", r.Action(), e.waitCommand(client, r.RequestToken))
		return nil
	}
	return e.explainRequest(client, err)
}
