package cmd

import (
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/schemadiff"
)

func newSchemaDiff(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "diff OLD NEW [TYPE...]",
		Short: "Compare two releases of the schemas",
		Long: `List the types and properties that were added, removed or changed, and mark the
changes that can break a file. OLD and NEW are each a zip, a folder, "embedded"
(the snapshot) or "cache" (the last schema update). TYPE may be a glob. The exit
code is 3 when there are differences.`,
		Example: `  ccctl schema diff embedded cache s3/bucket 'AWS::Logs::*'
  ccctl schema diff old.zip new.zip --query '[?Breaking]' -o json`,
		Args: takes(2, -1),
		RunE: func(_ *cobra.Command, args []string) error { return runSchemaDiff(e, args[0], args[1], args[2:]) },
	}
}

func runSchemaDiff(e *env, oldSource, newSource string, patterns []string) error {
	old, err := readRelease(e, oldSource)
	if err != nil {
		return err
	}
	current, err := readRelease(e, newSource)
	if err != nil {
		return err
	}
	both := slices.Concat(old, current)
	for _, pattern := range patterns {
		if !slices.ContainsFunc(both, func(t *schema.Type) bool { return catalog.Match(pattern, t.Name) }) {
			return fail.Invalidf("neither %s nor %s has a type %q", oldSource, newSource, pattern)
		}
	}
	unwanted := func(t *schema.Type) bool {
		matches := func(pattern string) bool { return catalog.Match(pattern, t.Name) }
		return len(patterns) > 0 && !slices.ContainsFunc(patterns, matches)
	}
	changes := schemadiff.Compare(slices.DeleteFunc(old, unwanted), slices.DeleteFunc(current, unwanted))
	err = e.out.Print(changes, render.View{IDField: "Type", Human: func() error {
		return e.out.SchemaChanges(changes)
	}})
	if err != nil || len(changes) == 0 {
		return err
	}
	return fail.Reported(fail.Different)
}

// readRelease reads one side of a comparison.
func readRelease(e *env, source string) ([]*schema.Type, error) {
	c, err := e.catalog()
	if err != nil {
		return nil, err
	}
	switch source {
	case "embedded":
		return c.Embedded()
	case "cache":
		types, err := c.Downloaded()
		if err == nil && types == nil {
			return nil, fail.Invalidf("the cache holds no set of schemas").WithHint("run ccctl schema update first")
		}
		return types, err
	}
	set, err := e.readSchemas(source)
	if err != nil {
		return nil, err
	}
	return set.Types, nil
}
