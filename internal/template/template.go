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
	outputs    []document.Field
	// unsupported holds a finding for each feature of the template as a whole that ccctl lacks.
	unsupported diag.List
	// transformed means that a macro may add names, so an unknown one proves nothing.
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
// custom resources and those that only a transform understands.
func Types(doc *document.Node) []TypeUse {
	var uses []TypeUse
	for _, f := range doc.Get("Resources").Members() {
		n := f.Value.Get("Type")
		name := n.Scalar()
		listed := slices.ContainsFunc(uses, func(u TypeUse) bool { return u.Name == name })
		if name != "" && cloudFormationOnly(name) == "" && !stack.IsCustom(name) && !listed {
			uses = append(uses, TypeUse{name, n.At})
		}
	}
	return uses
}

// cloudFormationOnly names the feature behind a type that only CloudFormation can make.
func cloudFormationOnly(name string) string {
	switch {
	case strings.HasPrefix(name, "AWS::Serverless::"):
		return name + ", which needs a Transform"
	case strings.HasSuffix(name, "::MODULE"):
		return "the module " + name
	case name == "AWS::CDK::Metadata":
		return name
	}
	return ""
}

func notSupported(at diag.Range, what string) diag.Finding {
	return diag.Errorf(at, "ccctl does not carry out %s", what)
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
