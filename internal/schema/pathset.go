package schema

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// PathSet is one of a schema's property lists. In its paths "*" stands for any list item.
type PathSet []document.Path

// Has reports whether p itself is in the set.
func (s PathSet) Has(p document.Path) bool {
	return slices.ContainsFunc(s, func(q document.Path) bool { return len(q) == len(p) && prefixMatches(q, p) })
}

// Covers reports whether p is at or under a path of the set.
func (s PathSet) Covers(p document.Path) bool {
	return slices.ContainsFunc(s, func(q document.Path) bool { return len(q) <= len(p) && prefixMatches(q, p) })
}

// Below reports whether the set has a path strictly under p.
func (s PathSet) Below(p document.Path) bool {
	return slices.ContainsFunc(s, func(q document.Path) bool { return len(q) > len(p) && prefixMatches(q, p) })
}

// Overlaps reports whether p is at, under or above a path of the set.
func (s PathSet) Overlaps(p document.Path) bool {
	return slices.ContainsFunc(s, func(q document.Path) bool { return prefixMatches(q, p) })
}

// In lists the paths at which doc holds a value of the set, in document order.
func (s PathSet) In(doc *document.Node) []document.Path {
	var found []document.Path
	doc.Walk(func(p document.Path, _ *document.Node) bool {
		if s.Has(p) {
			found = append(found, slices.Clone(p))
			return false
		}
		return s.Below(p)
	})
	return found
}

// prefixMatches compares a pattern and a path as far as both go.
func prefixMatches(pattern, p document.Path) bool {
	for i := range min(len(pattern), len(p)) {
		if pattern[i] != p[i] && pattern[i] != "*" {
			return false
		}
	}
	return true
}

func propertyPaths(list *document.Node) []document.Path {
	var paths []document.Path
	for _, pointer := range list.Texts() {
		if p, ok := propertyPath(pointer); ok {
			paths = append(paths, p)
		}
	}
	return paths
}

// propertyPath reads "/properties/A/B". A few schemas write "/properties/A.B",
// and no property name holds a dot.
func propertyPath(pointer string) (document.Path, bool) {
	rest, ok := strings.CutPrefix(strings.TrimPrefix(pointer, "#"), "/properties/")
	if !ok {
		return nil, false
	}
	p, err := document.ParsePointer("/" + strings.ReplaceAll(rest, ".", "/"))
	return p, err == nil
}
