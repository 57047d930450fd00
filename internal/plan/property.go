package plan

import (
	"slices"
	"sync"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// typeInfo is a type's schema with the entries of the data file that cover it.
type typeInfo struct {
	typ       *schema.Type
	updatable bool // it has an update handler, or may have
	typeRules
}

// typeRules is what the data file says of one type.
type typeRules struct {
	typeQuirks quirks.Entries
	names      map[quirks.Rule]quirks.Patterns // the arguments of the naming rules
	ownedTags  quirks.Patterns
}

// property is what the schema and the data file say about one path in a type.
// All the items of a list share one. Those below it are made on first use.
type property struct {
	*typeInfo
	enclosing *property     // nil at the root
	pattern   document.Path // with * for list items
	shape     *schema.Shape
	quirks    quirks.Entries

	// These are set at a path that the schema marks, and everywhere under it.
	readOnly, writeOnly, createOnly, conditional bool
	// These are set when the schema marks a path under this one.
	readOnlyBelow, writeOnlyBelow, createOnlyBelow, conditionalBelow bool

	required bool
	tags     bool // a list or map of tags
	freeForm bool // JSON that the schema does not describe
	freeKey  bool // a member that the schema does not name
	verbatim bool // the user's own text, which AWS has no reason to respell

	// These come from the naming rules, and hold for a list's items too.
	isChoice, isHost, isPrincipal bool

	spellings  []string
	omitted    []*document.Node // values that mean the same as no value
	transforms []*transform

	members map[string]*property
	items   *property
}

// rulesByType spares each resource of a template the search through the data file.
var rulesByType sync.Map

func rootOf(t *schema.Type) *property {
	rules, found := rulesByType.Load(t.Name)
	if !found {
		rules, _ = rulesByType.LoadOrStore(t.Name, rulesFor(t.Name, quirks.All()))
	}
	return rootWith(t, rules.(typeRules))
}

func rulesFor(typeName string, entries quirks.Entries) typeRules {
	entries = entries.For(typeName)
	rules := typeRules{entries, map[quirks.Rule]quirks.Patterns{}, entries.Words(quirks.OwnedTags)}
	for _, e := range filter(entries, quirks.Entry.IsNaming) {
		rules.names[e.Rule] = append(rules.names[e.Rule], e.Words()...)
	}
	return rules
}

func rootWith(t *schema.Type, rules typeRules) *property {
	return &property{
		typeInfo:        &typeInfo{typ: t, updatable: !t.Lacks(schema.Update), typeRules: rules},
		shape:           t.Root(),
		quirks:          rules.typeQuirks.At(nil),
		createOnlyBelow: len(t.CreateOnly) > 0,
		writeOnlyBelow:  len(t.WriteOnly) > 0,
	}
}

func (p *property) member(name string) *property {
	if cached, ok := p.members[name]; ok {
		return cached
	}
	kind := declaredStep
	if p.shape.Declared(name) == nil {
		kind = mapKey
	}
	child := p.newChild(name, p.shape.Member(name), kind)
	child.required = p.shape.Requires(name)
	child.verbatim = p.tags || p.isTag() || kind == mapKey || p.names[quirks.Verbatim].Match(name)
	child.freeKey = kind == mapKey
	if !child.changesInPlace() {
		child.isChoice = p.names[quirks.Choice].Match(name) && !p.names[quirks.OpenChoice].Match(name)
		child.isHost = p.names[quirks.Host].Match(name)
	}
	child.isPrincipal = p.names[quirks.Principal].Match(name)
	if p.members == nil {
		p.members = map[string]*property{}
	}
	p.members[name] = child
	return child
}

func (p *property) item() *property {
	if p.items == nil {
		p.items = p.newChild("*", p.shape.Item(), declaredStep)
		p.items.verbatim = p.verbatim || p.tags
		p.items.isChoice, p.items.isHost, p.items.isPrincipal = p.isChoice, p.isHost, p.isPrincipal
	}
	return p.items
}

// stepKind says who chose the last step of a path.
type stepKind int

const (
	declaredStep stepKind = iota // a member that the schema names, or a list item
	mapKey                       // the user's own word, so no quirk goes by it
)

func (p *property) newChild(step string, shape *schema.Shape, kind stepKind) *property {
	t, path := p.typ, p.pattern.Key(step)
	eachItem := path.Key("*")
	isEachItem := func(q document.Path) bool { return slices.Equal(q, eachItem) }
	// A mark on every item of a list is a mark on the list.
	markedIn := func(set schema.PathSet) bool { return set.Covers(path) || slices.ContainsFunc(set, isEachItem) }
	readOnly := t.ReadOnly.Has(path) || (shape.Wants("array") && t.ReadOnly.Has(eachItem))
	child := &property{
		typeInfo:  p.typeInfo,
		enclosing: p,
		pattern:   path,
		shape:     shape,

		readOnly:    p.readOnly || (readOnly && !t.CreateOnly.Has(path)),
		writeOnly:   markedIn(t.WriteOnly),
		createOnly:  markedIn(t.CreateOnly),
		conditional: markedIn(t.ConditionalCreateOnly),

		readOnlyBelow:    t.ReadOnly.Below(path),
		writeOnlyBelow:   t.WriteOnly.Below(path),
		createOnlyBelow:  t.CreateOnly.Below(path),
		conditionalBelow: t.ConditionalCreateOnly.Below(path),
	}
	if kind == declaredStep {
		child.tags = t.IsTags(path)
		child.quirks = p.typeQuirks.At(path)
	} else {
		child.quirks = p.typeQuirks.At(p.pattern.Key("*")).Of(quirks.Synonyms)
	}
	child.freeForm = !child.tags && shape.IsFreeForm() && !child.writeOnlyBelow && !child.readOnlyBelow
	child.spellings = child.quirks.Words(quirks.Spelling)
	for _, e := range child.quirks.Of(quirks.Omitted) {
		child.omitted = append(child.omitted, e.With)
	}
	child.transforms = child.findTransforms()
	return child
}

func (p *property) name() string { return p.pattern[len(p.pattern)-1] }

func (p *property) hasQuirk(rule quirks.Rule) bool {
	return slices.ContainsFunc(p.quirks, func(e quirks.Entry) bool { return e.Rule == rule })
}

// isListItem reports whether p stands for the items of a list.
func (p *property) isListItem() bool { return p.enclosing != nil && p.enclosing.items == p }

// isImmutable reports whether an update should leave the value just as it is unless told otherwise.
func (p *property) isImmutable() bool { return p.readOnly || p.mayBeCreateOnly() }

func (p *property) mayBeCreateOnly() bool { return p.createOnly || p.conditional }

// meansAbsent reports whether a value means the same as no value.
func (p *property) meansAbsent(n *document.Node) bool {
	switch {
	case n == nil || isNull(n):
		return true
	case n.Is(document.List) && all(n.Items, isNull):
		return true
	case n.Is(document.Object) && len(n.Fields) == 0 && (p.tags || p.shape.IsMap()):
		return true
	}
	return containsEqual(p.omitted, n)
}

// walk calls visit on n and, while visit returns true, on what it holds. It does not enter free-form JSON.
func (p *property) walk(n *document.Node, visit func(*property, *document.Node) bool) {
	if n == nil || !visit(p, n) || p.freeForm {
		return
	}
	for _, item := range n.Items {
		p.item().walk(item, visit)
	}
	for _, f := range n.Fields {
		p.member(f.Key).walk(f.Value, visit)
	}
}

// without copies n, leaving out each value that drop picks.
func (p *property) without(n *document.Node, drop func(*property, *document.Node) bool) *document.Node {
	if n == nil || drop(p, n) {
		return nil
	}
	if p.freeForm || n.IsScalar() {
		return n
	}
	out := withoutChildren(n)
	for _, item := range n.Items {
		appendItem(out, p.item().without(item, drop))
	}
	for _, f := range n.Fields {
		appendField(out, f, p.member(f.Key).without(f.Value, drop))
	}
	return out
}

// valuesAt lists, in a form to compare, the values within n at the properties that pick accepts.
func (p *property) valuesAt(n *document.Node, pick func(*property) bool) []string {
	var found []string
	p.walk(n, func(p *property, n *document.Node) bool {
		if pick(p) && !p.meansAbsent(n) {
			found = append(found, p.pattern.Pointer()+n.Canonical())
		}
		return !pick(p)
	})
	slices.Sort(found)
	return found
}
