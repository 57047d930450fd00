package plan

import (
	"maps"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/javaregex"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

const refusedNote = "AWS returns it but refuses to take it back, so it is left out"

// object merges member by member.
func (w *walker) object(at *cursor, desired, live, previous *document.Node) *document.Node {
	wanted, have, sent := lookup(desired), lookup(live), lookup(previous)
	twins := w.twins(at, desired, live)
	out, untouched := document.NewObject(), true
	put := func(c *cursor, value *document.Node) {
		before := have(c.step)
		value = w.sendable(c, before, value)
		if untouched = untouched && value == before; value != nil {
			out.Fields = append(out.Fields, document.Field{Key: c.step, Value: value})
		}
	}
	var changed []string
	for _, f := range desired.Fields {
		if _, copied := twins[f.Key]; copied {
			continue
		}
		c, changes := at.member(f.Key, desired, live), len(w.out.Changes)
		if put(c, w.mentioned(c, f.Value, have(f.Key), sent(f.Key))); len(w.out.Changes) > changes {
			changed = append(changed, f.Key)
		}
		if w.differs && w.probing {
			return live
		}
	}
	if w.probing && !at.tags {
		return live // what desired leaves out is no difference
	}
	rivals := w.losers(at, desired, live, changed)
	maps.Copy(rivals, twins)
	for _, f := range live.Fields {
		c := at.member(f.Key, desired, live)
		if r, loses := rivals[f.Key]; loses {
			put(c, w.displace(c, f.Value, r))
		} else if wanted(f.Key) == nil {
			put(c, w.unmentioned(c, f.Value, sent(f.Key)))
		}
	}
	if untouched {
		return live
	}
	return out
}

func (w *walker) mentioned(at *cursor, desired, live, previous *document.Node) *document.Node {
	if at.isOwnedTag(desired) {
		w.noteOwnedTag(at.step, desired, live)
		return live
	}
	return w.merge(at, desired, live, previous)
}

// sendable drops a live value that AWS would refuse, and a list that has lost its last item and may not be empty.
func (w *walker) sendable(at *cursor, live, value *document.Node) *document.Node {
	switch {
	case w.probing || !at.refuses(value):
	case value == live:
		w.leaveOut(at, live, refusedNote)
		return nil
	case value.Is(document.List):
		return nil
	}
	return value
}

// lookup finds an object's members without the quadratic cost of a scan.
func lookup(n *document.Node) func(string) *document.Node {
	const scanLimit = 16
	if len(n.Members()) <= scanLimit {
		return n.Get
	}
	index := make(map[string]*document.Node, len(n.Fields))
	for _, f := range n.Fields {
		index[f.Key] = f.Value
	}
	return func(key string) *document.Node { return index[key] }
}

// unmentioned decides about a live member that the desired state lacks.
func (w *walker) unmentioned(at *cursor, live, previous *document.Node) *document.Node {
	if at.writeOnly || w.ignored[live] || live.Is(document.Null) || at.isOwnedTag(live) || at.onlyAWSWrites(live) {
		return live
	}
	if at.parent.tags {
		return w.remove(at, live, "")
	}
	deleted := previous != nil && !previous.Is(document.Null)
	protected := func(s *site) bool {
		return s.createOnly || !deleted && s.conditional || schema.PathSet(s.t.Identifier).Has(s.pattern)
	}
	switch {
	case !deleted && !w.in.Prune || at.blank(live):
	case protected(at.site):
		if deleted {
			w.out.warn("%s is no longer given, but it is create-only, so it stays as it is", at.label())
		}
	case at.required && !deleted:
	case at.tags || len(at.values(live, protected)) == 0 && !w.shelters(live):
		return w.remove(at, live, "")
	case live.Is(document.Object) && at.free:
		return w.leaf(at, document.NewObject(), live)
	case live.Is(document.Object):
		return w.object(at, document.NewObject(), live, previous)
	}
	w.out.Kept = append(w.out.Kept, at.place())
	return w.keep(at, live)
}

// onlyAWSWrites reports whether a live value holds nothing that a user could have set.
func (s *site) onlyAWSWrites(n *document.Node) bool {
	if s.readOnly || s.isOwnedTag(n) {
		return true
	}
	if !s.readOnlyBelow && !s.tags || len(n.Fields)+len(n.Items) == 0 {
		return false
	}
	return !slices.ContainsFunc(n.Fields, func(f document.Field) bool { return !s.memberSite(f.Key).onlyAWSWrites(f.Value) }) &&
		!slices.ContainsFunc(n.Items, func(item *document.Node) bool { return !s.itemSite().onlyAWSWrites(item) })
}

// keep gives a live value that stays, without the parts that AWS would refuse.
func (w *walker) keep(at *cursor, live *document.Node) *document.Node {
	if at.fixed() || at.free || live.IsScalar() || live.Is(document.List) && at.createOnlyBelow || w.ignored[live] {
		return live
	}
	out, untouched := &document.Node{Kind: live.Kind}, true
	kept := func(c *cursor, n *document.Node, copied bool) *document.Node {
		value := w.keep(c, n)
		if copied || c.refuses(value) {
			w.leaveOut(c, value, refusedNote)
			value = nil
		}
		untouched = untouched && value == n
		return value
	}
	key := at.keyOf(live.Items)
	for i, item := range live.Items {
		if item = kept(at.itemAt(i, i, key, item), item, false); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	twins := at.copiesIn(live)
	for _, f := range live.Fields {
		if f.Value = kept(at.member(f.Key, nil, live), f.Value, slices.Contains(twins, f.Key)); f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	if untouched {
		return live
	}
	return out
}

// refuses reports whether an update has to go without a live value.
func (s *site) refuses(n *document.Node) bool {
	return n != nil && !s.fixed() && !s.writeOnly && s.emptyAndInvalid(n)
}

// emptyAndInvalid reports whether n says nothing and breaks the schema. The
// service validates the whole patched state, so such a value blocks every update.
func (s *site) emptyAndInvalid(n *document.Node) bool {
	if n.Is(document.Null) {
		return s.shape != nil && len(s.shape.TypeNames()) > 0 && !s.shape.Wants("null")
	}
	if s.shape == nil || s.required || s.verbatim && !s.names[quirks.Droppable].Match(s.name()) {
		return false
	}
	positive := func(keyword string) bool {
		least := s.shape.Node.Get(keyword).Scalar()
		return least != "" && least != "0"
	}
	switch {
	case n.Is(document.List) && len(n.Items) == 0:
		return positive("minItems")
	case n.Is(document.String) && n.Text == "":
		pattern, enum := s.shape.Node.Get("pattern").Scalar(), s.shape.Node.Get("enum").Elements()
		found, err := javaregex.Find(pattern, "")
		return positive("minLength") || err == nil && !found ||
			len(enum) > 0 && !slices.ContainsFunc(enum, func(value *document.Node) bool { return document.Equal(value, n) })
	}
	return false
}

func (w *walker) leaveOut(at *cursor, live *document.Node, note string) {
	if !w.probing {
		c := describe(at, live, nil, note)
		c.Forces, c.Conditional = false, false
		w.leftOut = append(w.leftOut, c)
	}
}

// blank reports whether a value means the same as no value.
func (s *site) blank(n *document.Node) bool {
	switch {
	case n == nil || n.Is(document.Null):
		return true
	case n.Is(document.List) && !slices.ContainsFunc(n.Items, func(item *document.Node) bool { return !item.Is(document.Null) }):
		return true
	case n.Is(document.Object) && len(n.Fields) == 0 && (s.tags || s.shape.IsMap()):
		return true
	}
	return slices.ContainsFunc(s.omitted, func(value *document.Node) bool { return document.Equal(value, n) })
}
