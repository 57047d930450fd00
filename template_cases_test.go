package main

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

// templateCase is a file of testdata/cases/template, whose expected values are model-labelled.
type templateCase struct {
	Template *document.Node // an object, or the text of a YAML file
	Args     []string
	Exit     int
	Outputs  map[string]string
}

func TestTemplateCases(t *testing.T) {
	files, _ := filepath.Glob("testdata/cases/template/*.json")
	if len(files) == 0 {
		t.Fatal("no cases")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			var c templateCase
			testenv.ReadJSON(t, file, &c)
			c.run(t)
		})
	}
}

func (c templateCase) run(t *testing.T) {
	text := c.Template.Text
	if c.Template.Is(document.Object) {
		text = c.Template.JSON()
	}
	path := filepath.Join(t.TempDir(), "stack.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	args := slices.Concat([]string{"apply", "--yes", "--sandbox", "-o", "json", "-f", path}, c.Args)
	apply := offlineCommand(t, args...)
	var stderr strings.Builder
	apply.Stderr = &stderr
	stdout, err := apply.Output()
	if apply.ProcessState.ExitCode() != c.Exit {
		t.Fatalf("%v, want exit %d\n%s", err, c.Exit, &stderr)
	}
	if c.Exit != 0 {
		return
	}
	var result struct{ Outputs map[string]string }
	if err := json.Unmarshal(stdout, &result); err != nil || !maps.Equal(result.Outputs, c.Outputs) {
		t.Errorf("got %s (%v), want the outputs %v", stdout, err, c.Outputs)
	}
}
