package deploy

import (
	"cmp"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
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
func (r *draft) planDelete() {
	events, status := r.d.events, r.Status()
	switch {
	case status == Absent:
	case status == Gone:
		events.Notef("%s: %s %s no longer exists", r, r.Entry.Type, r.Entry.Identifier)
	case r.isRetained() && status == OutcomeUnknown:
		events.Warnf(
			"%s leaves the record, as its DeletionPolicy is Retain; an earlier run may have created it: see ccctl list %s",
			r,
			r.schema.Name,
		)
	case r.isRetained():
		events.Warnf(
			"%s: %s %s is retained, as its DeletionPolicy says, and leaves the record",
			r,
			r.schema.Name,
			r.Identifier,
		)
	default:
		r.plan = r.deletePlan()
		r.refusal = r.checkDeleteAllowed()
		if status == OutcomeUnknown {
			r.note("an earlier run may have created it; if AWS lists such a request, " +
				"the create is repeated with its token to find the resource, which is then deleted")
		}
	}
}

func (r *instance) deletePlan() *plan.Plan {
	p := plan.Delete(r.schema, r.Identifier)
	p.Name = r.label()
	return p
}

func (r *instance) checkDeleteAllowed() *fail.Error {
	if missing := r.schema.MissingHandlers(diag.Range{}, schema.Delete); missing.Err() != nil {
		return fail.Invalidf("%s cannot be deleted: %s", r, missing[0].Message).
			WithHint("let it go with --forget %s", r.name)
	}
	if r.d.opts.AllowDelete || r.d.tearsDown() {
		return nil
	}
	why := "is no longer in the file"
	if r.d.desired.Declares(r.name) {
		why = "has a condition that is now false"
	}
	const hint = "add --allow-delete to delete it, or --forget %s to leave it as it is\nif it was renamed, keep it with --adopt NEWNAME=%s"
	return fail.Errorf(fail.NotAllowed, "%s %s, and would be deleted", r, why).
		WithHint(hint, r.name, cmp.Or(r.Identifier, "ID"))
}
