package main

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// facts are the keywords that the snapshot keeps. Prose, and whatever a source
// has added for its own use, is dropped by not being here.
var facts = strings.Fields(`
	typeName fromServiceSpec definitions handlers tagging taggable replacementStrategy propertyTransform
	primaryIdentifier additionalIdentifiers readOnlyProperties writeOnlyProperties
	createOnlyProperties conditionalCreateOnlyProperties deprecatedProperties
	$ref type enum const default format oneOf anyOf allOf not
	properties patternProperties additionalProperties required dependencies propertyNames minProperties maxProperties
	items contains minItems maxItems uniqueItems insertionOrder arrayType
	pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`)

// formats are those that AWS's own schemas use.
var formats = []string{"date-time", "int64", "double", "timestamp", "password", "uri"}

func keepFacts(doc *document.Node) {
	schema.WalkSchemas(doc, func(n *document.Node) {
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool {
			switch f.Key {
			case "format":
				return !slices.Contains(formats, f.Value.Text)
			case "$ref":
				// A list model from another source may name a property that has since gone.
				target, _ := schema.Resolve(doc, f.Value.Text)
				return target == nil
			}
			return !slices.Contains(facts, f.Key)
		})
	})
}
