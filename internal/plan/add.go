package plan

import (
	"slices"

	"ccctl/internal/document"
)

// add gives a value that the live resource lacks, or has as null.
func (pl *planner) add(at *cursor, desired, live *document.Node) *document.Node {
	setsValue := pl.setsValue(at.property, desired)
	if setsValue && len(desired.Fields) > 0 && !at.freeForm && at.createOnlyBelow {
		// Going member by member names the one that forces a replacement.
		if merged := pl.mergeObject(at, desired, document.NewObject(), nil); len(merged.Fields) > 0 {
			return merged
		}
		return live
	}
	if setsValue && !pl.accepts(at, desired, nil) {
		value := pl.newValue(at, desired)
		pl.recordChange(at, nil, value, "")
		return value
	}
	if at.writeOnlyBelow && !pl.probing {
		sentBefore := pl.sentCount()
		value := pl.newValue(at, desired)
		if pl.sentCount() > sentBefore {
			return value
		}
	}
	return live
}

// sentCount is how many values the plan has so far to send. It grows when a merge meets a write-only one.
func (pl *planner) sentCount() int { return len(pl.out.Resent) + len(pl.out.Changes) }

// setsValue reports whether a desired value differs from no value at all, as far as a read can tell.
func (pl *planner) setsValue(p *property, n *document.Node) bool {
	counts := func(part *document.Node) bool { return !isNull(part) && !pl.ignored[part] }
	switch {
	case p.readOnly || p.writeOnly || pl.ignored[n] || p.meansAbsent(n) || p.isOwnedTag(n) || p.isLeftUnset(n):
		return false
	case n.Is(document.List):
		return p.freeForm || slices.ContainsFunc(n.Items, func(item *document.Node) bool {
			return counts(item) && !p.item().isOwnedTag(item)
		})
	case len(n.Fields) == 0:
		return true
	case p.freeForm:
		return slices.ContainsFunc(n.Fields, func(f document.Field) bool { return counts(f.Value) })
	}
	return slices.ContainsFunc(n.Fields, func(f document.Field) bool { return pl.setsValue(p.member(f.Key), f.Value) })
}

// isLeftUnset reports whether n only says what a create-only value is when none is given. Many reads leave such a
// value out, and that must not ask for a replacement.
func (p *property) isLeftUnset(n *document.Node) bool {
	if !p.createOnly || p.required || p.shape == nil || p.isListItem() {
		return false
	}
	if byDefault := p.shape.Node.Get("default"); byDefault != nil {
		return document.Equal(n, byDefault)
	}
	return n.Is(document.Bool) && n.Text == "false"
}

// newValue gives a desired value as it is sent where there is nothing to merge it with, or nil if it is not sent.
func (pl *planner) newValue(at *cursor, n *document.Node) *document.Node {
	switch {
	case pl.probing:
		return n
	case isNull(n) || pl.ignored[n] || at.isOwnedTag(n):
		return nil
	case at.readOnly && !at.required:
		return nil
	case at.writeOnly && !at.parent.writeOnly:
		return pl.mergeWriteOnly(at, n, nil)
	case at.writeOnly && pl.mustWithhold(at):
		pl.withhold(at)
		return nil
	}
	return pl.newContents(at, n)
}

// newContents copies n with newValue of each item and member.
func (pl *planner) newContents(at *cursor, n *document.Node) *document.Node {
	opaque := at.freeForm && !at.createOnlyBelow
	if opaque || pl.parsedText[n] != nil {
		return withoutNulls(pl.keepIgnored(n, nil))
	}
	out := withoutChildren(n)
	key := at.labelKeyFor(n.Items)
	for i, item := range n.Items {
		appendItem(out, pl.newValue(at.atItem(i, i, key, item), item))
	}
	pl.warnOfMissingMembers(at, n)
	duplicates := at.duplicatesIn(n)
	for _, f := range n.Fields {
		if !slices.Contains(duplicates, f.Key) {
			appendField(out, f, pl.newValue(at.atMember(f.Key, n, nil), f.Value))
		}
	}
	return out
}

// warnOfMissingMembers warns of a new object that lacks a required member, which has no live one to come from.
func (pl *planner) warnOfMissingMembers(at *cursor, n *document.Node) {
	if !isObject(n) || at.shape == nil {
		return
	}
	for _, name := range at.shape.Required {
		member := at.member(name)
		if !hasMember(n, name) && !member.readOnly && member.writeOnly == at.writeOnly {
			pl.warnOnUpdate(at.label() + " lacks " + name + ", which is required, so the service may refuse it")
		}
	}
}

func (pl *planner) warnOnUpdate(text string) { pl.updateWarnings = append(pl.updateWarnings, text) }
