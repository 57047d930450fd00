package cmd

import (
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

type waitOptions struct {
	all     bool
	goal    []string
	timeout positiveDuration
}

func newWait(e *env) *cobra.Command {
	var opts waitOptions
	c := &cobra.Command{
		Use:   "wait (TOKEN... | --all | TYPE ID... --for GOAL)",
		Short: "Follow requests to their end, or wait for a resource",
		Long: `Follow requests until they end, and exit as the writes themselves would have.
Giving up, by --timeout or Ctrl-C, leaves them running.

With --for, read a resource until it has a value, and print it, or until it is
gone. ID may be an ARN, which needs no TYPE. The exit code is 7 after --timeout,
which is two hours unless it is given.`,
		Example: `  ccctl wait 26daf9d4-7a63-458c-bb4f-cbd8a53e40f7
  ccctl wait "$(ccctl create -f db.yaml --no-wait -o id)" --timeout 30m
  ccctl wait --all -o json
  ccctl wait dbinstance ledger --for DBInstanceStatus=available --timeout 10m
  ccctl wait arn:aws:sqs:eu-west-1:123456789012:jobs --for delete`,
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(opts.goal) == 0 && (e.flags.byName || namesResource(args)):
				return fail.Invalidf("waiting for a resource needs --for").
					WithHint("add --for PATH=VALUE or --for delete")
			case len(opts.goal) == 0:
				return runWait(e, opts, args)
			case opts.all:
				return fail.Invalidf("--all follows requests, so it cannot go with --for")
			}
			if err := takesNamed(-1)(c, args); err != nil {
				return err
			}
			return runWaitFor(e, opts, args)
		},
	}
	c.Flags().StringArrayVar(&opts.goal, "for", nil, "wait for a resource to reach this `GOAL`: PATH=VALUE, or delete")
	e.byNameFlag(c)
	c.Flags().BoolVar(&opts.all, "all", false, "follow every request that is running in the region")
	timeoutFlag(c, &opts.timeout)
	e.serviceFlags(c)
	return c
}

// namesResource reports whether arguments start with a type or an ARN, which a request's token, a UUID, never is.
func namesResource(args []string) bool {
	if len(args) == 0 {
		return false
	}
	return locate.IsARN(args[0]) || schema.IsTypeName(catalog.Normalize(args[0]))
}

func runWaitFor(e *env, opts waitOptions, args []string) error {
	goal, err := engine.ParseGoal(opts.goal)
	if err != nil {
		return err
	}
	targets, err := e.find(args, locate.ToRead)
	if err != nil {
		return err
	}
	eng, err := e.engine("")
	if err != nil {
		return err
	}
	resources, err := eng.WaitFor(e.ctx, targets, goal, time.Duration(opts.timeout))
	if goal.Deleted {
		return err
	}
	return printNamed(e, args, resources, err)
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
