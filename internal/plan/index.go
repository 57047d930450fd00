package plan

import (
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// indexThreshold is the number of possible pairs from which an index is quicker than trying them all.
const indexThreshold = 64

// itemIndex is an inverted index from a value to the live items that have it. It only
// narrows the search: values that may be equal share a term, and a merge has the last word.
type itemIndex map[term][]int

// term is a value at a property, in a form that all its spellings share.
type term struct {
	property *property
	text     string
}

// postings is a set of live items, as the union of sorted lists.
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

func newItemIndex(item *property, live []*document.Node, included []int) itemIndex {
	index := itemIndex{}
	for _, j := range included {
		item.walk(live[j], func(p *property, n *document.Node) bool {
			if p.freeForm || n.IsScalar() {
				t := p.term(n)
				if list := index[t]; len(list) == 0 || list[len(list)-1] != j {
					index[t] = append(list, j)
				}
			}
			return true
		})
	}
	return index
}

func (p *property) term(n *document.Node) term {
	if doc := parseJSONText(n); doc != nil {
		n = doc
	}
	if !n.IsScalar() {
		return term{p, fingerprint(normalizePolicies(withoutNulls(n)))}
	}
	text := p.canonicalText(n.Text)
	if a, ok := arn.Parse(text); ok {
		text = arnName(a)
	}
	return term{p, foldChoice(document.CanonicalNumber(lastSegment(text)))}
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

// filtersFor lists, narrowest first, the sets of live items that any match for a desired item is in.
func (pl *planner) filtersFor(index itemIndex, at *cursor, item *document.Node) []postings {
	type leaf struct {
		at    *cursor
		value *document.Node
	}
	var filters []postings
	var withTransforms []leaf
	pl.eachIndexedValue(at, item, func(at *cursor, n *document.Node) {
		if len(at.transforms) > 0 {
			withTransforms = append(withTransforms, leaf{at, n})
		} else {
			filters = append(filters, postings{index[at.term(n)]})
		}
	})
	// Transforms are slow, so they are evaluated only until some filter is narrow.
	isNarrow := func(p postings) bool { return p.size() <= 8 }
	for _, l := range withTransforms {
		if slices.ContainsFunc(filters, isNarrow) {
			break
		}
		if p := pl.transformedPostings(index, l.at, l.value); p != nil {
			filters = append(filters, p)
		}
	}
	slices.SortFunc(filters, func(a, b postings) int { return a.size() - b.size() })
	return filters
}

// transformedPostings gives the items that have n or a transform of it, or nil if one is a regular expression.
func (pl *planner) transformedPostings(index itemIndex, at *cursor, n *document.Node) postings {
	terms := []term{at.term(n)}
	found := postings{index[terms[0]]}
	for _, form := range pl.transformed(at, n) {
		if form.isRegexp {
			return nil
		}
		if t := at.term(form.value); !slices.Contains(terms, t) {
			terms = append(terms, t)
			found = append(found, index[t])
		}
	}
	return found
}

// eachIndexedValue visits the values of a desired item whose terms a matching live item must have too.
func (pl *planner) eachIndexedValue(at *cursor, n *document.Node, visit func(*cursor, *document.Node)) {
	if !pl.setsValue(at.property, n) {
		return
	}
	// Under these rules, a live value that matches may have another term.
	reshaped := at.hasQuirk(quirks.Defaults) || len(at.duplicatesIn(n)) > 0
	if reshaped || slices.Contains(at.spellings, quirks.Version) || strings.Contains(n.Scalar(), "alias/") {
		return
	}
	switch {
	case at.freeForm || n.IsScalar():
		if !pl.containsIgnored(n) {
			visit(at, n)
		}
	case len(at.transforms) == 0 && !at.tags:
		for i, item := range n.Items {
			pl.eachIndexedValue(at.atIndex(i), item, visit)
		}
		for _, f := range n.Fields {
			if at.otherNameFor(f.Key) == "" {
				pl.eachIndexedValue(at.atMember(f.Key, n, nil), f.Value, visit)
			}
		}
	}
}
