package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/assign"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/validate"
)

type createOptions struct {
	typeArg, file string
	noValidate    bool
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
	noValidateFlag(c, &opts.noValidate)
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
	in, err := e.oneInput("create", opts.typeArg, opts.file, opts.noValidate)
	if err != nil {
		return err
	}
	if len(edits) > 0 {
		in.Schema.HideSecrets(in.Properties)
		edited, err := assign.Apply(in.Schema, in.Properties, nil, edits)
		if err != nil {
			return err
		}
		in.Properties = edited.Document
	}
	checked, err := e.check(in, validate.Options{SkipChecks: opts.noValidate}, schema.Create)
	if err != nil {
		return err
	}
	if in.Region != "" {
		if client, err := e.client(); err == nil && client.Region() != in.Region {
			e.out.Warnf("the file's Region is %s, and this command works in %s; add --region %[1]s to create it there", in.Region, client.Region())
		}
	}
	id, _ := in.Schema.IdentifierOf(checked.Request)
	wanted := plan.Input{Type: in.Schema, Identifier: id, Desired: checked.Request, ShowSecrets: e.out.ShowSecrets()}
	p := plan.Create(wanted)
	if opts.dryRun {
		return e.out.Plans([]*plan.Plan{p})
	}
	client, err := e.client()
	if err != nil {
		return err
	}
	read, err := e.runWrite(client, in.Schema, opts.write(cloud.Create, in.Schema, "", p.Body()))
	e.warnNotTaken(client, wanted, read)
	return err
}
