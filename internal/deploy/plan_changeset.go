package deploy

import (
	"context"
	"slices"

	"ccctl/internal/plan"
	"ccctl/internal/template"
)

// changeSet puts the drafts together, once all of the file's resources are planned.
func (p *planner) changeSet(ctx context.Context) *ChangeSet {
	kept, leaving := p.inFile, slices.Clone(p.dropped)
	if p.d.tearsDown() {
		kept, leaving = nil, slices.Concat(p.inFile, p.dropped)
	}
	for _, r := range p.inFile {
		if r.claim.holder != nil {
			r.claim.holder.State = State{}
		}
	}
	for _, name := range p.d.opts.Forget {
		p.d.events.Notef("%s leaves the record, and stays as it is in AWS", name)
	}
	changes := &ChangeSet{Forget: slices.Concat(p.d.opts.Forget, p.setAside), Retained: map[string]State{}}
	for _, r := range leaving {
		p.planDelete(ctx, r)
		if r.plan == nil {
			changes.Forget = append(changes.Forget, r.name)
		}
	}
	for _, r := range kept {
		if r.old != nil {
			r.old.replacement = r.replacement
			leaving = append(leaving, r.old)
		}
	}
	p.protectReferenced(ctx, kept, leaving)
	for _, r := range leaving {
		if r.stays() && r.exists() {
			changes.Retained[r.name] = r.State
		}
	}
	for _, r := range slices.Concat(kept, leaving) {
		if r.plan != nil {
			r.explainStack()
			changes.Operations = append(changes.Operations, r.operation())
		}
		if r.refusal != nil {
			changes.Refusals = append(changes.Refusals, r.refusal)
		}
	}
	p.d.noteUploads(changes)
	orderOperations(changes.Operations, kept, leaving)
	numberTurns(changes.Operations)
	changes.StaleOutputs = p.staleOutputs(changes)
	return changes
}

func (r *draft) operation() Operation {
	op := Operation{
		Name: r.name, Plan: r.plan, Prior: r.State, Request: r.request, Respellings: r.respellings,
		Needs: r.desired.Needs, Replacement: r.replacement,
		Retain:   r.desired.DeletionPolicy == template.Retain,
		Snapshot: r.desired.DeletionPolicy == template.Snapshot,
	}
	if r.desired.Type == r.schema {
		op.Properties = r.desired.Properties
	}
	if r.plan.Action == plan.ActionDelete {
		op.Retain, op.Snapshot = r.Entry.Retain, r.Entry.Snapshot
	}
	entry := &op.Prior.Entry
	if entry.Type != "" {
		entry.Needs = r.recordedNeeds()
		entry.Retain, entry.Snapshot = op.Retain, op.Snapshot
	}
	return op
}
