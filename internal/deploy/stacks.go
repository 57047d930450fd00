package deploy

import (
	"cmp"
	"context"
	"crypto/rand"
	"strings"

	"ccctl/internal/catalog"
	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/source"
	"ccctl/internal/stack"
)

// A resource that Cloud Control cannot provision is deployed as the stack that
// holds it. Its instance has the stack's schema, identifier, request and read, so
// writes and recovery need not know. Whatever judges the resource asks held.

// typeKey names a schema in Deployment.types. holds is the type that a stack holds, or "".
type typeKey struct{ name, holds string }

func keyOfType(t *schema.Type) typeKey {
	if t.Holds == nil {
		return typeKey{name: t.Name}
	}
	return typeKey{t.Name, t.Holds.Name}
}

func keyOfEntry(e record.Entry) typeKey { return typeKey{e.Type, e.Holds} }

func (k typeKey) String() string { return cmp.Or(k.holds, k.name) }

func (d *Deployment) schemaOf(op Operation) *schema.Type {
	if op.Plan.InStack {
		return d.types[typeKey{stack.TypeName, op.Plan.Type}]
	}
	return d.types[typeKey{name: op.Plan.Type}]
}

// loadType finds the schema of a recorded resource.
func (d *Deployment) loadType(ctx context.Context, key typeKey) (*schema.Type, error) {
	t, err := d.loader.Types.Get(ctx, key.name, catalog.CurrentOrBlank)
	switch {
	case err != nil || key.holds == "":
		return t, err
	case stack.IsCustom(key.holds):
		return stack.Holder(t, stack.CustomType(key.holds)), nil
	}
	held, err := d.loader.Types.Get(ctx, key.holds, catalog.CurrentOrBlank)
	return stack.Holder(t, held), err
}

// recordedInStacks has the type of each recorded resource that a stack holds, by its name in the template.
func (d *Deployment) recordedInStacks() map[string]string {
	types := map[string]string{}
	for _, name := range d.record.Names() {
		if entry := d.record.Entry(name); entry.Holds != "" && !d.forgets(name) {
			types[name] = entry.Holds
		}
	}
	return types
}

// held is the resource in the instance's stack, as if it stood alone. For any other instance it is the instance itself.
func (r *instance) held() *instance {
	if r.schema == nil || r.schema.Holds == nil {
		return r
	}
	held := *r
	held.schema = r.schema.Holds
	held.desired = r.desired.Unwrapped()
	held.request = unwrap(r.request)
	held.Entry.Sent = record.Sent{Properties: unwrap(r.Entry.Sent.Properties)}
	if pending := r.Entry.Pending; pending != nil {
		held.Entry.Pending = &record.Pending{Sent: record.Sent{Properties: unwrap(pending.Sent.Properties)}}
	}
	if r.Live != nil {
		held.Live = stack.WithAttributes(r.Live)
	}
	return &held
}

func unwrap(properties *document.Node) *document.Node {
	if properties == nil {
		return nil
	}
	contents, _ := stack.Unwrap(properties)
	return contents.Properties
}

// heldKey tells the resource in a stack from others by its name or, lacking one, by all its properties.
func heldKey(t *schema.Type, properties *document.Node) []resourceKey {
	held := unwrap(properties).Masked()
	if held == nil || held.HasUnknown() {
		return nil
	}
	return []resourceKey{{"a stack of " + t.Name, cmp.Or(quirks.NameKey(t, held), held.Canonical())}}
}

// isStack reports whether the instance is a template's nested stack, or holds a resource.
func (r *instance) isStack() bool { return r.schema.Name == stack.TypeName && r.d.IsTemplate() }

// existingStack is the stack as it was read or, if that is in doubt, as it was sent. It is nil for a new one.
func (r *instance) existingStack() *document.Node {
	if r.Status() == OutcomeUnknown {
		return r.Entry.Pending.Sent.Properties
	}
	return r.Live
}

// keepLogicalID leaves a resource under its name in its stack, where a new name would make a new resource.
func (r *instance) keepLogicalID(desired source.Resource) source.Resource {
	if contents, found := stack.Unwrap(r.existingStack()); found && desired.Held != nil {
		desired.Held = new(*desired.Held)
		desired.Held.Name = contents.Name
	}
	return desired
}

// completeStack adds to a stack's request what the file does not say: its name and its capabilities.
func (r *instance) completeStack() {
	if !r.desired.IsStack() || !r.request.Is(document.Object) {
		return
	}
	existing := r.existingStack()
	if r.desired.Properties.Get(stack.Name) == nil {
		name := &document.Node{Kind: document.Unknown}
		if text := cmp.Or(existing.Get(stack.Name).Scalar(), r.newStackName); text != "" {
			name = document.NewString(text)
		}
		r.request.Set(stack.Name, name)
	}
	switch {
	case r.desired.Held != nil:
	case len(r.d.opts.Capabilities) > 0:
		stack.AddCapabilities(r.request, r.d.opts.Capabilities)
	case r.request.Get(stack.Capabilities) == nil:
		stack.AddCapabilities(r.request, existing.Get(stack.Capabilities).Texts())
	}
}

// newStackName is random, like a name that AWS chooses, so it never meets a stack that was retained or is another's.
func (d *Deployment) newStackName(resource string) string {
	const length = 12
	return stack.NewName(d.record.Place().Name, resource, strings.ToLower(rand.Text()[:length]))
}

// plannedType is the schema to plan with. A stack's secret parameters cannot be
// read, so they count as write-only, and the record keeps a hash of each.
func (r *instance) plannedType() *schema.Type {
	if !r.isStack() {
		return r.schema
	}
	request := r.request
	if request == nil && r.Entry.Pending != nil {
		request = lastapplied.Unmask(r.Entry.Pending.Sent.Properties)
	}
	t := *r.schema
	t.WriteOnly = nil
	for _, p := range r.schema.WriteOnly {
		if request.Find(p) != nil { // an update resets none of them
			t.WriteOnly = append(t.WriteOnly, p)
		}
	}
	for _, f := range request.Get(stack.Parameters).Members() {
		if f.Value.IsSensitive() {
			t.WriteOnly = append(t.WriteOnly, document.Path{stack.Parameters, f.Key})
		}
	}
	return &t
}

// liveAsSent is Live, in the form in which it can be compared with what is sent.
func (r *instance) liveAsSent(sent record.Sent) *document.Node {
	if !r.isStack() || r.Live == nil {
		return r.Live
	}
	live := stack.AsSent(r.Live, sent.Properties)
	if cmp.Or(r.request, sent.Properties).Get(stack.Body) == nil {
		live.Delete(stack.Body) // it is what the URL gave
	}
	return live
}

// outputMayMove reports whether an update may change the output at p.
func (r *instance) outputMayMove(update *plan.Plan, p document.Path) bool {
	output, held := r.Live.Find(p), r.schema.Holds
	if output == nil || held == nil {
		return true
	}
	attribute := document.Path{output.Get("OutputKey").Scalar()}
	for _, c := range update.Changes {
		reachesProvider := stack.IsCustom(held.Name) && c.Path[0] != stackTags
		if c.Conditional || c.Path.Overlaps(attribute) || reachesProvider {
			return true
		}
	}
	return quirks.MovesOnUpdate(held.Name, attribute)
}
