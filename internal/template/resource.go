package template

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// resource works out a resource's properties and attributes.
func (e *evaluator) resource(r *Resource) Resolved {
	e.references = nil
	e.referenced = nil
	out := Resolved{Type: r.Type, At: r.At, Properties: &document.Node{Kind: document.Object, At: r.At}}
	e.checkUnsupportedAttributes(r)
	if f := r.body.Field("Properties"); f != nil {
		out.At = f.At
		e.dynamic = resolveAll
		if r.Type != nil && r.Type.Name == stack.TypeName {
			e.dynamic = resolveForStack
		}
		n := e.value(f.Value)
		out.Secrets = e.resolveDynamicIn(n)
		e.dynamic = resolveNone
		switch {
		case n == nil: // AWS::NoValue
		case n.Is(document.Object), n.Is(document.Unknown) && e.allBranches:
			out.Properties = n
		case n.Is(document.Unknown):
			out.Properties = unknown(f.Value.At)
		default:
			out.Properties = e.report(diag.Errorf(f.Value.At, "the Properties of %s must be an object", r.Name).
				WithHint("indent the properties under it, or remove the line"))
		}
	}
	e.metadata(r)
	e.dependsOn(r.body.Get("DependsOn"))
	for _, ref := range e.references {
		out.Needs = append(out.Needs, ref.name)
	}
	out.DeletionPolicy = e.policy(r.body, "DeletionPolicy")
	out.ReplacePolicy = e.policy(r.body, "UpdateReplacePolicy")
	if e.allBranches {
		e.checkMisplacedPolicies(r)
	}
	if r.Type != nil {
		if !r.Type.IsStub() {
			e.checkKinds(r.Type, out.Properties)
		}
		var problems diag.List
		out.Properties, problems = r.Type.Root().Conform(out.Properties, nil)
		e.problems = append(e.problems, problems...)
		out.Held = e.held(r, out)
	}
	return out
}

func (e *evaluator) checkUnsupportedAttributes(r *Resource) {
	e.unsupported = append(e.unsupported, r.typeProblems...)
	e.checkStackAttributes(r)
	if r.Type != nil {
		e.checkProvisioned(r)
	}
}

func (e *evaluator) dependsOn(n *document.Node) {
	n = e.computed(n)
	names := n.Elements()
	if n != nil && !n.Is(document.List) {
		names = []*document.Node{n}
	}
	for _, name := range names {
		name = e.computed(name)
		switch r := e.resources[scalarText(name)]; {
		case name == nil, name.Is(document.Unknown): // AWS::NoValue, or not known yet
		case !name.IsScalar():
			e.errorf(name.At, "DependsOn takes a resource's name, or a list of names, with no function")
		case slices.Contains(e.skipped, name.Text):
		case r == nil:
			problem := diag.Errorf(name.At, "DependsOn names %q, which is not a resource of the template", name.Text)
			e.unknownName(problem, name.Text, e.resourceNames())
		case e.resourceEnabled[r.Name] != conditionFalse:
			e.addReference(r.Name, name.At)
		}
	}
}

// checkKinds catches a list given for a single value, or the reverse, before either is known.
func (e *evaluator) checkKinds(t *schema.Type, properties *document.Node) {
	properties.Walk(func(p document.Path, n *document.Node) bool {
		kind, ok := e.unknownKinds[n]
		if !ok {
			return true
		}
		switch shape := t.Root().At(p); {
		case kind == document.List && len(shape.TypeNames()) > 0 && !shape.Wants("array"):
			e.report(diag.Errorf(n.At, "%s takes a single value, and this gives a list", p).WithPath(p.Pointer()).
				WithHint("pick one item with Fn::Select, or join them with Fn::Join"))
		case kind == document.String && slices.Equal(shape.TypeNames(), []string{"array"}):
			e.report(diag.Errorf(n.At, "%s takes a list, and this gives a single value", p).WithPath(p.Pointer()).
				WithHint("put it in a list"))
		}
		return true
	})
}
