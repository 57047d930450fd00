package plan

import (
	"encoding/json"
	"slices"

	"ccctl/internal/document"
)

// SharedLists has the top-level lists to which others add, each with what the deployment's own resources put there.
// A plan takes out of such a list only what Previous has, or with Prune all that no Sibling explains.
type SharedLists map[string][]Sibling

// Sibling is an item that another resource of the deployment puts in a shared list.
type Sibling struct {
	Name string
	// Item has enough of the item to tell it from the others.
	Item *document.Node
	// Wanted means that the file still asks for it. Otherwise only the record or a read has it.
	Wanted bool
}

// Addition is an item of a shared list that neither the file nor another of its resources accounts for.
type Addition struct {
	Place
	Value *document.Node
}

// MarshalJSON writes the documented form.
func (a Addition) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Path  string
		Value *document.Node
	}{a.Path.Pointer(), a.Value})
}

// SiblingItems picks, from the shared lists of in.Live, the items that a sibling explains.
func SiblingItems(in Input) map[*document.Node]bool {
	items := map[*document.Node]bool{}
	if len(in.Shared) == 0 {
		return items
	}
	pl := newPlanner(in, rootOf(in.Type))
	root := &cursor{property: pl.root}
	for name := range in.Shared {
		at := root.atMember(name, nil, in.Live)
		for _, item := range in.Live.Get(name).Elements() {
			if len(pl.siblingsOf(at, item)) > 0 {
				items[item] = true
			}
		}
	}
	return items
}

func (pl *planner) isShared(at *cursor) bool {
	if len(at.pattern) != 1 {
		return false
	}
	_, shared := pl.in.Shared[at.name()]
	return shared
}

// siblingsOf lists the siblings that explain a live item of the list.
func (pl *planner) siblingsOf(list *cursor, item *document.Node) []Sibling {
	return filter(pl.in.Shared[list.name()], func(s Sibling) bool { return pl.matches(list.atIndex(0), s.Item, item) })
}

func anyWanted(siblings []Sibling) bool {
	return slices.ContainsFunc(siblings, func(s Sibling) bool { return s.Wanted })
}

// removeOwnItems is remove for a value that may be a shared list, of which others' items stay.
func (pl *planner) removeOwnItems(at *cursor, live, previous *document.Node) *document.Node {
	if !pl.isShared(at) || !live.Is(document.List) {
		return pl.remove(at, live)
	}
	m := pl.newListMerge(at, document.NewList(), live, previous)
	if len(m.kept) == 0 {
		return pl.remove(at, live)
	}
	m.outside = nil // the file does not say which items there are
	return m.result()
}

// classifyShared decides on a live item of a shared list that desired lacks.
func (m *listMerge) classifyShared(j int) {
	item := m.liveItems[j].node
	siblings := m.siblingsOf(m.at, item)
	switch {
	case m.ignored[item] || anyWanted(siblings):
		m.kept = append(m.kept, j)
	case m.wasSent(j):
		m.removed = append(m.removed, j)
	case len(siblings) > 0:
		m.kept = append(m.kept, j)
	case m.in.Prune || m.mayBeRespelled(item):
		m.removed = append(m.removed, j)
	default:
		m.kept = append(m.kept, j)
		m.outside = append(m.outside, j)
	}
}

// wasSent reports whether Previous has a live item. One with a masked or write-only value may fit several,
// and then proves it only if each of them was sent.
func (m *listMerge) wasSent(j int) bool {
	previous := m.previousOf[j]
	if previous == nil || document.Equal(previous, m.liveItems[j].node) {
		return previous != nil
	}
	for other, live := range m.liveItems {
		if m.previousOf[other] == nil && m.matches(m.at.atIndex(other), previous, live.node) {
			return false
		}
	}
	return true
}

// mayBeRespelled reports whether an item came with a write of which some other item does not read back.
func (m *listMerge) mayBeRespelled(item *document.Node) bool {
	before := m.in.beforeWrite
	return before != nil && len(m.added) > 0 && !containsEqual(before.Get(m.at.name()).Elements(), item)
}

// reportShared records what was added outside, and warns of an item that is about to go with its sibling.
func (m *listMerge) reportShared() {
	for _, j := range m.outside {
		m.out.AddedOutside = append(m.out.AddedOutside, Addition{m.atLive(j).livePlace(), m.liveItems[j].node})
	}
	for _, j := range m.liveOf {
		// An item that is only a name is an attachment, which the sibling leaves in place for the same reason.
		if j == unpaired || !isObject(m.liveItems[j].node) {
			continue
		}
		if siblings := m.siblingsOf(m.at, m.liveItems[j].node); len(siblings) > 0 && !anyWanted(siblings) {
			m.out.warn(m.atLive(j).label() + " was added by " + siblings[0].Name +
				", and goes when that is changed or deleted; run apply once more to put it back")
		}
	}
}
