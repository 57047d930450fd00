package apply

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

func (s *Step) retained() bool { return s.d.desired.retains(s.Name, s.entry.Retain) }

// planDeletes plans the resources that are to go, and orders them: after their
// dependents, and after all other writes, which may be what lets go of them.
func (d *Deployment) planDeletes() {
	var kept, going []*Step
	for _, s := range d.Steps {
		if s.renames != nil {
			s.renames.entry, s.renames.live = record.Entry{}, nil
		}
	}
	for _, s := range d.Steps {
		if s.dropped = s.dropped || d.teardown; s.dropped {
			s.planDelete()
			going = append(going, s)
		} else {
			kept = append(kept, s)
		}
	}
	for _, s := range going {
		s.after = slices.DeleteFunc(slices.Clone(going), func(other *Step) bool { return !slices.Contains(other.needs(), s.Name) })
	}
	first := map[*Step]bool{}
	for _, s := range kept {
		if s.succeeds != nil {
			s.after = append(s.after, s.succeeds)
			s.succeeds.mark(first)
		}
	}
	for _, s := range going {
		if !first[s] {
			s.after = append(s.after, kept...)
		}
	}
}

// needs is what the resource depends on, by the record if that knows.
func (s *Step) needs() []string {
	if s.adopted {
		return s.resolved.Needs
	}
	return s.entry.Needs
}

// mark adds the step, and all that it comes after, to a set.
func (s *Step) mark(set map[*Step]bool) {
	if !set[s] {
		set[s] = true
		for _, other := range s.after {
			other.mark(set)
		}
	}
}

func (s *Step) planDelete() {
	report := s.d.opts.Report
	switch {
	case s.live == nil && !s.inDoubt():
		if s.entry.Identifier != "" {
			report.Notef("%s: %s %s no longer exists", s, s.entry.Type, s.entry.Identifier)
		}
		return
	case s.retained() && s.inDoubt():
		report.Warnf("%s leaves the record, as its DeletionPolicy is Retain; an earlier run may have created it: see ccctl list %s", s, s.Type.Name)
		return
	case s.retained():
		report.Warnf("%s: %s %s is retained, as its DeletionPolicy says, and leaves the record", s, s.Type.Name, s.Identifier)
		return
	}
	s.Plan = s.deletePlan()
	if s.inDoubt() {
		s.note("an earlier run may have created it; if AWS lists such a request, the create is repeated with its token to find the resource, which is then deleted")
	}
	switch {
	case s.Type.Lacks(schema.Delete) && s.Type.Origin != schema.Snapshot:
		s.refusal = fail.Invalidf("%s cannot be deleted: %s has no delete handler", s, s.Type.Name).WithHint("let it go with --forget %s", s.Name)
	case !s.d.opts.AllowDelete:
		why := "is no longer in the file"
		if !s.d.desired.single() && s.d.desired.bound.Resource(s.Name) != nil {
			why = "has a condition that is now false"
		}
		s.refusal = fail.Errorf(fail.NotAllowed, "%s %s, and would be deleted", s, why).
			WithHint("add --allow-delete to delete it, or --forget %s to leave it as it is\nif it was renamed, keep it with --adopt NEWNAME=%s", s.Name, cmp.Or(s.Identifier, "ID"))
	}
}

func (s *Step) deletePlan() *plan.Plan {
	p := plan.Delete(s.Type, s.Identifier)
	p.Name = s.Label()
	return p
}

func (s *Step) delete(ctx context.Context) error {
	if s.inDoubt() {
		if err := s.trace(ctx); err != nil {
			return err
		}
	}
	if s.Identifier == "" {
		s.Request = cloud.Request{}
		s.d.opts.Report.Notef("%s left nothing to delete", s)
	} else if _, _, err := s.send(cloud.Write{Operation: cloud.Delete, Identifier: s.Identifier}, record.Sent{}, nil); err != nil && !cloud.IsNotFound(err) {
		return err
	}
	s.forget()
	return nil
}

func (s *Step) forget() {
	s.d.opts.Record.Remove(s.Name)
}
