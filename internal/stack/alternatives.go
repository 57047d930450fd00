package stack

import (
	_ "embed"
	"strings"
)

//go:embed alternatives.tsv
var alternatives string

// Alternatives lists the types that do the same job as this one, and need no stack.
func Alternatives(typeName string) []string {
	for line := range strings.Lines(alternatives) {
		if columns := strings.Split(line, "\t"); columns[0] == typeName {
			return strings.Fields(columns[1])
		}
	}
	return nil
}
