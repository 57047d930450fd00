package deploy

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// claim says how one of the file's resources comes by its place in AWS.
type claim struct {
	kind claimKind
	// holder is the dropped resource whose entry it takes, for renamed and restored.
	holder *draft
}

// claimKind is zero for a resource that the record holds, or a new one.
type claimKind int

const (
	// adopted is a resource that exists, and joins the record.
	adopted claimKind = iota + 1
	// renamed is adopted from another name in the record.
	renamed
	// restored is the old one of a replacement that came to nothing.
	restored
	// notOurs is one whose identifier is taken by a resource that may not be adopted.
	notOurs
)

// locate looks for a resource that the record does not account for, and claims it if it may.
func (p *planner) locate(ctx context.Context, r *draft) error {
	given, adopting := p.d.opts.Adopt[r.name]
	switch {
	case r.exists():
		if adopting {
			r.Entry.Failure = nil // the user vouches for it
		}
		return r.checkAdopted(ctx, given)
	case r.Status() == OutcomeUnknown:
		return nil
	case p.d.tearsDown() && r.isForgotten() && !adopting:
		return nil
	}
	knownGone := r.Identifier
	r.Identifier = cmp.Or(given, r.named)
	namesake := p.holderOf(r.wantedKeys())
	if r.Identifier == "" && namesake != nil {
		r.Identifier = namesake.Identifier
	}
	if r.Identifier == "" && adopting {
		return r.needsIdentifier()
	}
	if r.Identifier != "" && r.Identifier != knownGone {
		read := p.d.client.Read
		if adopting || namesake != nil { // there is reason to believe in it
			read = p.d.client.ReadConfirmed
		}
		if err := r.read(ctx, read); err != nil {
			return err
		}
	}
	if !r.exists() {
		if given != "" {
			return r.nothingToAdopt()
		}
		r.detach()
		return nil
	}
	holder := p.holderOf(keysOf(r.schema, r.Identifier))
	wasTainted := p.d.record.Entry(r.name).Failure != nil // and is now forgotten, so it is not ours
	switch {
	case adopting, !p.d.IsTemplate() && !wasTainted:
		r.adopt(holder)
		return r.checkReadHere()
	case holder != nil && !p.isRetained(holder) && !p.d.tearsDown():
		r.waitsFor = holder
		r.detach()
	default:
		r.leaveAlone(holder)
	}
	return nil
}

// holderOf finds the dropped resource, if any, that has one of the keys.
func (p *planner) holderOf(keys []resourceKey) *draft {
	for _, key := range keys {
		if holder := p.droppedByKey[key]; holder != nil {
			return holder
		}
	}
	return nil
}

// adopt gives the resource that was just read an entry: a new one, or that of its holder if it has one.
func (r *draft) adopt(holder *draft) {
	r.Entry = record.Entry{Type: r.schema.Name, Holds: keyOfType(r.schema).holds, Identifier: r.Identifier, Adopted: true}
	r.claim = claim{kind: adopted}
	if other := r.d.neighbours()[resourceKey{r.schema.Name, r.Identifier}]; other != "" {
		r.d.events.Warnf("%s: %s is in the record %s too, and either deployment can now change or delete it",
			r, r.Identifier, other)
	}
	if holder == nil {
		r.keepMasks()
		return
	}
	r.claim = claim{renamed, holder}
	if holder.Status() == OutcomeUnknown {
		r.Entry.Sent = holder.Entry.Pending.Sent
	} else {
		r.Entry = undeposed(holder.Entry)
		r.Entry.Failure = nil
	}
	r.markLive()
}

// checkReadHere is for a file that was read somewhere else. That may be meant as a copy, but never as a delete.
func (r *draft) checkReadHere() error {
	err := r.desired.CheckReadHere(r.d.client.Cloud.Region(), r.Identifier, r.Live)
	if err == nil || r.d.tearsDown() {
		return err
	}
	r.d.events.Warnf("%v", err)
	return nil
}

func (r *draft) leaveAlone(holder *draft) {
	r.claim = claim{kind: notOurs}
	if !r.d.tearsDown() {
		r.refusal = r.alreadyExists(r.Identifier)
	} else if holder == nil {
		advice := "--adopt " + r.name + " would delete it too"
		if r.desired.DeletionPolicy == template.Retain {
			advice = "its DeletionPolicy is Retain"
		}
		if other := r.d.neighbours()[resourceKey{r.schema.Name, r.Identifier}]; other != "" {
			advice = "the record " + other + " has it"
		}
		r.d.events.Warnf("%s: %s %s is not in the record, so it is left alone; %s", r, r.schema.Name, r.Identifier, advice)
	}
	r.detach()
}

// recordedNeeds is what the resource depends on, by the record if that knows.
func (r *draft) recordedNeeds() []string {
	switch r.claim.kind {
	case adopted:
		return r.desired.Needs
	case renamed: // it may still refer to what it did under its old name
		return diag.Distinct(slices.Concat(r.desired.Needs, r.Entry.Needs))
	}
	return r.Entry.Needs
}

// explainClaim adds a note to a plan whose action alone would mislead.
func (r *draft) explainClaim() {
	switch {
	case r.claim.kind == notOurs:
		r.note("it already exists, and is not in the record under that name")
	case r.Status() == OutcomeUnknown:
		r.note("an earlier run may have sent this create; its token is used again, so there is no duplicate, " +
			"and what differs is then updated")
	case r.claim.kind == renamed:
		r.note("it was " + r.claim.holder.name + " in the record")
	case r.waitsFor != nil && r.waitsFor.isRolledBack():
		r.note("what its failed create left is deleted first")
	case r.waitsFor != nil:
		r.note("it has the identifier of " + r.waitsFor.name + ", which is deleted first; " +
			"--adopt " + r.name + " would keep it")
	case r.claim.kind == adopted && r.d.IsTemplate():
		r.note("it is adopted into the record")
	case r.Status() == Gone:
		r.note(r.Entry.Identifier + " no longer exists, so it is created again")
	}
}

// checkAdopted refuses an --adopt NAME=ID that would lose track of the recorded resource.
func (r *instance) checkAdopted(ctx context.Context, id string) error {
	if id == "" || id == r.Identifier {
		return nil
	}
	if other, err := r.d.client.Get(ctx, r.schema.Name, id); err == nil && other.Identifier == r.Identifier {
		return nil
	}
	return fail.Invalidf("--adopt %s=%s: the record already has %[1]s as %[3]s", r.name, id, r.Identifier).
		WithHint("add --forget %s to let that one go", r.name)
}

func (r *instance) needsIdentifier() error {
	return fail.Invalidf("--adopt %s: the file does not determine the identifier", r.name).
		WithHint("give it as --adopt %s=ID; find it with: %s", r.name, r.d.client.Target.Command("list", r.schema.Name))
}

func (r *instance) nothingToAdopt() error {
	return fail.Invalidf("--adopt %s: there is no %s %s", r.name, r.schema.Name, r.Identifier).
		WithHint("find the identifier with: %s", r.d.client.Target.Command("list", r.schema.Name))
}

func (r *instance) alreadyExists(id string) *fail.Error {
	if other := r.d.neighbours()[resourceKey{r.schema.Name, id}]; other != "" {
		return fail.Invalidf("%s: %s %s already exists, and belongs to the deployment in %s", r, r.schema.Name, id, other).
			WithHint("give the resource another name; if that is built from AWS::StackName, " +
				"tell the deployments apart with --name")
	}
	return fail.Invalidf("%s: %s %s already exists, and is not in the record under that name", r, r.schema.Name, id).
		WithHint("take it over with --adopt %s, or give the resource another name", r.name)
}
