package cmd

import (
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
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
	client, err := connectForTokens(e, tokens)
	if err != nil {
		return err
	}
	types, err := e.catalog()
	if err != nil {
		return err
	}
	requests, err := client.Wait(e.ctx, diag.Distinct(tokens), types, time.Duration(opts.timeout))
	if err != nil {
		return err
	}
	return printBatch(e, client, requests, "Identifier")
}

// connectForTokens checks request tokens, and connects.
func connectForTokens(e *env, tokens []string) (*resource.Client, error) {
	for _, token := range tokens {
		if err := cloud.CheckToken(token); err != nil {
			return nil, err
		}
	}
	return e.resources()
}
