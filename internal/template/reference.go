package template

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
	"ccctl/internal/stack"
)

// addReference records that the resource being evaluated depends on the named one.
func (e *evaluator) addReference(name string, at diag.Range) {
	if e.referenced[name] {
		return
	}
	if e.referenced == nil {
		e.referenced = map[string]bool{}
	}
	e.referenced[name] = true
	e.references = append(e.references, reference{name, at})
}

func (e *evaluator) refCall(arg *document.Node) *document.Node {
	if !arg.IsScalar() {
		if e.transformed {
			return unknown(arg.At)
		}
		return e.errorf(arg.At, "Ref takes the name of a parameter or a resource, with no function")
	}
	return e.ref(scalarText(arg), arg.At)
}

func (e *evaluator) ref(name string, at diag.Range) *document.Node {
	if name == "AWS::NoValue" {
		return nil
	}
	if r := e.resources[name]; r != nil {
		return e.refResource(r, at)
	}
	p := e.parameter(name)
	if p == nil && !slices.Contains(pseudoNames(), name) {
		problem := diag.Errorf(at, "unknown reference: the template has no parameter or resource %q", name)
		if resource, _, dotted := strings.Cut(name, "."); dotted && e.resources[resource] != nil {
			// SAM adds such names as Function.Alias and Api.Stage, and a module those of its resources.
			if isServerless(e.resources[resource].body) || e.mayBeInModule(name) {
				return e.unknownOfKind(document.String)
			}
			return e.report(problem.WithHint("an attribute is read with !GetAtt %s", name))
		}
		return e.unknownName(problem, name, slices.Concat(e.parameterNames(), e.resourceNames(), pseudoNames()))
	}
	n := e.valueOf(name, p)
	if e.inJSON {
		numbersAsText(n)
	}
	switch {
	case n != nil:
	case p == nil && e.inputsFinal:
		return e.report(diag.Errorf(at, "%s has no value, as the endpoint does not say which account this is", name).
			WithHint("make it a parameter"))
	case p != nil && p.isList, name == "AWS::NotificationARNs":
		n = e.unknownOfKind(document.List)
	default:
		n = e.unknownOfKind(document.String)
	}
	if p != nil && p.noEcho {
		n.MarkSensitive()
	}
	return n
}

// useResource notes a reference to a resource, and reports whether it can have a value.
func (e *evaluator) useResource(r *Resource, at diag.Range) bool {
	switch {
	case len(e.conditionStack) > 0:
		e.errorf(at, "a condition cannot depend on the resource %s", r.Name)
		return false
	case e.resourceEnabled[r.Name] == conditionFalse:
		condition := scalarText(r.body.Get("Condition"))
		e.report(diag.Errorf(at, "%s is not made, as its condition %s is false", r.Name, condition).
			WithHint("give this the same Condition, or choose another value with Fn::If"))
		return false
	}
	e.addReference(r.Name, at)
	return r.Type != nil
}

func (e *evaluator) refResource(r *Resource, at diag.Range) *document.Node {
	if !e.useResource(r, at) {
		return unknown(at)
	}
	if e.readsAsHeld(r) {
		return e.stackOutput(r, stack.RefOutput, nil, at)
	}
	ref, bound := e.refs[r.Name]
	if !bound { // no state is known yet, so the properties cannot matter
		ref = quirks.RefOf(r.Type, nil)
	}
	switch {
	case ref.Certainty == quirks.Unclear:
		return e.reportUnsupported(unclearRef(r, at))
	case ref.Certainty == quirks.Unconfirmed && e.allBranches:
		e.report(unconfirmedRef(r, ref.Parts[0], at))
	}
	identifier := e.states(r.Name).Identifier
	read := document.NewObject()
	for _, p := range ref.Parts {
		if _, inIdentifier := r.Type.IdentifierPart(identifier, p); !inIdentifier {
			read.SetAt(p, e.attribute(r, p, at))
		}
	}
	if text, known := ref.Value(identifier, read); known {
		return inheritSensitive(document.NewString(text), read)
	}
	var part document.Path // none if Ref joins several
	if len(ref.Parts) == 1 {
		part = ref.Parts[0]
	} else if len(ref.Parts) == 0 && len(r.Type.Identifier) == 1 {
		part = r.Type.Identifier[0]
	}
	return inheritSensitive(e.await(e.unknownOfKind(document.String), r, part), read)
}

func getAttOf(r *Resource, p document.Path) string {
	return "!GetAtt " + r.Name + "." + strings.Join(p, ".")
}

func unconfirmedRef(r *Resource, part document.Path, at diag.Range) diag.Finding {
	return diag.Warningf(at,
		"Ref of %s is unconfirmed: ccctl gives %s, and CloudFormation may give another value for %s",
		r.Name, getAttOf(r, part), r.Type.Name).
		WithHint("if that is the value you mean, write %s", getAttOf(r, part))
}

func unclearRef(r *Resource, at diag.Range) diag.Finding {
	var choices []string
	for _, p := range r.Type.Identifier {
		choices = append(choices, getAttOf(r, p))
	}
	return diag.Errorf(at,
		"Ref of %s is unclear: the identifier of %s has %d parts, and no one of them is plainly its own",
		r.Name, r.Type.Name, len(choices)).
		WithHint("name the part with GetAtt: %s", strings.Join(choices, " or "))
}

