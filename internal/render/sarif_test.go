package render

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/diag"
)

func sarifOf(t *testing.T, findings diag.List) []byte {
	var out strings.Builder
	p, _ := New(&out, io.Discard, Options{Format: SARIF})
	if err := p.PrintFindings(findings, "1.2.3"); err != nil {
		t.Fatal(err)
	}
	return []byte(out.String())
}

func awkwardFindings(t *testing.T) diag.List {
	folder := t.TempDir()
	t.Chdir(folder)
	in := func(name string) *diag.Source { return &diag.Source{Name: name, Text: "a\nü: value"} }
	return diag.List{
		diag.Errorf(diag.Range{Source: in("./my infra/#1.yaml"), Line: 2, Column: 4, Width: 99}, "see [a](b)").
			WithHint("write {0}"),
		diag.Warningf(diag.Range{Source: in(filepath.Join(folder, "a.yaml")), Line: 2, Column: 1, Width: 1}, "odd"),
		diag.Errorf(diag.Range{Source: in("<stdin>")}, "whole file"),
		diag.Errorf(diag.Range{Source: in("a:b.yaml"), Line: 9, Column: 1}, "past the end"),
		diag.Errorf(diag.Range{}, "no file"),
	}
}

func TestSARIFGivesEachFindingItsPlace(t *testing.T) {
	var log sarifLog
	if err := json.Unmarshal(sarifOf(t, awkwardFindings(t)), &log); err != nil {
		t.Fatal(err)
	}
	results := log.Runs[0].Results
	for i, want := range []struct {
		level  diag.Severity
		uri    string
		region sarifRegion
	}{
		{"error", "my%20infra/%231.yaml", sarifRegion{2, 4, 9}},
		{"warning", "a.yaml", sarifRegion{2, 1, 2}},
		{"error", "%3Cstdin%3E", sarifRegion{StartLine: 1}},
		{"error", "./a:b.yaml", sarifRegion{9, 1, 1}},
	} {
		at := results[i].Locations[0].Physical
		if results[i].Level != want.level || at.Artifact.URI != want.uri || at.Region != want.region {
			t.Errorf("got %+v, want %+v", results[i], want)
		}
	}
	if got := results[0].Message.Text; got != "see \\[a\\](b)\nwrite {{0}}" {
		t.Errorf("the message is %q", got)
	}
}

func TestSARIFFitsItsSchema(t *testing.T) {
	path := os.Getenv("CCCTL_TEST_SARIF_SCHEMA")
	if path == "" {
		t.Skip("set CCCTL_TEST_SARIF_SCHEMA to the path of OASIS's schema, as .ci/run does")
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat = true
	schema, err := compiler.Compile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, findings := range []diag.List{nil, awkwardFindings(t)} {
		var log any
		if err := json.Unmarshal(sarifOf(t, findings), &log); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(log); err != nil {
			t.Errorf("%#v", err)
		}
	}
}
