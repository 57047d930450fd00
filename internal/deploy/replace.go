package deploy

import (
	"context"
	"slices"

	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
)

// replacing is a replacement under way. The worker of its create and that of its delete run one after the other.
type replacing struct {
	*Replacement
	create, delete *worker
	// begun is set by whichever goes first, and calledOff if the old resource stays after all.
	begun, calledOff bool
}

// begin deposes the old resource, unless the values that have become known show that it can stay.
func (r *replacing) begin(ctx context.Context) error {
	if r.begun {
		return nil
	}
	r.begun = true
	w := r.create
	unfinished := func(name string) bool { return !w.run.byName[name].done.Load() }
	if w.op.Request.HasUnknown() && !slices.ContainsFunc(w.op.Needs, unfinished) {
		if err := r.reconsider(ctx); err != nil || r.calledOff {
			return err
		}
	}
	// In this order, a crash in between leaves the resource in the record twice, and never not at all.
	w.d.record.Put(r.OldName, r.delete.Entry)
	w.d.record.Remove(w.name)
	return nil
}

// reconsider checks the new resource with all its values, before the old one is touched.
func (r *replacing) reconsider(ctx context.Context) error {
	w, old := r.create, r.delete
	findings, err := w.resolveNow(ctx)
	if err != nil {
		return err
	}
	if err := append(findings, w.check()...).Err(); err != nil {
		return err
	}
	if r.Forced || old.schema != w.schema || !old.exists() {
		return nil
	}
	inPlace := *w.instance
	inPlace.State = old.State
	inPlace.Entry = undeposed(old.Entry)
	if err := inPlace.read(ctx, w.d.client.ReadConfirmed); err != nil || !inPlace.exists() {
		return err
	}
	_ = inPlace.check() // its faults were told above
	p, respellings := inPlace.compute(ctx)
	if p.Action == plan.ActionReplace {
		return nil
	}
	if unapproved := p.AsReplacement().UnapprovedChanges(r.Plan); len(unapproved) > 0 {
		return w.beyondApproved(unapproved)
	}
	r.calledOff = true
	*w.instance = inPlace
	w.plan, w.respellings = p, respellings
	w.d.events.Notef("%s needs no replacement after all", w)
	return p.Err()
}

// keepReclaimed goes on from a create that answered with the resource that it was to replace.
func (w *worker) keepReclaimed(ctx context.Context) error {
	if w.replacing != nil {
		w.replacing.calledOff = true
	}
	w.d.events.Warnf("%s: AWS answered the create with %s, the resource that it was to replace, so nothing is deleted",
		w, w.Identifier)
	if err := w.read(ctx, w.d.client.ReadNew); err != nil {
		return err
	}
	if err := w.check().Err(); err != nil {
		return err
	}
	w.plan, w.respellings = w.compute(ctx)
	if w.plan.Action != plan.ActionNone && w.plan.Action != plan.ActionUpdate {
		return fail.Errorf(fail.Failed, "%s was not replaced, and %s", w, resource.WhyReplace(w.schema, w.plan)).
			WithHint("give the resource another name, or delete it and apply again: %s",
				w.d.client.Target.Command("delete", w.schema.Name, w.Identifier))
	}
	if err := w.plan.Err(); err != nil {
		return err
	}
	return w.update(ctx)
}

// deleteReplaced ends a replacement, or begins one that deletes first.
func (w *worker) deleteReplaced(ctx context.Context) error {
	if err := w.replacing.begin(ctx); err != nil || w.replacing.calledOff {
		return err
	}
	if !w.Entry.Replaced.Retain {
		return w.delete(ctx)
	}
	w.warnRetainedAfterReplacement()
	w.d.record.Remove(w.name)
	return nil
}

func (r *instance) warnRetainedAfterReplacement() {
	r.d.events.Warnf("%s: the old %s %s is retained, as its UpdateReplacePolicy says, and leaves the record",
		r.templateName(), r.schema.Name, r.Identifier)
}
