// Package template reads CloudFormation templates and works out their functions.
// It does no input or output: schemas and live values come in as arguments.
package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// Lookup finds a type's schema, or says why there is none.
type Lookup func(name string, at diag.Range) (*schema.Type, diag.List)

// Template is a template whose parameters have no values yet.
type Template struct {
	// Resources are in file order.
	Resources []*Resource

	resources  map[string]*Resource
	parameters []*parameter
	mappings   *document.Node
	conditions *document.Node
	rules      []document.Field
	outputs    []document.Field
	// extended means that the template has the language extensions, and looped is set if it uses Fn::ForEach.
	extended bool
	looped   *looped
	// unsupported holds a finding for each feature of the template as a whole that ccctl lacks.
	unsupported diag.List
	// transformed means that a macro or a loop may add names, so an unknown one proves nothing.
	transformed bool
}

// Resource is one entry of Resources.
type Resource struct {
	Name string
	At   diag.Range // of the name
	// Type is nil when ccctl has no schema for it.
	Type *schema.Type

	body *document.Node
	// typeProblems says why Type is nil, which matters only if the resource is to be made.
	typeProblems diag.List
}

// TypeUse is a place where a template names a resource type.
type TypeUse struct {
	Name string
	At   diag.Range
}

// Types lists each type that the template's resources have, once, leaving out
// custom resources and those that are refused or skipped.
func Types(doc *document.Node) []TypeUse {
	var uses []TypeUse
	for _, n := range typeNodes(doc.Get("Resources")) {
		name := n.Scalar()
		listed := slices.ContainsFunc(uses, func(u TypeUse) bool { return u.Name == name })
		_, refused := refusedType(name, n.At)
		if name != "" && name != cdkMetadata && !stack.IsCustom(name) && !refused && !listed {
			uses = append(uses, TypeUse{name, n.At})
		}
	}
	return uses
}

// typeNodes lists the Type of each resource, those in loops too.
func typeNodes(resources *document.Node) []*document.Node {
	var nodes []*document.Node
	for _, f := range resources.Members() {
		if isLoop(f.Key) {
			nodes = append(nodes, typeNodes(f.Value.Find(document.Path{"2"}))...)
		} else if n := f.Value.Get("Type"); n != nil {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// suggest offers the nearest of the names, or else lists them when they are few.
func suggest(f diag.Finding, name string, names []string) diag.Finding {
	if near, ok := diag.Nearest(name, names); ok {
		return f.WithSuggestion(near)
	}
	if len(names) > 0 && len(names) <= 12 {
		return f.WithHint("choose from: %s", strings.Join(names, ", "))
	}
	return f
}

func (t *Template) resourceNames() []string {
	names := make([]string, len(t.Resources))
	for i, r := range t.Resources {
		names[i] = r.Name
	}
	return names
}

// Resource returns the resource of that name, or nil.
func (t *Template) Resource(name string) *Resource { return t.resources[name] }
