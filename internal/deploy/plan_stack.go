package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/source"
	"ccctl/internal/stack"
	"ccctl/internal/template"
)

// stackTags stands in a plan, beside the held resource's own properties, for the tags of its stack.
const stackTags = "StackTags"

// planNested plans a nested stack. An update starts from a read, whose NoEcho
// parameters are asterisks and whose template would win over the URL, so it replaces both.
func (r *instance) planNested(in plan.Input) (*plan.Plan, []record.Respelling) {
	if parameters := in.Live.Get(stack.Parameters); parameters != nil {
		in.Previous = document.NewObject(document.Field{Key: stack.Parameters, Value: parameters.Clone()})
	}
	p, respellings := r.history().Plan(in)
	if p.Action != plan.ActionNone && in.Desired.Get(stack.Body).IsSensitive() {
		p.Warnings = append(p.Warnings, "a secret in its template can be read there; pass it as a NoEcho parameter")
	}
	if p.Action != plan.ActionUpdate {
		return p, respellings
	}
	p.AddToPatch(in, wholeProperty(in.Desired, stack.Parameters))
	if in.Desired.Get(stack.URL) != nil && in.Desired.Get(stack.Body) == nil && r.Live.Get(stack.Body) != nil {
		p.AddToPatch(in, plan.Operation{Op: "remove", Path: "/" + stack.Body})
	}
	p.Notes = append(p.Notes, "CloudFormation decides what to change, replace or delete inside it")
	return p, respellings
}

func wholeProperty(request *document.Node, name string) plan.Operation {
	value := request.Get(name)
	if value == nil || value.Is(document.Null) {
		value = document.NewObject()
	}
	return plan.Operation{Op: "add", Path: "/" + name, Value: value}
}

// planHeld shows the changes of a held resource, and sends its stack whole.
func (r *instance) planHeld(in plan.Input) *plan.Plan {
	liveTags, tags := source.TagsIn(r.schema, in.Live), r.wantedStackTags()
	shown := in
	shown.Type = r.schema.Holds
	shown.Desired = withStackTags(unwrap(in.Desired), tags)
	if in.Live == nil {
		p := plan.Create(shown)
		p.InStack = true
		p.SendInstead(in.Desired)
		return p
	}
	shown.Live = withStackTags(unwrap(r.withUnchangedSecrets(in.Live)), liveTags)
	r.copyHeldBack(shown.Desired, shown.Live)
	p := plan.Exact(shown, r.markHeldReplacement)
	p.InStack = true
	missing := stack.MissingOutputs(in.Desired, in.Live)
	resends := in.Resend && in.Desired.IsSensitive()
	if p.Action == plan.ActionNone && (len(missing) > 0 || resends) {
		p.Action = plan.ActionUpdate
	}
	if p.Action != plan.ActionUpdate {
		return p
	}
	for _, name := range []string{stack.Body, stack.Parameters, stack.Capabilities} {
		p.AddToPatch(in, wholeProperty(in.Desired, name))
	}
	if !maps.Equal(tags, liveTags) {
		tagged := source.Resource{Type: r.schema, Properties: document.NewObject()}
		tagged.Properties.Set(stack.Tags, document.NewList())
		p.AddToPatch(in, wholeProperty(tagged.WithTags(tags).Properties, stack.Tags))
	}
	if len(missing) > 0 {
		p.Notes = append(p.Notes, "its stack gains an output for "+diag.Join(missing, "and"))
	}
	selects := func(s document.Selector) bool { return assign.Find(shown.Type, shown.Desired, s) != nil }
	if slices.ContainsFunc(in.Ignore, selects) {
		p.Warnings = append(p.Warnings, "--ignore does not reach it, as its stack is sent whole")
	}
	return p
}

// wantedStackTags are those of --tag, and those that others have put on the stack.
func (r *instance) wantedStackTags() map[string]string {
	tags := source.TagsIn(r.schema, r.Live)
	for key := range source.TagsIn(r.schema, r.Entry.Sent.Properties) {
		delete(tags, key)
	}
	maps.Copy(tags, source.TagsIn(r.schema, r.request))
	return tags
}

