package apply

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// prepare plans one of the file's resources, once those that it needs are planned.
func (s *Step) prepare(ctx context.Context) error {
	if s.dropped {
		return nil
	}
	recordedType := s.Type
	s.resolved, s.findings = s.d.desired.resolve(s.Name, func(name string) template.State { return s.d.steps[name].expected() })
	if s.d.teardown {
		s.findings = nil // the properties matter only if they name the resource
	}
	if retyped := recordedType.Name != s.resolved.Type.Name; retyped && (s.live != nil || s.inDoubt()) {
		s.planRetyped()
		return nil
	} else if retyped {
		s.Type, s.entry = s.resolved.Type, record.Entry{}
	}
	s.named = s.identifierInFile()
	if err := s.locate(ctx); err != nil || s.d.teardown {
		return err
	}
	if s.findings = append(s.findings, s.validate()...); s.findings.Count(diag.Error) == 0 {
		s.Plan = s.compute()
		s.judge()
	}
	return nil
}

func (s *Step) identifierInFile() string {
	typed, _ := s.Type.Root().Conform(s.resolved.Properties, nil)
	id, _ := s.Type.IdentifierOf(typed)
	if !s.d.desired.single() && slices.ContainsFunc(s.Type.Identifier, func(p document.Path) bool { return !s.Type.IsInput(p) }) {
		return "" // a read-only value is left out of a create, so it names nothing
	}
	return cmp.Or(s.d.desired.resource.Identifier, id)
}

func (s *Step) validate() diag.List {
	s.markLive()
	checked, findings := s.d.desired.check(s.resolved, s.live != nil, s.d.opts)
	if s.request = checked.Request; s.live != nil && s.d.desired.single() {
		return plan.DowngradeIfLive(s.Type, findings, checked.Typed, s.live)
	}
	return findings
}

// locate looks for a resource that the record does not account for, and takes it over if it may.
func (s *Step) locate(ctx context.Context) error {
	id, adopting := s.d.opts.Adopt[s.Name]
	if s.inDoubt() || s.live != nil {
		if id != "" && s.live != nil {
			return s.checkAdopted(ctx, id)
		}
		return nil
	}
	if s.d.teardown && !adopting && slices.Contains(s.d.opts.Forget, s.Name) {
		s.d.opts.Report.Notef("%s leaves the record, and stays as it is in AWS", s)
		return nil
	}
	recorded := s.Identifier
	if s.Identifier = cmp.Or(id, s.named); s.Identifier == "" && adopting {
		return s.needsIdentifier()
	}
	if s.Identifier != "" && s.Identifier != recorded {
		if err := s.read(ctx, s.d.opts.Client.Get); err != nil {
			return err
		}
	}
	switch holder := s.d.droppedHolder(s); {
	case s.live == nil && id != "":
		return s.nothingToAdopt()
	case s.live == nil:
		s.Identifier = ""
	case adopting || s.d.desired.single():
		s.entry = record.Entry{Type: s.Type.Name, Identifier: s.Identifier}
		if s.renames = holder; holder != nil && holder.inDoubt() {
			s.entry.Sent = holder.entry.Pending.Sent
		} else if holder != nil {
			s.entry = holder.entry
		}
		s.adopted = true
	case holder != nil && !holder.retained() && !s.d.teardown:
		s.live, s.Identifier, s.succeeds = nil, "", holder
	default:
		s.unowned(holder)
	}
	return nil
}

// checkAdopted refuses an --adopt that would lose track of the recorded resource.
func (s *Step) checkAdopted(ctx context.Context, id string) error {
	if id == s.Identifier {
		return nil
	}
	if other, err := s.d.opts.Client.Get(ctx, s.Type.Name, id); err == nil && other.Identifier == s.Identifier {
		return nil
	}
	return fail.Invalidf("--adopt %s=%s: the record already has %s as %s", s.Name, id, s.Name, s.Identifier).
		WithHint("add --forget %s to let that one go", s.Name)
}

func (s *Step) needsIdentifier() error {
	return fail.Invalidf("--adopt %s: the file does not determine the identifier", s.Name).
		WithHint("give it as --adopt %s=ID; find it with: ccctl list %s", s.Name, s.Type.Name)
}

func (s *Step) nothingToAdopt() error {
	return fail.Invalidf("--adopt %s: there is no %s %s", s.Name, s.Type.Name, s.Identifier).
		WithHint("find the identifier with: ccctl list %s", s.Type.Name)
}

