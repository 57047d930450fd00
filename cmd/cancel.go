package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/diag"
)

func newCancel(e *env) *cobra.Command {
	var opts writeFlags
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

func runCancel(e *env, opts writeFlags, tokens []string) error {
	client, err := connectForTokens(e, tokens)
	if err != nil {
		return err
	}
	return printBatch(e, client, client.Cancel(e.ctx, diag.Distinct(tokens), opts.options()), "Identifier")
}
