// Package lastapplied decides what the record remembers of a resource's values,
// and what that means for its next plan: which lines were deleted, which
// write-only values changed, and which differences are only AWS's spelling.
package lastapplied

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/record"
)

// History is one resource's entry in the record. Its methods return new entries, and save nothing.
type History struct {
	Entry record.Entry
	// Hash is the record's salted hash.
	Hash func(text string) string
}

// Plan is plan.Compute in the light of the history. It also returns the recorded respellings that the plan relies on.
func (h History) Plan(in plan.Input) (*plan.Plan, []record.Respelling) {
	in = h.Track(in)
	if !in.Tracked {
		return plan.Compute(in), nil
	}
	var used []record.Respelling
	in.Accept = func(r plan.Respelling) bool {
		known, ok := h.accepted(r)
		if ok {
			used = append(used, known)
		}
		return ok
	}
	in.Changed = h.changedWriteOnly(in)
	dropped := h.droppedWriteOnly(in)
	// Sending the others without it is the only way to take a write-only value away.
	in.Resend = in.Resend || len(dropped) > 0
	p := plan.Compute(in)
	p.MayReset = slices.DeleteFunc(p.MayReset, func(place plan.Place) bool { return h.neverSent(place.Path) })
	for _, path := range dropped {
		p.Warnings = append(p.Warnings, path.String()+" is no longer given, but it is write-only, "+
			"so an update can only leave it out; AWS may keep it or reset it")
	}
	return p, used
}

// Track tells the planner what was last sent to a resource that exists, and how AWS spells it.
func (h History) Track(in plan.Input) plan.Input {
	if in.Live == nil || h.Entry.Sent.Properties == nil {
		return in
	}
	in.Previous = Unmask(h.Entry.Sent.Properties)
	h.claimItems(in)
	in.Tracked = true
	in.Accept = func(r plan.Respelling) bool {
		_, ok := h.accepted(r)
		return ok
	}
	return in
}

// Unmask copies recorded properties with a sensitive Unknown for each mask.
func Unmask(properties *document.Node) *document.Node {
	properties = properties.Clone()
	properties.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Scalar() == diag.Mask {
			*n = document.Node{Kind: document.Unknown, Mark: document.Sensitive}
		}
		return true
	})
	return properties
}

func pathOf(pointer string) document.Path {
	p, _ := document.ParsePointer(pointer) // one that was edited into nonsense matches nothing
	return p
}
