package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ccctl/internal/testenv"
)

// TestOnlyWrongTemplatesFail validates public templates with the built-in schemas.
func TestOnlyWrongTemplatesFail(t *testing.T) {
	// For each template that is wrong, a part of every error that it gets. These verdicts are model-labelled.
	wrong := map[string]string{
		// The second loop takes the place of the first, whose routes are never made.
		"aws-cloud-wan-blueprints-6a88c426": `duplicate key "Fn::ForEach::DevelopmentVPCRoutes"`,
		// One parameter is declared twice, with two meanings.
		"learn-cantrill-io-labs-39add1fb": `duplicate key "KeyPairName"`,
		"learn-cantrill-io-labs-725471ad": `duplicate key "KeyPairName"`,
		// A cache policy is given two different names.
		"serverless-patterns-cfaee19a": `duplicate key "Name"`,
		"serverless-patterns-e1479cd8": `duplicate key "Name"`,
		// A canary's schedule has DurationInSeconds.
		"aws-cloudformation-templ-bbfbba7f": `no property "IncidentDurationInSeconds"`,
		"aws-cloudformation-templ-f8e7e343": `no property "IncidentDurationInSeconds"`,
	}
	templates := testenv.Rows[struct{ ID, Text string }](t, "corpus/templates.jsonl")
	if len(templates) != 489 {
		t.Fatalf("%d templates, want 489", len(templates))
	}
	dir := t.TempDir()
	for _, template := range templates {
		if err := os.WriteFile(filepath.Join(dir, template.ID+".template"), []byte(template.Text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	stdout, _ := offlineCommand(t, "validate", "-f", dir, "-o", "json").Output() // it exits with 2
	var findings []struct{ File, Severity, Message string }
	if err := json.Unmarshal(stdout, &findings); err != nil {
		t.Fatal(err)
	}
	failed := map[string]bool{}
	for _, f := range findings {
		if f.Severity != "error" {
			continue
		}
		id := strings.TrimSuffix(filepath.Base(f.File), ".template")
		failed[id] = true
		if want, listed := wrong[id]; !listed || !strings.Contains(f.Message, want) {
			t.Errorf("%s: %s", id, f.Message)
		}
	}
	if len(failed) != len(wrong) {
		t.Errorf("%d templates fail, and docs/figures.md says %d", len(failed), len(wrong))
	}
}
