package plan

import (
	"slices"

	"ccctl/internal/document"
)

// pair finds each wanted item's partner in have, or -1: first a live item that
// has all it says, then one with its key, then the one at its position.
func (w *walker) pair(at *cursor, wanted, have []entry, ordered bool) []int {
	p := newPairing(len(wanted), len(have))
	if len(wanted) == 0 || len(have) == 0 {
		return p.partner
	}
	if ordered && len(wanted) == len(have) {
		same := 0
		for same < len(have) && w.holds(at.itemAt(same, same, "", nil), wanted[same].node, have[same].node) {
			same++
		}
		if same == len(have) {
			for i := range have {
				p.join(i, i)
			}
			return p.partner
		}
		if w.probing && len(w.in.Ignore) == 0 {
			return p.partner
		}
	}
	nodes, live := nodesOf(wanted), nodesOf(have)
	p.joinIdentical(nodes, live)
	// Identical items may stay together, unless a null can rule out a live item that has more.
	rest, _ := p.rest(nodes, live)
	w.match(at, p, nodes, live, slices.ContainsFunc(rest, hasNull))
	if !w.probing {
		w.pairRest(at, p, nodes, live, ordered)
	}
	return p.partner
}

// pairRest pairs the items that differ.
func (w *walker) pairRest(at *cursor, p *pairing, wanted, have []*document.Node, ordered bool) {
	// An item that only asks for a member's removal is for the live item that has all the rest.
	stripped := make([]*document.Node, len(wanted))
	for i, item := range wanted {
		if p.partner[i] < 0 && hasNull(item) && !w.ignored[item] {
			stripped[i] = at.itemSite().without(item, func(_ *site, n *document.Node) bool { return n.Is(document.Null) })
			if len(scalars(stripped[i])) == 0 {
				stripped[i] = nil
			}
		}
	}
	w.match(at, p, stripped, have, false)
	restWanted, restHave := p.rest(wanted, have)
	if len(restWanted) == 0 || len(restHave) == 0 {
		return
	}
	key := at.keyFor(restWanted, restHave)
	keys := make([]*document.Node, len(wanted))
	for i, item := range wanted {
		fields := filter(item.Fields, func(f document.Field) bool { return slices.Contains(key.members, f.Key) && f.Value.IsScalar() })
		if len(fields) > 0 {
			keys[i] = document.NewObject(fields...)
		}
	}
	w.match(at, p, keys, have, false)
	for i := range min(len(wanted), len(have)) {
		if p.partner[i] >= 0 || p.owner[i] >= 0 {
			continue
		}
		named := key.firm && keys[i] != nil && have[i].Get(keys[i].Fields[0].Key) != nil
		if ordered && !named && wanted[i].Is(document.Object) && have[i].Is(document.Object) || w.ignored[wanted[i]] && w.ignored[have[i]] {
			p.join(i, i)
		}
	}
}

func hasNull(n *document.Node) bool {
	return n.Is(document.Null) || slices.ContainsFunc(n.Items, hasNull) ||
		slices.ContainsFunc(n.Fields, func(f document.Field) bool { return hasNull(f.Value) })
}

func nodesOf(entries []entry) []*document.Node {
	nodes := make([]*document.Node, len(entries))
	for i, e := range entries {
		nodes[i] = e.node
	}
	return nodes
}

// pairing is a one-to-one relation between wanted and live items, with -1 for none.
type pairing struct{ partner, owner []int }

func newPairing(wanted, have int) *pairing {
	return &pairing{slices.Repeat([]int{-1}, wanted), slices.Repeat([]int{-1}, have)}
}

func (p *pairing) join(i, j int) { p.partner[i], p.owner[j] = j, i }

func (p *pairing) rest(wanted, have []*document.Node) (restWanted, restHave []*document.Node) {
	for i, j := range p.partner {
		if j < 0 {
			restWanted = append(restWanted, wanted[i])
		}
	}
	for j, i := range p.owner {
		if i < 0 {
			restHave = append(restHave, have[j])
		}
	}
	return restWanted, restHave
}

