package deploy

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
	"ccctl/internal/template"
)

// isForced reports whether --replace names the resource. Running the same
// command again to finish a replacement must not begin another.
func (p *planner) isForced(r *draft) bool {
	finishing := r.Status() == Exists && r.claim.kind != restored && p.deposedOf(r.name) != nil
	return slices.Contains(p.d.opts.Replace, r.name) && r.exists() && !finishing
}

// editForces reports whether the user's own edit is among the changes that force
// the replacement: the file no longer says what the record shows was sent.
func (r *draft) editForces(ctx context.Context) bool {
	sent := r.Entry.Sent.Properties
	if sent == nil {
		return false
	}
	if r.schema.Holds != nil {
		return r.heldEditForces()
	}
	in := r.input(ctx)
	in.Live, in.Desired, in.Previous = sent, r.request.Masked(), lastapplied.Unmask(sent)
	in.Prune, in.Tracked = false, true
	edits := plan.Compute(in).Changes
	return slices.ContainsFunc(r.plan.Changes, func(c plan.Change) bool {
		if !c.Forces {
			return false
		}
		edited := func(edit plan.Change) bool { return edit.Forces && upToIndex(edit.Path).Overlaps(c.Path) }
		// A write-only value is a change only when its hash says so.
		return r.schema.WriteOnly.Covers(c.Path) || slices.ContainsFunc(edits, edited) ||
			r.referenceEdited(c.Path) || r.editedNoEcho(c.Path[0])
	})
}

// upToIndex cuts a path at its first list, whose items two states may have in different orders.
func upToIndex(p document.Path) document.Path {
	if i := slices.IndexFunc(p, document.IsInteger); i >= 0 {
		return p[:i]
	}
	return p
}

// refuseUnedited reports a difference that needs a replacement, and that may be only a spelling or someone else's doing.
func (r *draft) refuseUnedited() *fail.Error {
	cause := "the record does not show that the file changed there"
	if r.Entry.Sent.Properties == nil {
		cause = "it was not made from this file"
	}
	r.note("it is not replaced, as " + cause)
	hint := "write the live value in the file, or leave it out of the comparison with --ignore\n" +
		"to replace the resource all the same, add --replace " + r.name
	if !r.d.IsTemplate() && r.named != r.Identifier {
		hint += "\nto make a new one and leave this one as it is, add --forget " + r.name
	}
	return resource.RefuseReplacement(r.String(), resource.WhyReplace(r.schema, r.plan)+", but "+cause).WithHint("%s", hint)
}

// planReplacement turns r, whose plan shows what changes, into the create of a
// new resource, and sets the old one aside to be deleted. why is "" for --replace.
func (p *planner) planReplacement(ctx context.Context, r *draft, why string) error {
	r.plan = r.plan.AsReplacement()
	notAllowed := r.checkReplaceAllowed(why)
	successor := *r.instance
	successor.State = State{}
	successor.schema = r.desired.Type
	findings := append(successor.check(), successor.schema.MissingHandlers(r.desired.At, schema.Create)...)
	if findings.Err() != nil { // a partial file can update a resource, but not make one
		r.refusal = notAllowed
		if notAllowed == nil {
			r.findings = append(r.findings, findings...)
		}
		return nil
	}

	parent := p.remadeParent(r)
	old := p.depose(r)
	r.instance = &successor
	r.old = old
	r.replacement = &Replacement{Plan: r.plan, Forced: why == "", OldName: old.name}
	r.plan, r.respellings = r.compute(ctx)
	heldByOld := func(key resourceKey) bool { return slices.Contains(old.heldKeys(), key) }
	sameName := slices.ContainsFunc(r.wantedKeys(), heldByOld)
	retained := old.Entry.Replaced.Retain
	goesFirst := old.held().schema.DeletesBeforeCreate() || r.oldStackGoesFirst()
	r.replacement.DeleteFirst = !retained && (sameName || parent != nil || goesFirst)
	r.keepsIdentifier = sameName && r.identifierFollowsName()
	r.explainReplacement(sameName, parent)
	if !sameName {
		if err := p.checkNewNameFree(ctx, r); err != nil {
			return err
		}
	}
	if r.plan.Err() != nil {
		r.findings = append(r.findings, diag.Errorf(r.desired.At, "%s: %v", r, r.plan.Err()))
	}
	r.refusal = cmp.Or(notAllowed, r.refusal, r.checkOldCanGo(ctx, sameName), r.checkOutlives(parent))
	return nil
}

