package plan

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Readable copies a live state without the write-only values that some services
// return, often masked, so that an edit which starts from it cannot send them back as new.
func Readable(t *schema.Type, live *document.Node) *document.Node {
	return newModel(t).root.without(live, func(s *site, _ *document.Node) bool { return s.writeOnly })
}

// Drifted names the properties in which two reads of a resource differ, apart from what only AWS writes.
func Drifted(t *schema.Type, first, second *document.Node) []string {
	root := newModel(t).root
	first, second = root.normal(first), root.normal(second)
	var names []string
	for _, name := range slices.Concat(first.Keys(), second.Keys()) {
		a, b, s := first.Get(name), second.Get(name), root.memberSite(name)
		alike := document.Equal(a, b) || s.blank(a) && s.blank(b) || a != nil && b != nil && s.free && s.sameDocument(a, b)
		if !alike && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// DowngradeIfLive gives the findings about a desired state with the blame put right: a
// value that the live resource has too is AWS's fault, and at most a warning.
func DowngradeIfLive(t *schema.Type, findings diag.List, desired, live *document.Node) diag.List {
	if len(findings) == 0 {
		return nil
	}
	live, _ = t.Root().Conform(live, nil)
	root := newModel(t).root
	var kept diag.List
	for _, f := range findings {
		p, err := document.ParsePointer(f.Path)
		if root.inOwnedTag(desired, p) {
			continue // it is never sent
		}
		if value := desired.Find(p); err == nil && value != nil && !value.HasUnknown() && holdsAt(live, p, value) {
			if f.Severity == diag.Warning {
				continue
			}
			f.Severity, f.Hint = diag.Warning, "AWS returned it so, and it is left as it is"
		}
		kept = append(kept, f)
	}
	return kept
}

// holdsAt reports whether n has the value at p, in any item of the lists on the way.
func holdsAt(n *document.Node, p document.Path, value *document.Node) bool {
	switch {
	case len(p) == 0:
		return document.Equal(n, value)
	case n.Is(document.List):
		return slices.ContainsFunc(n.Items, func(item *document.Node) bool { return holdsAt(item, p[1:], value) })
	}
	return n != nil && holdsAt(n.Get(p[0]), p[1:], value)
}
