package plan

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// walker merges a desired state over a live one. Its methods return the merged
// value, which is the live node itself exactly when nothing in it is to be sent.
type walker struct {
	in    Input
	model *model
	out   *Plan

	ignored map[*document.Node]bool
	// opened has the document that a JSON text holds, where --ignore reaches into one.
	opened map[*document.Node]*document.Node
	// leftOut are removals that only go with some other change.
	leftOut []Change
	// answered are the write-only sites that the desired state gives but the patch lacks.
	answered map[*site]bool
	// held are the warnings about write-only values that only matter if something is sent.
	held []string

	// A probe records nothing: it only finds out whether anything differs.
	probing, differs bool
}

func newWalker(in Input, m *model) *walker {
	w := &walker{in: in, model: m, out: newPlan(in, ActionNone), ignored: map[*document.Node]bool{}, answered: map[*site]bool{}}
	for _, selector := range in.Ignore {
		w.ignore(in.Desired, selector)
		w.ignore(in.Live, selector)
	}
	in.Previous.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Is(document.Unknown) || n.Scalar() == diag.Mask {
			w.ignored[n] = true
		}
		return true
	})
	return w
}

func (w *walker) plan() *Plan {
	p, desired := w.out, w.in.Desired
	if desired == nil {
		desired = document.NewObject()
	}
	after := w.object(&cursor{site: w.model.root}, desired, w.in.Live, w.in.Previous)
	if len(p.Changes) > 0 || w.in.Resend && len(p.Resent) > 0 {
		p.decide(w.in.Type)
	}
	if p.Action == ActionReplace && w.in.AssumeInPlace {
		p.assumeInPlace()
	}
	if p.Action == ActionUpdate {
		p.Changes = append(p.Changes, w.leftOut...)
		p.Patch = w.model.root.patch(p.Patch, nil, w.in.Live, after)
		for _, text := range w.held {
			p.warn("%s", text)
		}
		w.model.eachLacking(after, w.unsupplied)
	} else {
		p.Resent, p.NotSent, p.refusals = []Place{}, nil, nil
	}
	return p.sealed(w.in)
}

// decide sets the action of a plan that has something to send.
func (p *Plan) decide(t *schema.Type) {
	immutable := t.Lacks(schema.Update)
	for i := range p.Changes {
		p.Changes[i].Forces = p.Changes[i].Forces || immutable
	}
	p.Action = ActionUpdate
	forcing := p.Replacing()
	var doubtful []string
	for _, c := range p.Changes {
		if c.Conditional && len(forcing) == 0 {
			doubtful = append(doubtful, c.Label)
		}
	}
	if doubtful != nil {
		p.warn("the service may refuse to change %s in place (conditionally create-only)", diag.Join(doubtful, "and"))
	}
	switch {
	case len(forcing) == 0 && !immutable:
	case t.Origin != schema.Snapshot:
		p.Action = ActionReplace
	case immutable:
		p.warn("the embedded schema says that %s has no update handler, so a change needs a replacement; it may be out of date, so the service decides", t.Name)
	default:
		p.warn("the embedded schema says that %s cannot be changed in place and needs a replacement; it may be out of date, so the service decides", diag.Join(forcing, "and"))
	}
}

// assumeInPlace turns a replacement into an update that the service may refuse.
func (p *Plan) assumeInPlace() {
	p.Action = ActionUpdate
	for i, c := range p.Changes {
		p.Changes[i].Conditional = c.Conditional || c.Forces
		p.Changes[i].Forces = false
	}
}

// holds reports whether live has all that desired says.
func (w *walker) holds(at *cursor, desired, live *document.Node) bool {
	return w.probe(func() { w.merge(at, desired, live, nil) })
}

func (w *walker) probe(walk func()) bool {
	probing, differs := w.probing, w.differs
	w.probing, w.differs = true, false
	walk()
	same := !w.differs
	w.probing, w.differs = probing, differs
	return same
}

// merge gives the value at a place that the desired state mentions.
func (w *walker) merge(at *cursor, desired, live, previous *document.Node) *document.Node {
	switch {
	case at.readOnly || w.ignored[desired] || w.ignored[live]:
		return live
	case at.writeOnly:
		return w.writeOnly(at, desired, live)
	case desired.Is(document.Null):
		return w.remove(at, live, "")
	case live == nil || live.Is(document.Null):
		return w.add(at, desired, live)
	case len(at.omitted) > 0 && at.blank(live) && !w.says(at.site, desired):
		return live
	case at.free && (!desired.Is(document.List) || !at.shape.IsUnordered()) || desired.IsScalar() || desired.Is(document.Unknown):
		return w.leaf(at, desired, live)
	}
	if recast := at.recast(live, desired.Kind); recast != nil {
		if merged := w.container(at, desired, recast, previous); merged != recast {
			return merged
		}
		return live
	}
	return w.leaf(at, desired, live)
}

func (w *walker) container(at *cursor, desired, live, previous *document.Node) *document.Node {
	walk := w.object
	if desired.Is(document.List) {
		walk = w.list
	}
	for _, other := range w.transformed(at, desired) {
		if other.value.Is(desired.Kind) && w.probe(func() { walk(at, other.value, live, nil) }) {
			desired = other.value
			break
		}
	}
	return walk(at, desired, live, previous)
}

