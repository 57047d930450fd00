package deploy

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/assign"
	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// storedRead is the last read as the record keeps it, with no secret and no credential.
func (r *instance) storedRead() *document.Node {
	held := r.held()
	read := held.Live.Clone()
	if held.isStack() && r.Entry.Sent.Properties.Get(stack.Body) == nil {
		read.Delete(stack.Body) // it may be large, and have secrets as defaults
	}
	markCredentials(held.schema, read)
	return held.schema.Masked(read, nil)
}

func markCredentials(t *schema.Type, read *document.Node) {
	credentials := quirks.Credentials(t.Name)
	read.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.String) && credentials.Match(p[len(p)-1]) {
			n.MarkSensitive()
		}
		return true
	})
}

// drift lists the writable values that have changed since the last apply, other
// than by AWS itself or by the deployment's own resources.
func (r *instance) drift() []plan.Change {
	if r.Entry.Read == nil || !r.exists() || r.schema.Holds != nil {
		return nil
	}
	before, now := r.withoutExplained(r.Entry.Read), r.withoutExplained(r.storedRead())
	var changes []plan.Change
	for _, name := range plan.Drifted(r.schema, before, now) {
		changes = append(changes, plan.Change{
			Path: document.Path{name}, Label: name, Before: before.Get(name), After: now.Get(name),
		})
	}
	return changes
}

func (r *instance) withoutExplained(read *document.Node) *document.Node {
	read = read.Clone()
	unwanted := r.addedBySiblings(read)
	for _, p := range quirks.MovedByAWS(r.schema.Name).In(read) {
		unwanted[read.Find(p)] = true
	}
	for _, selector := range r.planOptions().Ignore {
		for _, n := range assign.Find(r.schema, read, selector) {
			unwanted[n] = true
		}
	}
	return without(read, unwanted)
}

// without takes values out of a read, in place.
func without(read *document.Node, unwanted map[*document.Node]bool) *document.Node {
	read.Walk(func(_ document.Path, n *document.Node) bool {
		n.Items = slices.DeleteFunc(n.Items, func(item *document.Node) bool { return unwanted[item] })
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool { return unwanted[f.Value] })
		return true
	})
	return read
}

// reportDrift adds drift to the plans, for diff --drift. An apply only warns of it.
func (p *planner) reportDrift() {
	if p.d.opts.Preview && !p.d.opts.Drift {
		return
	}
	var unknown []string
	for _, r := range p.inFile {
		current, shown := r.current()
		if shown == nil || !current.exists() {
			continue
		}
		if !p.d.opts.Drift {
			warnOfDrift(shown, current.drift())
			continue
		}
		shown.Drift = current.drift()
		if current.Entry.Read == nil {
			unknown = append(unknown, r.String())
		}
	}
	if len(unknown) > 0 {
		const most = 20
		p.d.events.Warnf("drift cannot be told for %s, of which the record has no read yet; the next apply adds one",
			diag.Some(unknown, most))
	}
}

// current is the resource that is in AWS now, which in a replacement is the old one, and the plan that the user sees.
func (r *draft) current() (*instance, *plan.Plan) {
	if r.old == nil {
		return r.instance, r.plan
	}
	old := *r.instance
	old.schema, old.State = r.old.schema, r.old.State
	return &old, r.replacement.Plan
}

// warnOfDrift names the drift that a plan does not show, since the apply's own read will hide that from then on.
func warnOfDrift(p *plan.Plan, drift []plan.Change) {
	var unshown []string
	for _, c := range drift {
		undoes := func(change plan.Change) bool { return change.Path.Overlaps(c.Path) }
		if !slices.ContainsFunc(p.Changes, undoes) {
			unshown = append(unshown, c.Label)
		}
	}
	if len(unshown) == 0 {
		return
	}
	outcome := "this one leaves that as it is, and diff --drift will no longer show it"
	if p.Action == plan.ActionReplace {
		outcome = "a new resource will not have that change"
	}
	p.Warnings = append(p.Warnings, strings.Join(unshown, ", ")+" changed outside ccctl since the last apply; "+outcome)
}

// rememberRead keeps the last read in the entry. If only what AWS writes has
// moved, the older read stays, so that an apply with no change leaves the record alone.
func (rec recorder) rememberRead() {
	read := rec.storedRead()
	if rec.Entry.Read == nil || len(plan.Drifted(rec.held().schema, rec.Entry.Read, read)) > 0 {
		rec.edit(func(e *record.Entry) { e.Read = read })
	}
}

// rereadTouched reads again each resource that a later write may have added to or taken from.
func (r *run) rereadTouched(ctx context.Context) {
	var touched []*worker
	seen := map[*worker]bool{}
	parents := r.parentsByName()
	for _, w := range r.workers {
		if w.last.RequestToken == "" {
			continue
		}
		for _, name := range slices.Concat(w.op.Needs, w.op.Prior.Entry.Needs, parents[w.name]) {
			other := r.byName[name]
			if other != nil && other.plan.Action != plan.ActionDelete && other.Entry.Pending == nil && !seen[other] {
				seen[other] = true
				touched = append(touched, other)
			}
		}
	}
	// Where no new read comes, an item whose sibling has since gone must not pass for drift.
	for _, w := range touched {
		read := w.storedRead()
		items := w.addedBySiblings(read)
		maps.DeleteFunc(items, func(item *document.Node, _ bool) bool { return hasMask(item) }) // the next read needs its mask
		w.edit(func(e *record.Entry) { e.Read = without(read, items) })
	}
	_ = batch.Each(ctx, len(touched), r.d.unordered(), func(i int) error {
		w := touched[i]
		if live, err := w.currentAttributes(ctx); err == nil { // else the earlier read will do
			w.Live = live
			w.edit(func(e *record.Entry) { e.Read = w.storedRead() })
		}
		return nil
	})
}
