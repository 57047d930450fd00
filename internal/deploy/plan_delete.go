package deploy

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
	"ccctl/internal/template"
)

// isRetained reports whether the file or the record keeps the resource. Only
// the file's own word, DeletionPolicy: Delete, overrules a recorded Retain.
func (r *draft) isRetained() bool {
	switch r.d.desired.DeletionPolicy(r.name) {
	case template.Retain:
		return true
	case template.Delete, template.Snapshot:
		return false
	case template.UndecidedPolicy:
		neverRecorded := r.claim.kind == adopted && r.d.IsTemplate()
		return r.Entry.Retain || neverRecorded
	}
	return r.Entry.Retain
}

// planDelete plans a resource that leaves the deployment. It gets no plan if it only leaves the record.
func (r *draft) planDelete(ctx context.Context) {
	events, status := r.d.events, r.Status()
	switch {
	case status == Absent:
	case status == Gone:
		events.Notef("%s: %s %s no longer exists", r, r.Entry.Type, r.Entry.Identifier)
	case r.Entry.Retain && r.d.desired.DeletionPolicy(r.name) == template.NoPolicy:
		r.plan = r.deletePlan()
		r.refusal = fail.Errorf(fail.NotAllowed, "%s was applied with DeletionPolicy: Retain, which the file no longer has", r).
			WithHint("to keep it, put that line back; to delete it, write DeletionPolicy: Delete")
	case r.isRetained() && status == OutcomeUnknown:
		events.Warnf("%s leaves the record, as its DeletionPolicy is Retain; an earlier run may have created it: see %s",
			r, r.d.client.Target.Command("list", r.schema.Name))
	case r.isRetained():
		events.Warnf("%s: %s %s is retained, as its DeletionPolicy says, and leaves the record",
			r, r.schema.Name, r.Identifier)
	default:
		r.plan = r.deletePlan()
		r.refusal = r.checkDeleteAllowed(ctx)
		r.explainDelete()
	}
}

func (r *draft) explainDelete() {
	switch r.Status() {
	case OutcomeUnknown:
		r.note("an earlier run may have created it; if AWS lists such a request, " +
			"the create is repeated with its token to find the resource, which is then deleted")
	case Tainted:
		r.note(r.recallFailure())
	}
}

func (r *instance) deletePlan() *plan.Plan {
	p := plan.Delete(r.schema, r.Identifier)
	p.Name = r.label()
	return p
}

func (r *instance) checkDeleteAllowed(ctx context.Context) *fail.Error {
	if missing := r.schema.MissingHandlers(diag.Range{}, schema.Delete); missing.Err() != nil {
		return fail.Invalidf("%s cannot be deleted: %s", r, missing[0].Message).
			WithHint("let it go with --forget %s", r.name)
	}
	if r.Status() == Tainted && r.mayBeAnothers(ctx) {
		return fail.Errorf(fail.NotAllowed, "%s: %s %s may be someone else's, as %s", r, r.schema.Name, r.Identifier, r.recallFailure()).
			WithHint("leave it with --forget %s\nor, if it is yours, delete it with: %s",
				r.name, r.d.client.Target.Command("delete", r.schema.Name, r.Identifier))
	}
	if r.d.opts.AllowDelete || r.d.tearsDown() {
		return nil
	}
	why := "is no longer in the file"
	if r.d.desired.Declares(r.name) {
		why = "has a condition that is now false"
	}
	return fail.Errorf(fail.NotAllowed, "%s %s, and would be deleted", r, why).
		WithHint("add --allow-delete to delete it, or --forget %s to leave it as it is\nif it was renamed, keep it with --adopt %s",
			r.name, shell.Quote("NEWNAME="+cmp.Or(r.Identifier, "ID")))
}

// protectReferenced refuses each delete of something that a resource which stays in AWS still has or refers to.
func (p *planner) protectReferenced(kept, leaving []*draft) {
	deleted := slices.DeleteFunc(slices.Clone(leaving), func(r *draft) bool { return r.plan == nil || !r.exists() })
	if len(deleted) == 0 {
		return
	}
	refs := newReferences()
	madeAgain := map[*draft]bool{}
	for _, r := range kept {
		refs.add(r.instance, r.plan.Changes)
		madeAgain[r.claim.holder] = r.claim.kind == reusesName
	}
	for _, r := range leaving {
		if retained := r.plan == nil; retained {
			refs.add(r.instance, nil)
		}
	}
	for _, r := range deleted {
		if refusal := r.checkUnreferenced(refs); refusal != nil && !madeAgain[r] {
			r.refusal = refusal
		}
	}
}

func (r *instance) checkUnreferenced(refs *references) *fail.Error {
	if other := refs.sameResource(r); other != nil {
		return fail.Errorf(fail.NotAllowed, "%s cannot be deleted: %s is the same resource, %s %s", r, other, r.schema.Name, r.Identifier).
			WithHint("drop the old name from the record with --forget %s", r.name)
	}
	value, found := refs.to(r)
	if !found {
		return nil
	}
	return fail.Errorf(fail.NotAllowed, "%s cannot be deleted: %s stays, and still refers to it in %s", r, value.holder, value.path).
		WithHint("change or remove that value first, or leave %s in AWS with --forget %[1]s", r.name)
}
