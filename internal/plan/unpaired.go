package plan

import (
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// classifyUnpaired fills in added, removed and kept.
func (m *listMerge) classifyUnpaired() {
	paired := make([]bool, len(m.liveItems))
	for i, j := range m.liveOf {
		if j != unpaired {
			paired[j] = true
		} else if !m.ignored[m.desiredItems[i].node] {
			m.added = append(m.added, i)
		}
	}
	keepsPadding := m.at.isPadded() && (m.probing || !m.in.Prune)
	for j, item := range m.liveItems {
		if paired[j] {
			continue
		}
		if m.isShared(m.at) {
			m.classifyShared(j)
			continue
		}
		fromAWS := m.previousOf[j] == nil && (keepsPadding || m.at.isAddedByAWS(item.node))
		if fromAWS || m.ignored[item.node] {
			m.kept = append(m.kept, j)
		} else {
			m.removed = append(m.removed, j)
		}
	}
}

// acceptsUnpaired reports whether the items that come and go are only AWS's known way to write the list.
func (m *listMerge) acceptsUnpaired() bool {
	if m.in.Accept == nil {
		return false
	}
	sent, read := document.NewList(), document.NewList()
	for _, i := range m.added {
		appendItem(sent, m.desiredItems[i].node)
	}
	for _, j := range m.removed {
		appendItem(read, m.liveItems[j].node)
	}
	return m.acceptsItems(m.at, sent, read)
}

// isPadded reports whether AWS fills the list with an item for each setting that was not given.
func (p *property) isPadded() bool {
	return (p.shape != nil && p.shape.AttributeList) || p.hasQuirk(quirks.Padded)
}

// isAddedByAWS reports whether an item is one that AWS puts in the list by itself.
func (p *property) isAddedByAWS(item *document.Node) bool {
	for _, e := range p.quirks.Of(quirks.Added) {
		for _, f := range e.With.Members() {
			if containsEqual(f.Value.Items, item.Get(f.Key)) {
				return true
			}
		}
	}
	return false
}
