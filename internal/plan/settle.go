package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// Respelling is a value as it was sent and as AWS gave it back. Either may be
// nil. Both are in a normal form, with no write-only or read-only part, and are
// not masked. For the items of a list that come and go, both are lists of those items.
type Respelling struct {
	Path       string // a pointer, with * for list items
	Label      string
	Sent, Read *document.Node

	items bool
}

func (w *walker) accepts(at *cursor, sent, read *document.Node) bool {
	return w.offer(at, sent, read, false)
}

func (w *walker) acceptsItems(at *cursor, sent, read *document.Node) bool {
	return w.offer(at, sent, read, true)
}

func (w *walker) offer(at *cursor, sent, read *document.Node, items bool) bool {
	if w.in.Accept == nil || w.probing || sent.HasUnknown() {
		return false
	}
	r := Respelling{Path: at.pattern.Pointer(), Label: at.label(), Sent: at.normal(sent), Read: at.normal(read), items: items}
	if items {
		sortedItems(r.Sent.Items)
		sortedItems(r.Read.Items)
	}
	return w.in.Accept(r)
}

// normal gives a copy of n that is the same for every read of one state.
func (s *site) normal(n *document.Node) *document.Node {
	n = s.without(n.Clone(), func(s *site, n *document.Node) bool {
		return s.readOnly || s.writeOnly || n.Is(document.Null) || s.isOwnedTag(n)
	})
	var lists []*document.Node
	s.visit(n, func(s *site, n *document.Node) bool {
		if n.Is(document.List) && !s.free && !s.isOrdered(n.Items) {
			lists = append(lists, n)
		}
		return true
	})
	for _, list := range slices.Backward(lists) {
		sortedItems(list.Items)
	}
	return n
}

// CompareAfterWrite compares the state read after a write with what in asked for. A value
// that reads back as it did before did not take; any other that differs is
// AWS's own spelling. in.Live is the state before the write, nil for a create.
func CompareAfterWrite(in Input, read *document.Node) (respelled, notTaken []Respelling) {
	var before []Respelling
	if in.Live != nil {
		before = differences(in)
	}
	in.Live, in.Accept = read, nil
	for _, r := range differences(in) {
		if slices.ContainsFunc(before, r.unmovedSince) {
			notTaken = append(notTaken, r)
		} else {
			respelled = append(respelled, r)
		}
	}
	return respelled, notTaken
}

// differences lists what keeps in.Live from being in.Desired.
func differences(in Input) []Respelling {
	var found []Respelling
	accept := in.Accept
	in.Accept = func(r Respelling) bool {
		if accept != nil && accept(r) {
			return true
		}
		found = append(found, r)
		return false
	}
	Compute(in)
	return found
}

func (r Respelling) unmovedSince(before Respelling) bool {
	absent := r.Read == nil || r.Read.Is(document.List) && len(r.Read.Items) == 0
	switch {
	case absent && before.Read == nil && strings.HasPrefix(r.Path+"/", before.Path+"/"):
		return true
	case r.Path != before.Path || r.items != before.items:
		return false
	case r.items:
		return subset(r.Read.Items, before.Read.Items) && subset(r.Sent.Items, before.Sent.Items)
	}
	return document.Equal(r.Read, before.Read) && document.Equal(r.Sent, before.Sent)
}

func subset(some, all []*document.Node) bool {
	texts := make(map[string]bool, len(all))
	for _, n := range all {
		texts[n.Canonical()] = true
	}
	return !slices.ContainsFunc(some, func(n *document.Node) bool { return !texts[n.Canonical()] })
}

// Beyond names what p would do that approved did not show. A value that
// approved did not know yet may turn out to be anything.
func (p *Plan) Beyond(approved *Plan) []string {
	if p.Action == ActionNone {
		return nil
	}
	if p.Action != approved.Action {
		return []string{string(p.Action) + " in place of " + string(approved.Action)}
	}
	shown := map[string]bool{}
	var open []document.Path
	for _, c := range approved.Changes {
		if shown[c.signature()] = true; c.Unknown {
			// Knowing a value can change how the items of its list pair up.
			open = append(open, c.Path[:firstIndex(c.Path)])
		}
	}
	var labels []string
	for _, c := range p.Changes {
		if !shown[c.signature()] && !slices.ContainsFunc(open, func(u document.Path) bool { return c.Path.Overlaps(u) }) {
			labels = append(labels, c.Label)
		}
	}
	return labels
}

// signature leaves out indexes, which differ between two reads of an unordered list.
func (c Change) signature() string {
	steps := filter(c.Path, func(step string) bool { return !document.IsInteger(step) })
	value := c.after.Canonical()
	if c.after == nil && len(steps) < len(c.Path) {
		value += c.Before.Canonical() // which item goes
	}
	return document.Path(steps).Pointer() + " " + value
}

func firstIndex(p document.Path) int {
	if i := slices.IndexFunc(p, document.IsInteger); i >= 0 {
		return i
	}
	return len(p)
}
