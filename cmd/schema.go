package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/render"
)

func newSchema(e *env) *cobra.Command {
	c := group("schema", "Print, refresh and compare schemas")
	c.Example = `  ccctl schema show logs/loggroup
  ccctl schema update
  ccctl schema diff embedded cache`
	c.AddCommand(newSchemaShow(e), newSchemaUpdate(e), newSchemaDiff(e))
	return c
}

func newSchemaShow(e *env) *cobra.Command {
	var editor bool
	c := &cobra.Command{
		Use:   "show TYPE",
		Short: "Print a type's schema",
		Long: `Print the schema that offline commands use for a type. With --editor it is plain
JSON Schema, for completion in an editor that runs yaml-language-server: save it,
and start your file with "# yaml-language-server: $schema=bucket.schema.json".`,
		Example: `  ccctl schema show logs/loggroup --query createOnlyProperties
  ccctl schema show s3/bucket --editor > bucket.schema.json`,
		Args: takes(1, 1),
		RunE: func(_ *cobra.Command, args []string) error {
			t, err := e.schema(args[0])
			if err != nil {
				return err
			}
			if editor {
				return e.printJSON(explain.EditorSchema(t))
			}
			return e.printJSON(t.Document)
		},
	}
	c.Flags().BoolVar(&editor, "editor", false, "print plain JSON Schema for an editor")
	return c
}

// printJSON prints a document that people, too, want as JSON.
func (e *env) printJSON(doc *document.Node) error {
	return e.out.Print(doc, render.View{Human: func() error { return e.out.Data(render.IndentedJSON(doc)) }})
}
