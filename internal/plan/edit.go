package plan

import (
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/document"
)

// likeness is how well a live value answers to a desired one. Each is stronger than the one before.
type likeness int

const (
	different likeness = iota
	// unproved means that live may be what desired stands for, as a key's ARN may be for an alias.
	unproved
	// consistent means that AWS makes live of desired, but of other values too, as it makes 16.4 of 16.
	consistent
	// respelled means that the two are one value.
	respelled
	identical
)

const editedNote = "the file has changed here, though AWS may take the two for the same"

// likenessOf compares two values whole.
func (pl *planner) likenessOf(at *cursor, desired, live *document.Node) likeness {
	switch {
	case desired.HasUnknown():
		return different
	case sameScalar(desired, live):
		return identical
	case pl.spelledAlike(at.property, desired, live):
		return respelled
	}
	best := different
	// Where a value can be sent, showing a difference costs only an update, and settles the question.
	if !at.changesInPlace() && !at.verbatim && mayBeAliasOf(desired.Scalar(), live.Scalar()) {
		best = unproved
	}
	if at.isReleaseOf(live.Scalar(), desired.Scalar()) {
		best = consistent
	}
	for _, form := range pl.transformed(at, desired) {
		best = max(best, pl.likenessByTransform(at, form, desired, live))
	}
	return best
}

func (pl *planner) likenessByTransform(at *cursor, form transformResult, desired, live *document.Node) likeness {
	given, read := strings.ToLower(desired.Scalar()), strings.ToLower(live.Scalar())
	if form.isRegexp && !sameScalar(form.value, live) {
		_, isARN := arn.Parse(read)
		switch {
		case !form.describes(desired, live):
			return different
		case isARN && given != "" && strings.HasSuffix(read, given):
			return consistent
		}
		return unproved
	}
	switch {
	case !sameScalar(form.value, live) && !pl.spelledAlike(at.property, form.value, live):
		return different
	case desired.Is(document.String) && given != "" && strings.Contains(read, given):
		return respelled // the transform has lost nothing but letter case
	}
	return consistent
}

// changesInPlace reports whether an update can surely change all of the value.
func (p *property) changesInPlace() bool {
	return !p.mayBeCreateOnly() && !p.createOnlyBelow && !p.conditionalBelow && p.updatable
}

// judgesEdits reports whether Previous says what the file was. After a write, the file is what was just sent.
func (pl *planner) judgesEdits() bool {
	return pl.in.Tracked && !pl.probing && pl.in.beforeWrite == nil
}

// mustSend reports whether a value is a change although live is like it. A rule may excuse AWS's
// spelling, but not the user's edit, unless that is only another spelling of what cannot be updated.
func (pl *planner) mustSend(at *cursor, like likeness, desired, live, previous *document.Node) bool {
	switch {
	case like == identical || pl.probing || pl.in.beforeWrite != nil:
		return false
	case like == unproved && at.changesInPlace() && (pl.in.Resend || pl.isChanged(at)):
		return true
	case !pl.judgesEdits() || previous.HasUnknown() || pl.containsIgnored(desired):
		return false
	case sameJSON(desired, previous) || sameJSON(desired, live):
		return false
	case like == respelled:
		return previous != nil && at.changesInPlace()
	}
	return previous == nil || at.changesInPlace() || !pl.spelledAlike(at.property, desired, previous)
}

// sameJSON forgives only the layout of JSON text, and whether it is text.
func sameJSON(a, b *document.Node) bool {
	if sameScalar(a, b) {
		return true
	}
	return document.Equal(withoutNulls(parsedIfJSON(a)), withoutNulls(parsedIfJSON(b)))
}

func parsedIfJSON(n *document.Node) *document.Node {
	if doc := parseJSONText(n); doc != nil {
		return doc
	}
	return n
}

// reportUnproved lists a match that cannot be proved, unless the record shows that this very value was sent.
func (pl *planner) reportUnproved(at *cursor, previous *document.Node) {
	wasSent := pl.in.Tracked && !previous.HasUnknown()
	if !pl.probing && !wasSent {
		pl.out.NotCompared = append(pl.out.NotCompared, at.desiredPlace())
		pl.out.Unproved = append(pl.out.Unproved, at.desiredPlace())
	}
}

// orderWasEdited reports whether the user has moved items of a list that only our own rules take for a set.
func (m *listMerge) orderWasEdited() bool {
	at := m.at
	knownSet := at.tags || at.isPadded() || at.shape.IsUnordered() || m.isShared(at)
	if knownSet || !m.judgesEdits() || !at.changesInPlace() {
		return false
	}
	// Both list live items, the one in the file's order and the other in the order that was last sent.
	now := filter(m.liveOf, func(j int) bool { return j != unpaired && m.previousOf[j] != nil })
	before := filter(m.previousOrder, func(j int) bool { return slices.Contains(now, j) })
	return !slices.Equal(now, before)
}
