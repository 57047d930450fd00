package plan

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/javaregex"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// The service validates the whole patched state, so a value that it returns
// but rejects blocks every update. A patch has to leave such values out.
const rejectedNote = "AWS returns it but refuses to take it back, so it is left out"

// unlessRejected gives a merged value, or nil for a live one that AWS would
// reject and for a list that has lost its last item and may not be empty.
func (pl *planner) unlessRejected(at *cursor, live, merged *document.Node) *document.Node {
	switch {
	case pl.probing || !at.isRejected(merged):
		return merged
	case merged == live:
		pl.leaveOut(at, live, rejectedNote)
		return nil
	case merged.Is(document.List):
		return nil
	}
	return merged
}

// withoutRejected gives a live value that is kept, without the parts that AWS would reject.
func (pl *planner) withoutRejected(at *cursor, live *document.Node) *document.Node {
	if at.isImmutable() || at.freeForm || live.IsScalar() || pl.ignored[live] {
		return live
	}
	if live.Is(document.List) && at.createOnlyBelow {
		return live
	}
	duplicates := at.duplicatesIn(live)
	unchanged := true
	clean := func(child *cursor, n *document.Node) *document.Node {
		value := pl.withoutRejected(child, n)
		if slices.Contains(duplicates, child.liveStep) || child.isRejected(value) {
			pl.leaveOut(child, value, rejectedNote)
			value = nil
		}
		unchanged = unchanged && value == n
		return value
	}
	out := withoutChildren(live)
	key := at.labelKeyFor(live.Items)
	for i, item := range live.Items {
		appendItem(out, clean(at.atItem(i, i, key, item), item))
	}
	excluded := pl.excludedMembers(at, nil, live)
	for _, f := range live.Fields {
		member := at.atMember(f.Key, nil, live)
		if c, found := excluded[f.Key]; found && pl.removeConflicting(member, f.Value, c) == nil {
			unchanged = false
			continue
		}
		appendField(out, f, clean(member, f.Value))
	}
	if unchanged {
		return live
	}
	return out
}

// leaveOut records a removal that goes with an update but is no reason for one.
func (pl *planner) leaveOut(at *cursor, live *document.Node, note string) {
	if !pl.probing {
		c := newChange(at, live, nil, note)
		c.Forces, c.Conditional = false, false
		pl.leftOut = append(pl.leftOut, c)
	}
}

// isRejected reports whether an update has to go without a live value.
func (p *property) isRejected(n *document.Node) bool {
	return n != nil && !p.isImmutable() && !p.writeOnly && p.isEmptyAndInvalid(n)
}

// isEmptyAndInvalid reports whether n is a null, or an empty list, text or object, that breaks the schema.
func (p *property) isEmptyAndInvalid(n *document.Node) bool {
	if p.shape == nil {
		return false
	}
	if isNull(n) {
		return len(p.shape.TypeNames()) > 0 && !p.shape.Wants("null")
	}
	if isObject(n) {
		return p.standsForNothing(n)
	}
	emptyList := n.Is(document.List) && len(n.Items) == 0
	emptyText := n.Is(document.String) && n.Text == ""
	keywords := p.shape.Node
	switch {
	case p.required || (!emptyList && !emptyText):
		return false
	case p.verbatim && !p.names[quirks.Droppable].Match(p.name()):
		return false
	case emptyList:
		return isPositive(keywords.Get("minItems"))
	case isPositive(keywords.Get("minLength")):
		return true
	}
	if enum := keywords.Get("enum").Elements(); len(enum) > 0 && !containsEqual(enum, n) {
		return true
	}
	found, err := javaregex.Find(keywords.Get("pattern").Scalar(), "")
	return err == nil && !found
}

// standsForNothing reports whether n is an empty object where the schema wants members, all of which a read would show.
func (p *property) standsForNothing(n *document.Node) bool {
	if !isObject(n) || len(n.Fields) > 0 || p.shape == nil || p.required || p.writeOnly || p.writeOnlyBelow {
		return false
	}
	branches := slices.Concat(p.shape.OneOf, p.shape.AnyOf)
	eachWantsOne := len(branches) > 0 && all(branches, func(b *schema.Shape) bool { return len(b.Required) > 0 })
	return len(p.shape.Required) > 0 || isPositive(p.shape.Node.Get("minProperties")) || eachWantsOne
}

func isPositive(minimum *document.Node) bool {
	return minimum.Scalar() != "" && minimum.Scalar() != "0"
}
