package deploy

import (
	"context"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
)

// Planned is a deployment with its ChangeSet. Close it.
type Planned struct {
	*Deployment
	Changes *ChangeSet
}

// Set is the deployments of one command, which are shown, approved and run as one. Close it.
type Set struct {
	Members []Planned
	// Changes has the members' operations in their order, as one graph.
	Changes *ChangeSet
}

// Join adds what no single file's plan can know: the order among resources that
// name each other in plain text, and the writes that would harm another file's resource.
func Join(members ...Planned) Set {
	s := Set{Members: members, Changes: &ChangeSet{}}
	var resources []*instance
	for _, m := range members {
		offset := len(s.Changes.Operations)
		for _, op := range m.Changes.Operations {
			op.After = slices.Clone(op.After)
			for i := range op.After {
				op.After[i] += offset
			}
			s.Changes.Operations = append(s.Changes.Operations, op)
			resources = append(resources, m.instanceOf(op))
		}
		s.Changes.Forget = append(s.Changes.Forget, m.Changes.Forget...)
		s.Changes.Refusals = append(s.Changes.Refusals, m.Changes.Refusals...)
	}
	if len(members) == 1 && (members[0].IsTemplate() || members[0].IsLone()) {
		return s
	}
	orderByMentions(s.Changes.Operations, resources)
	s.refuseDuplicates(resources)
	s.refuseUnrecordable(resources)
	s.protectOthersReferences(resources)
	s.refuseMoves(resources)
	s.refuseStaleImports()
	return s
}

func (d *Deployment) instanceOf(op Operation) *instance {
	return &instance{d: d, name: op.Name, schema: d.schemaOf(op), State: op.Prior, request: op.Request}
}

// Close gives up the records' locks.
func (s Set) Close() {
	for _, m := range s.Members {
		m.Close()
	}
}

// IsLone reports whether the set is one file of one resource.
func (s Set) IsLone() bool { return len(s.Members) == 1 && s.Members[0].IsLone() }

// TearsDown reports whether the set is for delete -f.
func (s Set) TearsDown() bool { return s.Members[0].tearsDown() }

func (s Set) refuse(refusal *fail.Error) { s.Changes.Refusals = append(s.Changes.Refusals, refusal) }

// refuseDuplicates finds a resource that two files describe, and whose writes would undo each other.
func (s Set) refuseDuplicates(resources []*instance) {
	seen := map[resourceKey]*instance{}
	for i, r := range resources {
		op := s.Changes.Operations[i]
		if op.Plan.Action == plan.ActionDelete {
			continue
		}
		keys := keysOf(r.schema, op.Plan.Identifier)
		if !op.Plan.InStack { // two held resources may well be alike
			keys = keysOf(r.schema, op.Plan.Identifier, op.Request)
		}
		for _, key := range keys {
			if first := seen[key]; first != nil && first.d != r.d {
				s.refuse(fail.Invalidf("%s and %s describe the same %s",
					first.d.file(), r.d.file(), r.schema.Name+" "+op.Plan.Identifier).
					WithHint("take it out of one of them, or give it another name"))
				break
			}
			seen[key] = r
		}
	}
}

// refuseUnrecordable stops a create that a rerun would repeat, since nothing would remember its identifier.
func (s Set) refuseUnrecordable(resources []*instance) {
	for i, r := range resources {
		op := s.Changes.Operations[i]
		if op.Plan.Action == plan.ActionCreate && r.d.record.Location() == "" && r.nameIn(op.Request) == "" {
			s.refuse(needsState())
			return
		}
	}
}

// CheckOnlyCreates is the rule of create: what an earlier run made may stay, and nothing else is touched.
func (s Set) CheckOnlyCreates() error {
	var findings diag.List
	for _, m := range s.Members {
		for _, op := range m.Changes.Operations {
			if why := m.whyNotCreate(op); why != "" {
				desired, _ := m.desired.Resolve(op.Name, nil)
				finding := diag.Errorf(desired.TypeAt, "%s %s %s", op.Plan.Type, op.Prior.Identifier, why).
					WithHint("create only makes new resources; ccctl apply also takes those that exist")
				findings = append(findings, finding)
			}
		}
	}
	return findings.Err()
}

func (d *Deployment) whyNotCreate(op Operation) string {
	switch {
	case !op.Prior.exists() || op.Prior.Status() == Tainted: // the plan refuses that, and recalls the failure
		return ""
	case d.record.Entry(op.Name).Type == "" && op.Replacement == nil:
		return "already exists"
	case op.Plan.Action != plan.ActionNone:
		return "was made from " + d.file() + " before, and now differs from it"
	}
	return ""
}

// CheckUnchanged reads again each resource that is to be updated or replaced, after the user has been asked.
func (s Set) CheckUnchanged(ctx context.Context) error {
	return batch.Each(ctx, len(s.Members), s.Members[0].unordered(), func(i int) error {
		return s.Members[i].checkUnchanged(ctx)
	})
}

func (p Planned) checkUnchanged(ctx context.Context) error {
	return batch.Each(ctx, len(p.Changes.Operations), p.unordered(), func(i int) error {
		op := p.Changes.Operations[i]
		replaced := op.Replacement != nil && op.Prior.exists()
		if op.Plan.Action != plan.ActionUpdate && !replaced {
			return nil
		}
		return p.client.CheckUnchanged(ctx, p.schemaOf(op), op.Prior.Identifier, op.Prior.Live, resource.DuringQuestion)
	})
}

// CheckRecorded refuses a teardown in which nothing at all is known, and else warns of each file of which nothing is.
func (s Set) CheckRecorded() error {
	var unknown []error
	for _, m := range s.Members {
		if err := m.checkRecorded(m.Changes); err != nil {
			unknown = append(unknown, err)
		}
	}
	if len(unknown) == len(s.Members) {
		return unknown[0]
	}
	for _, err := range unknown {
		s.Members[0].events.Warnf("%v", err)
	}
	return nil
}

// CheckFound is the error for tearing down a lone resource that was not there.
func (s Set) CheckFound() error {
	if !s.IsLone() || len(s.Changes.Operations) > 0 || len(s.Members[0].opts.Forget) > 0 {
		return nil
	}
	return fail.Errorf(fail.NotFound, "the resource was not found")
}
