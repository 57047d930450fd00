package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/schema"
)

func newExplain(e *env) *cobra.Command {
	var recursive bool
	c := &cobra.Command{
		Use:   "explain TYPE [PATH]",
		Short: "Read about a type or one of its properties",
		Long: `Describe a type or a property: types, limits, allowed values, and what is
required, read-only, write-only or create-only. No network is used. The embedded
snapshot has no descriptions; ccctl schema update brings them.`,
		Example: `  ccctl explain logs/loggroup
  ccctl explain s3/bucket LifecycleConfiguration.Rules
  ccctl explain AWS::KinesisAnalyticsV2::Application --recursive`,
		Args: takes(1, 2),
		RunE: func(_ *cobra.Command, args []string) error { return runExplain(e, args[0], args[1:], recursive) },
	}
	c.Flags().BoolVarP(&recursive, "recursive", "r", false, "list every nested property, one a line")
	return c
}

func runExplain(e *env, typeArg string, paths []string, recursive bool) error {
	t, err := e.schema(typeArg, catalog.Cached)
	if err != nil {
		return err
	}
	var selector document.Selector
	if len(paths) > 0 && paths[0] != "" {
		selector, err = document.ParseSelector(paths[0])
		if err != nil {
			return fail.Invalidf("%w", err)
		}
	}
	explanation, err := explain.Explain(t, selector, recursive)
	if err != nil {
		return err
	}
	return e.out.Print(explanation, render.View{IDField: "Type", Human: func() error {
		if t.Origin == schema.Snapshot {
			defer e.out.Notef("the snapshot has no descriptions; ccctl schema update brings them")
		}
		return e.out.Explanation(explanation, recursive)
	}})
}
