package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type getOptions struct {
	export bool
}

func newGet(e *env) *cobra.Command {
	var opts getOptions
	c := &cobra.Command{
		Use:     "get TYPE ID",
		Aliases: []string{"read"},
		Short:   "Print one resource",
		Long: `Print one resource as AWS reads it. ID is the identifier, with the parts of a
composite one joined by |, or its JSON form.`,
		Example: `  ccctl get AWS::Logs::LogGroup audit
  ccctl get s3/bucket my-data --query Properties.Arn -o text
  ccctl get apigateway/stage 'a1b2c3d4e5|prod' --export > stage.yaml`,
		Args: takes(2, 2),
		RunE: func(_ *cobra.Command, args []string) error { return runGet(e, opts, args[0], args[1]) },
	}
	c.Flags().BoolVar(&opts.export, "export", false,
		"leave out the identifier, read-only values and system tags, ready for create")
	e.serviceFlags(c)
	return c
}

func runGet(e *env, opts getOptions, typeArg, id string) error {
	types, err := e.catalog()
	if err != nil {
		return err
	}
	typeName, err := types.ExactName(e.ctx, typeArg)
	if err != nil {
		return err
	}
	client, err := e.resources()
	if err != nil {
		return err
	}
	live, err := client.Get(e.ctx, typeName, id)
	if err != nil {
		if t, _ := types.Load(typeName); t != nil { // read only now, to word the hint
			return resource.ExplainIdentifier(err, t, id)
		}
		return err
	}
	if opts.export {
		t, err := types.Get(e.ctx, typeName, catalog.Available)
		if err != nil {
			return err
		}
		live = client.Export(t, live)
	}
	return e.out.Print(live, render.View{})
}
