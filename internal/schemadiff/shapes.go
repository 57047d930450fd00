package schemadiff

import (
	"cmp"
	"math/big"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// maxReports limits the places at which a change to a shared definition is reported.
// Some are used thousands of times, and some inside themselves.
const maxReports = 3

func (c *comparer) shapes(old, current *schema.Shape, p document.Path) {
	if old == nil && current == nil {
		return
	}
	pair := [2]string{old.Identity(), current.Identity()}
	c.visits[pair]++
	if c.visits[pair] > maxReports {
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
		at := p.Key(name)
		required := current.Requires(name)
		switch existed := slices.Contains(before, name); {
		case !existed && required:
			c.add(at, Added, breaking, "new required property")
		case !existed:
			c.add(at, Added, compatible, "new property")
		default:
			if required && !old.Requires(name) {
				c.add(at, Changed, breaking, "now required")
			} else if !required && old.Requires(name) {
				c.add(at, Changed, compatible, "no longer required")
			}
			c.shapes(old.Declared(name), current.Declared(name), at)
		}
	}
}

// allowed compares two lists of what is allowed at a path. An empty list allows anything.
func (c *comparer) allowed(p document.Path, what string, old, current []string) {
	removed, added := without(old, current), without(current, old)
	switch {
	case len(old) == 0 && len(current) > 0:
		c.add(p, Changed, breaking, "%s now limited to %s", what, strings.Join(current, ", "))
	case len(old) > 0 && len(current) == 0:
		c.add(p, Changed, compatible, "%s no longer limited", what)
	default:
		if len(removed) > 0 {
			c.add(p, Changed, breaking, "%s no longer allowed: %s", what, strings.Join(removed, ", "))
		}
		if len(added) > 0 {
			c.add(p, Changed, compatible, "%s now allowed: %s", what, strings.Join(added, ", "))
		}
	}
}

func (c *comparer) keywords(old, current *schema.Shape, p document.Path) {
	for _, name := range strings.Fields(`minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength
		minItems maxItems minProperties maxProperties multipleOf pattern format uniqueItems dependencies default`) {
		if before, after := keyword(old, name), keyword(current, name); before != after {
			c.add(p, Changed, narrows(name, before, after), "%s was %s, now %s",
				name, cmp.Or(before, "not set"), cmp.Or(after, "not set"))
		}
	}
	noLongerFreeForm := old.IsFreeForm() && current.Wants("object") && !current.IsFreeForm()
	nowClosed := old != nil && current != nil && !old.Closed && current.Closed
	if noLongerFreeForm || nowClosed {
		c.add(p, Changed, breaking, "unknown members are now refused")
	}
	if old.Wants("array") && current.Wants("array") && old.IsUnordered() != current.IsUnordered() {
		if current.IsUnordered() {
			c.add(p, Changed, compatible, "order no longer counts")
		} else {
			c.add(p, Changed, compatible, "order now counts")
		}
	}
}

// keyword gives a keyword's values over all branches, leaving out those that say nothing.
func keyword(s *schema.Shape, name string) string {
	var values []string
	for _, v := range s.Variants() {
		value := v.Node.Get(name)
		allowsDuplicates := name == "uniqueItems" && value.Scalar() == "false"
		allowsEmpty := name != "minimum" && strings.HasPrefix(name, "min") && value.Scalar() == "0"
		if value != nil && !allowsDuplicates && !allowsEmpty {
			values = append(values, texts([]*document.Node{value})...)
		}
	}
	slices.Sort(values)
	return strings.Join(slices.Compact(values), " or ")
}

// narrows reports whether a keyword's new value allows less. Values that cannot be compared, such as two patterns, do.
func narrows(name, before, after string) bool {
	if after == "" || name == "default" || (name == "format" && after != "date-time") {
		return false
	}
	if !document.NumberInRange(before) || !document.NumberInRange(after) || name == "pattern" || name == "multipleOf" {
		return true
	}
	was, _ := new(big.Rat).SetString(before)
	now, _ := new(big.Rat).SetString(after)
	raised := now.Cmp(was) > 0
	isLowerBound := strings.Contains(strings.ToLower(name), "min")
	return raised == isLowerBound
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
		all[i] = value.Canonical()
		if value.Is(document.String) && value.Text != "" {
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
