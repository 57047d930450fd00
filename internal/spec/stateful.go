package spec

import (
	_ "embed"
	"strings"
)

//go:embed stateful.tsv
var alsoStateful string

// Stateful reports whether deleting a resource of the type may lose data.
func (t *Type) Stateful() bool {
	if t == nil {
		return false
	}
	return t.facts.Stateful || strings.Contains(alsoStateful, "\n"+t.name+"\t")
}
