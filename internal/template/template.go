// Package template reads CloudFormation templates and works out their functions.
// It does no input or output: schemas and live values come in as arguments.
package template

import (
	"path"
	"regexp"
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
	skipped    []string // the names of the CDK's metadata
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
	for _, f := range Declared(doc) {
		n := f.Value.Get("Type")
		name := n.Scalar()
		if name == "" {
			continue
		}
		listed := slices.ContainsFunc(uses, func(u TypeUse) bool { return u.Name == name })
		_, refused := refusedType(name, n.At)
		if name != cdkMetadata && !stack.IsCustom(name) && !refused && !listed {
			uses = append(uses, TypeUse{name, n.At})
		}
	}
	return uses
}

// Declared lists a template's resources as they are written. The name of one in a loop still has its ${identifier}.
func Declared(doc *document.Node) []document.Field { return declaredIn(doc.Get("Resources")) }

func declaredIn(resources *document.Node) []document.Field {
	var fields []document.Field
	for _, f := range resources.Members() {
		if isLoop(f.Key) {
			fields = append(fields, declaredIn(f.Value.Find(document.Path{"2"}))...)
		} else {
			fields = append(fields, f)
		}
	}
	return fields
}

// MayBeNamed reports whether a loop may make name of a declared one, or that is the name itself.
func MayBeNamed(declared, name string) bool {
	pattern := regexp.MustCompile(`[$&]\{[^}]*\}`).ReplaceAllString(declared, "*")
	matches, _ := path.Match(pattern, name) // a name that is no pattern is refused later
	return matches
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
