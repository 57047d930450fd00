package schemadiff

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// mostUses is at how many places a change to a shared definition is reported.
// Some are used thousands of times, and some inside themselves.
const mostUses = 3

func (c *comparer) shapes(old, current *schema.Shape, p document.Path) {
	if old == nil && current == nil {
		return
	}
	pair := [2]string{old.Identity(), current.Identity()}
	if c.visits[pair]++; c.visits[pair] > mostUses {
		return
	}
	if len(p) > 0 {
		c.allowed(p, "type", typeNames(old), typeNames(current))
	}
	c.allowed(p, "value", texts(old.Enum()), texts(current.Enum()))
	c.allowed(p, "alternative", alternatives(old), alternatives(current))
	c.allowed(p, "key pattern", keyPatterns(old), keyPatterns(current))
	c.keywords(old, current, p)
	c.members(old, current, p)
	if old.Item() != nil && current.Item() != nil {
		c.shapes(old.Item(), current.Item(), p.Key("*"))
	}
	if old.MapValue() != nil && current.MapValue() != nil {
		c.shapes(old.MapValue(), current.MapValue(), p.Key("*"))
	}
}

func (c *comparer) members(old, current *schema.Shape, p document.Path) {
	before, after := old.Names(), current.Names()
	for _, name := range without(before, after) {
		c.add(p.Key(name), Removed, !current.IsFreeForm(), "property removed")
	}
	for _, name := range after {
		at, required := p.Key(name), current.Requires(name)
		switch existed := slices.Contains(before, name); {
		case !existed && required:
			c.add(at, Added, true, "new required property")
		case !existed:
			c.add(at, Added, false, "new property")
		default:
			if required && !old.Requires(name) {
				c.add(at, Changed, true, "now required")
			} else if !required && old.Requires(name) {
				c.add(at, Changed, false, "no longer required")
			}
			c.shapes(old.Declared(name), current.Declared(name), at)
		}
	}
}

// allowed compares two lists of what may stand at a place, where none means anything.
func (c *comparer) allowed(p document.Path, what string, old, current []string) {
	gone, added := without(old, current), without(current, old)
	switch {
	case len(old) == 0 && len(current) > 0:
		c.add(p, Changed, true, "%s now limited to %s", what, strings.Join(current, ", "))
	case len(old) > 0 && len(current) == 0:
		c.add(p, Changed, false, "%s no longer limited", what)
	default:
		if len(gone) > 0 {
			c.add(p, Changed, true, "%s no longer allowed: %s", what, strings.Join(gone, ", "))
		}
		if len(added) > 0 {
			c.add(p, Changed, false, "%s now allowed: %s", what, strings.Join(added, ", "))
		}
	}
}

func (c *comparer) keywords(old, current *schema.Shape, p document.Path) {
	for _, name := range strings.Fields(`minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
		minItems maxItems minProperties maxProperties multipleOf pattern format uniqueItems dependencies default`) {
		if before, after := keyword(old, name), keyword(current, name); before != after {
			c.add(p, Changed, narrows(name, before, after), "%s was %s, now %s", name, cmp.Or(before, "not set"), cmp.Or(after, "not set"))
		}
	}
	if old.IsFreeForm() && current.Wants("object") && !current.IsFreeForm() || old != nil && current != nil && !old.Closed && current.Closed {
		c.add(p, Changed, true, "unknown members are now refused")
	}
	if old.Wants("array") && current.Wants("array") && old.IsUnordered() != current.IsUnordered() {
		c.add(p, Changed, false, "order %s", map[bool]string{true: "no longer counts", false: "now counts"}[current.IsUnordered()])
	}
}

// keyword gives a keyword's values over all branches, leaving out those that say nothing.
func keyword(s *schema.Shape, name string) string {
	var values []string
	for _, v := range s.Variants() {
		value := v.Node.Get(name)
		idle := name == "uniqueItems" && value.Scalar() == "false" ||
			name != "minimum" && strings.HasPrefix(name, "min") && value.Scalar() == "0"
		if value != nil && !idle {
			values = append(values, texts([]*document.Node{value})...)
		}
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " or ")
}

// narrows takes a change that it cannot judge, such as one pattern for another, as breaking.
func narrows(name, before, after string) bool {
	if after == "" || name == "default" || name == "format" && after != "date-time" {
		return false
	}
	if !document.NumberInRange(before) || !document.NumberInRange(after) || name == "pattern" || name == "multipleOf" {
		return true
	}
	was, _ := new(big.Rat).SetString(before)
	now, _ := new(big.Rat).SetString(after)
	return (now.Cmp(was) > 0) == strings.Contains(strings.ToLower(name), "min")
}

// typeNames counts a number as an integer too, so that integer to number only widens.
func typeNames(s *schema.Shape) []string {
	names := s.TypeNames()
	if len(names) == 0 && len(s.Names()) > 0 {
		return []string{"object"}
	}
	if s.Wants("number") && !s.Wants("integer") {
		return append(slices.Clone(names), "integer")
	}
	return names
}

func texts(values []*document.Node) []string {
	all := make([]string, len(values))
	for i, value := range values {
		if all[i] = value.Canonical(); value.Is(document.String) && value.Text != "" {
			all[i] = value.Text
		}
	}
	return all
}

func alternatives(s *schema.Shape) []string {
	var all []string
	for _, set := range s.Alternatives() {
		all = append(all, strings.Join(slices.Sorted(slices.Values(set)), " and "))
	}
	return all
}

func keyPatterns(s *schema.Shape) []string {
	var all []string
	for _, v := range s.Variants() {
		for _, keys := range v.Patterns {
			all = append(all, keys.Name)
		}
	}
	return all
}
