package lastapplied

import (
	"cmp"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// Outcome is what is known of how a write ended.
type Outcome int

const (
	// Succeeded means that its end was seen, so nobody has changed the result since.
	Succeeded Outcome = iota
	// SucceededEarlier leaves time for someone else to have changed the resource.
	SucceededEarlier
	// Failed writes may still have changed something.
	Failed
	// Unknown means that the request could not be found.
	Unknown
)

// Write is a create or an update that has ended.
type Write struct {
	// Input is as it was before the write: Live is nil for a create, and Desired
	// has the real values, as far as those are known.
	Input   plan.Input
	Sent    record.Sent
	Outcome Outcome
	// Read is the resource afterwards.
	Read *document.Node
}

// Lesson is what a write has shown, for the user to hear.
type Lesson struct {
	// Respelled values count as the same from now on.
	Respelled []plan.Respelling
	// NotApplied values read as they did before, and stay differences.
	NotApplied []plan.Respelling
}

// AfterWrite returns the entry with the write no longer pending, and what AWS made of it remembered.
func (h History) AfterWrite(w Write) (record.Entry, Lesson) {
	in := h.Track(w.Input)
	if in.Live == nil {
		in.Ignore = nil // a create sends everything
	}
	entry := h.Entry
	entry.Pending = nil
	entry.Sent = w.Sent
	var lesson Lesson
	if w.Outcome != Failed {
		entry.Respelled, lesson = h.respellings(in, w)
	}
	if in.Live == nil {
		return entry, lesson
	}
	certain := w.Outcome == Succeeded || w.Outcome == SucceededEarlier
	m := merger{t: in.Type, certain: certain, leftUndone: len(lesson.NotApplied) > 0}
	entry.Sent.Properties = m.value(nil, versions{
		old: h.Entry.Sent.Properties, sent: w.Sent.Properties,
		before: in.Type.Masked(in.Live, nil), after: in.Type.Masked(w.Read, nil),
	})
	if !m.certain {
		entry.Sent = Doubt(in.Type, entry.Sent, h.Entry.Sent)
	}
	return entry, lesson
}

// Unchanged returns the entry of a resource that needed no write, and so holds what the file says.
// used are the respellings that its plan relied on.
func (h History) Unchanged(in plan.Input, used []record.Respelling) record.Entry {
	entry, old := h.Entry, h.Entry.Sent.Properties
	entry.Sent = h.Sent(in)
	m := merger{t: in.Type, certain: true}
	entry.Sent.Properties = m.value(nil, versions{
		old: old, sent: entry.Sent.Properties, before: in.Live, after: in.Live,
	})
	if document.Equal(entry.Sent.Properties, old) {
		entry.Sent.Properties = old // so that the record is not written for nothing
	}
	if len(in.Ignore) == 0 {
		unused := func(r record.Respelling) bool { return !slices.Contains(used, r) }
		entry.Respelled = slices.DeleteFunc(slices.Clone(entry.Respelled), unused)
	}
	return entry
}

// Before is the part of in.Live that an update can later be judged by, as the record holds it.
func (h History) Before(in plan.Input) *document.Node {
	part := document.NewObject(slices.Clone(in.Live.Fields)...)
	part.Fields = slices.DeleteFunc(part.Fields, func(f document.Field) bool {
		return in.Desired.Field(f.Key) == nil && h.Entry.Sent.Properties.Field(f.Key) == nil
	})
	return in.Type.Masked(part, nil)
}

// versions is one value as it was remembered, as it is sent, and as it read before and after the write.
type versions struct{ old, sent, before, after *document.Node }

// merger works out what to remember as sent. A deleted line whose value is still
// there stays remembered, so that its removal stays a difference.
type merger struct {
	t *schema.Type
	// certain means that any write succeeded, and leftUndone that AWS did not apply all of it.
	certain, leftUndone bool
}

func (m merger) value(p document.Path, v versions) *document.Node {
	switch {
	case v.sent.Is(document.Object) && (v.old.Is(document.Object) || len(p) == 0):
		return m.object(p, v)
	case !m.certain && m.isShared(p): // others change it too, so a difference proves nothing
		return itemsOfBoth(v.sent, v.old)
	case !document.Equal(v.before, v.after) && !onlyReordered(v.before, v.after):
		return v.sent
	case !m.certain && !m.t.WriteOnly.Covers(p):
		return v.old
	case v.sent == nil && v.after != nil && !v.old.Is(document.Null) && !m.t.IsDefault(p, v.after):
		return v.old
	case m.leftUndone && v.sent.Is(document.List) && v.old.Is(document.List):
		return v.old
	}
	return v.sent
}

func (m merger) object(p document.Path, v versions) *document.Node {
	deleted := slices.DeleteFunc(v.old.Keys(), func(key string) bool { return v.sent.Field(key) != nil })
	out := document.NewObject()
	for _, key := range append(v.sent.Keys(), deleted...) {
		member := versions{v.old.Get(key), v.sent.Get(key), v.before.Get(key), v.after.Get(key)}
		if n := m.value(p.Key(key), member); n != nil {
			out.Fields = append(out.Fields, document.Field{Key: key, Value: n})
		}
	}
	return out
}

func (m merger) isShared(p document.Path) bool {
	return len(p) == 1 && slices.ContainsFunc(quirks.SharedListsOf(m.t.Name), func(shared quirks.SharedList) bool {
		return shared.List == p[0]
	})
}

// itemsOfBoth is sent with the items of old that it lacks. Either may be nil.
func itemsOfBoth(sent, old *document.Node) *document.Node {
	if !sent.Is(document.List) || !old.Is(document.List) {
		return cmp.Or(sent, old)
	}
	both := document.NewList(slices.Clone(sent.Items)...)
	for _, item := range old.Items {
		if !slices.ContainsFunc(sent.Items, func(other *document.Node) bool { return document.Equal(item, other) }) {
			both.Items = append(both.Items, item)
		}
	}
	return both
}

// onlyReordered reports whether two lists have the same items, which two reads may give in any order.
func onlyReordered(a, b *document.Node) bool {
	sorted := func(list *document.Node) []string {
		var items []string
		for _, item := range list.Items {
			items = append(items, item.Canonical())
		}
		slices.Sort(items)
		return items
	}
	return a.Is(document.List) && b.Is(document.List) && slices.Equal(sorted(a), sorted(b))
}
