package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// model is a type with its quirks.
type model struct {
	t         *schema.Type
	quirks    quirks.Entries
	names     map[quirks.Rule]quirks.Patterns // the arguments of the naming rules
	ownedTags quirks.Patterns
	root      *site
}

func newModel(t *schema.Type) *model { return modelWith(t, quirks.All()) }

func modelWith(t *schema.Type, entries quirks.Entries) *model {
	m := &model{t: t, quirks: entries.For(t.Name), names: map[quirks.Rule]quirks.Patterns{}}
	m.ownedTags = m.quirks.Words(quirks.OwnedTags)
	for _, e := range filter(m.quirks, quirks.Entry.IsNaming) {
		m.names[e.Rule] = append(m.names[e.Rule], e.Words()...)
	}
	m.root = &site{
		model: m, shape: t.Root(), facts: m.quirks.At(nil),
		createOnlyBelow: len(t.CreateOnly) > 0, writeOnlyBelow: len(t.WriteOnly) > 0,
	}
	return m
}

// ownsTag reports whether AWS or one of its services put the tag there.
func (m *model) ownsTag(key string) bool {
	return len(key) >= 4 && strings.EqualFold(key[:4], "aws:") || m.ownedTags.Match(key)
}

// site is what is known of one place in a type. All the items of a list share one.
type site struct {
	*model
	above   *site
	pattern document.Path // with * for list items
	shape   *schema.Shape
	facts   quirks.Entries

	// Each of these also holds under a path that the schema marks.
	readOnly, writeOnly, createOnly, conditional bool
	// These hold above one.
	readOnlyBelow, writeOnlyBelow, createOnlyBelow, conditionalBelow bool

	required bool
	tags     bool // a list or map of tags
	free     bool // free-form JSON
	verbatim bool // the user's own text, which AWS has no reason to respell

	spellings  []string
	omitted    []*document.Node
	transforms []*transform

	members map[string]*site
	items   *site
}

func (s *site) memberSite(name string) *site {
	if known, ok := s.members[name]; ok {
		return known
	}
	declared := s.shape.Declared(name) != nil
	child := s.newSite(name, s.shape.Member(name), declared)
	child.required = s.shape.Requires(name)
	child.verbatim = s.verbatim && s.above != nil && s.above.tags || s.tags || !declared || s.names[quirks.Verbatim].Match(name)
	if s.members == nil {
		s.members = map[string]*site{}
	}
	s.members[name] = child
	return child
}

func (s *site) itemSite() *site {
	if s.items == nil {
		s.items = s.newSite("*", s.shape.Item(), true)
		s.items.verbatim = s.verbatim || s.tags
	}
	return s.items
}

// newSite makes a site under s. A key of a map is the user's, so no quirk goes by its name.
func (s *site) newSite(step string, shape *schema.Shape, declared bool) *site {
	t, p := s.t, s.pattern.Key(step)
	c := &site{model: s.model, above: s, pattern: p, shape: shape}
	// A mark on every item of a list is a mark on the list.
	marked := func(set schema.PathSet) bool {
		return set.Covers(p) || slices.ContainsFunc(set, func(q document.Path) bool { return slices.Equal(q, p.Key("*")) })
	}
	c.createOnly, c.conditional, c.writeOnly = marked(t.CreateOnly), marked(t.ConditionalCreateOnly), marked(t.WriteOnly)
	c.readOnly = s.readOnly || !t.CreateOnly.Has(p) && (t.ReadOnly.Has(p) || shape.Wants("array") && t.ReadOnly.Has(p.Key("*")))
	c.readOnlyBelow, c.writeOnlyBelow = t.ReadOnly.Below(p), t.WriteOnly.Below(p)
	c.createOnlyBelow, c.conditionalBelow = t.CreateOnly.Below(p), t.ConditionalCreateOnly.Below(p)
	c.tags = declared && t.IsTags(p)
	c.free = !c.tags && shape.IsFreeForm() && !c.writeOnlyBelow && !c.readOnlyBelow
	if declared {
		c.facts = s.quirks.At(p)
	}
	for _, e := range c.facts.Of(quirks.Spelling) {
		c.spellings = append(c.spellings, e.With.Scalar())
	}
	for _, e := range c.facts.Of(quirks.Omitted) {
		c.omitted = append(c.omitted, e.With)
	}
	c.transforms = c.findTransforms()
	return c
}

