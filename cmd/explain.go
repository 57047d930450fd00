package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/fail"
	"ccctl/internal/render"
)

func newExplain(e *env) *cobra.Command {
	var recursive bool
	c := &cobra.Command{
		Use:   "explain TYPE [PATH]",
		Short: "Read about a type or one of its properties",
		Long: `Describe a type or a property: types, limits, allowed values, the types that it
refers to, and what is required, read-only, write-only or create-only. PATH may
also follow TYPE after a dot. No network is used.`,
		Example: `  ccctl explain logs/loggroup
  ccctl explain s3/bucket LifecycleConfiguration.Rules
  ccctl explain s3/bucket.VersioningConfiguration
  ccctl explain AWS::KinesisAnalyticsV2::Application --recursive`,
		Args: takes(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return runExplain(e, args[0], args[1:], recursive) },
	}
	c.Flags().BoolVarP(&recursive, "recursive", "r", false, "list every nested property, one a line")
	return c
}

func runExplain(e *env, typeArg string, paths []string, recursive bool) error {
	types, err := e.catalog()
	if err != nil {
		return err
	}
	typeName, attached := types.CutPath(typeArg)
	t, err := e.schema(typeName)
	if err != nil {
		return err
	}
	var selector document.Selector
	for _, path := range append([]string{attached}, paths...) {
		if path == "" {
			continue
		}
		steps, err := document.ParseSelector(path)
		if err != nil {
			return fail.Invalidf("%w", err)
		}
		selector = append(selector, steps...)
	}
	explanation, err := explain.Explain(t, selector, recursive)
	if err != nil {
		return err
	}
	return e.out.Print(explanation, render.View{IDField: "Type", Human: func() error {
		if t.SpecOnly {
			defer e.out.Notef("only the service spec knows this type; ccctl schema update may bring its schema")
		}
		return e.out.Explanation(explanation, recursive)
	}})
}
