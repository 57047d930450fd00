package lastapplied

import (
	"maps"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Unreadable lists the write-only, create-only values that AWS still has, though request no longer gives them.
func (h History) Unreadable(t *schema.Type, request *document.Node) []document.Path {
	var paths []document.Path
	for _, pointer := range slices.Sorted(maps.Keys(h.Entry.Sent.Hashes)) {
		if p := pathOf(pointer); t.CreateOnly.Covers(p) && request.Find(p) == nil {
			paths = append(paths, p)
		}
	}
	return paths
}

// WasSent reports whether the write-only value that was last sent at p is this one.
func (h History) WasSent(p document.Path, value *document.Node) bool {
	return h.Entry.Sent.Hashes[p.Pointer()] == h.Hash(value.Canonical())
}
