package plan

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// WithoutWriteOnly copies a live state without the write-only values that some services
// return, often masked, so that an edit which starts from it cannot send them back as new.
func WithoutWriteOnly(t *schema.Type, live *document.Node) *document.Node {
	return rootOf(t).without(live, func(p *property, _ *document.Node) bool { return p.writeOnly })
}

// Drifted names the properties in which two reads of a resource differ, apart from what only AWS writes.
func Drifted(t *schema.Type, first, second *document.Node) []string {
	root := rootOf(t)
	first, second = root.normalize(first), root.normalize(second)
	var names []string
	for _, name := range slices.Concat(first.Keys(), second.Keys()) {
		if !root.member(name).sameRead(first.Get(name), second.Get(name)) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (p *property) sameRead(a, b *document.Node) bool {
	bothAbsent := p.meansAbsent(a) && p.meansAbsent(b)
	if bothAbsent || document.Equal(a, b) {
		return true
	}
	return a != nil && b != nil && p.freeForm && p.sameDocument(a, b)
}

// normalize gives a copy of n that is the same for every read of one state.
func (p *property) normalize(n *document.Node) *document.Node {
	n = p.without(n.Clone(), func(p *property, n *document.Node) bool {
		return p.readOnly || p.writeOnly || isNull(n) || p.isOwnedTag(n)
	})
	var sets []*document.Node
	p.walk(n, func(p *property, n *document.Node) bool {
		if n.Is(document.List) && !p.freeForm && !p.isOrdered(n.Items) {
			sets = append(sets, n)
		}
		return true
	})
	for _, set := range slices.Backward(sets) { // inner ones first, as they decide the order of outer ones
		sortItems(set.Items)
	}
	return n
}

// DowngradeIfLive gives the findings about a desired state with the blame put right: a
// value that the live resource has too is AWS's fault, and at most a warning.
func DowngradeIfLive(t *schema.Type, findings diag.List, desired, live *document.Node) diag.List {
	if len(findings) == 0 {
		return nil
	}
	live, _ = t.Root().Conform(live, nil)
	root := rootOf(t)
	var kept diag.List
	for _, f := range findings {
		path, err := document.ParsePointer(f.Path)
		if root.inOwnedTag(desired, path) {
			continue // it is never sent
		}
		value := desired.Find(path)
		if err == nil && value != nil && !value.HasUnknown() && hasValueAt(live, path, value) {
			if f.Severity == diag.Warning {
				continue
			}
			f.Severity = diag.Warning
			f.Hint = "AWS returned it so, and it is left as it is"
		}
		kept = append(kept, f)
	}
	return kept
}

// hasValueAt reports whether n has the value at a path, in any item of the lists on the way.
func hasValueAt(n *document.Node, path document.Path, value *document.Node) bool {
	switch {
	case len(path) == 0:
		return document.Equal(n, value)
	case n.Is(document.List):
		return slices.ContainsFunc(n.Items, func(item *document.Node) bool { return hasValueAt(item, path[1:], value) })
	}
	return n != nil && hasValueAt(n.Get(path[0]), path[1:], value)
}