func (e *evaluator) getAttCall(arg *document.Node) *document.Node {
	var parts []string
	if arg.IsScalar() {
		parts = []string{scalarText(arg)}
	}
	for _, item := range arg.Elements() {
		n := e.scalar(item, "a part of Fn::GetAtt")
		if n.Is(document.Unknown) {
			if r := e.resources[arg.Items[0].Scalar()]; r != nil {
				e.useResource(r, arg.At)
			}
			return unknown(arg.At)
		}
		parts = append(parts, scalarText(n))
	}
	name, attribute, _ := strings.Cut(strings.Join(parts, "."), ".")
	if attribute == "" {
		return e.errorf(arg.At, "Fn::GetAtt takes Resource.Attribute, or a list of the two")
	}
	return e.getAtt(name, attribute, arg.At)
}

func (e *evaluator) getAtt(name, attribute string, at diag.Range) *document.Node {
	r := e.resources[name]
	if r == nil {
		problem := diag.Errorf(at, "unknown reference: the template has no resource %q", name)
		return e.unknownName(problem, name, e.resourceNames())
	}
	if !e.useResource(r, at) {
		return unknown(at)
	}
	if e.readsAsHeld(r) {
		return e.heldAttribute(r, attribute, at)
	}
	if key, ok := nestedOutput(r.Type, attribute); ok {
		return e.stackOutput(r, key, document.Path{attribute}, at)
	}
	p := document.Path{attribute}
	if r.Type.Root().Declared(attribute) == nil {
		p = strings.Split(attribute, ".")
	}
	shape := r.Type.Root()
	for i, step := range p {
		_, err := strconv.Atoi(step)
		isIndex := err == nil
		switch {
		case shape.Wants("array") && !isIndex:
			what := "the attribute " + attribute + " of " + r.Type.Name + ", where Cloud Control gives a list"
			return e.reportUnsupported(notSupported(at, what))
		case len(shape.Names()) > 0 && shape.Declared(step) == nil:
			_, inSpec := spec.For(r.Type.Name).Attribute(attribute)
			if inSpec || r.Type.IsStub() { // CloudFormation may well have it
				return e.reportUnsupported(unknownAttribute(r.Type, p, i, at))
			}
			return e.report(unknownAttribute(r.Type, p, i, at))
		}
		shape = shape.At(document.Path{step})
	}
	if r.Type.WriteOnly.Covers(p) && !r.Type.ReadOnly.Covers(p) {
		problem := diag.Errorf(at, "the attribute %s of %s is write-only, so it cannot be read", attribute, r.Type.Name)
		return e.reportUnsupported(problem.WithHint("give both resources the value from a parameter"))
	}
	return e.attribute(r, p, at)
}

// unknownAttribute is the finding for a path whose step p[wrong] the type does not have.
func unknownAttribute(t *schema.Type, p document.Path, wrong int, at diag.Range) diag.Finding {
	name := strings.Join(p, ".")
	problem := diag.Errorf(at, "%s has no attribute %q", t.Name, name)
	var attributes []string
	for _, readOnly := range t.ReadOnly {
		if !slices.Contains(readOnly, "*") {
			attributes = append(attributes, strings.Join(readOnly, "."))
		}
	}
	if _, ok := diag.Nearest(name, attributes); !ok {
		if near, ok := diag.Nearest(p[wrong], t.Root().At(p[:wrong]).Names()); ok {
			return problem.WithSuggestion(strings.Join(slices.Concat(p[:wrong], []string{near}, p[wrong+1:]), "."))
		}
	}
	return suggest(problem, name, attributes)
}

// attribute reads a value of a resource, as far as it is known.
func (e *evaluator) attribute(r *Resource, p document.Path, at diag.Range) *document.Node {
	state := e.states(r.Name)
	if state.Reread != nil {
		state.Properties = state.Reread()
	}
	n := state.Properties.Find(p).Clone()
	if part, ok := r.Type.IdentifierPart(state.Identifier, p); n == nil && ok {
		n = document.NewString(part)
	}
	mayChange := state.MayChange != nil && state.MayChange(p)
	switch {
	case mayChange, n == nil && state.Properties == nil:
		n = inheritSensitive(e.await(e.unknownOfShape(r.Type.Root().At(p)), r, p), n)
	case n == nil, n.Is(document.Null):
		return e.report(diag.Errorf(at, "AWS gave no %s for %s", strings.Join(p, "."), r.Name).
			WithHint("see what it has with: %s", e.target.Command("get", r.Type.Name, state.Identifier)))
	}
	n.Walk(func(_ document.Path, part *document.Node) bool {
		part.At = at
		return true
	})
	return n
}

func (e *evaluator) unknownOfShape(shape *schema.Shape) *document.Node {
	switch strings.Join(shape.TypeNames(), " ") {
	case "array":
		return e.unknownOfKind(document.List)
	case "string", "integer", "number", "boolean":
		return e.unknownOfKind(document.String)
	}
	return unknown(diag.Range{})
}
