package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestRequestScripts is TestScripts for scripts that pass a token from one
// command to the next: capture NAME puts the last output, less any quotes, in $NAME.
func TestRequestScripts(t *testing.T) {
	capture := func(ts *testscript.TestScript, _ bool, args []string) {
		ts.Setenv(args[0], strings.Trim(ts.ReadFile("stdout"), "\"\n"))
	}
	testscript.Run(t, testscript.Params{
		Dir:   filepath.Join("testdata", "requests"),
		Setup: setUpScript,
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "serve": serve, "capture": capture},
	})
}
