package deploy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
	"ccctl/internal/template"
)

// isRetained reports whether the file or the record keeps the resource. Only
// the file's own word, such as DeletionPolicy: Delete, overrules a recorded Retain.
func (p *planner) isRetained(r *draft) bool {
	if successor := p.successorOf(r); successor != nil {
		return r.isRetainedAfter(successor)
	}
	switch p.d.desired.DeletionPolicy(r.templateName()) {
	case template.Retain:
		return true
	case template.Delete, template.Snapshot:
		return false
	case template.UndecidedPolicy:
		neverRecorded := r.claim.kind == adopted && p.d.IsTemplate()
		return r.Entry.Retain || neverRecorded
	}
	return r.Entry.Retain
}

// planDelete plans a resource that leaves the deployment. It gets no plan if it only leaves the record.
func (p *planner) planDelete(ctx context.Context, r *draft) {
	events, status := p.d.events, r.Status()
	switch successor := p.successorOf(r); {
	case status == Absent:
	case status == Gone:
		events.Notef("%s: %s %s no longer exists", r, keyOfEntry(r.Entry), r.Entry.Identifier)
	case r.isRolledBack():
		r.planClearing()
	case successor != nil:
		r.finishReplacement(successor)
	case r.Entry.Retain && p.d.desired.DeletionPolicy(r.name) == template.NoPolicy:
		r.plan = r.deletePlan()
		const message = "%s was applied with DeletionPolicy: Retain, which the file no longer has"
		r.refusal = fail.Errorf(fail.NotAllowed, message, r).
			WithHint("to keep it, put that line back; to delete it, write DeletionPolicy: Delete")
	case p.isRetained(r) && status == OutcomeUnknown:
		events.Warnf("%s leaves the record, as its DeletionPolicy is Retain; an earlier run may have created it: see %s",
			r, p.d.client.Target.Command("list", r.schema.Name))
	case p.isRetained(r):
		events.Warnf("%s: %s %s is retained, as its DeletionPolicy says, and leaves the record",
			r, r.schema.Name, r.Identifier)
	default:
		r.plan = r.deletePlan()
		r.refusal = cmp.Or(r.checkDeletable(r.name), r.checkOurs(ctx, r.name), r.checkDeleteAllowed(), r.checkSnapshot())
		r.explainDelete()
	}
}

// finishReplacement plans the delete that an earlier run was allowed, and did not get to.
func (r *draft) finishReplacement(successor *draft) {
	current := cmp.Or(successor.old, successor)
	switch {
	case current.schema == r.schema && current.Identifier == r.Identifier && r.exists():
		r.State = State{} // a crash left it under both names
	case r.isRetainedAfter(successor):
		r.warnRetainedAfterReplacement()
	default:
		r.plan = r.deletePlan()
		r.refusal = r.checkDeletable(r.name)
		r.note("an earlier run replaced it")
	}
}

func (r *draft) explainDelete() {
	policy := r.d.desired.DeletionPolicy(r.templateName())
	chosen := policy == template.Delete || policy == template.Snapshot || r.Entry.Snapshot
	if r.d.IsTemplate() && !chosen && quirks.SnapshotsByDefault(r.schema.Name, r.Live) {
		r.plan.Warnings = append(r.plan.Warnings,
			"CloudFormation would take a final snapshot of this database, and ccctl cannot order one")
	}
	switch r.Status() {
	case OutcomeUnknown:
		r.note("an earlier run may have created it; if AWS lists such a request, " +
			"the create is repeated with its token to find the resource, which is then deleted")
	case Tainted:
		r.note(r.recallFailure())
	}
}

func (r *instance) deletePlan() *plan.Plan {
	p := plan.Delete(r.held().schema, r.Identifier)
	p.Name = r.label()
	p.InStack = r.schema.Holds != nil
	return p
}

// checkDeletable refuses a type with no delete handler. name is what --forget would take.
func (r *instance) checkDeletable(name string) *fail.Error {
	missing := r.schema.MissingHandlers(diag.Range{}, schema.Delete)
	if missing.Err() == nil {
		return r.checkHolds(name)
	}
	return fail.Invalidf("%s cannot be deleted: %s", name, missing[0].Message).WithHint("let it go with --forget %s", name)
}

