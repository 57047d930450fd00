package main

import (
	"compress/gzip"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"ccctl/internal/spec"
)

// specFile is the database in the npm package @aws-cdk/aws-service-spec.
const specFile = "db.json.gz"

// specDB is the part of that database that ccctl uses.
type specDB struct {
	resources   []specResource // sorted by name, without letter case
	definitions map[string]specDefinition
}

type specResource struct {
	CloudFormationType      string
	CloudFormationTransform string
	Documentation           string
	ARNTemplate             string
	IsStateful              bool
	PrimaryIdentifier       []string
	Properties, Attributes  map[string]specProperty
	TagInformation          struct {
		TagPropertyName string
		Variant         spec.TagVariant
	}
}

type specDefinition struct {
	ID         string `json:"$id"`
	Name       string
	Properties map[string]specProperty
}

type specProperty struct {
	Type              specValue
	Documentation     string
	Required          bool
	CausesReplacement string
	RelationshipRefs  []struct{ CloudFormationType, PropertyName string }
}

// specValue is the type of a value.
type specValue struct {
	Type          string
	AllowedValues json.RawMessage
	Element       *specValue  // of an array or a map
	Types         []specValue // of a union
	Reference     struct {
		ID string `json:"$ref"`
	}
}

func readSpecDB(path string) (*specDB, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var stored struct {
		Schema struct {
			Resource       struct{ Entities []specResource }
			TypeDefinition struct{ Entities []specDefinition }
		}
	}
	if err := json.NewDecoder(text).Decode(&stored); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	db := &specDB{definitions: map[string]specDefinition{}}
	for _, definition := range stored.Schema.TypeDefinition.Entities {
		db.definitions[definition.ID] = definition
	}
	// A transform's types, such as SAM's, are not resources: they are expanded into others.
	db.resources = slices.DeleteFunc(stored.Schema.Resource.Entities, func(r specResource) bool {
		return r.CloudFormationTransform != ""
	})
	if len(db.resources) == 0 {
		return nil, fmt.Errorf("%s holds no resource types", path)
	}
	slices.SortFunc(db.resources, func(a, b specResource) int {
		return strings.Compare(strings.ToLower(a.CloudFormationType), strings.ToLower(b.CloudFormationType))
	})
	return db, nil
}
