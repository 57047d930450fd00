package plan

import "ccctl/internal/document"

// pairPolicy says whether a matcher may undo the pairs that it starts with.
type pairPolicy int

const (
	keepPairs pairPolicy = iota
	revisePairs
)

// matcher extends a pairing to a maximum bipartite matching, by augmenting
// paths: taking the first fit goes wrong when one item is a subset of another.
type matcher struct {
	*planner
	*pairing
	at        *cursor
	queries   []*document.Node // for each desired item, what its partner must match
	filters   [][]postings     // for each query, from the index if there is one
	available []int            // the live items that may be taken
	visited   []bool           // the live items that this search, or a failed one, has been through
}

// pairMatching pairs each unpaired desired item whose query is not nil with a live item that matches the query.
func (pl *planner) pairMatching(at *cursor, p *pairing, queries []*document.Node, policy pairPolicy) {
	m := matcher{
		planner: pl, pairing: p, at: at, queries: queries,
		filters: make([][]postings, len(queries)),
		visited: make([]bool, len(p.live)),
	}
	var pending []int
	for i, query := range queries {
		if query != nil && p.liveOf[i] == unpaired && !pl.ignored[query] {
			pending = append(pending, i)
		}
	}
	for j, i := range p.desiredOf {
		if i == unpaired || policy == revisePairs {
			m.available = append(m.available, j)
		}
	}
	if len(pending)*len(m.available) > indexThreshold {
		index := newItemIndex(at.item(), p.live, m.available)
		for i, query := range queries {
			if query != nil && (p.liveOf[i] == unpaired || policy == revisePairs) {
				m.filters[i] = pl.filtersFor(index, at.atIndex(i), query)
			}
		}
	}
	for _, i := range pending {
		if m.takeUnpaired(i) {
			continue
		}
		if m.augment(i) {
			clear(m.visited)
		}
	}
}

// takeUnpaired gives i a live item that has no partner, the one at its own position if it can.
func (m *matcher) takeUnpaired(i int) bool {
	if i < len(m.live) && m.desiredOf[i] == unpaired && m.fits(i, i) {
		m.pair(i, i)
		return true
	}
	return m.takeFirst(i, func(j int) bool { return m.desiredOf[j] == unpaired && j != i && m.fits(i, j) })
}

// augment gives i a live item whose partner can move to another.
func (m *matcher) augment(i int) bool {
	return m.takeFirst(i, func(j int) bool {
		partner := m.desiredOf[j]
		if m.visited[j] || partner == unpaired || partner == i || !m.fits(i, j) {
			return false
		}
		m.visited[j] = true
		return m.takeUnpaired(partner) || m.augment(partner)
	})
}

// takeFirst pairs i with the first candidate that accept agrees to.
func (m *matcher) takeFirst(i int, accept func(j int) bool) bool {
	candidates := postings{m.available}
	if len(m.filters[i]) > 0 {
		candidates = m.filters[i][0]
	}
	for _, list := range candidates {
		for _, j := range list {
			if accept(j) {
				m.pair(i, j)
				return true
			}
		}
	}
	return false
}

func (m *matcher) fits(i, j int) bool {
	for _, allowed := range m.filters[i] {
		if !allowed.has(j) {
			return false
		}
	}
	// An ignored live item matches anything, so a copy, which is not ignored, is compared.
	live := m.live[j]
	if m.ignored[live] {
		copied := *live
		live = &copied
	}
	return m.matches(m.at.atItem(j, i, "", nil), m.queries[i], live)
}
