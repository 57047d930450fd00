package deploy

import (
	"cmp"
	"context"

	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// planner makes one ChangeSet.
type planner struct {
	d *Deployment
	// inFile are the file's resources, and dropped those that only the record has.
	inFile, dropped []*draft
	byName          map[string]*draft
	droppedByKey    map[resourceKey]*draft
	// deposed lists, by their old name, the dropped resources that an earlier run was replacing.
	deposed map[string][]*draft
	// setAside names the file's resources whose entry has gone to a rolled-back stack.
	setAside []string
}

// draft is one resource while it is being planned.
type draft struct {
	*instance
	claim claim
	// waitsFor is the dropped resource whose name this one takes, once that is deleted.
	waitsFor *draft

	// plan is nil when at most the record changes.
	plan        *plan.Plan
	respellings []record.Respelling
	findings    diag.List
	refusal     *fail.Error

	// replacement is set on both halves of one, and old on the new resource.
	replacement *Replacement
	old         *draft
	// keepsIdentifier means that the new resource will have the identifier of the old.
	keepsIdentifier bool
}

// Plan works out what the file means for the resources that Refresh read. It reads
// those that the record does not account for, and writes nothing. Faults in the
// file come back as a diag.List.
func (d *Deployment) Plan(ctx context.Context, refreshed Refreshed) (*ChangeSet, error) {
	p := &planner{
		d: d, byName: map[string]*draft{},
		droppedByKey: map[resourceKey]*draft{}, deposed: map[string][]*draft{},
	}
	for _, r := range d.instances() {
		r.State = refreshed[r.name]
		r.schema = cmp.Or(d.types[keyOfEntry(r.Entry)], r.desired.Type)
		one := &draft{instance: r}
		p.setAsideRolledBack(one)
		p.add(one)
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
	findings = append(findings, p.duplicates()...)
	if err := d.events.Report(template.SortUnique(findings)); err != nil {
		return nil, err
	}
	p.explainByAdopted(ctx)
	p.reportDrift()
	changes := p.changeSet(ctx)
	d.announceMoved(changes)
	d.warnOfStaleOutputs(changes)
	return changes, nil
}

func (p *planner) add(r *draft) {
	p.byName[r.name] = r
	if r.desired.Type != nil {
		p.inFile = append(p.inFile, r)
		return
	}
	p.dropped = append(p.dropped, r)
	if r.Entry.Replaced != nil {
		p.deposed[r.templateName()] = append(p.deposed[r.templateName()], r)
	}
	for _, key := range r.heldKeys() {
		p.droppedByKey[key] = r
	}
}

// planResource plans one of the file's resources, once those that it needs are planned.
func (p *planner) planResource(ctx context.Context, r *draft) error {
	p.restore(r)
	findings, err := r.fetchAndResolve(ctx, p.statesFor(r), p.fetchersFor(r))
	if err != nil {
		return err
	}
	if keyOfType(r.schema) != keyOfType(r.desired.Type) {
		if r.exists() || r.Status() == OutcomeUnknown {
			return p.planTypeChange(ctx, r, findings)
		}
		r.schema = r.desired.Type
		r.Entry = record.Entry{}
	}
	if err := p.locate(ctx, r); err != nil || p.d.tearsDown() {
		return err
	}
	r.findings = append(findings, r.check()...)
	if r.findings.HasErrors() {
		return nil
	}
	r.plan, r.respellings = r.compute(ctx)
	assumeInPlace := r.plan.Action == plan.ActionReplace && !p.mustReplace(ctx, r)
	if assumeInPlace {
		in := r.input(ctx)
		in.AssumeInPlace = true
		r.plan, r.respellings = r.computeFrom(in)
	}
	r.explainClaim()
	r.warnOfFixedTags()
	r.noteMoved()
	if p.isForced(r) {
		return p.planReplacement(ctx, r, "")
	}
	if assumeInPlace {
		r.note("if a value that is not yet known turns out to need a replacement, apply stops there")
	}
	return p.checkAllowed(ctx, r)
}

func (r *draft) note(text string) { r.plan.Notes = append(r.plan.Notes, text) }

// checkAllowed finds what would keep the plan from being carried out as it is.
func (p *planner) checkAllowed(ctx context.Context, r *draft) error {
	switch {
	case r.checkHolds(r.name) != nil:
		r.refusal = r.checkHolds(r.name)
	case r.Status() == Tainted:
		r.plan = r.plan.AsReplacement()
		r.note("a failed create left it")
		r.refusal = r.refuseTainted()
	case r.plan.Action == plan.ActionReplace && r.editForces(ctx):
		return p.planReplacement(ctx, r, resource.WhyReplace(r.schema, r.plan))
	case p.remadeParent(r) != nil:
		return p.planReplacement(ctx, r, "it is part of "+p.remadeParent(r).name+", which is deleted and made again")
	case r.plan.Action == plan.ActionReplace:
		r.refusal = r.refuseUnedited()
	case r.plan.Err() != nil:
		r.findings = append(r.findings, diag.Errorf(r.desired.At, "%s: %v", r, r.plan.Err()))
	case r.plan.Action == plan.ActionUpdate && r.plan.InStack:
		r.refusal = r.checkStackUpdate()
	case r.plan.Action == plan.ActionCreate:
		if missing := r.schema.MissingHandlers(r.desired.At, schema.Create); missing.Err() != nil {
			r.findings = append(r.findings, missing...)
		}
	}
	return nil
}

// planTypeChange replaces a resource that exists as another type than the file gives it.
func (p *planner) planTypeChange(ctx context.Context, r *draft, findings diag.List) error {
	if p.d.tearsDown() {
		return nil
	}
	r.findings = findings
	r.plan = r.deletePlan()
	from, to := keyOfType(r.schema).String(), keyOfType(r.desired.Type).String()
	r.note("the file makes it " + to)
	why := "its type changed from " + from + " to " + to
	if p.isForced(r) {
		why = ""
	}
	return p.planReplacement(ctx, r, why)
}

// detach leaves the instance with no resource in AWS.
func (r *instance) detach() {
	r.Identifier = ""
	r.Live = nil
}

// mustBeDeletedFirst lists the resources that have to make way for this one.
func (r *draft) mustBeDeletedFirst() []*draft {
	var first []*draft
	if r.waitsFor != nil {
		first = append(first, r.waitsFor)
	}
	if r.replacement != nil && r.replacement.DeleteFirst {
		first = append(first, r.old)
	}
	return first
}
