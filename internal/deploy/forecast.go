package deploy

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/stack"
	"ccctl/internal/template"
)

// statesFor gives the resources as they are expected to be when dependent starts.
func (p *planner) statesFor(dependent *draft) template.States {
	needs := dependent.desired.Needs
	return func(name string) template.State {
		r := p.byName[name]
		if r == nil {
			return template.State{} // a teardown has left its condition undecided
		}
		state := r.expected()
		byOwnUpdate := state.MayChange
		if r.exists() {
			state.MayChange = func(path document.Path) bool {
				byOthers := r.othersMayFill(path) && p.writesTo(name, needs, map[string]bool{})
				return byOthers || (byOwnUpdate != nil && byOwnUpdate(path))
			}
		}
		return state
	}
}

// othersMayFill reports whether another resource can add to an attribute, as a VPCCidrBlock does to its VPC's.
func (r *draft) othersMayFill(p document.Path) bool {
	value := r.Live.Find(p)
	return r.schema.ReadOnly.Covers(p) && (value == nil || value.Is(document.List))
}

// writesTo reports whether one of the named resources, or one that they need, refers to target and is to be written.
func (p *planner) writesTo(target string, names []string, seen map[string]bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		r := p.byName[name]
		if r == nil || seen[name] {
			return false
		}
		seen[name] = true
		direct := r.writes() && slices.Contains(r.desired.Needs, target)
		return direct || p.writesTo(target, r.desired.Needs, seen)
	})
}

func (r *draft) writes() bool { return r.plan != nil && r.plan.Action != plan.ActionNone }

// expected is the resource as the plan foresees it, for those that refer to it.
func (r *draft) expected() template.State {
	switch {
	case r.getsNewIdentifier():
		return template.State{}
	case r.keepsIdentifier && r.named == "":
		return template.State{} // it is likely, but not certain
	case !r.exists():
		return template.State{Identifier: r.named}
	}
	state := r.actual()
	if r.writes() {
		state.MayChange = func(p document.Path) bool { return r.mayChange(r.plan, p) }
	}
	return state
}

// getsNewIdentifier reports whether the resource will have an identifier that the deployment has not had before.
func (r *draft) getsNewIdentifier() bool {
	takesName := r.waitsFor != nil && r.old == nil
	if r.exists() || takesName || r.keepsIdentifier {
		return false
	}
	return r.named == "" || r.named != r.Entry.Identifier
}

// mayChange reports whether an update may change the value at p.
func (r *instance) mayChange(update *plan.Plan, p document.Path) bool {
	switch {
	case r.isStack() && p.HasPrefix(document.Path{stack.Outputs}):
		return r.outputMayMove(update, p)
	case slices.ContainsFunc(r.schema.Identifier, p.HasPrefix):
		return update.Action == plan.ActionReplace
	case r.schema.ReadOnly.Covers(p):
		return r.Live.Find(p) == nil || quirks.MovesOnUpdate(r.schema.Name, p)
	}
	return slices.ContainsFunc(update.Changes, func(c plan.Change) bool { return c.Path.Overlaps(p) })
}

// mustReplace is false when only values that are not yet known force a
// replacement, and they may well turn out as they are now.
func (p *planner) mustReplace(ctx context.Context, r *draft) bool {
	if !r.request.HasUnknown() {
		return true
	}
	bestCase := *r.instance
	_ = bestCase.resolve(func(name string) template.State { return p.byName[name].withStableAttributes() })
	_ = bestCase.check() // a fault is told when the value is known
	bestPlan, _ := bestCase.compute(ctx)

	// A resource that is made again under its old name most likely gets its old attributes.
	var anyCreated, anyNew bool
	for _, name := range r.desired.Needs {
		anyCreated = anyCreated || !p.byName[name].exists()
		anyNew = anyNew || p.byName[name].getsNewIdentifier()
	}
	unknownsMayStay := anyCreated && !anyNew
	return slices.ContainsFunc(bestPlan.Changes, func(c plan.Change) bool {
		mayStay := c.Unknown && unknownsMayStay
		return c.Forces && !mayStay
	})
}

// withStableAttributes is expected, supposing that no read-only value moves.
func (r *draft) withStableAttributes() template.State {
	state := r.expected()
	state.Identifier = cmp.Or(state.Identifier, r.named)
	if mayChange := state.MayChange; mayChange != nil {
		state.MayChange = func(p document.Path) bool { return !r.schema.ReadOnly.Covers(p) && mayChange(p) }
	}
	return state
}
