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
	held, _ := element(s, p)
	f := Field{Path: p.Pointer(), DataType: dataType(s, maxNesting), Limits: limits(s), Alternatives: held.Alternatives()}
	if len(p) > 0 {
		f.Name, f.Marks = p[len(p)-1], marks(t, s, p)
	}
	if held != s {
		for _, limit := range limits(held) {
			f.Limits = append(f.Limits, "each: "+limit)
		}
	}
	for _, value := range held.Enum() {
		if !slices.ContainsFunc(f.Enum, func(n *document.Node) bool { return document.Equal(n, value) }) {
			f.Enum = append(f.Enum, value)
		}
	}
	if s != nil {
		f.Description = strings.TrimSpace(cmp.Or(s.Description, held.Description))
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

// limits words the constraints on a value. Those of different branches are joined by "or".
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
	for _, r := range [][3]string{
		{"minimum", "maximum", ""}, {"minLength", "maxLength", "character"},
		{"minItems", "maxItems", "item"}, {"minProperties", "maxProperties", "key"},
	} {
		if text := span(document.CanonicalNumber(keyword(r[0])), document.CanonicalNumber(keyword(r[1])), r[2]); text != "" {
			all = append(all, text)
		}
	}
	for _, k := range [][2]string{
		{"exclusiveMinimum", "above"}, {"exclusiveMaximum", "below"}, {"multipleOf", "a multiple of"},
		{"pattern", "pattern"}, {"format", "format"},
	} {
		if value := keyword(k[0]); value != "" {
			all = append(all, k[1]+" "+value)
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

func span(least, most, unit string) string {
	if unit != "" {
		if least == "0" {
			least = ""
		}
		if unit = " " + unit; cmp.Or(most, least) != "1" {
			unit += "s"
		}
	}
	switch {
	case least == "" && most == "":
		return ""
	case least == most:
		return "exactly " + most + unit
	case least == "":
		return "at most " + most + unit
	case most == "":
		return "at least " + least + unit
	}
	return fmt.Sprintf("%s to %s%s", least, most, unit)
}

// Choice words sets of names of which one is needed: "A and B, or C".
func Choice(sets [][]string) string {
	words := make([]string, len(sets))
	for i, set := range sets {
		words[i] = strings.Join(set, " and ")
	}
	return strings.Join(words, ", or ")
}

// Values lists a field's allowed values, up to most of them.
func (f Field) Values(most int) string {
	var words []string
	for _, value := range f.Enum {
		words = append(words, cmp.Or(value.Scalar(), value.JSON()))
	}
	return diag.Some(words, most)
}

// Summary is the first sentence of the field's description.
func (f Field) Summary() string {
	line, _, _ := strings.Cut(f.Description, "\n")
	if sentence, _, found := strings.Cut(line, ". "); found {
		line = sentence + "."
	}
	return strings.TrimSpace(line)
}
