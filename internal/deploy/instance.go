package deploy

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
	"ccctl/internal/template"
)

// instance is a working copy of one resource's state, beside what the file wants
// of it. Refresh, Plan and Run each make their own. Nothing here writes.
type instance struct {
	d      *Deployment
	name   string
	schema *schema.Type
	State

	// desired is zero when the file does not have the resource.
	desired source.Resource
	// named is the identifier that desired determines, or "".
	named string
	// request is desired's properties as they are to be sent, once they are checked.
	request *document.Node
	// newStackName is the name for a stack that is yet to be made. Only a run chooses one.
	newStackName string
	// answers gives the values from outside as this resource is to see them. Nil means those that the run began with.
	answers template.Answers
	// sendsRotated means that the resource is updated anyway, and so gets its secrets' new values.
	sendsRotated bool
}

// label is the name for people, which a single resource does not have.
func (r *instance) label() string {
	if r.name == source.SingleName && r.d.IsLone() {
		return ""
	}
	return r.name
}

// String names the resource in messages.
func (r *instance) String() string { return cmp.Or(r.labelOrFile(), "the resource") }

// labelOrFile tells the lone resources of several files apart.
func (r *instance) labelOrFile() string {
	if r.label() == "" && r.d.opts.OneOfSeveral {
		return r.d.file()
	}
	return r.label()
}

// resolve works out what the file wants, from the states of the resources that this one needs.
func (r *instance) resolve(states template.States) diag.List {
	desired, findings := r.d.desired.ResolveWith(r.name, states, r.answers)
	r.desired = desired
	r.named = desired.NamedIdentifier()
	r.markLive()
	return findings
}

// check validates what the file wants, and sets request.
func (r *instance) check() diag.List {
	checked := r.d.loader.Check(r.keepLogicalID(r.taggedDesired()), r.Live)
	r.request = checked.Request
	r.completeStack()
	return checked.Findings
}

// reader is a way to read a resource.
type reader func(context.Context, *schema.Type, string) (resource.Resource, error)

// read sets Live, which only NotFound leaves nil.
func (r *instance) read(ctx context.Context, read reader) error {
	live, err := read(ctx, r.schema, r.Identifier)
	if cloud.IsNotFound(err) {
		r.Live = nil
		return nil
	}
	if err == nil {
		r.setLive(live)
	}
	return err
}

func (r *instance) setLive(live resource.Resource) {
	r.Identifier = live.Identifier
	r.Live = live.Properties
	r.markLive()
}

func (r *instance) history() lastapplied.History {
	return lastapplied.History{Entry: r.Entry, Hash: r.d.record.Hash}
}

// input is what the planner is asked, given the present state.
func (r *instance) input(ctx context.Context) plan.Input {
	live := resource.Resource{Name: r.label(), Identifier: cmp.Or(r.Identifier, r.named)}
	live.Properties = r.liveAsSent(r.Entry.Sent)
	in := r.d.client.Input(ctx, r.plannedType(), live, r.request, r.planOptions())
	in.Shared = r.sharedLists()
	return in
}

func (r *instance) compute(ctx context.Context) (*plan.Plan, []record.Respelling) {
	r.sendsRotated = r.d.opts.Resend
	p, respellings := r.computeFrom(r.input(ctx))
	if p.Action == plan.ActionNone || r.sendsRotated {
		return p, respellings
	}
	r.sendsRotated = true
	if len(r.rotated()) == 0 {
		return p, respellings
	}
	return r.computeFrom(r.input(ctx))
}

func (r *instance) computeFrom(in plan.Input) (*plan.Plan, []record.Respelling) {
	switch {
	case r.schema.Holds != nil:
		return r.planHeld(in), nil
	case r.isStack():
		return r.planNested(in)
	}
	return r.history().Plan(in)
}

// actual is the resource as it was last read, for those that refer to it.
func (r *instance) actual() template.State {
	return template.State{Identifier: r.Identifier, Properties: r.Live}
}

// pendingName is the identifier that the pending create chose, if it did.
func (r *instance) pendingName() string {
	return r.nameIn(lastapplied.Unmask(r.Entry.Pending.Sent.Properties))
}

func (r *instance) nameIn(properties *document.Node) string {
	id, _ := r.schema.IdentifierOf(properties)
	return id
}

func (d *Deployment) forgets(name string) bool { return slices.Contains(d.opts.Forget, name) }

func (r *instance) isForgotten() bool { return r.d.forgets(r.name) }
