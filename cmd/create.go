package cmd

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/batch"
	"ccctl/internal/deploy"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
)

type createOptions struct {
	files []string
	state oneValue
	sets  setFlags
	writeFlags
}

func newCreate(e *env) *cobra.Command {
	var opts createOptions
	c := &cobra.Command{
		Use:   "create [TYPE] [-f FILE]",
		Short: "Validate, create, wait and print a resource",
		Long: `Check the properties against the type's schema, create the resource, follow the
request to its end and print the resource as AWS reads it back. TYPE may be left
out when the file names it. --set changes the file's values, or stands alone.

Given a folder or several resources, it shows the plan, asks, and keeps a record
beside each file as apply does, so that a rerun makes only what is missing.`,
		Example: `  ccctl create AWS::KinesisAnalyticsV2::Application -f examples/app.yaml
  ccctl create logs/loggroup --set LogGroupName=audit --set Tags.env=prod
  ccctl get sqs/queue "$url" --export | ccctl create -f - --set QueueName=copy`,
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error { return runCreate(e, strings.Join(args, ""), opts) },
	}
	filesFlag(c, &opts.files)
	c.Flags().Var(&opts.state, "state", "`FILE` or s3:// URL of the record, for a file of several resources")
	e.noValidateFlag(c)
	opts.sets.add(c)
	opts.addAll(c)
	e.yesFlag(c)
	e.serviceFlags(c)
	return c
}

func runCreate(e *env, typeArg string, opts createOptions) error {
	edits, err := opts.sets.edits(e)
	if err != nil {
		return err
	}
	if len(opts.files) == 0 && typeArg == "" {
		return fail.Invalidf("create needs a TYPE or -f FILE").WithHint("see ccctl create --help")
	}
	eng, err := e.engine(typeArg)
	if err != nil {
		return err
	}
	args := engine.Create{Paths: opts.files, Edits: edits, Write: opts.options()}
	args.Location = e.location("", "", opts.state)
	args.Preview = opts.dryRun
	args.Timeout = time.Duration(opts.timeout)
	creation, err := eng.PlanCreate(e.ctx, args)
	switch {
	case err != nil:
		return err
	case len(creation.Set.Members) > 0:
		return createAll(e, creation.Set, opts.writeFlags)
	case opts.dryRun:
		return e.out.Plans(creation.Plans())
	}
	return send(e, eng, creation.Change, opts.writeFlags)
}

func createAll(e *env, planned deploy.Set, flags writeFlags) error {
	defer planned.Close()
	if err := approve(e, planned, flags); err != nil || flags.dryRun {
		return err
	}
	result, err := planned.Run(e.ctx)
	if err != nil {
		printUnfinished(e, planned, result.Requests(batch.Failed))
		return err
	}
	return e.out.Created(result.Deployed)
}