func (s *Step) unowned(holder *Step) {
	switch {
	case !s.d.teardown:
		s.refusal = fail.Invalidf("%s: %s %s already exists, and is not in the record under that name", s, s.Type.Name, s.Identifier).
			WithHint("take it over with --adopt %s, or give the resource another name", s.Name)
	case holder == nil:
		s.d.opts.Report.Warnf("%s: %s %s is not in the record, so it is left alone; --adopt %s would delete it too", s, s.Type.Name, s.Identifier, s.Name)
	}
	s.live, s.Identifier = nil, ""
}

// droppedHolder finds the dropped step, if any, whose resource s has just read.
func (d *Deployment) droppedHolder(s *Step) *Step {
	for _, other := range d.Steps {
		if !other.dropped || other.entry.Type != s.Type.Name {
			continue
		}
		if other.live != nil && other.Identifier == s.Identifier || other.inDoubt() && other.pendingName() == s.Identifier {
			return other
		}
	}
	return nil
}

// duplicates finds two names for one resource, which would undo each other's writes.
func (d *Deployment) duplicates() diag.List {
	var findings diag.List
	seen := map[[2]string]*Step{}
	for _, s := range d.Steps {
		id := s.Identifier
		if !d.teardown {
			id = cmp.Or(id, s.named)
		}
		if s.dropped || id == "" {
			continue
		}
		key := [2]string{s.Type.Name, id}
		if first := seen[key]; first != nil {
			findings = append(findings, diag.Errorf(s.resolved.At, "%s and %s are the same resource, %s %s", first, s, s.Type.Name, id).
				WithHint("give one of them another name"))
		}
		seen[key] = s
	}
	return findings
}

// input is what the planner is asked, given the step's present state.
func (s *Step) input() plan.Input {
	opts := s.d.opts
	in := plan.Input{
		Type: s.Type, Name: s.Label(), Identifier: cmp.Or(s.Identifier, s.named), Live: s.live, Desired: s.request,
		Account: func() string { return opts.Account }, Region: opts.Client.Region(), Prune: opts.Prune, Resend: opts.Resend, Ignore: opts.Ignore,
		ShowSecrets: opts.ShowSecrets,
	}
	if s.live != nil && s.entry.Sent.Properties != nil {
		in.Previous, in.Tracked, in.Accept = unmasked(s.entry.Sent.Properties), true, s.accept
	}
	return in
}

func (s *Step) compute() *plan.Plan { return plan.Compute(s.trackedInput()) }

func (s *Step) trackedInput() plan.Input {
	in := s.input()
	if in.Tracked {
		in.Changed = s.changedWriteOnly()
		// Sending the others without it is the only way to take a write-only value away.
		in.Resend = in.Resend || len(s.droppedWriteOnly()) > 0
	}
	s.accepted = nil
	return in
}

// judge finds what would keep the step's plan from being carried out.
func (s *Step) judge() {
	inPlace := s.Plan.Action == plan.ActionReplace && !s.mustBeReplaced()
	if inPlace {
		in := s.trackedInput()
		in.AssumeInPlace = true
		s.Plan = plan.Compute(in)
	}
	p := s.Plan
	s.explain()
	if inPlace {
		s.note("if a value that is not yet known turns out to need a replacement, apply stops there")
	}
	switch {
	case p.Action == plan.ActionReplace:
		s.refusal = s.replacement(cmp.Or(strings.Join(p.Replacing(), ", "), "its properties") + " cannot be changed in place")
	case p.Err() != nil:
		s.findings = append(s.findings, diag.Errorf(s.resolved.At, "%s: %v", s, p.Err()))
	case p.Action == plan.ActionCreate && s.Type.Lacks(schema.Create) && s.Type.Origin != schema.Snapshot:
		s.findings = append(s.findings, diag.Errorf(s.resolved.At, "%s does not support create: its schema has no create handler", s.Type.Name))
	}
}

