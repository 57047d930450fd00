package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/render"
)

func newTypes(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "types [PATTERN]",
		Short: "Find resource types and their operations",
		Long: `List resource types with the operations that Cloud Control supports. PATTERN is
a part of the name or a glob, in any letter case. A word that is in no name is
looked for in the descriptions. A narrow terminal shows create, read, update,
delete and list as CRUDL. No network is used.`,
		Example: `  ccctl types kinesis
  ccctl types flink
  ccctl types 'AWS::EC2::*Gateway'
  ccctl types -o id | wc -l`,
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error { return runTypes(e, strings.Join(args, "")) },
	}
}

func runTypes(e *env, pattern string) error {
	c, err := e.catalog()
	if err != nil {
		return err
	}
	glob := pattern
	if !catalog.IsGlob(pattern) {
		glob = "*" + pattern + "*"
	}
	types := slices.DeleteFunc(c.Types(), func(t catalog.Info) bool { return !catalog.Match(glob, t.Type) })
	if len(types) == 0 && !catalog.IsGlob(pattern) {
		types = c.Mentioning(pattern)
		if len(types) > 0 {
			e.out.Notef("no type's name contains %q; these mention it in their descriptions", pattern)
		}
	}
	if len(types) == 0 {
		e.out.Notef("no type matches %q%s", pattern, nearestService(c, pattern))
	}
	err = e.out.Print(types, render.View{IDField: "Type", Table: func() render.Table {
		return render.TypesTable(types, e.out.Width())
	}})
	if e.out.ForPeople() && slices.ContainsFunc(types, func(t catalog.Info) bool { return t.Operations == nil }) {
		e.out.Notef("the built-in schemas do not give every type's operations; ccctl schema update does")
	}
	return err
}

func nearestService(c *catalog.Catalog, pattern string) string {
	var words []string
	for _, name := range c.Names() {
		words = append(words, strings.Split(name, "::")[1:]...)
	}
	if near, ok := diag.Nearest(pattern, slices.Compact(words)); ok {
		return "; did you mean " + near + "?"
	}
	return ""
}
