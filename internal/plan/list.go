package plan

import (
	"slices"
	"strconv"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// entry is a list item with its index in the document that it came from.
type entry struct {
	index int
	node  *document.Node
}

// entries lists the items that take part in a comparison.
func (s *site) entries(list *document.Node) []entry {
	all := make([]entry, 0, len(list.Elements()))
	for i, item := range list.Elements() {
		if !item.Is(document.Null) && !s.itemSite().isOwnedTag(item) {
			all = append(all, entry{i, item})
		}
	}
	return all
}

func (c *cursor) itemAt(index, source int, key string, item *document.Node) *cursor {
	return &cursor{site: c.itemSite(), parent: c, step: strconv.Itoa(index), source: strconv.Itoa(source), key: key, item: item}
}

// listMerge is the merge of one list.
type listMerge struct {
	*walker
	at            *cursor
	desired, live *document.Node
	wanted, have  []entry
	ordered       bool
	key           string // names the items in labels

	partner []int            // for each of wanted, its index in have, or -1
	earlier []*document.Node // for each of have, the item that was last sent for it
	// added and removed index the items of wanted and have that have no partner. The rest of those in have stay.
	added, removed, staying []int
}

// list gives the items that desired names, each merged with its live partner.
func (w *walker) list(at *cursor, desired, live, previous *document.Node) *document.Node {
	m := listMerge{walker: w, at: at, desired: desired, live: live, wanted: at.entries(desired), have: at.entries(live)}
	m.ordered = at.isOrdered(desired.Items, live.Items)
	m.partner = w.pair(at, m.wanted, m.have, m.ordered)
	m.recall(previous)
	m.sortLeftovers()
	reordered := m.ordered && !slices.IsSorted(filter(m.partner, func(j int) bool { return j >= 0 }))
	if w.probing {
		w.differs = w.differs || reordered || len(m.added)+len(m.removed) > 0
		return live
	}
	m.key = at.keyOf(desired.Items, live.Items)
	m.noteOwnedTags()
	whole := reordered || !slices.ContainsFunc(slices.Concat(desired.Items, live.Items), func(n *document.Node) bool { return n.Is(document.Object) })
	moved := (reordered || len(m.added)+len(m.removed) > 0) && !m.respelled(whole)

	first := len(w.out.Changes)
	merged, touched := m.build(moved)
	if !moved && !touched {
		return live
	}
	if whole && len(w.out.Changes) > first || reordered && moved {
		w.out.Changes = w.out.Changes[:first]
		w.change(at, live, merged, "")
		w.out.Changes[first].Unordered = !m.ordered
		if reordered {
			w.out.Changes[first].Note = "the order changes"
		}
	}
	return merged
}

func (m *listMerge) recall(previous *document.Node) {
	m.earlier = make([]*document.Node, len(m.have))
	sent := m.at.entries(previous)
	for i, j := range m.pair(m.at, sent, m.have, m.ordered) {
		if j >= 0 {
			m.earlier[j] = sent[i].node
		}
	}
}

func (m *listMerge) sortLeftovers() {
	paired := make([]bool, len(m.have))
	for i, j := range m.partner {
		if j >= 0 {
			paired[j] = true
		} else if !m.ignored[m.wanted[i].node] {
			m.added = append(m.added, i)
		}
	}
	padded := m.at.isPadded() && (m.probing || !m.in.Prune)
	for j, e := range m.have {
		switch {
		case paired[j]:
		case m.ignored[e.node] || m.earlier[j] == nil && (padded || m.at.addedByAWS(e.node)):
			m.staying = append(m.staying, j)
		default:
			m.removed = append(m.removed, j)
		}
	}
}

// respelled reports whether the items that come and go are only AWS's known way to write the list.
func (m *listMerge) respelled(whole bool) bool {
	if m.in.Accept == nil {
		return false
	}
	if whole && m.ordered {
		return m.accepts(m.at, m.desired, m.live)
	}
	sent, read := document.NewList(), document.NewList()
	for _, i := range m.added {
		sent.Items = append(sent.Items, m.wanted[i].node)
	}
	for _, j := range m.removed {
		read.Items = append(read.Items, m.have[j].node)
	}
	return m.acceptsItems(m.at, sent, read)
}

// build makes the merged list, in the desired order, and reports whether any
// item that stays has something to send. With moved it records those that come and go.
func (m *listMerge) build(moved bool) (merged *document.Node, touched bool) {
	merged = document.NewList()
	next := len(m.live.Items)
	for i, want := range m.wanted {
		if j := m.partner[i]; j >= 0 {
			have := m.have[j]
			item := m.merge(m.at.itemAt(have.index, want.index, m.key, have.node), want.node, have.node, m.earlier[j])
			if touched = touched || item != have.node; item != nil {
				merged.Items = append(merged.Items, item)
			}
			continue
		}
		if m.ordered {
			next = want.index
		}
		c := m.at.itemAt(next, want.index, m.key, want.node)
		sent := len(m.out.Resent) + len(m.out.Changes)
		if item := m.literal(c, want.node); item != nil {
			touched = touched || len(m.out.Resent)+len(m.out.Changes) > sent
			if merged.Items, next = append(merged.Items, item), next+1; moved {
				m.change(c, nil, item, "")
			}
		}
	}
	for _, j := range m.removed {
		if e := m.have[j]; moved {
			m.change(m.at.itemAt(e.index, e.index, m.key, e.node), e.node, nil, "")
		}
	}
	return merged, m.retain(merged) || touched
}

// retain adds the live items that stay although desired lacks them, and reports whether it left any out.
func (m *listMerge) retain(merged *document.Node) (dropped bool) {
	for _, j := range m.staying {
		e := m.have[j]
		if !m.ignored[e.node] {
			m.out.Kept = append(m.out.Kept, m.at.itemAt(e.index, e.index, m.key, e.node).place())
		}
		place := len(merged.Items)
		if m.ordered {
			place = min(place, e.index)
		}
		merged.Items = slices.Insert(merged.Items, place, e.node)
	}
	for i, item := range m.live.Items {
		if m.at.itemSite().isOwnedTag(item) {
			merged.Items = append(merged.Items, item)
		} else if item.Is(document.Null) && !m.at.fixed() && !m.at.createOnlyBelow {
			m.leaveOut(m.at.itemAt(i, i, "", item), item, refusedNote)
			dropped = true
		}
	}
	return dropped
}

func (m *listMerge) noteOwnedTags() {
	s := m.at.itemSite()
	for _, tag := range filter(m.desired.Items, s.isOwnedTag) {
		same := filter(m.live.Items, func(n *document.Node) bool { return s.tagKey(n) == s.tagKey(tag) })
		m.noteOwnedTag(s.tagKey(tag), tag, append(same, nil)[0])
	}
}

func (s *site) isPadded() bool {
	return s.shape != nil && s.shape.AttributeList || s.has(quirks.Padded)
}

// addedByAWS reports whether an item is one that AWS puts in the list by itself.
func (s *site) addedByAWS(item *document.Node) bool {
	return slices.ContainsFunc(s.facts.Of(quirks.Added), func(e quirks.Entry) bool {
		return slices.ContainsFunc(e.With.Members(), func(f document.Field) bool {
			return slices.ContainsFunc(f.Value.Items, func(value *document.Node) bool { return document.Equal(value, item.Get(f.Key)) })
		})
	})
}