func (s *Step) explain() {
	for _, p := range s.droppedWriteOnly() {
		s.Plan.Warnings = append(s.Plan.Warnings, p.String()+" is no longer given, but it is write-only, so an update can only leave it out; AWS may keep it or reset it")
	}
	switch {
	case s.refusal != nil:
		s.note("it already exists, and needs --adopt " + s.Name)
	case s.inDoubt():
		s.note("an earlier run may have sent this create; its token is used again, so there is no duplicate, and what differs is then updated")
	case s.renames != nil:
		s.note("it was " + s.renames.Name + " in the record")
	case s.succeeds != nil:
		s.note("it has the identifier of " + s.succeeds.Name + ", which is deleted first; --adopt " + s.Name + " would keep it")
	case s.adopted && !s.d.desired.single():
		s.note("it is adopted into the record")
	case s.live == nil && s.entry.Identifier != "":
		s.note(s.entry.Identifier + " no longer exists, so it is created again")
	}
}

func (s *Step) note(text string) { s.Plan.Notes = append(s.Plan.Notes, text) }

// mustBeReplaced is false when only values that are not yet known force a
// replacement, and they may well turn out as they are now.
func (s *Step) mustBeReplaced() bool {
	if !s.request.HasUnknown() {
		return true
	}
	hopeful := *s
	hopeful.resolved, _ = s.d.desired.resolve(s.Name, func(name string) template.State {
		other := s.d.steps[name]
		state := other.expected()
		if state.Identifier = cmp.Or(state.Identifier, other.named); state.Unsettled != nil {
			state.Unsettled = func(p document.Path) bool { return !other.Type.ReadOnly.Covers(p) && other.unsettled(p) }
		}
		return state
	})
	_ = hopeful.validate() // a fault is told when the value is known
	// A resource that is made again under its old name most likely gets its old attributes.
	sameAgain := slices.ContainsFunc(s.after, func(other *Step) bool { return other.live == nil }) && !slices.ContainsFunc(s.after, (*Step).isNew)
	return slices.ContainsFunc(hopeful.compute().Changes, func(c plan.Change) bool { return c.Forces && (!c.Unknown || !sameAgain) })
}

// isNew reports whether the resource will have an identifier that it has not had before.
func (s *Step) isNew() bool {
	return s.live == nil && s.succeeds == nil && (s.named == "" || s.named != s.entry.Identifier)
}

func (s *Step) planRetyped() {
	if s.d.teardown {
		return
	}
	s.Plan = s.deletePlan()
	s.Plan.Action = plan.ActionReplace
	s.note("the file makes it " + s.resolved.Type.Name)
	s.refusal = s.replacement("its type changed from " + s.Type.Name + " to " + s.resolved.Type.Name)
	s.Identifier, s.live = "", nil // so that nothing refers to the old one
}

func (s *Step) replacement(why string) *fail.Error {
	err := fail.Errorf(fail.NotAllowed, "%s needs a replacement, as %s; ccctl never replaces a resource", s, why)
	var ways []string
	if s.Identifier != "" {
		ways = append(ways, "to replace it by hand, delete it and apply again: "+s.d.opts.Command("delete", s.Type.Name, s.Identifier))
	}
	if !s.d.desired.single() {
		ways = append(ways, "to make the new one first, rename "+s.Name+" under Resources and apply with --allow-delete")
	} else if s.named != s.Identifier {
		ways = append(ways, "to make a new one and leave this one as it is, add --forget "+s.Name)
	}
	return err.WithHint("%s", strings.Join(ways, "\n"))
}

// expected is the step's state as the plan foresees it.
func (s *Step) expected() template.State {
	state := s.actual()
	switch {
	case s.live == nil && !s.isNew():
		return template.State{Identifier: s.named}
	case s.live == nil:
		return template.State{}
	case s.Writes():
		state.Unsettled = s.unsettled
	}
	return state
}

// unsettled reports whether the planned update may change the value at p. Of
// read-only values, only those named like a version or a time are expected to move.
func (s *Step) unsettled(p document.Path) bool {
	if slices.ContainsFunc(s.Type.Identifier, p.HasPrefix) {
		return s.Plan.Action == plan.ActionReplace
	}
	if s.Type.ReadOnly.Covers(p) {
		return s.live.Find(p) == nil || slices.ContainsFunc([]string{"Version", "Revision", "ETag", "Modified", "Updated"}, func(word string) bool {
			return strings.Contains(p[len(p)-1], word)
		})
	}
	return slices.ContainsFunc(s.Plan.Changes, func(c plan.Change) bool {
		return c.Path.Overlaps(p)
	})
}

// actual is the step's state as it was last read.
func (s *Step) actual() template.State {
	return template.State{
		Identifier: s.Identifier, Properties: s.live,
	}
}
