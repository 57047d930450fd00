package plan

import (
	"slices"

	"ccctl/internal/document"
)

// unpaired is the partner of an item that has none.
const unpaired = -1

// pairing is a one-to-one relation between two lists. Throughout, i indexes desired and j indexes live.
type pairing struct {
	desired, live     []*document.Node
	liveOf, desiredOf []int
}

func newPairing(desired, live []*document.Node) *pairing {
	return &pairing{
		desired:   desired,
		live:      live,
		liveOf:    slices.Repeat([]int{unpaired}, len(desired)),
		desiredOf: slices.Repeat([]int{unpaired}, len(live)),
	}
}

func (p *pairing) pair(i, j int) { p.liveOf[i], p.desiredOf[j] = j, i }

// unpairedItems picks the items that have no partner.
func unpairedItems(items []*document.Node, partners []int) []*document.Node {
	var rest []*document.Node
	for i, partner := range partners {
		if partner == unpaired {
			rest = append(rest, items[i])
		}
	}
	return rest
}

// pairWithLive finds each item's partner in liveItems: first a live item that
// matches it, then one with its key, then the one at its position.
func (m *listMerge) pairWithLive(items []listItem) []int {
	if len(items) == 0 {
		return nil
	}
	p := newPairing(nodesOf(items), nodesOf(m.liveItems))
	if len(p.live) == 0 {
		return p.liveOf
	}
	if m.ordered && len(p.desired) == len(p.live) {
		if m.matchInOrder(p) {
			for i := range p.live {
				p.pair(i, i)
			}
			return p.liveOf
		}
		if m.probing && len(m.in.Ignore) == 0 {
			return p.liveOf // the lists differ, which is all that a probe asks
		}
	}
	p.pairIdentical()
	// Identical items may stay together, unless a null can rule out a live item that has more.
	policy := keepPairs
	if slices.ContainsFunc(unpairedItems(p.desired, p.liveOf), containsNull) {
		policy = revisePairs
	}
	m.pairMatching(m.at, p, p.desired, policy)
	if !m.probing {
		m.pairIgnoringNulls(p)
		m.pairByKeyOrPosition(p)
	}
	return p.liveOf
}

func nodesOf(items []listItem) []*document.Node {
	nodes := make([]*document.Node, len(items))
	for i, item := range items {
		nodes[i] = item.node
	}
	return nodes
}

func (m *listMerge) matchInOrder(p *pairing) bool {
	for i := range p.desired {
		if !m.matches(m.at.atIndex(i), p.desired[i], p.live[i]) {
			return false
		}
	}
	return true
}

// pairIdentical pairs items that are the same JSON, those at one position first.
func (p *pairing) pairIdentical() {
	available := map[string][]int{}
	for j, item := range p.live {
		if j < len(p.desired) && document.Equal(p.desired[j], item) {
			p.pair(j, j)
		} else {
			text := item.Canonical()
			available[text] = append(available[text], j)
		}
	}
	for i, item := range p.desired {
		if p.liveOf[i] != unpaired || item.HasUnknown() {
			continue
		}
		if text := item.Canonical(); len(available[text]) > 0 {
			p.pair(i, available[text][0])
			available[text] = available[text][1:]
		}
	}
}

// pairIgnoringNulls pairs an item that only asks for a member's removal with the live item that has all the rest.
func (m *listMerge) pairIgnoringNulls(p *pairing) {
	queries := make([]*document.Node, len(p.desired))
	for i, item := range p.desired {
		if p.liveOf[i] != unpaired || !containsNull(item) || m.ignored[item] {
			continue
		}
		rest := m.at.item().without(item, func(_ *property, n *document.Node) bool { return isNull(n) })
		if len(scalars(rest)) > 0 {
			queries[i] = rest
		}
	}
	m.pairMatching(m.at, p, queries, keepPairs)
}

// pairByKeyOrPosition pairs the items that differ.
func (m *listMerge) pairByKeyOrPosition(p *pairing) {
	desiredRest, liveRest := unpairedItems(p.desired, p.liveOf), unpairedItems(p.live, p.desiredOf)
	if len(desiredRest) == 0 || len(liveRest) == 0 {
		return
	}
	key := m.at.keyFor(desiredRest, liveRest)
	keys := make([]*document.Node, len(p.desired))
	for i, item := range p.desired {
		keys[i] = key.of(item)
	}
	m.pairMatching(m.at, p, keys, keepPairs)

	for i := range min(len(p.desired), len(p.live)) {
		if p.liveOf[i] != unpaired || p.desiredOf[i] != unpaired {
			continue
		}
		desired, live := p.desired[i], p.live[i]
		namedApart := key.strict && keys[i] != nil && live.Get(keys[i].Fields[0].Key) != nil
		mergeable := m.ordered && !namedApart && isObject(desired) && isObject(live)
		bothIgnored := m.ignored[desired] && m.ignored[live]
		if mergeable || bothIgnored {
			p.pair(i, i)
		}
	}
}
