package schema

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// Shape is one subschema, with $ref resolved, so shapes may form
// cycles. The fields hold what is written in it; the methods also look
// into oneOf, anyOf and allOf. A nil *Shape allows anything.
type Shape struct {
	Pointer string         // of the subschema in Type.Document
	Node    *document.Node // the keywords as written: enum, pattern, maximum, default...

	Types      []string // JSON Schema's names
	Properties []Property
	Patterns   []Property // patternProperties, with the pattern as the name
	Additional *Shape     // additionalProperties, when it is a schema
	Closed     bool       // additionalProperties is false
	Required   []string
	Items      *Shape

	OneOf, AnyOf, AllOf []*Shape

	Description   string
	Unordered     bool // insertionOrder is false
	AttributeList bool // arrayType is AttributeList
}

// Property is a named member of an object.
type Property struct {
	Name  string
	Shape *Shape
}

// Variants returns the shape and every branch under it, each once.
func (s *Shape) Variants() []*Shape {
	if s == nil {
		return nil
	}
	all := []*Shape{s}
	for i := 0; i < len(all); i++ {
		for _, branches := range [...][]*Shape{all[i].OneOf, all[i].AnyOf, all[i].AllOf} {
			for _, b := range branches {
				if !slices.Contains(all, b) {
					all = append(all, b)
				}
			}
		}
	}
	return all
}

// union is the one shape among several, or a synthetic anyOf of them with no Pointer.
func union(shapes []*Shape) *Shape {
	switch len(shapes) {
	case 0:
		return nil
	case 1:
		return shapes[0]
	}
	return &Shape{AnyOf: shapes, Description: shapes[0].Description}
}

// Names lists the declared members of an object, in schema order.
func (s *Shape) Names() []string {
	var names []string
	for _, v := range s.Variants() {
		for _, p := range v.Properties {
			if !slices.Contains(names, p.Name) {
				names = append(names, p.Name)
			}
		}
	}
	return names
}

// Declared is the shape of a member that the schema names, or nil.
func (s *Shape) Declared(name string) *Shape {
	var found []*Shape
	for _, v := range s.Variants() {
		for _, p := range v.Properties {
			if p.Name == name && !slices.Contains(found, p.Shape) {
				found = append(found, p.Shape)
			}
		}
	}
	return union(found)
}

// MapValue is the shape of the values under free keys, or nil. Key patterns are not matched.
func (s *Shape) MapValue() *Shape {
	var found []*Shape
	for _, v := range s.Variants() {
		for _, p := range v.Patterns {
			found = append(found, p.Shape)
		}
		if v.Additional != nil {
			found = append(found, v.Additional)
		}
	}
	return union(found)
}

// Member is the shape of an object's member, declared or under a free key, or nil.
func (s *Shape) Member(name string) *Shape {
	if declared := s.Declared(name); declared != nil {
		return declared
	}
	return s.MapValue()
}

// Item is the shape of a list's items, or nil.
func (s *Shape) Item() *Shape {
	var found []*Shape
	for _, v := range s.Variants() {
		if v.Items != nil {
			found = append(found, v.Items)
		}
	}
	return union(found)
}

// At follows a path, in which an index or "*" enters a list. It is nil where the schema stops.
func (s *Shape) At(p document.Path) *Shape {
	for _, step := range p {
		if item := s.Item(); item != nil && (step == "*" || document.IsInteger(step)) {
			s = item
		} else {
			s = s.Member(step)
		}
	}
	return s
}

// Requires reports whether an object needs the member whichever branch it takes.
func (s *Shape) Requires(name string) bool {
	requires := func(b *Shape) bool { return slices.Contains(b.Required, name) }
	return s != nil && (requires(s) || slices.ContainsFunc(s.AllOf, requires))
}

// TypeNames lists the JSON Schema types that may stand here; none means any.
// An enum or a const with no type gives the types of its values.
func (s *Shape) TypeNames() []string {
	if s != nil && len(s.Types) > 0 {
		return s.Types
	}
	var names []string
	for _, v := range s.Variants() {
		own := v.Types
		if len(own) == 0 {
			for _, value := range append(slices.Clip(v.Node.Get("enum").Elements()), v.Node.Get("const")) {
				if value.IsScalar() {
					own = append(own, value.Kind.String())
				}
			}
		}
		for _, name := range own {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// Wants reports whether the schema names this JSON Schema type here.
func (s *Shape) Wants(typeName string) bool { return slices.Contains(s.TypeNames(), typeName) }

// IsMap reports whether this is an object with free keys and typed values.
func (s *Shape) IsMap() bool { return s.MapValue() != nil && len(s.Names()) == 0 }

// IsFreeForm reports whether any JSON object may stand here. A closed object
// with no members, such as WAF's Block, is not free-form.
func (s *Shape) IsFreeForm() bool {
	if len(s.TypeNames()) > 0 && !s.Wants("object") {
		return false
	}
	return !slices.ContainsFunc(s.Variants(), func(v *Shape) bool {
		describesMembers := v.Closed || v.Additional != nil || len(v.Properties)+len(v.Patterns) > 0
		untypedList := v.Items != nil && len(v.Types) == 0
		return describesMembers || untypedList
	})
}

// IsUnordered reports whether the schema marks this list's order as meaningless.
func (s *Shape) IsUnordered() bool {
	return slices.ContainsFunc(s.Variants(), func(v *Shape) bool { return v.Unordered })
}

// Enum lists the values allowed here, over all branches.
func (s *Shape) Enum() []*document.Node {
	var values []*document.Node
	for _, v := range s.Variants() {
		values = append(values, v.Node.Get("enum").Elements()...)
		if only := v.Node.Get("const"); only != nil {
			values = append(values, only)
		}
	}
	return values
}

// Alternatives lists what each branch of a oneOf or anyOf requires.
func (s *Shape) Alternatives() [][]string {
	var all [][]string
	for _, v := range s.Variants() {
		for _, branch := range slices.Concat(v.OneOf, v.AnyOf) {
			listed := slices.ContainsFunc(all, func(set []string) bool { return slices.Equal(set, branch.Required) })
			if len(branch.Required) > 0 && !listed {
				all = append(all, branch.Required)
			}
		}
	}
	return all
}

// Identity is the same for every use of one definition.
func (s *Shape) Identity() string {
	var pointers []string
	for _, v := range s.Variants() {
		pointers = append(pointers, v.Pointer)
	}
	return strings.Join(pointers, " ")
}
