// Package schemadiff compares two releases of resource schemas. Descriptions,
// order and the way a schema is split into definitions make no difference.
package schemadiff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Kind says what happened to a type or a property.
type Kind string

// The kinds of change.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// Change is one difference. It is breaking if a file or a script that worked may now fail.
type Change struct {
	Type     string
	Path     string // a pointer, with * for any item; "" is the type itself
	Change   Kind
	Detail   string
	Breaking bool
}

// Compare lists the differences between two sets of types, by type and path.
func Compare(old, current []*schema.Type) []Change {
	pairs := map[string][2]*schema.Type{}
	for side, types := range [][]*schema.Type{old, current} {
		for _, t := range types {
			pair := pairs[t.Name]
			pair[side] = t
			pairs[t.Name] = pair
		}
	}
	var changes []Change
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		c := comparer{name: name, visits: map[[2]string]int{}}
		c.types(pairs[name][0], pairs[name][1])
		slices.SortStableFunc(c.changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
		changes = append(changes, c.changes...)
	}
	return changes
}

// comparer collects the changes to one type.
type comparer struct {
	name    string
	changes []Change
	visits  map[[2]string]int // how often each pair of old and current definitions has been compared
}

// The values of Change.Breaking.
const (
	breaking   = true
	compatible = false
)

func (c *comparer) add(p document.Path, kind Kind, breaks bool, format string, args ...any) {
	c.changes = append(c.changes, Change{c.name, p.Pointer(), kind, fmt.Sprintf(format, args...), breaks})
}

func (c *comparer) types(old, current *schema.Type) {
	switch {
	case old == nil:
		c.add(nil, Added, compatible, "new type")
		return
	case current == nil:
		c.add(nil, Removed, breaking, "type removed")
		return
	}
	c.shapes(old.Root(), current.Root(), nil)
	before, after := document.JoinPaths(old.Identifier, "|"), document.JoinPaths(current.Identifier, "|")
	if before != after {
		c.add(nil, Changed, breaking, "identifier was %s, now %s", before, after)
	}
	c.marks(old, current)
	if old.HandlersKnown() && current.HandlersKnown() {
		c.handlers(old, current)
	}
}

func (c *comparer) marks(old, current *schema.Type) {
	for _, m := range []struct {
		name          string
		before, after schema.PathSet
		breaks        bool
	}{
		{"create-only", old.CreateOnly, current.CreateOnly, breaking},
		{"conditionally create-only", old.ConditionalCreateOnly, current.ConditionalCreateOnly, breaking},
		{"read-only", old.ReadOnly, current.ReadOnly, breaking},
		{"write-only", old.WriteOnly, current.WriteOnly, breaking},
		{"deprecated", old.Deprecated, current.Deprecated, compatible},
	} {
		// The marks of a property that was itself added or removed are not reported.
		inBoth := func(p document.Path) bool { return old.Root().At(p) != nil && current.Root().At(p) != nil }
		for _, p := range m.after {
			if inBoth(p) && !m.before.Covers(p) {
				loosened := m.name == "conditionally create-only" && old.CreateOnly.Covers(p)
				c.add(p, Changed, m.breaks && !loosened, "now %s", m.name)
			}
		}
		for _, p := range m.before {
			if inBoth(p) && !m.after.Covers(p) {
				c.add(p, Changed, compatible, "no longer %s", m.name)
			}
		}
	}
}

func (c *comparer) handlers(old, current *schema.Type) {
	for _, op := range schema.AllOperations() {
		switch {
		case old.Lacks(op) && !current.Lacks(op):
			c.add(nil, Changed, compatible, "now supports %s", op)
		case !old.Lacks(op) && current.Lacks(op):
			c.add(nil, Changed, breaking, "no longer supports %s", op)
		default:
			if more := without(current.Handlers[op].Permissions, old.Handlers[op].Permissions); len(more) > 0 {
				c.add(nil, Changed, compatible, "%s also needs %s", op, strings.Join(more, ", "))
			}
		}
	}
	if model := current.ListModel(); model != nil && !old.Lacks(schema.List) {
		if more := slices.DeleteFunc(slices.Clone(model.Required), old.ListModel().Requires); len(more) > 0 {
			c.add(nil, Changed, breaking, "listing now needs %s", strings.Join(more, ", "))
		}
	}
}

// without lists what all has and others lacks.
func without(all, others []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(others, s) })
}