func (s *site) name() string { return s.pattern[len(s.pattern)-1] }

func (s *site) has(rule quirks.Rule) bool {
	return slices.ContainsFunc(s.facts, func(e quirks.Entry) bool { return e.Rule == rule })
}

// fixed reports whether an update should leave the value just as it is unless told otherwise.
func (s *site) fixed() bool { return s.readOnly || s.fixedByCreate() }

func (s *site) fixedByCreate() bool { return s.createOnly || s.conditional }

// visit calls see on n and, while see returns true, on what it holds.
func (s *site) visit(n *document.Node, see func(*site, *document.Node) bool) {
	if n == nil || !see(s, n) || s.free {
		return
	}
	for _, item := range n.Items {
		s.itemSite().visit(item, see)
	}
	for _, f := range n.Fields {
		s.memberSite(f.Key).visit(f.Value, see)
	}
}

// without copies n, leaving out each value that drop picks.
func (s *site) without(n *document.Node, drop func(*site, *document.Node) bool) *document.Node {
	if n == nil || drop(s, n) {
		return nil
	}
	if s.free || n.IsScalar() {
		return n
	}
	out := *n
	out.Items, out.Fields = nil, nil
	for _, item := range n.Items {
		if item = s.itemSite().without(item, drop); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	for _, f := range n.Fields {
		if f.Value = s.memberSite(f.Key).without(f.Value, drop); f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	return &out
}

// cursor is one value's place during a walk.
type cursor struct {
	*site
	parent *cursor
	// step is the key or the index in the live state, and source the same in the desired state.
	step, source string
	// key is the member that names this list item, and item holds it.
	key  string
	item *document.Node
	// desired and live are the objects that hold this value, for transforms to read.
	desired, live *document.Node
}

func (c *cursor) member(name string, desired, live *document.Node) *cursor {
	return &cursor{site: c.memberSite(name), parent: c, step: name, source: name, desired: desired, live: live}
}

func (c *cursor) path() document.Path {
	return c.collect(func(c *cursor) string { return c.step })
}

func (c *cursor) sourcePath() document.Path {
	return c.collect(func(c *cursor) string { return c.source })
}

func (c *cursor) collect(step func(*cursor) string) document.Path {
	p := make(document.Path, len(c.pattern))
	for i := len(p) - 1; i >= 0; i, c = i-1, c.parent {
		p[i] = step(c)
	}
	return p
}

// label writes the place as a user would in --set.
func (c *cursor) label() string {
	if c.parent == nil {
		return ""
	}
	before, name := c.parent.label(), c.step
	value := c.item.Get(c.key).Scalar()
	switch {
	case value != "" && c.parent.tags:
		name = value
	case value != "":
		if strings.ContainsAny(value, `]"'`) {
			value = document.NewString(value).JSON()
		}
		return before + "[" + c.key + "=" + value + "]"
	case c.isTagValue():
		return before
	}
	text := document.Path{name}.String()
	if before != "" && text[0] != '[' {
		before += "."
	}
	return before + text
}

func (c *cursor) isTagValue() bool {
	item := c.parent
	if item.parent == nil || !item.parent.tags || item.item.Get(item.key).Scalar() == "" {
		return false
	}
	_, value := item.parent.shape.TagMembers()
	return c.step == value
}

func (c *cursor) place() Place { return Place{c.path(), c.label()} }

func (c *cursor) sourcePlace() Place { return Place{c.sourcePath(), c.label()} }
