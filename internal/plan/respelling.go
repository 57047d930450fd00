package plan

import (
	"cmp"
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

	ofItems bool
}

func newRespelling(at *cursor, sent, read *document.Node) Respelling {
	return Respelling{Path: at.pattern.Pointer(), Label: at.label(), Sent: at.normalize(sent), Read: at.normalize(read)}
}

func (pl *planner) canAccept(sent *document.Node) bool {
	return pl.in.Accept != nil && !pl.probing && !sent.HasUnknown()
}

// accepts asks Input.Accept whether read is AWS's known way to write sent.
func (pl *planner) accepts(at *cursor, sent, read *document.Node) bool {
	return pl.canAccept(sent) && pl.in.Accept(newRespelling(at, sent, read))
}

// acceptsItems is accepts for the items of a list that come and go.
func (pl *planner) acceptsItems(at *cursor, sent, read *document.Node) bool {
	if !pl.canAccept(sent) {
		return false
	}
	r := newRespelling(at, sent, read)
	r.ofItems = true
	sortItems(r.Sent.Items)
	sortItems(r.Read.Items)
	return pl.in.Accept(r)
}

// CompareAfterWrite compares the state read after a write with what in asked for. A value
// that reads back as it did before was not applied; any other that differs is
// AWS's own spelling. in.Live is the state before the write, nil for a create.
func CompareAfterWrite(in Input, read *document.Node) (respelled, notApplied []Respelling) {
	var before []Respelling
	if in.Live != nil {
		before = differences(in)
	}
	in.beforeWrite = cmp.Or(in.Live, document.NewObject())
	in.Live = read
	in.Accept = nil
	for _, r := range differences(in) {
		if slices.ContainsFunc(before, r.unchangedSince) {
			notApplied = append(notApplied, r)
		} else {
			respelled = append(respelled, r)
		}
	}
	return respelled, notApplied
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

func (r Respelling) unchangedSince(before Respelling) bool {
	absent := r.Read == nil || (r.Read.Is(document.List) && len(r.Read.Items) == 0)
	wasAbsent := before.Read == nil && strings.HasPrefix(r.Path+"/", before.Path+"/")
	switch {
	case absent && wasAbsent:
		return true
	case r.Path != before.Path || r.ofItems != before.ofItems:
		return false
	case r.ofItems:
		return isSubset(r.Read.Items, before.Read.Items) && isSubset(r.Sent.Items, before.Sent.Items)
	}
	return document.Equal(r.Read, before.Read) && document.Equal(r.Sent, before.Sent)
}

func isSubset(part, whole []*document.Node) bool {
	texts := make(map[string]bool, len(whole))
	for _, n := range whole {
		texts[n.Canonical()] = true
	}
	return all(part, func(n *document.Node) bool { return texts[n.Canonical()] })
}
