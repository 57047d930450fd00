package plan

import (
	"slices"

	"ccctl/internal/document"
)

// listItem is an item with its index in the list that it came from.
type listItem struct {
	index int
	node  *document.Node
}

// comparedItems lists the items that take part in a comparison: all but nulls and the tags that AWS owns.
func (p *property) comparedItems(list *document.Node) []listItem {
	items := make([]listItem, 0, len(list.Elements()))
	for i, item := range list.Elements() {
		if !isNull(item) && !p.item().isOwnedTag(item) {
			items = append(items, listItem{i, item})
		}
	}
	return items
}

// listMerge is the state of the merge of one list.
type listMerge struct {
	*planner
	at                      *cursor
	desired, live           *document.Node
	desiredItems, liveItems []listItem
	ordered                 bool
	labelKey                string

	liveOf        []int            // for each desired item, its partner in liveItems, or unpaired
	previousOf    []*document.Node // for each live item, what was last sent for it
	previousOrder []int            // the live items that were last sent, in the order that they were sent in

	// Of the items with no partner, added indexes desiredItems, and removed and kept index liveItems.
	added, removed, kept []int
	// outside has those of kept that nothing explains, in a shared list.
	outside []int
	// itemsChange is set when items come, go or move, and that is no accepted respelling.
	itemsChange bool
	// sendsItem is set when something within an item is to be sent.
	sendsItem bool
}

// mergeList gives the items that desired names, each merged with its live partner.
func (pl *planner) mergeList(at *cursor, desired, live, previous *document.Node) *document.Node {
	return pl.newListMerge(at, desired, live, previous).result()
}

func (pl *planner) newListMerge(at *cursor, desired, live, previous *document.Node) *listMerge {
	m := &listMerge{
		planner: pl, at: at, desired: desired, live: live,
		desiredItems: at.comparedItems(desired),
		liveItems:    at.comparedItems(live),
		ordered:      !pl.isShared(at) && at.isOrdered(desired.Items, live.Items),
	}
	m.liveOf = m.pairWithLive(m.desiredItems)
	m.pairPrevious(previous)
	m.classifyUnpaired()
	return m
}

func (m *listMerge) result() *document.Node {
	pl, at, desired, live := m.planner, m.at, m.desired, m.live
	inLiveOrder := slices.IsSorted(filter(m.liveOf, func(j int) bool { return j != unpaired }))
	reordered := !inLiveOrder && (m.ordered || m.orderWasEdited())
	differs := reordered || len(m.added)+len(m.removed) > 0
	if pl.probing {
		pl.differs = pl.differs || differs
		return live
	}

	m.labelKey = at.labelKeyFor(desired.Items, live.Items)
	m.warnOfOwnedTags()
	if m.isShared(at) {
		m.reportShared()
	}
	hasObjects := slices.ContainsFunc(desired.Items, isObject) || slices.ContainsFunc(live.Items, isObject)
	shownWhole := reordered || !hasObjects
	switch {
	case !differs:
	case reordered && !m.ordered:
		m.itemsChange = true
	case shownWhole && m.ordered:
		m.itemsChange = !pl.accepts(at, desired, live)
	default:
		m.itemsChange = !m.acceptsUnpaired()
	}

	first := len(pl.out.Changes)
	merged := m.mergeItems()
	m.appendKept(merged)
	if !m.itemsChange && !m.sendsItem {
		return live
	}
	recorded := len(pl.out.Changes) > first || (reordered && m.itemsChange)
	if shownWhole && recorded {
		// One change of the whole list takes the place of those of its items.
		change := newChange(at, live, merged, "")
		change.Unordered = !m.ordered && !reordered
		if reordered {
			change.Note = "the order changes"
		}
		pl.out.Changes = append(pl.out.Changes[:first], change)
	}
	return merged
}

func (m *listMerge) pairPrevious(previous *document.Node) {
	m.previousOf = make([]*document.Node, len(m.liveItems))
	previousItems := m.at.comparedItems(previous)
	for i, j := range m.pairWithLive(previousItems) {
		if j != unpaired {
			m.previousOf[j] = previousItems[i].node
			m.previousOrder = append(m.previousOrder, j)
		}
	}
}

// mergeItems makes the merged list in the desired order, and records the changes of its items.
func (m *listMerge) mergeItems() *document.Node {
	merged := document.NewList()
	newIndex := len(m.live.Items)
	for i, desired := range m.desiredItems {
		if j := m.liveOf[i]; j != unpaired {
			live := m.liveItems[j]
			at := m.at.atItem(live.index, desired.index, m.labelKey, live.node)
			item := m.merge(at, desired.node, live.node, m.previousOf[j])
			m.sendsItem = m.sendsItem || item != live.node
			appendItem(merged, item)
			continue
		}
		if m.ordered {
			newIndex = desired.index
		}
		at := m.at.atItem(newIndex, desired.index, m.labelKey, desired.node)
		sentBefore := m.sentCount()
		item := m.newValue(at, desired.node)
		if item == nil {
			continue
		}
		m.sendsItem = m.sendsItem || m.sentCount() > sentBefore
		appendItem(merged, item)
		newIndex++
		if m.itemsChange {
			m.recordChange(at, nil, item, "")
		}
	}
	if m.itemsChange {
		for _, j := range m.removed {
			m.recordChange(m.atLive(j), m.liveItems[j].node, nil, "")
		}
	}
	return merged
}

// appendKept adds the live items that stay although desired lacks them. It leaves out live nulls.
func (m *listMerge) appendKept(merged *document.Node) {
	for _, j := range m.kept {
		item := m.liveItems[j]
		if !m.ignored[item.node] && !m.isShared(m.at) {
			m.out.Kept = append(m.out.Kept, m.atLive(j).livePlace())
		}
		position := len(merged.Items)
		if m.ordered {
			position = min(position, item.index)
		}
		merged.Items = slices.Insert(merged.Items, position, item.node)
	}
	for i, item := range m.live.Items {
		if m.at.item().isOwnedTag(item) {
			appendItem(merged, item)
		} else if isNull(item) && !m.at.isImmutable() && !m.at.createOnlyBelow {
			m.leaveOut(m.at.atItem(i, i, "", item), item, rejectedNote)
			m.sendsItem = true
		}
	}
}

func (m *listMerge) atLive(j int) *cursor {
	item := m.liveItems[j]
	return m.at.atItem(item.index, item.index, m.labelKey, item.node)
}

func (m *listMerge) warnOfOwnedTags() {
	tag := m.at.item()
	for _, desired := range filter(m.desired.Items, tag.isOwnedTag) {
		key := tag.tagKey(desired)
		var live *document.Node
		if j := slices.IndexFunc(m.live.Items, func(n *document.Node) bool { return tag.tagKey(n) == key }); j >= 0 {
			live = m.live.Items[j]
		}
		m.warnOfOwnedTag(key, desired, live)
	}
}
