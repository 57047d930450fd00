package plan

import (
	"net/netip"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// isOrdered reports whether the order of a list counts. Most schemas do not
// say, which means that it does, so a list is a set only where it is known to be.
func (s *site) isOrdered(lists ...[]*document.Node) bool {
	sets := s.facts.Of(quirks.Set)
	switch {
	case s.has(quirks.Ordered):
		return true
	case s.tags || s.isPadded() || s.shape.IsUnordered() || slices.ContainsFunc(sets, func(e quirks.Entry) bool { return !e.General() }):
		return false
	case s.shape == nil || s.shape.Node.Get("insertionOrder") != nil:
		return true
	case len(sets) > 0:
		return false
	case s.namedForOrder():
		return true
	}
	item := s.shape.Item()
	if len(item.Enum()) > 0 && item.Wants("string") {
		return false // a choice of flags
	}
	if names := item.Names(); len(names) > 0 {
		return !s.carriesOwnOrder(names, lists) && !s.isMapOfPairs(names, lists)
	}
	return !every(lists, s.isAddress)
}

// namedForOrder reports whether the list's own name suggests that its order matters.
func (s *site) namedForOrder() bool {
	name := s.name()
	if name == "*" {
		return true // a list within a list has no name, and is most likely a tuple
	}
	return s.names[quirks.OrderedName].Match(name) && !s.names[quirks.NeutralName].Match(name)
}

// carriesOwnOrder reports whether each item gives its rank, so that its place in the list adds nothing.
func (m *model) carriesOwnOrder(names []string, lists [][]*document.Node) bool {
	return slices.ContainsFunc(m.names[quirks.Rank], func(rank string) bool {
		return slices.Contains(names, rank) && distinct(rank, lists) && every(lists, func(n *document.Node) bool { return n.Get(rank).Is(document.Number) })
	})
}

// isMapOfPairs reports whether the list is a map in all but form: distinct names, each with a value.
func (m *model) isMapOfPairs(names []string, lists [][]*document.Node) bool {
	if len(names) != 2 {
		return false
	}
	for i, key := range names {
		for _, ending := range m.names[quirks.PairKey] {
			prefix, isKey := strings.CutSuffix(key, ending)
			rest, samePrefix := strings.CutPrefix(names[1-i], prefix)
			if isKey && samePrefix && m.names[quirks.PairValue].Match(rest) {
				return distinct(key, lists) && every(lists, func(n *document.Node) bool { return n.Get(key) != nil })
			}
		}
	}
	return false
}

// isAddress reports whether n names a network, a part of one, or an account: things that are listed, never ranked.
func (m *model) isAddress(n *document.Node) bool {
	text := n.Scalar()
	if _, err := netip.ParsePrefix(text); err == nil {
		return true
	}
	kind, id, _ := strings.Cut(text, "-")
	return isAccount(text) || len(id) >= 8 && m.names[quirks.SetItem].Match(kind)
}

func isAccount(text string) bool { return len(text) == 12 && strings.Trim(text, "0123456789") == "" }

func every(lists [][]*document.Node, test func(*document.Node) bool) bool {
	for _, items := range lists {
		if slices.ContainsFunc(items, func(n *document.Node) bool { return !n.Is(document.Null) && !test(n) }) {
			return false
		}
	}
	return true
}

// distinct reports whether no two items of any one list share a value of the member.
func distinct(member string, lists [][]*document.Node) bool {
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

// listKey is the members that tell a list's items apart. Items that differ in
// a firm key are different items, even at the same position.
type listKey struct {
	members []string
	firm    bool
}

// keyFor picks the key by which the items of the lists pair up. It may have no members.
func (s *site) keyFor(lists ...[]*document.Node) listKey {
	if known := s.facts.Of(quirks.Key); len(known) > 0 {
		return listKey{known[0].Words(), true}
	}
	if s.tags {
		key, _ := s.shape.TagMembers()
		return listKey{[]string{key}, true}
	}
	item := s.shape.Item()
	names := item.Names()
	usable := func(name string) bool {
		member := s.itemSite().memberSite(name)
		return !member.readOnly && !member.writeOnly && distinct(name, lists) && !slices.ContainsFunc(lists, func(items []*document.Node) bool {
			return len(items) > 0 && !slices.ContainsFunc(items, func(n *document.Node) bool { return n.Get(name).IsScalar() })
		})
	}
	for _, name := range s.names[quirks.KeyName] {
		if slices.Contains(names, name) && usable(name) {
			return listKey{[]string{name}, true}
		}
	}
	for _, pattern := range s.names[quirks.RequiredKey] {
		for _, name := range names {
			if !quirks.Match(pattern, name) {
				continue
			}
			expected := item.Requires(name) || s.names[quirks.OptionalKey].Match(name) || s.isPadded()
			if expected && usable(name) {
				return listKey{[]string{name}, s.names[quirks.StrictKey].Match(name)}
			}
		}
	}
	return listKey{}
}

// keyOf is the member that names items in labels, or "".
func (s *site) keyOf(lists ...[]*document.Node) string {
	if !slices.ContainsFunc(lists, func(items []*document.Node) bool { return len(items) > 0 }) {
		return ""
	}
	if members := s.keyFor(lists...).members; len(members) > 0 && distinct(members[0], lists) {
		return members[0]
	}
	return ""
}
