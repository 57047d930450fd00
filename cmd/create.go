package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/fail"
)

type createOptions struct {
	file string
	sets setFlags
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
		RunE: func(_ *cobra.Command, args []string) error { return runCreate(e, strings.Join(args, ""), opts) },
	}
	fileFlag(c, &opts.file, "YAML or JSON `file`, or - for standard input")
	e.noValidateFlag(c)
	opts.sets.add(c)
	opts.addAll(c)
	c.Flags().BoolP("yes", "y", false, "no effect, as create never asks; for scripts that give it to every write")
	e.serviceFlags(c)
	return c
}

func runCreate(e *env, typeArg string, opts createOptions) error {
	edits, err := opts.sets.edits(e)
	if err != nil {
		return err
	}
	if opts.file == "" && typeArg == "" {
		return fail.Invalidf("create needs a TYPE or -f FILE").WithHint("see ccctl create --help")
	}
	eng, err := e.engine(typeArg)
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
