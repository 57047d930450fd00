package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

func filter[T any](items []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range items {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func all[T any](items []T, test func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !test(item) })
}

func isNull(n *document.Node) bool { return n.Is(document.Null) }

func isObject(n *document.Node) bool { return n.Is(document.Object) }

func containsNull(n *document.Node) bool {
	return isNull(n) || slices.ContainsFunc(n.Items, containsNull) ||
		slices.ContainsFunc(n.Fields, func(f document.Field) bool { return containsNull(f.Value) })
}

func containsEqual(values []*document.Node, n *document.Node) bool {
	return slices.ContainsFunc(values, func(value *document.Node) bool { return document.Equal(value, n) })
}

// hasMember reports whether an object has the member, with a value other than null.
func hasMember(object *document.Node, name string) bool {
	n := object.Get(name)
	return n != nil && !isNull(n)
}

// memberLookup finds an object's members without the quadratic cost of a scan.
func memberLookup(n *document.Node) func(string) *document.Node {
	const scanLimit = 16
	if len(n.Members()) <= scanLimit {
		return n.Get
	}
	byKey := make(map[string]*document.Node, len(n.Fields))
	for _, f := range n.Fields {
		byKey[f.Key] = f.Value
	}
	return func(key string) *document.Node { return byKey[key] }
}

// withoutChildren copies a node, with its mark, and leaves out its items and members.
func withoutChildren(n *document.Node) *document.Node {
	out := *n
	out.Items, out.Fields = nil, nil
	return &out
}

// appendItem adds an item to a list, unless it is nil.
func appendItem(list, item *document.Node) {
	if item != nil {
		list.Items = append(list.Items, item)
	}
}

// appendField adds f to an object with another value, unless that is nil.
func appendField(object *document.Node, f document.Field, value *document.Node) {
	if value != nil {
		f.Value = value
		object.Fields = append(object.Fields, f)
	}
}

// mapChildren copies a node with each item and member replaced, or dropped for nil. An item's key is "".
func mapChildren(n *document.Node, replace func(key string, child *document.Node) *document.Node) *document.Node {
	if n.IsScalar() {
		return n
	}
	out := withoutChildren(n)
	for _, item := range n.Items {
		appendItem(out, replace("", item))
	}
	for _, f := range n.Fields {
		appendField(out, f, replace(f.Key, f.Value))
	}
	return out
}

// sortItems sorts in place, by canonical JSON.
func sortItems(items []*document.Node) {
	texts := make(map[*document.Node]string, len(items))
	for _, item := range items {
		texts[item] = item.Canonical()
	}
	slices.SortFunc(items, func(a, b *document.Node) int { return strings.Compare(texts[a], texts[b]) })
}

func scalars(n *document.Node) []*document.Node {
	var found []*document.Node
	n.Walk(func(_ document.Path, n *document.Node) bool {
		if n.IsScalar() {
			found = append(found, n)
		}
		return true
	})
	return found
}
