package plan

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// listKey is the members that tell a list's items apart. Items that differ in
// a strict key are different items, even at the same position.
type listKey struct {
	members []string
	strict  bool
}

// of gives an object of the item's key members, or nil if it has none.
func (k listKey) of(item *document.Node) *document.Node {
	fields := filter(item.Fields, func(f document.Field) bool {
		return slices.Contains(k.members, f.Key) && f.Value.IsScalar()
	})
	if len(fields) == 0 {
		return nil
	}
	return document.NewObject(fields...)
}

// keyFor picks the key by which the items of the lists pair up. It may have no members.
func (p *property) keyFor(lists ...[]*document.Node) listKey {
	if entries := p.quirks.Of(quirks.Key); len(entries) > 0 {
		return listKey{members: entries[0].Words(), strict: true}
	}
	if p.tags {
		key, _ := p.shape.TagMembers()
		return listKey{members: []string{key}, strict: true}
	}
	item := p.shape.Item()
	members := item.Names()
	for _, name := range p.names[quirks.KeyName] {
		if slices.Contains(members, name) && p.canBeKey(name, lists) {
			return listKey{members: []string{name}, strict: true}
		}
	}
	for _, pattern := range p.names[quirks.RequiredKey] {
		for _, name := range members {
			if !quirks.Match(pattern, name) {
				continue
			}
			expected := item.Requires(name) || p.names[quirks.OptionalKey].Match(name) || p.isPadded()
			if expected && p.canBeKey(name, lists) {
				return listKey{members: []string{name}, strict: p.names[quirks.StrictKey].Match(name)}
			}
		}
	}
	return listKey{}
}

// canBeKey reports whether a member is both written and read, and each list uses it and never repeats a value.
func (p *property) canBeKey(name string, lists [][]*document.Node) bool {
	member := p.item().member(name)
	if member.readOnly || member.writeOnly || !isDistinct(name, lists) {
		return false
	}
	hasKey := func(item *document.Node) bool { return item.Get(name).IsScalar() }
	return all(lists, func(items []*document.Node) bool {
		return len(items) == 0 || slices.ContainsFunc(items, hasKey)
	})
}

// labelKeyFor picks the member that names the items of the lists in labels, or "".
func (p *property) labelKeyFor(lists ...[]*document.Node) string {
	if all(lists, func(items []*document.Node) bool { return len(items) == 0 }) {
		return ""
	}
	if members := p.keyFor(lists...).members; len(members) > 0 && isDistinct(members[0], lists) {
		return members[0]
	}
	return ""
}

// isDistinct reports whether no two items of any one list share a value of the member.
func isDistinct(member string, lists [][]*document.Node) bool {
	for _, items := range lists {
		seen := make(map[string]bool, len(items))
		for _, item := range items {
			if value := item.Get(member); value.IsScalar() {
				if seen[value.Text] {
					return false
				}
				seen[value.Text] = true
			}
		}
	}
	return true
}
