package deploy

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
	"ccctl/internal/template"
)

// planner makes one ChangeSet.
type planner struct {
	d *Deployment
	// inFile are the file's resources, and dropped those that only the record has.
	inFile, dropped []*draft
	byName          map[string]*draft
	droppedByKey    map[resourceKey]*draft
}

// draft is one resource while it is being planned.
type draft struct {
	*instance
	claim claim

	// plan is nil when at most the record changes.
	plan        *plan.Plan
	respellings []record.Respelling
	findings    diag.List
	refusal     *fail.Error
}

// Plan works out what the file means for the resources that Refresh read. It reads
// those that the record does not account for, and writes nothing. Faults in the
// file come back as a diag.List.
func (d *Deployment) Plan(ctx context.Context, refreshed Refreshed) (*ChangeSet, error) {
	p := &planner{d: d, byName: map[string]*draft{}, droppedByKey: map[resourceKey]*draft{}}
	for _, r := range d.instances() {
		r.State = refreshed[r.name]
		r.schema = cmp.Or(d.types[r.Entry.Type], r.desired.Type)
		p.add(&draft{instance: r})
	}
	order := batch.Order{Limit: d.client.Concurrency, After: dependencies(p.inFile)}
	err := batch.Each(ctx, len(p.inFile), order, func(i int) error { return p.planResource(ctx, p.inFile[i]) })
	if err != nil {
		return nil, err
	}
	var findings diag.List
	for _, r := range p.inFile {
		findings = append(findings, r.findings...)
	}
	if err := d.events.Report(template.SortUnique(append(findings, p.duplicates()...))); err != nil {
		return nil, err
	}
	return p.changeSet(ctx), nil
}

func (p *planner) add(r *draft) {
	p.byName[r.name] = r
	if r.desired.Type != nil {
		p.inFile = append(p.inFile, r)
		return
	}
	p.dropped = append(p.dropped, r)
	for _, key := range r.heldKeys() {
		p.droppedByKey[key] = r
	}
}

func (d *Deployment) tearsDown() bool { return d.opts.Goal == source.Deleted }

// planResource plans one of the file's resources, once those that it needs are planned.
func (p *planner) planResource(ctx context.Context, r *draft) error {
	findings := r.resolve(p.statesFor(r))
	if r.schema.Name != r.desired.Type.Name {
		if r.exists() || r.Status() == OutcomeUnknown {
			r.planTypeChange(findings)
			return nil
		}
		r.schema = r.desired.Type
		r.Entry = record.Entry{}
	}
	if err := p.locate(ctx, r); err != nil || p.d.tearsDown() {
		return err
	}
	r.findings = append(findings, r.check()...)
	if r.findings.Err() != nil {
		return nil
	}
	r.plan, r.respellings = r.compute(ctx)
	hopeful := r.plan.Action == plan.ActionReplace && !p.mustReplace(ctx, r)
	if hopeful {
		in := r.input(ctx)
		in.AssumeInPlace = true
		r.plan, r.respellings = r.history().Plan(in)
	}
	r.explainClaim()
	if hopeful {
		r.note("if a value that is not yet known turns out to need a replacement, apply stops there")
	}
	r.checkAllowed()
	return nil
}

func (r *draft) note(text string) { r.plan.Notes = append(r.plan.Notes, text) }

// checkAllowed finds what would keep the plan from being carried out.
func (r *draft) checkAllowed() {
	switch {
	case r.Status() == Tainted:
		r.plan.Action = plan.ActionReplace
		r.note(r.recallFailure())
		r.refusal = r.refuseTainted()
	case r.plan.Action == plan.ActionReplace:
		r.refusal = r.refuseReplacement(resource.WhyReplace(r.schema, r.plan))
	case r.plan.Err() != nil:
		r.findings = append(r.findings, diag.Errorf(r.desired.At, "%s: %v", r, r.plan.Err()))
	case r.plan.Action == plan.ActionCreate:
		if missing := r.schema.MissingHandlers(r.desired.At, schema.Create); missing.Err() != nil {
			r.findings = append(r.findings, missing...)
		}
	}
}

// planTypeChange refuses a resource that exists as another type than the file gives it.
func (r *draft) planTypeChange(findings diag.List) {
	if r.d.tearsDown() {
		return
	}
	r.findings = findings
	r.named = ""
	r.plan = r.deletePlan()
	r.plan.Action = plan.ActionReplace
	r.note("the file makes it " + r.desired.Type.Name)
	r.refusal = r.refuseReplacement("its type changed from " + r.schema.Name + " to " + r.desired.Type.Name)
	r.detach() // so that nothing refers to the old one
}

// detach leaves the instance with no resource in AWS.
func (r *instance) detach() {
	r.Identifier = ""
	r.Live = nil
}

func (r *instance) refuseReplacement(why string) *fail.Error {
	var ways []string
	if r.Identifier != "" {
		command := r.d.client.Target.Command("delete", r.schema.Name, r.Identifier)
		ways = append(ways, "to replace it by hand, delete it and apply again: "+command)
	}
	if r.d.IsTemplate() {
		ways = append(ways, "to make the new one first, rename "+r.name+" under Resources and apply with --allow-delete")
	} else if r.named != r.Identifier {
		ways = append(ways, "to make a new one and leave this one as it is, add --forget "+r.name)
	}
	return resource.RefuseReplacement(r.String(), why).WithHint("%s", strings.Join(ways, "\n"))
}

// changeSet puts the drafts together, once all of the file's resources are planned.
func (p *planner) changeSet(ctx context.Context) *ChangeSet {
	kept, leaving := p.inFile, p.dropped
	if p.d.tearsDown() {
		kept, leaving = nil, slices.Concat(p.inFile, p.dropped)
	}
	for _, r := range p.inFile {
		if r.claim.kind == renamed {
			r.claim.holder.State = State{}
		}
	}
	changes := &ChangeSet{Forget: slices.Clone(p.d.opts.Forget)}
	var deleted []*draft
	for _, r := range leaving {
		r.planDelete(ctx)
		if r.plan != nil {
			deleted = append(deleted, r)
		} else {
			changes.Forget = append(changes.Forget, r.name)
		}
	}
	p.protectReferenced(kept, leaving)
	for _, r := range slices.Concat(kept, deleted) {
		changes.Operations = append(changes.Operations, r.operation())
		if r.refusal != nil {
			changes.Refusals = append(changes.Refusals, r.refusal)
		}
	}
	orderOperations(changes.Operations, kept, leaving)
	return changes
}

func (r *draft) operation() Operation {
	op := Operation{
		Name: r.name, Plan: r.plan, Prior: r.State, Request: r.request, Respellings: r.respellings,
		Needs: r.desired.Needs, Retain: r.desired.DeletionPolicy == template.Retain,
	}
	if r.desired.Type == r.schema {
		op.Properties = r.desired.Properties
	}
	if r.plan.Action == plan.ActionDelete {
		op.Retain = r.Entry.Retain
	}
	if op.Prior.Entry.Type != "" {
		op.Prior.Entry.Needs = r.recordedNeeds()
		op.Prior.Entry.Retain = op.Retain
	}
	return op
}
