package cmd

import (
	"github.com/spf13/cobra"

	"ccctl/internal/assign"
	"ccctl/internal/fail"
)

// setFlags are --set, --set-file and --unset, in the order they were given.
type setFlags struct{ given []setFlag }

// setFlag only notes its value. A fault is told later, by assign, since the
// flag parser would repeat a secret in its message.
type setFlag struct {
	name, arg string
	flags     *setFlags
}

func (f setFlag) String() string { return "" }
func (f setFlag) Type() string   { return "stringArray" }

func (f setFlag) Set(arg string) error {
	f.arg = arg
	f.flags.given = append(f.flags.given, f)
	return nil
}

func (s *setFlags) add(c *cobra.Command) {
	add := func(name, usage string) { c.Flags().Var(setFlag{name: name, flags: s}, name, usage) }
	add("set", "set `PATH=VALUE`, typed by the schema; JSON for a list or object")
	add("set-file", "set `PATH=FILE` to the file's text")
	add("unset", "remove the value at `PATH`")
}

// edits parses the flags, and reads the files that they name.
func (s *setFlags) edits(e *env) ([]assign.Edit, error) {
	read := func(path string) (string, error) { return e.files.ReadText(e.ctx, path) }
	parsers := map[string]func(string) (assign.Edit, error){
		"set": assign.Set, "unset": assign.Unset,
		"set-file": func(arg string) (assign.Edit, error) { return assign.SetFile(arg, read) },
	}
	var edits []assign.Edit
	for _, flag := range s.given {
		edit, err := parsers[flag.name](flag.arg)
		if err != nil {
			return nil, fail.Invalidf("%w", err)
		}
		if edit.LooksLikeFile() {
			e.out.Warnf("%s: a file:// value is sent as that text; to send what the file holds, use --set-file", edit.Label)
		}
		edits = append(edits, edit)
	}
	return edits, nil
}
