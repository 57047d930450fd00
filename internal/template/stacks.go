package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// Stacks says which resources may each live in a stack of their own.
type Stacks struct {
	// Allowed lets in those that Cloud Control cannot provision.
	Allowed bool
	// Recorded has, by name, the type of each resource that is in one already.
	Recorded map[string]string
}

// InStack reports whether a stack is to hold the resource.
func (b *Bound) InStack(r *Resource) bool {
	return r.Type != nil && (b.stacks.Recorded[r.Name] == r.Type.Name || b.stacks.Allowed && stack.Needed(r.Type))
}

// readsAsHeld is also true of a resource that is refused for want of a stack, so that references to it add no findings.
func (b *Bound) readsAsHeld(r *Resource) bool {
	return b.InStack(r) || stack.Needed(r.Type) && r.Type.Origin != schema.Snapshot
}

// checkProvisioned refuses a resource that only a stack can hold, unless that is allowed.
func (e *evaluator) checkProvisioned(r *Resource) {
	if !stack.Needed(r.Type) || e.stacks.Allowed {
		return
	}
	at := r.body.Get("Type").At
	problem := r.Type.MissingHandlers(at, schema.Create, schema.Read)[0]
	if stack.IsCustom(r.Type.Name) {
		problem = notSupported(at, "the custom resource "+r.Type.Name)
	}
	hint := "give apply or diff --allow-stacks to put it in a CloudFormation stack of its own"
	if others := quirks.Substitutes(r.Type.Name); others != nil {
		hint += "\nor, with no stack, use " + diag.Join(others, "or")
	}
	e.reportUnsupported(problem.WithHint("%s", hint))
}

// held is nil for a resource that is in no stack.
func (e *evaluator) held(r *Resource, resolved Resolved) *stack.Held {
	if !e.InStack(r) {
		return nil
	}
	return &stack.Held{
		Name: r.Name, Type: r.Type, Properties: resolved.Properties, Attributes: e.heldAttributes[r.Name],
		ReplacePolicy: map[Policy]string{Retain: "Retain", Snapshot: "Snapshot"}[resolved.ReplacePolicy],
	}
}

// heldAttribute is Fn::GetAtt of a resource in a stack.
func (e *evaluator) heldAttribute(r *Resource, name string, at diag.Range) *document.Node {
	known := stack.AttributesOf(r.Type)
	i := slices.IndexFunc(known, func(a stack.Attribute) bool { return a.Name == name })
	attribute := stack.Attribute{Name: name}
	switch {
	case stack.IsCustom(r.Type.Name):
		attribute.IsList = e.usesAsList(r.Name + "." + name)
	case i >= 0:
		attribute = known[i]
	default:
		var names []string
		for _, a := range known {
			names = append(names, a.Name)
		}
		return e.report(suggest(diag.Errorf(at, "%s has no attribute %q", r.Type.Name, name), name, names))
	}
	if !slices.Contains(e.attributesRead[r.Name], attribute) {
		e.attributesRead[r.Name] = append(e.attributesRead[r.Name], attribute)
	}
	output := e.stackOutput(r, attribute.OutputKey(), document.Path{name}, at)
	switch {
	case !output.Is(document.Unknown):
		return attribute.FromOutput(output)
	case attribute.IsList:
		e.unknownKinds[output] = document.List
	}
	return output
}

// usesAsList reports whether the template gives an attribute where a list is
// wanted. Nothing else says what a custom resource's provider will answer.
func (t *Template) usesAsList(attribute string) bool {
	found := false
	search := func(root *document.Node, shape *schema.Shape) {
		root.Walk(func(p document.Path, n *document.Node) bool {
			function, arg, _ := n.Function()
			if function != "Fn::GetAtt" || (arg.Scalar() != attribute && strings.Join(arg.Texts(), ".") != attribute) {
				return true
			}
			argument := strings.Join(p[max(len(p)-2, 0):], " ")
			found = found || argument == "Fn::Join 1" || argument == "Fn::Select 1" ||
				slices.Equal(shape.At(p).TypeNames(), []string{"array"})
			return false
		})
	}
	for _, r := range t.Resources {
		if r.Type != nil {
			search(r.body.Get("Properties"), r.Type.Root())
		}
	}
	search(document.NewObject(t.outputs...), nil)
	return found
}

// nestedOutput gives X, for the attribute Outputs.X of a stack.
func nestedOutput(t *schema.Type, attribute string) (key string, ok bool) {
	key, ok = strings.CutPrefix(attribute, stack.Outputs+".")
	return key, ok && t.Name == stack.TypeName && !document.IsInteger(strings.Split(key, ".")[0])
}

// stackOutput reads an output of the stack that is, or holds, a resource. attribute is nil for Ref.
func (e *evaluator) stackOutput(r *Resource, key string, attribute document.Path, at diag.Range) *document.Node {
	state := e.states(r.Name)
	if state.Reread != nil {
		state.Properties = state.Reread()
	}
	value, p := stack.Output(state.Properties, key)
	switch {
	case state.Properties == nil, state.MayChange != nil && state.MayChange(p):
		return inheritSensitive(e.await(e.unknownOfKind(document.String), r, attribute), value)
	case value == nil:
		problem := diag.Errorf(at, "the stack of %s has no output %q", r.Name, key)
		if state.Properties.Get(stack.Body).Get("Resources") == nil { // AWS never gives such a template
			problem = problem.WithHint("the sandbox gives outputs only for a template that was uploaded to it, " +
				"so rehearse with a local TemplateURL and --s3-bucket")
		}
		return e.report(suggest(problem, key, stack.OutputKeys(state.Properties)))
	case stack.IsHidden(value):
		return e.report(diag.Errorf(at, "the stack of %s hides its output %s, as the value is NoEcho", r.Name, key).
			WithHint("pass the secret through Secrets Manager, and read it with {{resolve:secretsmanager:...}}"))
	}
	value = value.Clone()
	value.At = at
	return value
}