// depose makes the draft of the resource that r replaces, under a name of its own.
func (p *planner) depose(r *draft) *draft {
	name := r.name + deposedSuffix
	for n := 2; p.d.record.Entry(name).Type != ""; n++ {
		name = r.name + deposedSuffix + strconv.Itoa(n)
	}
	old := &draft{instance: &instance{d: p.d, name: name, schema: r.schema, State: r.State}}
	old.Entry.Needs = r.recordedNeeds()
	old.Entry.Retain = old.Entry.Retain || r.desired.DeletionPolicy == template.Retain // in case it is restored
	old.Entry.Replaced = &record.Replaced{Name: r.name, Retain: r.desired.ReplacePolicy == template.Retain}
	old.plan = old.deletePlan()
	return old
}

// identifierFollowsName reports whether a new resource of the old name will have the old identifier, as a queue has.
func (r *draft) identifierFollowsName() bool {
	if r.named != "" || r.schema.Holds != nil {
		return true
	}
	first, _, _ := strings.Cut(r.old.Identifier, "|")
	name := r.desired.Properties.Get(quirks.UniqueName(r.schema)[0]).Scalar()
	return strings.HasSuffix(first, name)
}

func (r *draft) explainReplacement(sameName bool, parent *draft) {
	shown := r.replacement.Plan
	order := "the new one is created first, and the old one is deleted last"
	switch {
	case r.old.Entry.Replaced.Retain:
		order = "the old one is retained, as its UpdateReplacePolicy says"
	case parent != nil:
		order = "the old one is deleted first, as it is part of " + parent.name + ", which is deleted and made again"
	case sameName:
		order = "the old one is deleted first, as the new one has the same name"
	case r.oldStackGoesFirst():
		order = "the old one is deleted first, as its delete might undo the new one"
	case r.replacement.DeleteFirst:
		order = "the old one is deleted first, as its schema asks"
	}
	if r.replacement.Forced {
		order = "--replace asks for it; " + order
	}
	shown.Notes = append(slices.Clone(shown.Notes), order)
}

// checkNewNameFree looks for a resource that already has the new one's name.
func (p *planner) checkNewNameFree(ctx context.Context, r *draft) error {
	if holder := p.holderOf(r.wantedKeys()); holder != nil && holder != r.claim.holder && !p.isRetained(holder) {
		r.waitsFor = holder
		r.noteWayBack()
		return nil
	}
	if r.named == "" {
		return nil
	}
	_, err := p.d.client.Read(ctx, r.schema, r.named)
	if cloud.IsNotFound(err) {
		return nil
	}
	if err == nil {
		r.refusal = fail.Invalidf("%s cannot be replaced: %s %s already exists", r, r.schema.Name, r.named).
			WithHint("give the resource another name")
	}
	return err
}

func (r *draft) checkReplaceAllowed(why string) *fail.Error {
	losesData := r.whyDataMayBeLost()
	switch {
	case why != "" && !r.d.opts.AllowReplace:
		refusal := resource.RefuseReplacement(r.String(), why)
		refusal.Flags = []string{allowReplace}
		hint := "to replace it, add " + allowReplace
		if losesData != "" && !r.d.opts.AllowDataLoss {
			refusal.Flags = append(refusal.Flags, allowDataLoss)
			hint += " and, as " + losesData + ", " + allowDataLoss
		}
		if !r.d.IsTemplate() && r.named != r.Identifier {
			hint += "\nto make a new one and leave this one as it is, add --forget " + r.name
		}
		return refusal.WithHint("%s", hint)
	case losesData != "" && !r.d.opts.AllowDataLoss:
		return refuseDataLoss(r.instance, "replacing", losesData)
	}
	return nil
}

// whyDataMayBeLost is "" for a replacement that loses nothing.
func (r *draft) whyDataMayBeLost() string {
	switch {
	case r.desired.ReplacePolicy == template.Retain:
		return ""
	case r.desired.ReplacePolicy == template.Snapshot, r.desired.DeletionPolicy == template.Snapshot:
		return snapshotReason
	case spec.For(r.held().schema.Name).Stateful():
		return "its type holds data"
	}
	return ""
}

const snapshotReason = "its policy asks for a snapshot, which ccctl cannot order"

func refuseDataLoss(r *instance, doing, why string) *fail.Error {
	refusal := fail.Errorf(fail.NotAllowed, "%s %s may lose data, as %s", doing, r, why)
	refusal.Flags = []string{allowDataLoss}
	return refusal.WithHint("take a snapshot or a copy yourself, and then add %s", allowDataLoss)
}

func (r *draft) checkOldCanGo(ctx context.Context, sameName bool) *fail.Error {
	switch retained := r.old.Entry.Replaced.Retain; {
	case retained && sameName:
		return fail.Errorf(fail.NotAllowed,
			"%s cannot be replaced: the old one is to be retained, and has the same name", r).
			WithHint("give the resource another name")
	case retained:
		return nil
	case r.replacement.Forced:
		return r.old.checkDeletable(r.recordedName())
	}
	return cmp.Or(r.old.checkDeletable(r.recordedName()), r.old.checkOurs(ctx, r.recordedName()))
}
