package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/render"
)

func newInit(e *env) *cobra.Command {
	var all bool
	c := &cobra.Command{
		Use:   "init TYPE",
		Short: "Print a commented starter file for a type",
		Long: `Print a resource file with the type's required properties. Each value to fill in
is left blank, and ccctl validate names those that are left. No network is used.`,
		Example: `  ccctl init AWS::KinesisAnalyticsV2::Application > app.yaml
  ccctl init sqs/queue --all`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error { return runInit(e, args[0], all) },
	}
	c.Flags().BoolVar(&all, "all", false, "add the optional properties, commented out")
	return c
}

func runInit(e *env, typeArg string, all bool) error {
	t, err := e.schema(typeArg)
	if err != nil {
		return err
	}
	if t.Unsupported() {
		e.out.Warnf("Cloud Control does not support %s", t.Name)
	}
	text := explain.Starter(t, all)
	if e.flags.output.Query == "" && (e.out.Format() == render.Default || e.out.Format() == render.YAML) {
		return e.out.Data(render.EscapeLines(text))
	}
	if all {
		text = explain.Skeleton(t)
	}
	docs, problems := document.Parse("starter", []byte(text))
	if problems != nil {
		return problems
	}
	return e.out.Print(docs[0], render.View{IDField: "Type"})
}
