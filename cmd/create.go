package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/fail"
)

type createOptions struct {
	typeArg, file string
	sets          setFlags
	writeFlags
}

func newCreate(e *env) *cobra.Command {
	var opts createOptions
	c := &cobra.Command{
		Use:   "create [TYPE] [-f FILE]",
		Short: "Validate, create, wait and print a resource",
		Long: `Check the properties against the type's schema, create the resource, follow the
request to its end and print the resource as AWS reads it back. TYPE may be left
out when the file names it. --set changes the file's values, or stands alone.`,
		Example: `  ccctl create AWS::KinesisAnalyticsV2::Application -f examples/app.yaml
  ccctl create logs/loggroup --set LogGroupName=audit --set Tags.env=prod
  ccctl get sqs/queue "$url" --export | ccctl create -f - --set QueueName=copy`,
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				opts.typeArg = args[0]
			}
			return runCreate(e, opts)
		},
	}
	c.Flags().VarP((*oneValue)(&opts.file), "file", "f", "YAML or JSON `file`, or - for standard input")
	e.noValidateFlag(c)
	opts.sets.add(c)
	opts.addAll(c)
	c.Flags().BoolP("yes", "y", false, "no effect, as create never asks; for scripts that give it to every write")
	e.serviceFlags(c)
	return c
}

func runCreate(e *env, opts createOptions) error {
	edits, err := opts.sets.edits(e)
	if err != nil {
		return err
	}
	if opts.file == "" && opts.typeArg == "" {
		return fail.Invalidf("create needs a TYPE or -f FILE").WithHint("see ccctl create --help")
	}
	eng, err := e.engine(opts.typeArg)
	if err != nil {
		return err
	}
	change, err := eng.PlanCreate(e.ctx, opts.file, edits)
	if err != nil {
		return err
	}
	if opts.dryRun {
		return e.out.Plans(change.Plans())
	}
	return send(e, eng, change, opts.writeFlags)
}
