package cmd

import (
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
	"ccctl/internal/validate"
)

// addDeleteFileFlags returns what delete runs when it is given -f.
func addDeleteFileFlags(e *env, c *cobra.Command) func(opts deleteOptions, args []string) error {
	return func(opts deleteOptions, args []string) error {
		if err := takes(0, 1)(c, args); err != nil {
			return err
		}
		file, err := e.readInput(strings.Join(args, ""), opts.file, false)
		if err != nil {
			return err
		}
		in, err := file.single("delete")
		if err != nil {
			return err
		}
		checked, err := e.check(in, validate.Options{Partial: true, SkipChecks: true, QuietReadOnly: true}, schema.Delete)
		if err != nil {
			return err
		}
		id := in.Identifier
		if id == "" {
			var determined bool
			if id, determined = in.Schema.IdentifierOf(checked.Typed); !determined {
				return diag.List{diag.Errorf(in.At, "the file does not determine the identifier").WithHint("give it: ccctl delete TYPE ID")}
			}
		}
		return e.deleteAll(opts, []deletion{{in.Schema, id}})
	}
}
