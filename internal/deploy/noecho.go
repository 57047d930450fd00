package deploy

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// The record masks a NoEcho value, so only a hash can tell the user's edit of a create-only one from drift.

// noEchoHashes has a hash of the NoEcho values that are create-only and readable, for each property that has any.
// It leaves dynamic references unresolved, since a rotation is no edit.
func (r *instance) noEchoHashes() map[string]string {
	texts := map[string][]string{}
	r.desired.Unresolved().Walk(func(p document.Path, n *document.Node) bool {
		if !n.IsScalar() || !n.IsSensitive() || r.schema.WriteOnly.Covers(p) {
			return true
		}
		if r.schema.CreateOnly.Covers(p) || r.schema.Lacks(schema.Update) {
			texts[p[0]] = append(texts[p[0]], strconv.Quote(n.Text))
		}
		return true
	})
	if len(texts) == 0 {
		return nil
	}
	hashes := map[string]string{}
	for property, values := range texts {
		slices.Sort(values)
		hashes[property] = r.d.record.Hash(strings.Join(values, ","))
	}
	return hashes
}

// editedNoEcho reports whether a property has other NoEcho values than it was given.
func (r *instance) editedNoEcho(property string) bool {
	sent := r.Entry.NoEcho[property]
	return sent != "" && sent != r.noEchoHashes()[property]
}
