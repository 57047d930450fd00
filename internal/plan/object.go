package plan

import (
	"maps"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// mergeObject merges member by member: first those that desired has, then the other live ones.
func (pl *planner) mergeObject(at *cursor, desired, live, previous *document.Node) *document.Node {
	desired, previous = at.withLiveNames(desired, live), at.withLiveNames(previous, live)
	inDesired, inLive, inPrevious := memberLookup(desired), memberLookup(live), memberLookup(previous)
	duplicates := pl.duplicates(at, desired, live)
	out := document.NewObject()
	unchanged := true
	put := func(member *cursor, value *document.Node) {
		before := inLive(member.liveStep)
		if !isObject(inDesired(member.liveStep)) { // an object that the file gives is sent, even if empty
			value = pl.unlessRejected(member, before, value)
		}
		unchanged = unchanged && value == before
		appendField(out, document.Field{Key: member.liveStep}, value)
	}

	var changed []string
	for _, f := range desired.Fields {
		if _, isDuplicate := duplicates[f.Key]; isDuplicate {
			continue
		}
		member := at.atMember(f.Key, desired, live)
		changesBefore := len(pl.out.Changes)
		put(member, pl.mergeMember(member, f.Value, inLive(f.Key), inPrevious(f.Key)))
		if len(pl.out.Changes) > changesBefore {
			changed = append(changed, f.Key)
		}
		if pl.probing && pl.differs {
			return live
		}
	}
	if pl.probing && !at.tags {
		return live // what desired leaves out is no difference
	}

	conflicts := pl.excludedMembers(at, desired, live)
	maps.Copy(conflicts, pl.conflicts(at, desired, live, changed))
	maps.Copy(conflicts, duplicates)
	for _, f := range live.Fields {
		member := at.atMember(f.Key, desired, live)
		if c, found := conflicts[f.Key]; found {
			put(member, pl.removeConflicting(member, f.Value, c))
		} else if inDesired(f.Key) == nil {
			put(member, pl.mergeUnmentioned(member, f.Value, inPrevious(f.Key)))
		}
	}
	if unchanged {
		return live
	}
	return out
}

func (pl *planner) mergeMember(at *cursor, desired, live, previous *document.Node) *document.Node {
	if at.isOwnedTag(desired) {
		pl.warnOfOwnedTag(at.liveStep, desired, live)
		return live
	}
	return pl.merge(at, desired, live, previous)
}

// mergeUnmentioned keeps or removes a live member that the desired state lacks.
func (pl *planner) mergeUnmentioned(at *cursor, live, previous *document.Node) *document.Node {
	if at.writeOnly || pl.ignored[live] || isNull(live) || at.onlyAWSWrites(live) {
		return live
	}
	if at.parent.tags {
		return pl.remove(at, live)
	}
	// The user deleted it from the file. That is a stronger word than --prune, so fewer values are protected.
	deleted := previous != nil && !isNull(previous)
	removing := deleted || pl.in.Prune
	protected := func(p *property) bool {
		return p.createOnly || (p.conditional && !deleted) || schema.PathSet(p.typ.Identifier).Has(p.pattern)
	}
	switch {
	case !removing || at.meansAbsent(live):
	case protected(at.property):
		if deleted {
			pl.out.warn(at.label() + " is no longer given, but it is create-only, so it stays as it is")
		}
	case at.required && !deleted:
	case at.tags:
		return pl.remove(at, live)
	case len(at.valuesAt(live, protected)) == 0 && !pl.containsIgnored(live):
		return pl.removeOwnItems(at, live, previous)
	case isObject(live) && at.freeForm:
		return pl.mergeAtomic(at, document.NewObject(), live, previous)
	case isObject(live):
		return pl.mergeObject(at, document.NewObject(), live, previous)
	}
	pl.out.Kept = append(pl.out.Kept, at.livePlace())
	return pl.withoutRejected(at, live)
}

// onlyAWSWrites reports whether a live value holds nothing that a user could have set.
func (p *property) onlyAWSWrites(n *document.Node) bool {
	if p.readOnly || p.isOwnedTag(n) {
		return true
	}
	mayHoldAWSValues := p.readOnlyBelow || p.tags
	if !mayHoldAWSValues || len(n.Fields)+len(n.Items) == 0 {
		return false
	}
	return all(n.Fields, func(f document.Field) bool { return p.member(f.Key).onlyAWSWrites(f.Value) }) &&
		all(n.Items, func(item *document.Node) bool { return p.item().onlyAWSWrites(item) })
}
