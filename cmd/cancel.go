package cmd

import (
	"time"

	"ccctl/internal/diag"
	"ccctl/internal/resource"

	"github.com/spf13/cobra"
)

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
	client, err := connectForTokens(e, tokens)
	if err != nil {
		return err
	}
	watch := resource.WriteOptions{NoWait: opts.noWait, Timeout: time.Duration(opts.timeout)}
	return printBatch(e, client, client.Cancel(e.ctx, diag.Distinct(tokens), watch), "Identifier")
}
