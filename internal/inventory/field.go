package inventory

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// Field is a value that each listed resource may have, to show or to sort by.
type Field struct {
	Name string
	// Of gives nil for a resource that lacks the value.
	Of func(resource.Resource) *document.Node
	// NeedsRead is set unless every listing holds the value.
	NeedsRead bool
}

// ParseField reads Identifier, Type, Region or a PATH, for the flag of that name.
// "Properties." before a PATH reaches a property that is called as one of the three.
func ParseField(flag, name string, types []*schema.Type) (Field, error) {
	name = strings.TrimPrefix(strings.TrimSpace(name), ".") // as kubectl writes a path
	switch strings.ToLower(name) {
	case "identifier":
		return textField(name, func(r resource.Resource) string { return r.Identifier }), nil
	case "type":
		return textField(name, func(r resource.Resource) string { return r.Type }), nil
	case "region":
		return textField(name, func(r resource.Resource) string { return r.Region }), nil
	}
	selector, err := document.ParseSelector(name)
	if err != nil {
		return Field{}, fail.Invalidf("%s: %w", flag, err)
	}
	if len(selector) > 1 && selector[0].Name == "Properties" {
		selector = selector[1:]
		name = strings.TrimPrefix(name, "Properties.")
	}
	known := []string{"Identifier", "Type", "Region"}
	for _, t := range types {
		known = append(known, t.Root().Names()...)
	}
	first := selector[0].Name
	if !slices.ContainsFunc(known, func(property string) bool { return strings.EqualFold(property, first) }) {
		if strings.EqualFold(name, "Name") {
			return NameField(types), nil
		}
		if near, ok := diag.Nearest(first, known); ok {
			return Field{}, fail.Invalidf("%s: there is no property %q", flag, first).WithHint("did you mean %q?", near)
		}
	}
	of := func(r resource.Resource) *document.Node { return Select(r.Properties, selector) }
	return Field{Name: name, Of: of, NeedsRead: true}, nil
}

func textField(name string, text func(resource.Resource) string) Field {
	return Field{Name: name, Of: func(r resource.Resource) *document.Node {
		if value := text(r); value != "" {
			return document.NewString(value)
		}
		return nil
	}}
}

// typedField makes each type's reader when the first resource of that type comes.
func typedField(name string, types []*schema.Type, reader func(*schema.Type) func(resource.Resource) string) Field {
	readers := map[string]func(resource.Resource) string{}
	field := textField(name, func(r resource.Resource) string {
		if readers[r.Type] == nil {
			i := slices.IndexFunc(types, func(t *schema.Type) bool { return t.Name == r.Type })
			readers[r.Type] = reader(types[i])
		}
		return readers[r.Type](r)
	})
	field.NeedsRead = true
	return field
}

// NameField is a resource's name, if possible one that says more than its identifier.
func NameField(types []*schema.Type) Field {
	return typedField("Name", types, func(t *schema.Type) func(resource.Resource) string {
		namesOf := NameReader(t)
		return func(r resource.Resource) string {
			names := namesOf(r)
			if i := slices.IndexFunc(names, func(name string) bool { return name != r.Identifier }); i >= 0 {
				return names[i]
			}
			return cmp.Or(names...)
		}
	})
}

// StatusField is a resource's status.
func StatusField(types []*schema.Type) Field {
	return typedField("Status", types, func(t *schema.Type) func(resource.Resource) string {
		property := StatusProperty(t)
		return func(r resource.Resource) string { return r.Properties.Get(property).Scalar() }
	})
}

// Sort orders resources by the field: numbers by size, then text, then those that
// lack it. Equals keep their order. It reports whether any resource has the field.
func (f Field) Sort(resources []resource.Resource) (anyHas bool) {
	const number, text, missing = 0, 1, 2
	type keyed struct {
		resource.Resource
		kind   int
		number float64
		text   string
	}
	all := make([]keyed, len(resources))
	for i, r := range resources {
		all[i] = keyed{Resource: r, kind: missing}
		value := f.Of(r)
		if value == nil || value.Is(document.Null) {
			continue
		}
		anyHas = true
		all[i].kind = text
		all[i].text = cmp.Or(value.Scalar(), value.JSON())
		// AWS gives many numbers as text, and every tag is.
		if digits, ok := document.ParseNumber(value.Scalar()); ok {
			all[i].kind = number
			all[i].number, _ = strconv.ParseFloat(digits, 64) // out of range is infinite, which sorts well
		}
	}
	slices.SortStableFunc(all, func(a, b keyed) int {
		return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.number, b.number), cmp.Compare(a.text, b.text))
	})
	for i := range all {
		resources[i] = all[i].Resource
	}
	return anyHas
}
