// Package explain presents a type to someone who is learning it: as a
// description, as a starter file, and as a JSON Schema for an editor.
package explain

import (
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Explanation describes a type, or one place in it.
type Explanation struct {
	Type          string
	Operations    []schema.Operation // nil when not known
	Identifier    []string           // its parts in order, as pointers
	ListNeeds     [][]string         `json:",omitempty"` // the keys of the list model: any one of these sets
	Documentation string             `json:",omitempty"`
	SpecOnly      bool               `json:",omitempty"` // known only from the service spec
	Field
}

// Field describes one property. The fields of a list or a map are those of its items.
type Field struct {
	Name         string `json:",omitempty"`
	Path         string // a pointer, with * for any item
	DataType     string
	Description  string           `json:",omitempty"`
	RefersTo     []Reference      `json:",omitempty"`
	Marks        []string         `json:",omitempty"` // required, read-only, write-only, create-only...
	Limits       []string         `json:",omitempty"`
	Enum         []*document.Node `json:",omitempty"`
	Default      *document.Node   `json:",omitempty"`
	Alternatives [][]string       `json:",omitempty"` // sets of members, of which one is to be given
	SameAs       *string          `json:",omitempty"` // where these fields were already listed
	Fields       []Field          `json:",omitempty"`
}

// Explain describes the place that a selector names, with its fields, and
// theirs too when recursive.
func Explain(t *schema.Type, selector document.Selector, recursive bool) (Explanation, error) {
	p, err := Locate(t, selector)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{
		Type:          t.Name,
		Operations:    t.Operations(),
		Identifier:    []string{},
		Documentation: documentationURL(t),
		SpecOnly:      t.SpecOnly,
	}
	for _, part := range t.Identifier {
		e.Identifier = append(e.Identifier, part.Pointer())
	}
	if model := t.ListModel(); model != nil {
		for _, branch := range model.Alternatives() {
			e.ListNeeds = append(e.ListNeeds, slices.Concat(model.Required, branch))
		}
		if e.ListNeeds == nil && len(model.Required) > 0 {
			e.ListNeeds = [][]string{model.Required}
		}
	}
	d := describer{t: t, recursive: recursive, listed: map[string]document.Path{}}
	e.Field = d.field(p)
	return e, nil
}

// Locate follows a selector through a type. List steps may be left out, and
// a name with no exact match is matched without regard to letter case.
func Locate(t *schema.Type, selector document.Selector) (document.Path, error) {
	var p document.Path
	for _, step := range selector {
		s := t.Root().At(p)
		if s.Item() != nil && (step.Match || step.Name == "*" || document.IsInteger(step.Name)) {
			p = p.Key("*")
			continue
		}
		if s.IsMap() && s.MapValue().Declared(step.Name) == nil {
			p = p.Key("*")
			continue
		}
		s, p = element(s, p)
		names := s.Names()
		i := slices.Index(names, step.Name)
		if i < 0 {
			i = slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, step.Name) })
		}
		if i < 0 {
			return nil, diag.List{noSuchField(t, p, step.Name, names)}
		}
		p = p.Key(names[i])
	}
	return p, nil
}

func noSuchField(t *schema.Type, p document.Path, name string, names []string) diag.Finding {
	owner := t.Name
	if len(p) > 0 {
		owner = p.String()
	}
	f := diag.Errorf(diag.Range{}, "%s has no property %q", owner, name)
	if near, ok := diag.Nearest(name, names); ok {
		return f.WithSuggestion(near)
	}
	return f.WithHint("%s --recursive lists them all", t.Command("explain"))
}

// maxNesting stops a list that a schema defines as a list of itself.
const maxNesting = 8

// inner is the shape of a list's items or a map's values, or nil.
func inner(s *schema.Shape) *schema.Shape {
	if item := s.Item(); item != nil || !s.IsMap() {
		return item
	}
	return s.MapValue()
}

// element goes through lists and maps to what they hold.
func element(s *schema.Shape, p document.Path) (*schema.Shape, document.Path) {
	for i := 0; i < maxNesting && inner(s) != nil; i++ {
		s = inner(s)
		p = p.Key("*")
	}
	return s, p
}

type describer struct {
	t         *schema.Type
	recursive bool
	// listed holds the definitions already written out. Listing each once ends
	// recursive types, and keeps the largest to thousands of lines.
	listed map[string]document.Path
}

// field describes the property at p, with its fields.
func (d *describer) field(p document.Path) Field {
	s := d.t.Root().At(p)
	f := summarise(d.t, s, p)
	elem, at := element(s, p)
	if len(elem.Names()) == 0 {
		return f
	}
	if first, ok := d.listed[elem.Identity()]; ok && !marksBelow(d.t, at) {
		f.SameAs = new(first.Pointer())
		return f
	}
	d.listed[elem.Identity()] = p
	for _, name := range sortedMembers(d.t, elem, at) {
		child := at.Key(name)
		if d.recursive {
			f.Fields = append(f.Fields, d.field(child))
		} else {
			f.Fields = append(f.Fields, summarise(d.t, d.t.Root().At(child), child))
		}
	}
	return f
}

func marksBelow(t *schema.Type, p document.Path) bool {
	return t.ReadOnly.Below(p) || t.WriteOnly.Below(p) || t.CreateOnly.Below(p) || t.ConditionalCreateOnly.Below(p)
}

// sortedMembers lists an object's members: required, then optional, then read-only, each by name.
func sortedMembers(t *schema.Type, s *schema.Shape, p document.Path) []string {
	rank := func(name string) string {
		switch {
		case s.Requires(name):
			return "0" + name
		case t.IsInput(p.Key(name)):
			return "1" + name
		}
		return "2" + name
	}
	return slices.SortedFunc(slices.Values(s.Names()), func(a, b string) int {
		return strings.Compare(rank(a), rank(b))
	})
}

// documentationURL is the address of AWS's page, which only its own types have.
func documentationURL(t *schema.Type) string {
	parts := strings.Split(strings.ToLower(t.Name), "::")
	if parts[0] != "aws" && parts[0] != "alexa" {
		return t.Document.Get("documentationUrl").Scalar()
	}
	return fmt.Sprintf("https://docs.aws.amazon.com/AWSCloudFormation/latest/TemplateReference/%s-resource-%s-%s.html",
		parts[0], parts[1], parts[2])
}
