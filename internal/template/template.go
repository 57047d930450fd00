// Package template reads CloudFormation templates and works out their functions.
// It does no input or output: schemas and live values come in as arguments.
package template

import (
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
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
	// refused is what the template as a whole asks for and ccctl does not carry out.
	refused diag.List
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
	// noType says why Type is nil, which matters only if the resource is to be made.
	noType diag.List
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
		if name != "" && foreignType(name) == "" && !slices.ContainsFunc(uses, func(u TypeUse) bool { return u.Name == name }) {
			uses = append(uses, TypeUse{name, n.At})
		}
	}
	return uses
}

// foreignType names the feature behind a type that only CloudFormation can make.
func foreignType(name string) string {
	switch {
	case strings.HasPrefix(name, "Custom::"), name == "AWS::CloudFormation::CustomResource":
		return "the custom resource " + name
	case strings.HasPrefix(name, "AWS::Serverless::"):
		return name + ", which needs a Transform"
	case strings.HasSuffix(name, "::MODULE"):
		return "the module " + name
	case name == "AWS::CDK::Metadata":
		return name
	}
	return ""
}

func refusal(at diag.Range, what string) diag.Finding {
	return diag.Errorf(at, "ccctl does not carry out %s", what)
}

// reader gathers findings while a template's sections are read.
type reader struct {
	*Template
	problems diag.List
}

func (r *reader) errorf(at diag.Range, format string, args ...any) {
	r.problems = append(r.problems, diag.Errorf(at, format, args...))
}

// read checks the form of every section. Functions are left to the evaluator.
func read(doc *document.Node, lookup Lookup) (*Template, diag.List) {
	r := &reader{Template: &Template{resources: map[string]*Resource{}, transformed: doc.Field("Transform") != nil}}
	r.checkKeys(doc, "a template", manifest.Sections())
	r.refuseSections(doc)
	if v := doc.Get("AWSTemplateFormatVersion"); v != nil && v.Scalar() != "2010-09-09" {
		r.problems = append(r.problems, diag.Errorf(v.At, "the only AWSTemplateFormatVersion is 2010-09-09").WithSuggestion("2010-09-09"))
	}
	for _, f := range r.section(doc, "Parameters").Members() {
		r.readParameter(f)
	}
	r.mappings, r.conditions = r.section(doc, "Mappings"), r.section(doc, "Conditions")
	if f := doc.Field("Resources"); f == nil || f.Value.Is(document.Null) {
		r.problems = append(r.problems, diag.Errorf(doc.At, "the template has no Resources").WithHint("write Resources: {} if it is meant to have none"))
	}
	for _, f := range r.section(doc, "Resources").Members() {
		r.readResource(f, lookup)
	}
	for _, f := range r.section(doc, "Outputs").Members() {
		if r.entry(f, "output", "Value", []string{"Value", "Description", "Condition", "Export"}) {
			r.outputs = append(r.outputs, f)
		}
	}
	return r.Template, r.problems
}

func (r *reader) refuseSections(doc *document.Node) {
	for _, f := range doc.Fields {
		switch f.Key {
		case "Transform":
			r.refused = append(r.refused, refusal(f.At, "Transform").WithHint("expand the template first, or deploy it with CloudFormation"))
		case "Rules", "Hooks":
			if len(f.Value.Members()) > 0 {
				r.refused = append(r.refused, refusal(f.At, "the "+f.Key+" section").WithHint("remove it, or deploy the template with CloudFormation"))
			}
		}
	}
}

// section returns a top-level section without the entries that are macros.
func (r *reader) section(doc *document.Node, name string) *document.Node {
	n := doc.Get(name)
	if n == nil || n.Is(document.Null) {
		return nil
	}
	if !n.Is(document.Object) {
		r.errorf(n.At, "%s must be an object, with a name for each entry", name)
		return nil
	}
	entries := document.NewObject()
	for _, f := range n.Fields {
		if strings.HasPrefix(f.Key, "Fn::") {
			r.refused, r.transformed = append(r.refused, refusal(f.At, f.Key)), true
		} else {
			entries.Fields = append(entries.Fields, f)
		}
	}
	return entries
}

// entry checks the form of a parameter, resource or output, and reports whether it can be used.
func (r *reader) entry(f document.Field, kind, required string, keys []string) bool {
	if f.Key == "" || strings.ContainsFunc(f.Key, func(c rune) bool { return !isAlphanumeric(c) }) {
		r.errorf(f.At, "the %s name %q may hold only letters and digits", kind, f.Key)
	}
	if !f.Value.Is(document.Object) {
		r.errorf(f.At, "the %s %s must be an object with a %s", kind, f.Key, required)
		return false
	}
	before := len(r.problems)
	r.checkKeys(f.Value, fmt.Sprintf("the %s %s", kind, f.Key), keys)
	if f.Value.Field(required) != nil {
		return true
	}
	if !slices.ContainsFunc(r.problems[before:], func(p diag.Finding) bool { return p.Suggestion == required }) {
		r.errorf(f.At, "the %s %s has no %s", kind, f.Key, required)
	}
	return false
}

func isAlphanumeric(c rune) bool {
	return c >= '0' && c <= '9' || c >= 'A' && c <= 'Z' || c >= 'a' && c <= 'z'
}

func (r *reader) checkKeys(n *document.Node, owner string, known []string) {
	for _, f := range n.Fields {
		if slices.Contains(known, f.Key) {
			continue
		}
		problem := suggest(diag.Errorf(f.At, "unknown key %q in %s", f.Key, owner), f.Key, known)
		if r.transformed && problem.Suggestion == "" {
			continue // such as Globals, which the transform reads
		}
		r.problems = append(r.problems, problem)
	}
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

func (r *reader) readResource(f document.Field, lookup Lookup) {
	res := &Resource{Name: f.Key, At: f.At, body: f.Value}
	r.Resources, r.resources[f.Key] = append(r.Resources, res), res
	if r.parameter(f.Key) != nil {
		r.errorf(f.At, "%s is the name of both a parameter and a resource", f.Key)
	}
	if !r.entry(f, "resource", "Type", append(manifest.Attributes(), "Version")) {
		return
	}
	n := f.Value.Get("Type")
	name := n.Scalar()
	switch feature := foreignType(name); {
	case name == "":
		r.errorf(n.At, "the Type of %s must be a type name such as AWS::S3::Bucket", f.Key)
	case feature != "":
		res.noType = diag.List{refusal(n.At, feature).WithHint("only CloudFormation can make it")}
	default:
		var problems diag.List
		res.Type, problems = lookup(name, n.At)
		r.problems = append(r.problems, problems...)
	}
	if res.Type != nil {
		res.Type.HideSecrets(f.Value.Get("Properties"))
	}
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
