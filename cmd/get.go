package cmd

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type getOptions struct {
	export bool
	list   listOptions
}

func newGet(e *env) *cobra.Command {
	var opts getOptions
	c := &cobra.Command{
		Use:     "get TYPE [ID...]",
		Aliases: []string{"read"},
		Short:   "Print resources, by identifier, ARN or name",
		Long: `Print a resource as AWS reads it. ID is the identifier, with the parts of a
composite one joined by |, or its JSON form, or an ARN. An ARN needs no TYPE, and
gives the region too. Several IDs print an array, as does an ID of -, which reads
them from standard input. With no ID, get lists the type.`,
		Example: `  ccctl get AWS::Logs::LogGroup audit
  ccctl get arn:aws:sqs:eu-west-1:123456789012:jobs
  ccctl get vpc main --by-name
  ccctl get queues -l env=prod
  ccctl get s3/bucket my-data --query Properties.Arn -o text
  ccctl get apigateway/stage 'a1b2c3d4e5|prod' --export > stage.yaml`,
		Args: takes(1, -1),
	}
	opts.list.add(c)
	var listFlags []string
	c.Flags().VisitAll(func(f *pflag.Flag) { listFlags = append(listFlags, f.Name) })
	c.Flags().BoolVar(&opts.export, "export", false,
		"leave out the identifier, read-only values and system tags, ready for create")
	e.byNameFlag(c)
	e.serviceFlags(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		lists := len(engine.SplitNamed(args).IDs) == 0
		listFlag := slices.IndexFunc(listFlags, c.Flags().Changed)
		switch {
		case lists && (opts.export || e.flags.byName):
			return fail.Invalidf("--export and --by-name need an ID").WithHint("usage: %s", c.UseLine())
		case lists:
			return runList(e, c, opts.list, args)
		case listFlag >= 0:
			return fail.Invalidf("--%s is for a listing, so it cannot go with an ID", listFlags[listFlag])
		}
		return runGet(e, opts, args)
	}
	return c
}

func runGet(e *env, opts getOptions, args []string) error {
	targets, err := e.find(args, locate.ToRead)
	if err != nil {
		return err
	}
	eng, err := e.engine("")
	if err != nil {
		return err
	}
	resources, readErr := eng.GetAll(e.ctx, targets)
	for i, live := range resources {
		if !opts.export {
			e.setReadIn(&resources[i])
			continue
		}
		resources[i], err = eng.ForCreate(e.ctx, live)
		if err != nil {
			return err
		}
	}
	return printNamed(e, args, resources, readErr)
}

// setReadIn passes --region on to the next command of a pipeline.
func (e *env) setReadIn(r *resource.Resource) {
	if e.out.Format() == render.JSONL && r.Region == "" {
		r.ReadIn = e.flags.region
	}
}

// printNamed prints the resources that could be read. The arguments alone decide between an object and an array.
func printNamed(e *env, args []string, resources []resource.Resource, readErr error) error {
	switch {
	case readErr != nil && len(resources) == 0:
		return readErr
	case namesMany(args):
		if slices.ContainsFunc(resources, func(r resource.Resource) bool { return r.Region != resources[0].Region }) {
			e.out.WarnIfRegionsAreLost()
		}
		return cmp.Or(e.out.Print(resources, render.View{}), readErr)
	}
	return e.out.Print(resources[0], render.View{})
}
