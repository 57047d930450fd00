package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// indexFrom is the number of possible pairs from which an index is quicker than trying them all.
const indexFrom = 64

// index says which live items have a value at a site. It only narrows the
// search: values that may be equal share a term, and the walker has the last word.
type index map[term][]int

type term struct {
	site *site
	text string
}

// postings are sorted lists of live items, of which any will do.
type postings [][]int

func (p postings) has(item int) bool {
	return slices.ContainsFunc(p, func(list []int) bool {
		_, found := slices.BinarySearch(list, item)
		return found
	})
}

func (p postings) size() (n int) {
	for _, list := range p {
		n += len(list)
	}
	return n
}

func newIndex(s *site, items []*document.Node, open []int) index {
	all := index{}
	for _, j := range open {
		s.visit(items[j], func(s *site, n *document.Node) bool {
			if s.free || n.IsScalar() {
				t := s.term(n)
				if list := all[t]; len(list) == 0 || list[len(list)-1] != j {
					all[t] = append(list, j)
				}
			}
			return true
		})
	}
	return all
}

func (s *site) term(n *document.Node) term {
	if doc := jsonIn(n); doc != nil {
		n = doc
	}
	if !n.IsScalar() {
		return term{s, fingerprint(normalJSON(withoutNulls(n)))}
	}
	text := s.canonical(n.Text)
	if a, ok := parseARN(text); ok {
		text = a.name()
	}
	return term{s, strings.ToLower(document.CanonicalNumber(text))}
}

// fingerprint is the same for any two documents that sameDocument takes as equal.
func fingerprint(n *document.Node) string {
	parts := make([]string, 0, len(n.Items)+len(n.Fields))
	for _, item := range n.Items {
		parts = append(parts, fingerprint(item))
	}
	for _, f := range n.Fields {
		parts = append(parts, f.Key+":"+fingerprint(f.Value))
	}
	slices.Sort(parts)
	return document.CanonicalNumber(n.Text) + "(" + strings.Join(parts, ",") + ")"
}

// filters lists, narrowest first, the sets of live items that any match for a wanted item is in.
func (w *walker) filters(all index, at *cursor, item *document.Node) []postings {
	const narrow = 8
	var found []postings
	var costly []func()
	w.leaves(at, item, func(c *cursor, n *document.Node) {
		own := c.term(n)
		if len(c.transforms) == 0 {
			found = append(found, postings{all[own]})
			return
		}
		costly = append(costly, func() {
			terms, lists := []term{own}, postings{all[own]}
			for _, other := range w.transformed(c, n) {
				if other.pattern {
					return
				}
				if t := c.term(other.value); !slices.Contains(terms, t) {
					terms, lists = append(terms, t), append(lists, all[t])
				}
			}
			found = append(found, lists)
		})
	})
	for _, evaluate := range costly {
		if !slices.ContainsFunc(found, func(p postings) bool { return p.size() <= narrow }) {
			evaluate()
		}
	}
	slices.SortFunc(found, func(a, b postings) int { return a.size() - b.size() })
	return found
}

// leaves visits the values of a wanted item that a matching live item must have too.
func (w *walker) leaves(at *cursor, n *document.Node, see func(*cursor, *document.Node)) {
	switch {
	case !w.says(at.site, n) || at.has(quirks.Defaults) || at.has(quirks.Twin) && len(at.copiesIn(n)) > 0:
	case slices.Contains(at.spellings, "version"):
	case at.free || n.IsScalar():
		if !w.shelters(n) {
			see(at, n)
		}
	case len(at.transforms) == 0 && !at.tags:
		for i, item := range n.Items {
			w.leaves(at.itemAt(i, i, "", nil), item, see)
		}
		for _, f := range n.Fields {
			w.leaves(at.member(f.Key, n, nil), f.Value, see)
		}
	}
}
