// Package spec answers questions about a type from the AWS CDK's service spec.
// Its facts stand beside a schema, wherever that came from. Nothing is
// decompressed until a type is named.
package spec

import (
	"maps"
	"slices"
	"strings"

	"ccctl/internal/document"
)

// Type is what the spec says about one type. A nil *Type knows nothing, and
// every method may be called on it. It is safe for concurrent use.
type Type struct {
	name  string
	facts Facts
}

// Description is the first paragraph on the property or attribute at p, or on the type if p is empty.
func (t *Type) Description(p document.Path) string {
	if t == nil {
		return ""
	}
	if len(p) == 0 {
		return t.facts.Description
	}
	if property := t.at(p); property.Description != "" {
		return property.Description
	}
	return t.attributeAt(p).Description
}

// Relationships lists what the value at p may refer to. A list and its items give the same answer.
// The spec does not know every relationship, nor every target of those that it knows.
func (t *Type) Relationships(p document.Path) []Relationship { return t.at(p).Relationships }

// HasProperty reports whether a template may set the property at p.
func (t *Type) HasProperty(p document.Path) bool {
	if t == nil {
		return false
	}
	_, whole := t.follow(t.facts.Properties, p)
	return whole
}

// Replacement is the strongest mark on the property at p or on one that holds it.
// A mark further down does not count: ask about each value that changed.
func (t *Type) Replacement(p document.Path) Replacement {
	if t == nil {
		return InPlace
	}
	strongest := InPlace
	along, _ := t.follow(t.facts.Properties, p)
	for _, property := range along {
		if property.Replacement == Replaces {
			return Replaces
		}
		if property.Replacement == MayReplace {
			strongest = MayReplace
		}
	}
	return strongest
}

// Tags says where and how the type takes tags. Its Property is "" if it takes none.
func (t *Type) Tags() Tags {
	if t == nil {
		return Tags{}
	}
	return t.facts.Tags
}

// PropertyNames lists the top-level properties that a template may set, sorted.
func (t *Type) PropertyNames() []string {
	if t == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(t.facts.Properties))
}

// Attribute is a name that Fn::GetAtt takes, such as Arn or Endpoint.Address.
type Attribute struct {
	Name   string
	IsList bool
}

// Attributes lists the type's attributes, sorted by name.
func (t *Type) Attributes() []Attribute {
	if t == nil {
		return nil
	}
	var all []Attribute
	for _, name := range slices.Sorted(maps.Keys(t.facts.Attributes)) {
		attribute, _ := t.Attribute(name)
		all = append(all, attribute)
	}
	return all
}

// Attribute finds an attribute by its exact name.
func (t *Type) Attribute(name string) (Attribute, bool) {
	if t == nil {
		return Attribute{}, false
	}
	property, found := t.facts.Attributes[name]
	if !found {
		return Attribute{}, false
	}
	return Attribute{Name: name, IsList: len(property.Within) > 0 && property.Within[0] == List}, true
}

// at returns the property at p, which is empty where the spec stops.
func (t *Type) at(p document.Path) Property {
	if t == nil {
		return Property{}
	}
	return t.last(t.facts.Properties, p)
}

// attributeAt is at for read-only values, which the spec names either whole or by a dotted path.
func (t *Type) attributeAt(p document.Path) Property {
	dotted := strings.Join(slices.DeleteFunc(slices.Clone(p), isItem), ".")
	if attribute := t.facts.Attributes[dotted]; attribute.Description != "" {
		return attribute
	}
	return t.last(t.facts.Attributes, p)
}

func (t *Type) last(members map[string]Property, p document.Path) Property {
	along, whole := t.follow(members, p)
	if !whole || len(along) == 0 {
		return Property{}
	}
	return along[len(along)-1]
}

// follow returns the properties along p, and whether the spec knows all of p.
// The step into a list may be an index, "*", or left out.
func (t *Type) follow(members map[string]Property, p document.Path) (along []Property, whole bool) {
	for len(p) > 0 {
		property, found := members[p[0]]
		if !found {
			return along, false
		}
		along = append(along, property)
		p = p[1:]
		for _, container := range property.Within {
			if len(p) == 0 {
				break
			}
			if container == Map || isItem(p[0]) {
				p = p[1:]
			}
		}
		members = nil
		if property.Object > 0 {
			members = t.facts.Objects[property.Object-1]
		}
	}
	return along, true
}

func isItem(step string) bool { return step == "*" || document.IsInteger(step) }
