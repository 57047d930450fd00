package main

import (
	_ "embed"
	"fmt"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

//go:embed corrections.tsv
var corrections string

// correct applies the lines of corrections.tsv whose old value the type still has.
func correct(t *schema.Type) error {
	for line := range strings.Lines(corrections) {
		columns := strings.Split(line, "\t")
		if columns[0] != t.Name {
			continue
		}
		p, err := document.ParsePointer(columns[1])
		if err != nil {
			return fmt.Errorf("corrections.tsv: %w", err)
		}
		value, err := document.ParseJSON(columns[3])
		if err != nil {
			return fmt.Errorf("corrections.tsv: %w", err)
		}
		if old := t.Document.Find(p); old != nil && old.JSON() == columns[2] {
			t.Document.Find(p[:len(p)-1]).Set(p[len(p)-1], value)
		}
	}
	return nil
}