// joinIdentical pairs items that are the same JSON, those at one position first.
func (p *pairing) joinIdentical(wanted, have []*document.Node) {
	free := map[string][]int{}
	for j, item := range have {
		if j < len(wanted) && document.Equal(wanted[j], item) {
			p.join(j, j)
		} else {
			text := item.Canonical()
			free[text] = append(free[text], j)
		}
	}
	for i, item := range wanted {
		if p.partner[i] >= 0 || item.HasUnknown() {
			continue
		}
		if text := item.Canonical(); len(free[text]) > 0 {
			p.join(i, free[text][0])
			free[text] = free[text][1:]
		}
	}
}

// matcher extends a pairing to as many pairs as there can be, by augmenting
// paths: taking the first fit goes wrong when one item is a subset of another.
type matcher struct {
	*walker
	*pairing
	at           *cursor
	wanted, have []*document.Node
	filters      [][]postings
	tried        []bool // live items that this search, or a failed one, has been through
	open         []int  // the live items that may be taken
}

// match pairs the free items of wanted, passing over nil ones, with live items
// that hold them. Earlier pairs stay, unless reopen is set.
func (w *walker) match(at *cursor, p *pairing, wanted, have []*document.Node, reopen bool) {
	m := matcher{walker: w, pairing: p, at: at, wanted: wanted, have: have, tried: make([]bool, len(have)), filters: make([][]postings, len(wanted))}
	var seekers []int
	for i, item := range wanted {
		if item != nil && p.partner[i] < 0 && !w.ignored[item] {
			seekers = append(seekers, i)
		}
	}
	for j, i := range p.owner {
		if i < 0 || reopen {
			m.open = append(m.open, j)
		}
	}
	if len(seekers)*len(m.open) > indexFrom {
		index := newIndex(at.itemSite(), have, m.open)
		for i, item := range wanted {
			if item != nil && (p.partner[i] < 0 || reopen) {
				m.filters[i] = w.filters(index, at.itemAt(i, i, "", nil), item)
			}
		}
	}
	for _, i := range seekers {
		if m.takeFree(i) {
			continue
		}
		if m.takeOver(i) {
			clear(m.tried)
		}
	}
}

func (m *matcher) takeFree(i int) bool {
	if i < len(m.have) && m.owner[i] < 0 && m.fits(i, i) {
		m.join(i, i)
		return true
	}
	return m.candidates(i, func(j int) bool { return m.owner[j] < 0 && j != i && m.fits(i, j) })
}

// takeOver gives i a live item whose owner can move to another.
func (m *matcher) takeOver(i int) bool {
	return m.candidates(i, func(j int) bool {
		if m.tried[j] || m.owner[j] < 0 || m.owner[j] == i || !m.fits(i, j) {
			return false
		}
		m.tried[j] = true
		owner := m.owner[j]
		return m.takeFree(owner) || m.takeOver(owner)
	})
}

// candidates joins i to the first live item that take agrees to.
func (m *matcher) candidates(i int, take func(j int) bool) bool {
	lists := postings{m.open}
	if len(m.filters[i]) > 0 {
		lists = m.filters[i][0]
	}
	for _, list := range lists {
		for _, j := range list {
			if take(j) {
				m.join(i, j)
				return true
			}
		}
	}
	return false
}

func (m *matcher) fits(i, j int) bool {
	for _, p := range m.filters[i] {
		if !p.has(j) {
			return false
		}
	}
	// An ignored live item holds anything, so it has to be compared as if it were not.
	live := m.have[j]
	if m.ignored[live] {
		unmarked := *live
		live = &unmarked
	}
	return m.holds(m.at.itemAt(j, i, "", nil), m.wanted[i], live)
}
