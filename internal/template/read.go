package template

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/stack"
)

// reader gathers findings while a template's sections are read.
type reader struct {
	*Template
	problems diag.List
}

func (r *reader) report(f diag.Finding) { r.problems = append(r.problems, f) }

func (r *reader) reportUnsupported(f diag.Finding) { r.unsupported = append(r.unsupported, f) }

func (r *reader) errorf(at diag.Range, format string, args ...any) {
	r.report(diag.Errorf(at, format, args...))
}

// readHead checks the form of the sections that hold no loop. Functions are left to the evaluator.
func readHead(doc *document.Node) *reader {
	r := &reader{Template: &Template{resources: map[string]*Resource{}}}
	r.readTransforms(doc.Get("Transform"))
	r.checkKeys(doc, "a template", manifest.Sections())
	if f := doc.Field("Hooks"); f != nil && len(f.Value.Members()) > 0 {
		r.reportUnsupported(notSupported(f.At, "the Hooks section").
			WithHint("remove it, or deploy the template with CloudFormation"))
	}
	if v := doc.Get("AWSTemplateFormatVersion"); v != nil && v.Scalar() != "2010-09-09" {
		r.report(diag.Errorf(v.At, "the only AWSTemplateFormatVersion is 2010-09-09").WithSuggestion("2010-09-09"))
	}
	for _, f := range r.section(doc, "Parameters").Members() {
		r.readParameter(f)
	}
	r.mappings = r.section(doc, "Mappings")
	for _, f := range r.section(doc, "Rules").Members() {
		r.readRule(f)
	}
	return r
}

// readBody checks the form of the other sections, once their loops have been run.
func (r *reader) readBody(doc *document.Node, lookup Lookup) {
	r.conditions = r.section(doc, "Conditions")
	if f := doc.Field("Resources"); f == nil || f.Value.Is(document.Null) {
		r.report(diag.Errorf(doc.At, "the template has no Resources").
			WithHint("write Resources: {} if it is meant to have none"))
	}
	for _, f := range r.section(doc, "Resources").Members() {
		if f.Value.Get("Type").Scalar() == cdkMetadata {
			r.skipped = append(r.skipped, f.Key)
			continue
		}
		r.readResource(f, lookup)
	}
	for _, f := range r.section(doc, "Outputs").Members() {
		if r.checkEntry(f, "output", "Value", []string{"Value", "Description", "Condition", "Export"}) {
			r.outputs = append(r.outputs, f)
		}
	}
	r.hideSecrets(doc)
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
		switch {
		case isLoop(f.Key) && !r.extended:
			r.report(needsExtensions(f.At, "Fn::ForEach"))
			r.transformed = true
		case isLoop(f.Key):
			r.errorf(f.At, "Fn::ForEach only works under Conditions, Resources and Outputs")
		case strings.HasPrefix(f.Key, "Fn::"):
			r.reportUnsupported(macroNotSupported(f.At, f.Key))
			r.transformed = true
		default:
			entries.Fields = append(entries.Fields, f)
		}
	}
	return entries
}

// checkEntry checks the form of a parameter, resource or output, and reports whether it can be used.
func (r *reader) checkEntry(f document.Field, kind, required string, keys []string) bool {
	if f.Key == "" || strings.ContainsFunc(f.Key, func(c rune) bool { return !isAlphanumeric(c) }) {
		r.errorf(f.At, "the %s name %q may hold only letters and digits", kind, f.Key)
	}
	if !hasKeys(f.Value) {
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
	return c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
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
		r.report(problem)
	}
}

func (r *reader) readResource(f document.Field, lookup Lookup) {
	res := &Resource{Name: f.Key, At: f.At, body: f.Value}
	r.Resources = append(r.Resources, res)
	r.resources[f.Key] = res
	if r.parameter(f.Key) != nil {
		r.errorf(f.At, "%s is the name of both a parameter and a resource", f.Key)
	}
	if !r.checkEntry(f, "resource", "Type", append(manifest.Attributes(), "Version", "Description")) {
		return
	}
	n := f.Value.Get("Type")
	name := n.Scalar()
	if problem, refused := refusedType(name, n.At); refused {
		res.typeProblems = diag.List{problem}
		return
	}
	switch {
	case name == "":
		r.errorf(n.At, "the Type of %s must be a type name such as AWS::S3::Bucket", f.Key)
	case stack.IsCustom(name):
		res.Type = stack.CustomType(name)
	default:
		var problems diag.List
		res.Type, problems = lookup(name, n.At)
		r.problems = append(r.problems, problems...)
	}
}
