package cmd

import (
	"fmt"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

func newGet(e *env) *cobra.Command {
	var export bool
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
		RunE: func(_ *cobra.Command, args []string) error { return runGet(e, args[0], args[1], export) },
	}
	c.Flags().BoolVar(&export, "export", false, "leave out the identifier, read-only values and system tags, ready for create")
	e.serviceFlags(c)
	return c
}

func runGet(e *env, typeArg, id string, export bool) error {
	types, err := e.catalog()
	if err != nil {
		return err
	}
	typeName, err := types.ExactName(e.ctx, typeArg)
	if err != nil {
		return err
	}
	client, err := e.client()
	if err != nil {
		return err
	}
	live, err := client.Get(e.ctx, typeName, id)
	if err != nil {
		if t, _ := e.schema(typeName, catalog.Cached); t != nil { // read only now, to word the hint
			return explainIdentifier(err, t, id)
		}
		return err
	}
	one, err := parseResource(live)
	if err != nil {
		return err
	}
	if export {
		return printExport(e, one)
	}
	return e.out.Print(one, render.View{})
}

func printExport(e *env, r resource.Resource) error {
	t, err := e.schema(r.Type, catalog.Available)
	if err != nil {
		return err
	}
	exported := plan.Export(t, r.Properties)
	if len(exported.WriteOnly) > 0 {
		e.out.Warnf("write-only values cannot be read, so any of these that were set are missing: %s", document.JoinPaths(exported.WriteOnly, ", "))
	}
	if len(exported.LeftOut) > 0 {
		e.out.Notef("left out, since AWS returns them but would not take them back: %s", document.JoinPaths(exported.LeftOut, ", "))
	}
	return e.out.Print(resource.Resource{Type: r.Type, Properties: exported.Properties}, render.View{})
}

// parseResource turns the service's answer into the documented Resource value.
func parseResource(r cloud.Resource) (resource.Resource, error) {
	properties, err := document.ParseJSON(r.Properties)
	if err != nil {
		return resource.Resource{}, fmt.Errorf("the service's answer for %s %s cannot be read: %w", r.Type, r.Identifier, err)
	}
	return resource.Resource{Type: r.Type, Identifier: r.Identifier, Properties: properties}, nil
}
