package deploy

import (
	"cmp"
	"context"

	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/record"
)

// claim says how one of the file's resources comes by its place in AWS.
type claim struct {
	kind claimKind
	// holder is the dropped resource that has the same identifier, for renamed and reusesName.
	holder *draft
}

type claimKind int

const (
	// ordinary is a resource that the record holds, or a new one.
	ordinary claimKind = iota
	// adopted is one that exists, and joins the record.
	adopted
	// renamed is adopted from another name in the record.
	renamed
	// reusesName is a new one whose identifier comes free when its holder is deleted.
	reusesName
	// notOurs is one whose identifier is taken by a resource that may not be adopted.
	notOurs
)

// locate looks for a resource that the record does not account for, and claims it if it may.
func (p *planner) locate(ctx context.Context, r *draft) error {
	given, adopting := p.d.opts.Adopt[r.name]
	switch {
	case r.Status() == Exists:
		return r.checkAdopted(ctx, given)
	case r.Status() == OutcomeUnknown:
		return nil
	case p.d.tearsDown() && r.isForgotten() && !adopting:
		p.d.events.Notef("%s leaves the record, and stays as it is in AWS", r)
		return nil
	}
	knownGone := r.Identifier
	r.Identifier = cmp.Or(given, r.named)
	if r.Identifier == "" && adopting {
		return r.needsIdentifier()
	}
	if r.Identifier != "" && r.Identifier != knownGone {
		if err := r.read(ctx, p.d.client.Read); err != nil {
			return err
		}
	}
	if r.Status() != Exists {
		if given != "" {
			return r.nothingToAdopt()
		}
		r.detach()
		return nil
	}
	holder := p.holderOf(r)
	switch {
	case adopting || !p.d.IsTemplate():
		r.adopt(holder)
	case holder != nil && !holder.isRetained() && !p.d.tearsDown():
		r.claim = claim{reusesName, holder}
		r.detach()
	default:
		r.leaveAlone(holder)
	}
	return nil
}

// holderOf finds the dropped resource, if any, that r has just read.
func (p *planner) holderOf(r *draft) *draft {
	for _, other := range p.dropped {
		if other.Entry.Type != r.schema.Name {
			continue
		}
		if other.Status() == Exists && other.Identifier == r.Identifier {
			return other
		}
		if other.Status() == OutcomeUnknown && other.pendingName() == r.Identifier {
			return other
		}
	}
	return nil
}

// adopt gives the resource that was just read an entry: a new one, or that of its holder if it has one.
func (r *draft) adopt(holder *draft) {
	r.Entry = record.Entry{Type: r.schema.Name, Identifier: r.Identifier}
	r.claim = claim{kind: adopted}
	if holder == nil {
		return
	}
	r.claim = claim{renamed, holder}
	if holder.Status() == OutcomeUnknown {
		r.Entry.Sent = holder.Entry.Pending.Sent
	} else {
		r.Entry = holder.Entry
	}
	r.markLive()
}

func (r *draft) leaveAlone(holder *draft) {
	r.claim = claim{kind: notOurs}
	if !r.d.tearsDown() {
		r.refusal = r.alreadyExists(r.Identifier)
	} else if holder == nil {
		r.d.events.Warnf("%s: %s %s is not in the record, so it is left alone; --adopt %s would delete it too",
			r, r.schema.Name, r.Identifier, r.name)
	}
	r.detach()
}

// recordedNeeds is what the resource depends on, by the record if that knows.
func (r *draft) recordedNeeds() []string {
	if r.claim.kind == adopted || r.claim.kind == renamed {
		return r.desired.Needs
	}
	return r.Entry.Needs
}

// explainClaim adds a note to a plan whose action alone would mislead.
func (r *draft) explainClaim() {
	switch {
	case r.claim.kind == notOurs:
		r.note("it already exists, and needs --adopt " + r.name)
	case r.Status() == OutcomeUnknown:
		r.note(
			"an earlier run may have sent this create; its token is used again, so there is no duplicate, and what differs is then updated",
		)
	case r.claim.kind == renamed:
		r.note("it was " + r.claim.holder.name + " in the record")
	case r.claim.kind == reusesName:
		r.note(
			"it has the identifier of " + r.claim.holder.name + ", which is deleted first; --adopt " + r.name + " would keep it",
		)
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
		WithHint("give it as --adopt %s=ID; find it with: ccctl list %s", r.name, r.schema.Name)
}

func (r *instance) nothingToAdopt() error {
	return fail.Invalidf("--adopt %s: there is no %s %s", r.name, r.schema.Name, r.Identifier).
		WithHint("find the identifier with: ccctl list %s", r.schema.Name)
}

func (r *instance) alreadyExists(id string) *fail.Error {
	return fail.Invalidf("%s: %s %s already exists, and is not in the record under that name", r, r.schema.Name, id).
		WithHint("take it over with --adopt %s, or give the resource another name", r.name)
}

// duplicates finds two names for one resource, which would undo each other's writes.
func (p *planner) duplicates() diag.List {
	type key struct{ typeName, identifier string }
	var findings diag.List
	seen := map[key]*draft{}
	for _, r := range p.inFile {
		id := r.Identifier
		if !p.d.tearsDown() {
			id = cmp.Or(id, r.named)
		}
		if id == "" {
			continue
		}
		if first := seen[key{r.schema.Name, id}]; first != nil {
			findings = append(
				findings,
				diag.Errorf(r.desired.At, "%s and %s are the same resource, %s %s", first, r, r.schema.Name, id).
					WithHint("give one of them another name"),
			)
		}
		seen[key{r.schema.Name, id}] = r
	}
	return findings
}
