package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// summarise describes one place, without its fields.
func summarise(t *schema.Type, s *schema.Shape, p document.Path) Field {
	elem, _ := element(s, p)
	f := Field{
		Path:         p.Pointer(),
		DataType:     dataType(s, maxNesting),
		Description:  description(t, s, p),
		RefersTo:     references(t, p),
		Limits:       limits(s),
		Alternatives: elem.Alternatives(),
	}
	if len(p) > 0 {
		f.Name = p[len(p)-1]
		f.Marks = marks(t, s, p)
	}
	if elem != s {
		for _, limit := range limits(elem) {
			f.Limits = append(f.Limits, "each: "+limit)
		}
	}
	for _, value := range elem.Enum() {
		if !slices.ContainsFunc(f.Enum, func(n *document.Node) bool { return document.Equal(n, value) }) {
			f.Enum = append(f.Enum, value)
		}
	}
	if s != nil {
		if value := s.Node.Get("default"); !value.Is(document.Null) {
			f.Default = value
		}
	}
	return f
}

func marks(t *schema.Type, s *schema.Shape, p document.Path) []string {
	var all []string
	for _, mark := range []struct {
		name string
		on   bool
	}{
		{"required", t.Root().At(p[:len(p)-1]).Requires(p[len(p)-1])},
		{"identifier", schema.PathSet(t.Identifier).Has(p)},
		{"read-only", t.ReadOnly.Covers(p)},
		{"write-only", t.WriteOnly.Covers(p)},
		{"create-only", t.CreateOnly.Covers(p)},
		{"conditionally create-only", t.ConditionalCreateOnly.Covers(p)},
		{"deprecated", t.Deprecated.Covers(p)},
		{"unordered", s.IsUnordered() && s.Wants("array")},
	} {
		if mark.on {
			all = append(all, mark.name)
		}
	}
	return all
}

func dataType(s *schema.Shape, depth int) string {
	names := slices.Clone(s.TypeNames())
	if len(names) == 0 && (len(s.Names()) > 0 || s.IsMap()) {
		names = []string{"object"}
	}
	for i, name := range names {
		switch {
		case name == "array" && (s.Item() == nil || depth == 0):
			names[i] = "list"
		case name == "array":
			names[i] = "list of " + dataType(s.Item(), depth-1)
		case name == "object" && s.IsMap() && depth > 0:
			names[i] = "map of " + dataType(s.MapValue(), depth-1)
		case name == "object" && s.IsFreeForm():
			names[i] = "free-form object"
		}
	}
	return cmp.Or(strings.Join(names, " or "), "any")
}

// limits describes the constraints on a value. Those of different branches are joined by "or".
func limits(s *schema.Shape) []string {
	if s == nil {
		return nil
	}
	all := ownLimits(s)
	var branches []string
	for _, branch := range s.Variants()[1:] {
		if own := strings.Join(ownLimits(branch), ", "); own != "" && !slices.Contains(branches, own) {
			branches = append(branches, own)
		}
	}
	if len(branches) > 0 {
		all = append(all, strings.Join(branches, "; or "))
	}
	return all
}

func ownLimits(s *schema.Shape) []string {
	keyword := func(name string) string { return s.Node.Get(name).Scalar() }
	var all []string
	for _, r := range []struct{ min, max, unit string }{
		{"minimum", "maximum", ""}, {"minLength", "maxLength", "character"},
		{"minItems", "maxItems", "item"}, {"minProperties", "maxProperties", "key"},
	} {
		text := formatRange(document.CanonicalNumber(keyword(r.min)), document.CanonicalNumber(keyword(r.max)), r.unit)
		if text != "" {
			all = append(all, text)
		}
	}
	for _, k := range []struct{ name, label string }{
		{"exclusiveMinimum", "above"}, {"exclusiveMaximum", "below"}, {"multipleOf", "a multiple of"},
		{"pattern", "pattern"}, {"format", "format"},
	} {
		if value := keyword(k.name); value != "" {
			all = append(all, k.label+" "+value)
		}
	}
	if keyword("uniqueItems") == "true" {
		all = append(all, "no duplicates")
	}
	for _, keys := range s.Patterns {
		all = append(all, "keys match "+keys.Name)
	}
	return all
}

func formatRange(low, high, unit string) string {
	if unit != "" {
		if low == "0" {
			low = ""
		}
		unit = " " + unit
		if cmp.Or(high, low) != "1" {
			unit += "s"
		}
	}
	switch {
	case low == "" && high == "":
		return ""
	case low == high:
		return "exactly " + high + unit
	case low == "":
		return "at most " + high + unit
	case high == "":
		return "at least " + low + unit
	}
	return fmt.Sprintf("%s to %s%s", low, high, unit)
}

// Choice formats sets of names of which one is needed: "A and B, or C".
func Choice(sets [][]string) string {
	words := make([]string, len(sets))
	for i, set := range sets {
		words[i] = strings.Join(set, " and ")
	}
	return strings.Join(words, ", or ")
}

// Values lists a field's allowed values, up to limit of them.
func (f Field) Values(limit int) string {
	var words []string
	for _, value := range f.Enum {
		words = append(words, cmp.Or(value.Scalar(), value.JSON()))
	}
	return diag.Some(words, limit)
}