// checkOurs refuses to delete what a failed create may only have run into.
func (r *instance) checkOurs(ctx context.Context, name string) *fail.Error {
	if r.Status() != Tainted || r.isStack() || !r.mayBeAnothers(ctx) {
		return nil
	}
	const message = "%s: %s %s may be someone else's, as %s"
	return fail.Errorf(fail.NotAllowed, message, name, r.schema.Name, r.Identifier, r.recallFailure()).
		WithHint("leave it with --forget %s\nor, if it is yours, delete it with: %s",
			name, r.d.client.Target.Command("delete", r.schema.Name, r.Identifier))
}

func (r *instance) checkSnapshot() *fail.Error {
	policy := r.d.desired.DeletionPolicy(r.templateName())
	wantsSnapshot := policy == template.Snapshot || (r.Entry.Snapshot && policy != template.Delete)
	if !wantsSnapshot || r.d.opts.AllowDataLoss {
		return nil
	}
	return refuseDataLoss(r, "deleting", snapshotReason)
}

func (r *instance) checkDeleteAllowed() *fail.Error {
	if r.d.opts.AllowDelete || r.d.tearsDown() {
		return nil
	}
	why := "is no longer in the file"
	if r.d.desired.Declares(r.name) {
		why = "has a condition that is now false"
	}
	refusal := fail.Errorf(fail.NotAllowed, "%s %s, and would be deleted", r, why)
	refusal.Flags = []string{allowDelete}
	if r.checkSnapshot() != nil {
		refusal.Message += " with no snapshot"
		refusal.Flags = append(refusal.Flags, allowDataLoss)
	}
	const hint = "add %s to delete it, or --forget %s to leave it as it is\n" +
		"if it was renamed, keep it with --adopt %s"
	return refusal.WithHint(hint, strings.Join(refusal.Flags, " "), r.name, shell.Quote("NEWNAME="+cmp.Or(r.Identifier, "ID")))
}

// stays reports whether a resource that leaves the deployment is left in AWS.
func (r *draft) stays() bool {
	return r.plan == nil || (r.replacement != nil && r.Entry.Replaced.Retain)
}

// protectReferenced refuses each delete of something that a resource which stays in AWS still has or refers to.
func (p *planner) protectReferenced(ctx context.Context, kept, leaving []*draft) {
	deleted := slices.DeleteFunc(slices.Clone(leaving), func(r *draft) bool { return r.stays() || !r.exists() })
	if len(deleted) == 0 {
		return
	}
	refs := newReferences()
	madeAgain := map[*draft]bool{}
	for _, r := range kept {
		refs.add(r.instance, r.plan.Changes)
		refs.addReader(r.instance, r.desired.Queries)
		madeAgain[r.waitsFor] = true
		madeAgain[r.old] = r.keepsIdentifier
	}
	for _, r := range leaving {
		if r.stays() && r.exists() && !p.goesWithParent(r) {
			refs.add(r.instance, nil)
		}
	}
	for _, r := range p.d.readForgotten(ctx) {
		if adoptedAgain := refs.sameResource(r.held()) != nil; !adoptedAgain {
			refs.add(r, nil)
		}
	}
	for _, r := range deleted {
		refusal := r.checkUnreferenced(refs)
		if madeAgain[r] { // so references to it will hold again
			refusal = r.checkNoPartStays(refs)
			r.noteUsers(refs)
		}
		r.refusal = cmp.Or(refusal, r.refusal)
	}
}

func (r *instance) checkUnreferenced(refs *references) *fail.Error {
	r = r.held()
	if other := refs.sameResource(r); other != nil {
		const message = "%s cannot be deleted: %s is the same resource, %s %s"
		return fail.Errorf(fail.NotAllowed, message, r, other, r.schema.Name, r.Identifier).
			WithHint("drop the old name from the record with --forget %s", r.name)
	}
	holder, place := refs.readerOf(r), "a dynamic reference"
	if value, found := refs.to(r); found {
		holder, place = value.holder, value.path.String()
	}
	if holder == nil {
		return nil
	}
	way := "leave it in AWS with --forget " + r.name
	if r.d.record.Entry(r.name).Type == "" && r.Entry.Replaced != nil {
		way = "keep the old one with UpdateReplacePolicy: Retain"
	}
	return fail.Errorf(fail.NotAllowed, "%s cannot be deleted: %s stays, and still refers to it in %s", r, holder, place).
		WithHint("change or remove that value first, or %s", way)
}