// leaf compares values that stand as a whole.
func (w *walker) leaf(at *cursor, desired, live *document.Node) *document.Node {
	if at.free || desired.IsScalar() {
		desired = withoutNulls(w.keepIgnored(desired, live))
	}
	if w.same(at, desired, live) || w.accepts(at, desired, live) {
		return live
	}
	if !at.free {
		desired = w.literal(at, desired)
	}
	w.change(at, live, desired, "")
	return desired
}

// add gives a value that the live resource lacks.
func (w *walker) add(at *cursor, desired, live *document.Node) *document.Node {
	says := w.says(at.site, desired)
	if says && desired.Is(document.Object) && len(desired.Fields) > 0 && !at.free && at.createOnlyBelow {
		// Going member by member names the one that forces a replacement.
		if merged := w.object(at, desired, document.NewObject(), nil); len(merged.Fields) > 0 {
			return merged
		}
		return live
	}
	if says && !w.accepts(at, desired, nil) {
		value := w.literal(at, desired)
		w.change(at, nil, value, "")
		return value
	}
	if at.writeOnlyBelow && !w.probing {
		sent := len(w.out.Resent) + len(w.out.Changes)
		if value := w.literal(at, desired); len(w.out.Resent)+len(w.out.Changes) > sent {
			return value
		}
	}
	return live
}

// remove takes a live value away, if there is one.
func (w *walker) remove(at *cursor, live *document.Node, note string) *document.Node {
	if at.blank(live) {
		return live
	}
	if at.tags && (at.holdsOwnedTag(live) || w.shelters(live)) {
		return w.container(at, &document.Node{Kind: live.Kind}, live, nil)
	}
	if w.accepts(at, nil, live) {
		return live
	}
	if at.required && !w.probing {
		w.out.refuse("%s is required, so it cannot be removed", at.label())
	}
	w.change(at, live, nil, note)
	return nil
}

// says reports whether a desired value differs from no value at all, as far as a read can tell.
func (w *walker) says(s *site, n *document.Node) bool {
	switch {
	case s.readOnly || s.writeOnly || w.ignored[n] || s.blank(n) || s.isOwnedTag(n):
		return false
	case n.Is(document.List):
		return s.free || slices.ContainsFunc(n.Items, func(item *document.Node) bool {
			return !item.Is(document.Null) && !w.ignored[item] && !s.itemSite().isOwnedTag(item)
		})
	case len(n.Fields) == 0:
		return true
	case s.free:
		return slices.ContainsFunc(n.Fields, func(f document.Field) bool { return !f.Value.Is(document.Null) && !w.ignored[f.Value] })
	}
	return slices.ContainsFunc(n.Fields, func(f document.Field) bool { return w.says(s.memberSite(f.Key), f.Value) })
}

// literal gives a desired value as it is sent where there is nothing to merge it with.
func (w *walker) literal(at *cursor, n *document.Node) *document.Node {
	switch {
	case w.probing:
		return n
	case n.Is(document.Null) || w.ignored[n] || at.readOnly && !at.required || at.isOwnedTag(n):
		return nil
	case at.writeOnly && !at.parent.writeOnly:
		return w.writeOnly(at, n, nil)
	case at.writeOnly && w.holdBack(at):
		return nil
	}
	return w.contents(at, n)
}

func (w *walker) contents(at *cursor, n *document.Node) *document.Node {
	if at.free && !at.createOnlyBelow || w.opened[n] != nil {
		return withoutNulls(w.keepIgnored(n, nil))
	}
	out := *n
	out.Items, out.Fields = nil, nil
	key := at.keyOf(n.Items)
	for i, item := range n.Items {
		if item = w.literal(at.itemAt(i, i, key, item), item); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	w.noteIncomplete(at, n)
	twins := at.copiesIn(n)
	for _, f := range n.Fields {
		if slices.Contains(twins, f.Key) {
			continue
		}
		if f.Value = w.literal(at.member(f.Key, n, nil), f.Value); f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	return &out
}

// noteIncomplete warns of a new object that lacks a required member, which has no live one to come from.
func (w *walker) noteIncomplete(at *cursor, n *document.Node) {
	if !n.Is(document.Object) || at.shape == nil {
		return
	}
	for _, name := range at.shape.Required {
		if s := at.memberSite(name); !given(n, name) && !s.readOnly && s.writeOnly == at.writeOnly {
			w.held = append(w.held, at.label()+" lacks "+name+", which is required, so the service may refuse it")
		}
	}
}

// change records a difference.
func (w *walker) change(at *cursor, before, after *document.Node, note string) {
	if w.differs = true; !w.probing {
		w.out.Changes = append(w.out.Changes, describe(at, before, after, note))
	}
}

func describe(at *cursor, before, after *document.Node, note string) Change {
	moves := func(below bool, marked func(*site) bool) bool {
		return marked(at.site) || below && !slices.Equal(at.values(before, marked), at.values(after, marked))
	}
	return Change{
		Path: at.path(), Label: at.label(), Before: before, After: after, Note: note,
		Unknown:     after.HasUnknown(),
		Forces:      moves(at.createOnlyBelow, func(s *site) bool { return s.createOnly }),
		Conditional: moves(at.conditionalBelow, func(s *site) bool { return s.conditional }),
		Tag:         at.parent.tags && at.item != nil,
	}
}

// values lists, in a form to compare, the values within n at the sites that marked picks.
func (s *site) values(n *document.Node, marked func(*site) bool) []string {
	var found []string
	s.visit(n, func(s *site, n *document.Node) bool {
		if marked(s) && !s.blank(n) {
			found = append(found, s.pattern.Pointer()+n.Canonical())
		}
		return !marked(s)
	})
	slices.Sort(found)
	return found
}
