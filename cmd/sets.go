package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/assign"
	"ccctl/internal/fail"
)

// setFlags are --set, --set-file and --unset, in the order they were given.
type setFlags struct{ given [][2]string }

// setFlag only notes its value. A fault is told later, by assign, since the
// flag parser would repeat a secret in its message.
type setFlag struct {
	name  string
	flags *setFlags
}

func (f setFlag) String() string { return "" }
func (f setFlag) Type() string   { return "stringArray" }

func (f setFlag) Set(arg string) error {
	f.flags.given = append(f.flags.given, [2]string{f.name, arg})
	return nil
}

func (s *setFlags) add(c *cobra.Command) {
	c.Flags().Var(setFlag{"set", s}, "set", "set `PATH=VALUE`, typed by the schema; JSON for a list or object")
	c.Flags().Var(setFlag{"set-file", s}, "set-file", "set `PATH=FILE` to the file's text")
	c.Flags().Var(setFlag{"unset", s}, "unset", "remove the value at `PATH`")
}

// edits parses the flags, and reads the files that they name.
func (s *setFlags) edits(e *env) ([]assign.Edit, error) {
	read := func(path string) ([]byte, error) { return e.files.ReadWhole(e.ctx, path) }
	parsers := map[string]func(string) (assign.Edit, error){
		"set": assign.Set, "unset": assign.Unset,
		"set-file": func(arg string) (assign.Edit, error) { return assign.SetFile(arg, read) },
	}
	edits := make([]assign.Edit, len(s.given))
	for i, flag := range s.given {
		var err error
		if edits[i], err = parsers[flag[0]](flag[1]); err != nil {
			return nil, fail.Invalidf("%w", err)
		}
	}
	return edits, nil
}
