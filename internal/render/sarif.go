package render

import (
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"ccctl/internal/diag"
)

// SARIF is the format that code scanning reads, in version 2.1.0. Only findings have it.
const SARIF Format = "sarif"

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

type sarifLog struct {
	Schema  string     `json:"$schema"`
	Version string     `json:"version"`
	Runs    []sarifRun `json:"runs"`
}

type sarifRun struct {
	Tool struct {
		Driver sarifDriver `json:"driver"`
	} `json:"tool"`
	ColumnKind string        `json:"columnKind"`
	Results    []sarifResult `json:"results"`
}

type sarifDriver struct {
	Name    string      `json:"name"`
	Version string      `json:"version"`
	Rules   []sarifRule `json:"rules"`
}

type sarifRule struct {
	ID               string    `json:"id"`
	ShortDescription sarifText `json:"shortDescription"`
	FullDescription  sarifText `json:"fullDescription"`
	Help             sarifText `json:"help"`
}

type sarifText struct {
	Text string `json:"text"`
}

type sarifResult struct {
	RuleID    string          `json:"ruleId"`
	Level     diag.Severity   `json:"level"`
	Message   sarifText       `json:"message"`
	Locations []sarifLocation `json:"locations,omitempty"`
}

type sarifLocation struct {
	Physical struct {
		Artifact struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region sarifRegion `json:"region"`
	} `json:"physicalLocation"`
}

type sarifRegion struct {
	StartLine   int32 `json:"startLine"`
	StartColumn int32 `json:"startColumn,omitempty"`
	EndColumn   int32 `json:"endColumn,omitempty"`
}

// sarifRules has a rule for each severity, as findings have no codes of their own.
func sarifRules() map[diag.Severity]sarifRule {
	help := sarifText{"Each result gives the fault and its next step. Run ccctl validate to check the file again."}
	return map[diag.Severity]sarifRule{
		diag.Error: {
			ID: "invalid-input", ShortDescription: sarifText{"Invalid resource or template"}, Help: help,
			FullDescription: sarifText{"The file cannot be read, or breaks a rule of a schema or of CloudFormation."},
		},
		diag.Warning: {
			ID: "doubtful-input", ShortDescription: sarifText{"Doubtful resource or template"}, Help: help,
			FullDescription: sarifText{"The file can be sent, but may not do what was meant, or was not fully checked."},
		},
	}
}

// printSARIF prints findings as a SARIF log of this version of ccctl. It holds no source line, and so no secret.
func (p *Printer) printSARIF(findings diag.List, version string) error {
	rules := sarifRules()
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{"ccctl", version, []sarifRule{rules[diag.Error], rules[diag.Warning]}}
	for _, f := range findings {
		run.Results = append(run.Results, sarifResult{
			RuleID: rules[f.Severity].ID, Level: f.Severity, Message: sarifMessage(f), Locations: sarifLocations(f.At),
		})
	}
	data, err := json.MarshalIndent(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}}, "", "  ")
	if err != nil {
		return err
	}
	return p.Data(string(data) + "\n")
}

// sarifMessage escapes what SARIF would read as a link, [text](target), or a placeholder, {0}.
func sarifMessage(f diag.Finding) sarifText {
	text := EscapeLines(strings.TrimSpace(f.Message + "\n" + f.Hints()))
	if strings.Contains(text, "](") {
		text = strings.NewReplacer("[", `\[`, "]", `\]`).Replace(text)
	}
	return sarifText{strings.NewReplacer("{", "{{", "}", "}}").Replace(text)}
}

func sarifLocations(at diag.Range) []sarifLocation {
	if at.File() == "" {
		return nil
	}
	var location sarifLocation
	location.Physical.Artifact.URI = fileURI(at.File())
	location.Physical.Region = sarifRegion{StartLine: 1} // code scanning wants a line even for a whole file
	if at.Line > 0 && at.Column > 0 {
		location.Physical.Region = sarifRegion{at.Line, at.Column, at.EndColumn()}
	}
	return []sarifLocation{location}
}

// fileURI is relative for a file under the working folder, which is how code scanning finds it in a repository.
func fileURI(path string) string {
	if folder, err := os.Getwd(); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(folder, path); err == nil && filepath.IsLocal(relative) {
			path = relative
		}
	}
	uri := url.URL{Path: filepath.ToSlash(filepath.Clean(path))}
	if filepath.IsAbs(path) {
		uri.Scheme = "file"
		uri.Path = "/" + strings.TrimPrefix(uri.Path, "/") // before a drive's letter too
	}
	return uri.String()
}