func withStackTags(properties *document.Node, tags map[string]string) *document.Node {
	for _, key := range slices.Sorted(maps.Keys(tags)) {
		properties.SetAt(document.Path{stackTags, key}, document.NewString(tags[key]))
	}
	return properties
}

// withUnchangedSecrets puts in a read each NoEcho value that its hash shows to be there.
func (r *instance) withUnchangedSecrets(live *document.Node) *document.Node {
	live = live.Clone()
	for _, f := range r.request.Get(stack.Parameters).Members() {
		p := document.Path{stack.Parameters, f.Key}
		if !f.Value.HasUnknown() && r.history().WasSent(p, f.Value) {
			live.SetAt(p, f.Value)
		}
	}
	return live
}

func (r *instance) markHeldReplacement(c *plan.Change) {
	effect := stack.EffectOf(r.schema.Holds, c.Path, c.Before, c.After)
	c.Forces, c.Conditional = effect.Replaces, effect.MayReplace
	// A secret that seems new may only have moved or lost its hash, and CloudFormation can tell.
	if c.Forces && c.Before.IsSensitive() {
		c.Forces, c.Conditional = false, true
	}
}

// heldEditForces is editForces for a held resource.
func (r *draft) heldEditForces() bool {
	held := r.held()
	return slices.ContainsFunc(r.plan.Changes, func(c plan.Change) bool {
		return c.Forces && !document.Equal(held.Entry.Sent.Properties.Find(c.Path), held.request.Find(c.Path))
	})
}

// checkStackUpdate refuses an update in which CloudFormation may replace the resource, unless that is allowed.
func (r *draft) checkStackUpdate() *fail.Error {
	var labels []string
	for _, c := range r.plan.Changes {
		if c.Conditional {
			labels = append(labels, c.Label)
		}
	}
	if labels == nil {
		return nil
	}
	why := "CloudFormation may replace it to change " + diag.Join(labels, "and")
	if r.desired.ReplacePolicy == template.Retain {
		r.note(why + ", and would then retain the old one")
	} else {
		r.note(why + ", and would then delete the old one at once")
	}
	refusal := r.checkReplaceAllowed(why)
	if refusal != nil && !r.d.opts.AllowReplace {
		refusal.Message = r.String() + " may need a replacement, as " + why
	}
	return refusal
}

// checkHolds refuses to write to a stack that has anything in it but the resource, as all else would be deleted.
func (r *instance) checkHolds(name string) *fail.Error {
	if r.schema.Holds == nil || !r.exists() {
		return nil
	}
	if contents, _ := stack.Unwrap(r.Live); contents.Type == r.schema.Holds.Name {
		return nil
	}
	return fail.Errorf(fail.NotAllowed, "%s: the stack %s does not hold one %s and nothing else",
		name, r.Identifier, r.schema.Holds.Name).
		WithHint("adopt only a stack that ccctl made; leave one that was changed by hand with --forget %s", name)
}

// oldStackGoesFirst is true unless an edit shows that the new resource is another than the old.
// Many held types, such as a policy, overwrite what is there, and deleting the old one last would take that away.
func (r *draft) oldStackGoesFirst() bool {
	if r.schema.Holds == nil && r.old.schema.Holds == nil {
		return false
	}
	return r.replacement.Forced || keyOfType(r.schema) != keyOfType(r.old.schema)
}

// explainStack says in a held resource's plan what its stack means for it.
func (r *draft) explainStack() {
	shown := r.plan
	if r.old != nil {
		shown = r.replacement.Plan
	}
	if r.schema.Holds == nil || r.isRolledBack() {
		return
	}
	if shown.Action == plan.ActionDelete {
		shown.Notes = append(shown.Notes, "it is deleted with the CloudFormation stack that holds it")
		return
	}
	shown.Notes = append(shown.Notes, "a CloudFormation stack holds it, so drift in it cannot be seen")
	for _, a := range r.desired.Held.Attributes {
		if r.writes() && quirks.Credentials(r.schema.Holds.Name).Match(a.Name) {
			warning := a.Name + " is an output of its stack, which anyone who may describe that can read"
			shown.Warnings = append(shown.Warnings, warning)
		}
	}
}
