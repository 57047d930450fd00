// Package manifest tells the three shapes of input apart.
package manifest

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Shape is the form in which a document gives its resources.
type Shape int

// The shapes of input. The zero Shape is a document that has none of them.
const (
	BareProperties Shape = iota + 1
	ResourceDocument
	Template
)

// Manifest is one document, with its shape.
type Manifest struct {
	Shape Shape
	// Resources is empty for a Template, which package template reads, and has
	// several for a list of resources.
	Resources []Resource
}

// Resource is one desired state.
type Resource struct {
	// Type is as the file spells it, or the name of the command line's TYPE when there is one.
	Type   string
	TypeAt diag.Range
	// Identifier is what the file's Identifier field holds, or "".
	Identifier string
	// Name is the file's Name field, which tells the resources of one file apart, or "".
	Name string
	// Region is what list --regions printed, or "".
	Region string
	// ReadIn is what -o jsonl printed under --region, or "".
	ReadIn string
	// Properties is an object, with its scalars not yet typed by the schema.
	Properties *document.Node
	// At is where a missing property is reported: the Properties key, or the start of bare properties.
	At diag.Range
}

// Read finds the shape of doc. given is the TYPE on the command line, or nil.
// A resource with an error among the findings is left out.
func Read(doc *document.Node, given *schema.Type) (Manifest, diag.List) {
	var m Manifest
	switch {
	case doc.Is(document.List):
		return readList(doc, given)
	case !doc.Is(document.Object):
		const format = "the document is %s, not an object of properties, a resource or a template"
		return m, diag.List{diag.Errorf(doc.At, format, describe(doc)).WithHint("write each property as Name: value")}
	case isResource(doc, given):
		m.Shape = ResourceDocument
		problems := m.add(doc, given)
		return m, problems
	case given == nil && isTemplate(doc):
		m.Shape = Template
		return m, nil
	case given == nil:
		return m, diag.List{unknownShape(doc)}
	case hasTypedResources(doc) && given.Root().Declared("Resources") == nil:
		at := doc.Field("Resources").At
		return m, diag.List{diag.Errorf(at, "the file is a template, not the properties of %s", given.Name).
			WithHint("leave out TYPE: a template names its own types")}
	}
	m.Shape = BareProperties
	m.Resources = []Resource{{Type: given.Name, TypeAt: doc.At, Properties: doc, At: doc.At}}
	return m, nil
}

func readList(doc *document.Node, given *schema.Type) (Manifest, diag.List) {
	m := Manifest{Shape: ResourceDocument}
	if len(doc.Items) == 0 {
		return m, diag.List{diag.Errorf(doc.At, "the document is an empty list, so it holds no resource")}
	}
	var problems diag.List
	for _, item := range doc.Items {
		if !isResource(item, given) {
			const message = "the document is a list, and this item is not a resource with Type and Properties"
			return Manifest{}, diag.List{diag.Errorf(item.At, message).
				WithHint("the properties of one resource are an object, with no dash in front")}
		}
		problems = append(problems, m.add(item, given)...)
	}
	return m, problems
}

// isResource also takes the near misses, so that they get a finding that fits.
func isResource(doc *document.Node, given *schema.Type) bool {
	name := doc.Get("Type").Scalar()
	hasProperties := doc.Field("Properties") != nil
	switch {
	case schema.IsTypeName(name) && hasProperties:
		return true
	case given == nil && hasProperties && doc.Field("Type") != nil:
		return true
	case given == nil:
		return strings.Contains(name, "::") && !isTemplate(doc)
	case name == "" || given.Root().Declared("Type") != nil:
		return false // Type is missing, or is a property of the given type
	case schema.IsTypeName(name):
		return true
	}
	return hasProperties && given.Root().Declared("Properties") == nil
}

func isTemplate(doc *document.Node) bool {
	if doc.Field("AWSTemplateFormatVersion") != nil {
		return true
	}
	resources := doc.Get("Resources")
	notSection := func(key string) bool { return !slices.Contains(Sections(), key) }
	if resources != nil && !slices.ContainsFunc(doc.Keys(), notSection) {
		return true
	}
	return slices.ContainsFunc(resources.Members(), func(f document.Field) bool {
		return f.Value.Field("Type") != nil || f.Value.Field("Properties") != nil
	})
}

func hasTypedResources(doc *document.Node) bool {
	return slices.ContainsFunc(doc.Get("Resources").Members(), func(f document.Field) bool {
		return strings.Contains(f.Value.Get("Type").Scalar(), "::")
	})
}

// Sections lists the top-level keys that a template may have.
func Sections() []string {
	return []string{
		"AWSTemplateFormatVersion", "Description", "Metadata", "Parameters", "Rules", "Mappings",
		"Conditions", "Transform", "Hooks", "Resources", "Outputs",
	}
}

// unknownShape explains a document that is neither a resource nor a template, when no TYPE was given.
func unknownShape(doc *document.Node) diag.Finding {
	if finding, ok := nearMiss(doc); ok {
		return finding
	}
	return diag.Errorf(doc.At, "the file does not say which type it is for, and no TYPE was given").
		WithHint("give TYPE on the command line, or write Type and Properties in the file")
}

// nearMiss finds the slip that keeps a document from being a resource or a template.
func nearMiss(doc *document.Node) (diag.Finding, bool) {
	hasType := func(f document.Field) bool { return f.Value.Field("Type") != nil }
	for _, f := range doc.Fields {
		near, _ := diag.Nearest(f.Key, []string{"Type", "Resources"})
		typed := slices.ContainsFunc(f.Value.Members(), hasType)
		switch {
		case near == "Type" && schema.IsTypeName(f.Value.Scalar()),
			f.Key == "TypeName" && doc.Field("Properties") != nil:
			return diag.Errorf(f.At, "unknown key %q: a resource names its type under Type", f.Key).
				WithSuggestion("Type"), true
		case near == "Resources" && typed:
			return diag.Errorf(f.At, "unknown key %q: a template has its resources under Resources", f.Key).
				WithSuggestion(near), true
		case schema.IsTypeName(f.Value.Get("Type").Scalar()):
			return diag.Errorf(f.At, "%s looks like a template's resource, but is not under Resources", f.Key).
				WithHint("put it under Resources, or move its Type and Properties to the top"), true
		}
	}
	return diag.Finding{}, false
}

// Unrelated reports whether a document is none of the three shapes, and no failed
// attempt at one: a parameter file, say, or another tool's settings.
func Unrelated(doc *document.Node, given *schema.Type) bool {
	if doc.Is(document.List) {
		return !slices.ContainsFunc(doc.Items, resemblesInput)
	}
	bareProperties := given != nil && doc.Is(document.Object)
	return !bareProperties && !resemblesInput(doc)
}

func resemblesInput(doc *document.Node) bool {
	_, missed := nearMiss(doc)
	return missed || isResource(doc, nil) || isTemplate(doc) || doc.Field("Properties") != nil
}

func describe(n *document.Node) string {
	switch n.Kind {
	case document.Null:
		return "empty"
	case document.Object:
		return "an object"
	}
	return "a " + n.Kind.String()
}
