package plan

import (
	"net/netip"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// isOrdered reports whether the order of a list counts, given its items in one or more states.
// Most schemas do not say, which means that it does, so a list is a set only where it is known to be.
func (p *property) isOrdered(lists ...[]*document.Node) bool {
	setEntries := p.quirks.Of(quirks.Set)
	setInThisType := !all(setEntries, quirks.Entry.IsGeneral)
	switch {
	case p.hasQuirk(quirks.Ordered):
		return true
	case p.tags || p.isPadded() || p.shape.IsUnordered() || setInThisType:
		return false
	case p.shape == nil || p.shape.Node.Get("insertionOrder") != nil:
		return true
	case len(setEntries) > 0:
		return false
	case p.nameSuggestsOrder():
		return true
	}
	item := p.shape.Item()
	if len(item.Enum()) > 0 && item.Wants("string") {
		return false // a choice of flags
	}
	if members := item.Names(); len(members) > 0 {
		return !p.itemsAreRanked(members, lists) && !p.itemsAreMapEntries(members, lists)
	}
	return !p.names[quirks.SetName].Match(p.name()) && !allItems(lists, p.isSetItem)
}

func (p *property) nameSuggestsOrder() bool {
	name := p.name()
	if name == "*" {
		return true // a list within a list is most likely a tuple
	}
	return p.names[quirks.OrderedName].Match(name) && !p.names[quirks.NeutralName].Match(name)
}

// itemsAreRanked reports whether each item gives its rank, so that its position in the list adds nothing.
func (t *typeInfo) itemsAreRanked(members []string, lists [][]*document.Node) bool {
	return slices.ContainsFunc(t.names[quirks.Rank], func(rank string) bool {
		hasRank := func(item *document.Node) bool { return item.Get(rank).Is(document.Number) }
		return slices.Contains(members, rank) && isDistinct(rank, lists) && allItems(lists, hasRank)
	})
}

// itemsAreMapEntries reports whether the list is a map in all but form: distinct names, each with a value.
func (t *typeInfo) itemsAreMapEntries(members []string, lists [][]*document.Node) bool {
	if len(members) != 2 {
		return false
	}
	for i, key := range members {
		for _, keySuffix := range t.names[quirks.PairKey] {
			prefix, isKey := strings.CutSuffix(key, keySuffix)
			valueSuffix, samePrefix := strings.CutPrefix(members[1-i], prefix)
			if isKey && samePrefix && t.names[quirks.PairValue].Match(valueSuffix) {
				hasKey := func(item *document.Node) bool { return item.Get(key) != nil }
				return isDistinct(key, lists) && allItems(lists, hasKey)
			}
		}
	}
	return false
}

// isSetItem reports whether n names a network, a part of one, or an account: things that are listed, never ranked.
func (t *typeInfo) isSetItem(n *document.Node) bool {
	text := n.Scalar()
	if _, err := netip.ParsePrefix(text); err == nil || isAccountID(text) {
		return true
	}
	kind, id, _ := strings.Cut(text, "-")
	return len(id) >= 8 && t.names[quirks.SetItem].Match(kind)
}

func isAccountID(text string) bool { return len(text) == 12 && strings.Trim(text, "0123456789") == "" }

// allItems reports whether every item that is not null passes the test.
func allItems(lists [][]*document.Node, test func(*document.Node) bool) bool {
	return all(lists, func(items []*document.Node) bool {
		return all(items, func(item *document.Node) bool { return isNull(item) || test(item) })
	})
}
