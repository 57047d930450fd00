package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
)

// jsonSchema is the part of a resource schema that the spec can fill in.
type jsonSchema struct {
	TypeName             string                 `json:"typeName,omitempty"`
	SpecOnly             bool                   `json:"fromServiceSpec,omitempty"`
	Ref                  string                 `json:"$ref,omitempty"`
	Type                 string                 `json:"type,omitempty"`
	Enum                 json.RawMessage        `json:"enum,omitempty"`
	Items                *jsonSchema            `json:"items,omitempty"`
	AnyOf                []*jsonSchema          `json:"anyOf,omitempty"`
	Properties           map[string]*jsonSchema `json:"properties,omitzero"`
	AdditionalProperties any                    `json:"additionalProperties,omitempty"` // false, or a *jsonSchema
	Required             []string               `json:"required,omitempty"`
	Definitions          map[string]*jsonSchema `json:"definitions,omitempty"`

	Identifier            []string `json:"primaryIdentifier,omitempty"`
	ReadOnly              []string `json:"readOnlyProperties,omitempty"`
	CreateOnly            []string `json:"createOnlyProperties,omitempty"`
	ConditionalCreateOnly []string `json:"conditionalCreateOnlyProperties,omitempty"`
}

// schemas writes each type of the spec as a resource schema, for the types that no other source has.
func (db *specDB) schemas() (*schemasrc.Set, error) {
	set := &schemasrc.Set{}
	for _, r := range db.resources {
		text, err := json.Marshal(db.schema(r))
		if err != nil {
			return nil, err
		}
		t, err := schema.Parse(string(text), schema.Snapshot)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.CloudFormationType, err)
		}
		set.Types = append(set.Types, t)
	}
	return set, nil
}

// schemaBuilder gathers the definitions that one type uses.
type schemaBuilder struct {
	db          *specDB
	definitions map[string]*jsonSchema
}

func (db *specDB) schema(r specResource) *jsonSchema {
	b := schemaBuilder{db: db, definitions: map[string]*jsonSchema{}}
	root := b.object(r.Properties)
	root.TypeName = r.CloudFormationType
	root.SpecOnly = true
	root.Definitions = b.definitions
	for _, name := range r.PrimaryIdentifier {
		root.Identifier = append(root.Identifier, "/properties/"+name)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Attributes)) {
		p := document.Path(strings.Split(name, "."))
		root.ReadOnly = append(root.ReadOnly, "/properties"+p.Pointer())
		if len(p) == 1 { // a nested attribute is in its parent's definition already
			root.Properties[name] = b.value(r.Attributes[name].Type)
		}
	}
	// Only top-level marks are taken: a definition's marks do not say which of its uses they are for.
	for _, name := range slices.Sorted(maps.Keys(r.Properties)) {
		switch r.Properties[name].CausesReplacement {
		case "yes":
			root.CreateOnly = append(root.CreateOnly, "/properties/"+name)
		case "maybe":
			root.ConditionalCreateOnly = append(root.ConditionalCreateOnly, "/properties/"+name)
		}
	}
	return root
}

func (b *schemaBuilder) object(properties map[string]specProperty) *jsonSchema {
	s := &jsonSchema{Type: "object", Properties: map[string]*jsonSchema{}, AdditionalProperties: false}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		s.Properties[name] = b.value(properties[name].Type)
		if properties[name].Required {
			s.Required = append(s.Required, name)
		}
	}
	return s
}

func (b *schemaBuilder) value(v specValue) *jsonSchema {
	switch v.Type {
	case "string", "integer", "number", "boolean":
		return &jsonSchema{Type: v.Type, Enum: v.AllowedValues}
	case "date-time":
		return &jsonSchema{Type: "string"}
	case "array":
		return &jsonSchema{Type: "array", Items: b.value(*v.Element)}
	case "map":
		return &jsonSchema{Type: "object", AdditionalProperties: b.value(*v.Element)}
	case "tag":
		text := specValue{Type: "string"}
		return b.object(map[string]specProperty{"Key": {Type: text, Required: true}, "Value": {Type: text}})
	case "union":
		s := &jsonSchema{}
		for _, member := range v.Types {
			s.AnyOf = append(s.AnyOf, b.value(member))
		}
		return s
	case "ref":
		return b.reference(b.db.definitions[v.Reference.ID])
	case "json":
		return &jsonSchema{Type: "object"}
	}
	return &jsonSchema{}
}

func (b *schemaBuilder) reference(definition specDefinition) *jsonSchema {
	if _, ok := b.definitions[definition.Name]; !ok {
		b.definitions[definition.Name] = nil // its members may refer back to it
		b.definitions[definition.Name] = b.object(definition.Properties)
	}
	return &jsonSchema{Ref: "#/definitions/" + definition.Name}
}
