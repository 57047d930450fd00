package plan

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// planner merges a desired state over a live one, and records the changes in out. Its methods
// return the merged value, which is the live node itself exactly when nothing in it is to be sent.
type planner struct {
	in   Input
	root *property
	out  *Plan

	// ignored has the values that --ignore names, and those of Previous that were not kept.
	ignored map[*document.Node]bool
	// parsedText has the document that a JSON text holds, where --ignore reaches into one.
	parsedText map[*document.Node]*document.Node
	// reportedWriteOnly has the write-only properties whose absence from the patch needs no further report.
	reportedWriteOnly map[*property]bool

	// These join the plan only if it is an update for some other reason.
	leftOut        []Change
	updateWarnings []string

	// While probing, a merge records nothing: it only sets differs.
	probing, differs bool
}

func newPlanner(in Input, root *property) *planner {
	pl := &planner{
		in:                in,
		root:              root,
		out:               newPlan(in, ActionNone),
		ignored:           map[*document.Node]bool{},
		parsedText:        map[*document.Node]*document.Node{},
		reportedWriteOnly: map[*property]bool{},
	}
	for _, selector := range in.Ignore {
		pl.ignore(in.Desired, selector)
		pl.ignore(in.Live, selector)
	}
	in.Previous.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Is(document.Unknown) || n.Scalar() == diag.Mask {
			pl.ignored[n] = true
		}
		return true
	})
	return pl
}

func (pl *planner) plan() *Plan {
	desired := pl.in.Desired
	if desired == nil {
		desired = document.NewObject()
	}
	merged := pl.mergeObject(&cursor{property: pl.root}, desired, pl.in.Live, pl.in.Previous)

	p := pl.out
	resends := pl.in.Resend && len(p.Resent) > 0
	if len(p.Changes) > 0 || resends {
		p.chooseAction(pl.in.Type)
	}
	if p.Action == ActionReplace && pl.in.AssumeInPlace {
		p.assumeInPlace()
	}
	if p.Action == ActionUpdate {
		p.Changes = append(p.Changes, pl.leftOut...)
		p.Patch = pl.root.appendPatch(p.Patch, nil, pl.in.Live, merged)
		for _, text := range pl.updateWarnings {
			p.warn(text)
		}
		pl.root.eachMissingWriteOnly(merged, pl.reportMissingWriteOnly)
	} else {
		p.Resent = []Place{}
		p.NotSent = nil
		p.refusals = nil
	}
	return p.finalize(pl.in)
}

// matches reports whether live has all that desired asks for. It may have more.
func (pl *planner) matches(at *cursor, desired, live *document.Node) bool {
	return pl.probe(func() { pl.merge(at, desired, live, nil) })
}

// probe runs a merge without recording it, and reports whether it found no difference.
func (pl *planner) probe(merge func()) (same bool) {
	probing, differs := pl.probing, pl.differs
	pl.probing, pl.differs = true, false
	merge()
	same = !pl.differs
	pl.probing, pl.differs = probing, differs
	return same
}

// merge gives the value at a position that the desired state mentions.
func (pl *planner) merge(at *cursor, desired, live, previous *document.Node) *document.Node {
	switch {
	case at.readOnly || pl.ignored[desired] || pl.ignored[live]:
		return live
	case at.writeOnly:
		return pl.mergeWriteOnly(at, desired, live)
	case isNull(desired):
		return pl.removeOwnItems(at, live, previous)
	case live == nil || isNull(live):
		return pl.add(at, desired, live)
	case len(at.omitted) > 0 && at.meansAbsent(live) && !pl.setsValue(at.property, desired):
		return live
	case at.isAtomic(desired):
		return pl.mergeAtomic(at, desired, live, previous)
	}
	converted := at.convert(live, desired.Kind)
	if converted == nil {
		return pl.mergeAtomic(at, desired, live, previous)
	}
	if merged := pl.mergeContainer(at, desired, converted, previous); merged != converted {
		return merged
	}
	return live
}

// isAtomic reports whether a desired value is compared and sent whole.
func (p *property) isAtomic(n *document.Node) bool {
	if p.freeForm {
		return !n.Is(document.List) || !p.shape.IsUnordered()
	}
	return n.IsScalar() || n.Is(document.Unknown)
}

// mergeContainer merges a list or an object, in the form that a transform gives it if live matches that.
func (pl *planner) mergeContainer(at *cursor, desired, live, previous *document.Node) *document.Node {
	merge := pl.mergeObject
	if desired.Is(document.List) {
		merge = pl.mergeList
	}
	for _, form := range pl.transformed(at, desired) {
		if form.value.Is(desired.Kind) && pl.probe(func() { merge(at, form.value, live, nil) }) {
			desired = form.value
			break
		}
	}
	return merge(at, desired, live, previous)
}

func (pl *planner) mergeAtomic(at *cursor, desired, live, previous *document.Node) *document.Node {
	given := desired
	if at.freeForm || desired.IsScalar() {
		desired = withoutNulls(pl.keepIgnored(desired, live))
	}
	var note string
	switch like := pl.likenessOf(at, desired, live); {
	case like == different:
		if pl.accepts(at, desired, live) {
			return live
		}
	case !pl.mustSend(at, like, given, live, previous):
		if like == unproved {
			pl.reportUnproved(at, previous)
		}
		return live
	case pl.judgesEdits() && !sameJSON(given, previous):
		note = editedNote
	}
	if !at.freeForm {
		desired = pl.newValue(at, desired)
	}
	pl.recordChange(at, live, desired, note)
	return desired
}

// remove takes a live value away, if there is one.
func (pl *planner) remove(at *cursor, live *document.Node) *document.Node {
	if at.meansAbsent(live) || at.standsForNothing(live) {
		return live
	}
	if at.tags && (at.containsOwnedTag(live) || pl.containsIgnored(live)) {
		return pl.mergeContainer(at, &document.Node{Kind: live.Kind}, live, nil)
	}
	if pl.accepts(at, nil, live) {
		return live
	}
	if at.required && !pl.probing {
		pl.out.refuse(at.label() + " is required, so it cannot be removed")
	}
	pl.recordChange(at, live, nil, "")
	return nil
}

func (pl *planner) recordChange(at *cursor, before, after *document.Node, note string) {
	pl.differs = true
	if !pl.probing {
		pl.out.Changes = append(pl.out.Changes, newChange(at, before, after, note))
	}
}

func newChange(at *cursor, before, after *document.Node, note string) Change {
	differsAt := func(pick func(*property) bool) bool {
		return !slices.Equal(at.valuesAt(before, pick), at.valuesAt(after, pick))
	}
	createOnly := func(p *property) bool { return p.createOnly }
	conditional := func(p *property) bool { return p.conditional }
	return Change{
		Path:        at.livePath(),
		Label:       at.label(),
		Before:      before,
		After:       after,
		Note:        note,
		Unknown:     after.HasUnknown(),
		Forces:      at.createOnly || (at.createOnlyBelow && differsAt(createOnly)),
		Conditional: at.conditional || (at.conditionalBelow && differsAt(conditional)),
		Tag:         at.parent.tags && at.itemValue != nil,
	}
}
