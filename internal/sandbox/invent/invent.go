// Package invent generates the values that AWS chooses for a resource: missing
// parts of its identifier, and its read-only properties. They look like AWS's
// and fit their own schema, since templates feed them into other resources.
package invent

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Options holds where and when a resource is created. Equal options give equal values.
type Options struct {
	Partition, Region, Account string
	Now                        time.Time
	// Serial must differ from one resource of a region to the next.
	Serial int64
	// Retry says that the last identifier was taken, so it should not be made from a name.
	Retry bool
	// NextRevision counts the revisions of a family, such as a task definition's. Nil gives each the first.
	NextRevision func(family string) int64
}

// Generator generates values for one type. It is safe for concurrent use.
type Generator struct {
	typ                 *schema.Type
	rules               []rule // the lines of formats.txt that apply to the type
	service, kind, word string // the values of {service}, {kind} and {word} in a format
	// roles maps "id", "name" and "arn" to the top-level properties that hold the resource's own.
	roles map[string][]string
}

// New returns the generator for a type.
func New(t *schema.Type) *Generator {
	parts := strings.Split(t.Name, "::")
	g := &Generator{
		typ:     t,
		rules:   rulesOf(t.Name),
		service: strings.ToLower(parts[1]),
		kind:    kebab(parts[2]),
		word:    strings.ToLower(parts[2]),
		roles:   map[string][]string{},
	}
	if named := g.formatsByName(".service"); named != nil {
		g.service = named[0]
	}
	for _, name := range t.Root().Names() {
		role := g.role(name)
		if role == "name" || (role != "" && t.ReadOnly.Has(document.Path{name})) {
			g.roles[role] = append(g.roles[role], name)
		}
	}
	// An input called Id or Arn is some other resource's, unless it identifies one that has no other.
	for _, p := range t.Identifier {
		if role := g.role(p[0]); role != "" && g.roles[role] == nil {
			g.roles[role] = p[:1:1]
		}
	}
	return g
}

// Own lists the top-level properties that hold the resource's own "id", "name" or "arn".
func (g *Generator) Own(role string) []string { return g.roles[role] }

// ARN returns the ARN that a resource was given by the service, or "" if its type has none.
func (g *Generator) ARN(properties *document.Node) string {
	for _, name := range g.roles["arn"] {
		if g.typ.ReadOnly.Has(document.Path{name}) {
			return properties.Get(name).Scalar()
		}
	}
	return ""
}

// builder holds one resource while its missing values are generated.
type builder struct {
	*Generator
	Options
	doc        *document.Node
	random     *rand.Rand
	own        map[string]string // the id, name, arn and revision, once chosen
	inProgress []string          // the properties being generated, to stop a format that names itself
	item       int               // the index of the list item being generated
}

func (g *Generator) newBuilder(properties *document.Node, opts Options) *builder {
	seed := fnv.New64a()
	seed.Write([]byte(opts.Region + g.typ.Name))
	return &builder{
		Generator: g,
		Options:   opts,
		doc:       properties,
		random:    rand.New(rand.NewPCG(seed.Sum64(), uint64(opts.Serial))),
		own:       map[string]string{},
	}
}

// Complete adds, in place, the missing parts of the identifier, the inputs that AWS
// chooses when they are left out, and the missing read-only values. It returns the identifier.
func (g *Generator) Complete(properties *document.Node, opts Options) string {
	b := g.newBuilder(properties, opts)
	parts := make([]string, len(g.typ.Identifier))
	for i, p := range g.typ.Identifier {
		b.fill(b.doc, g.typ.Root(), nil, p, required)
		if part := properties.Find(p); part.IsScalar() {
			parts[i] = part.Text
		} else {
			parts[i] = part.JSON()
		}
	}
	for _, r := range g.rules {
		if r.isInput && b.applies(r.format) {
			b.property(r.property)
		}
	}
	for _, p := range g.typ.ReadOnly {
		b.fill(b.doc, g.typ.Root(), nil, p, optional)
	}
	if len(parts) == 0 {
		return b.ownValue("id")
	}
	return strings.Join(parts, "|")
}

// FillNested adds the read-only values that are missing below the top level,
// as in a list item that an update has added.
func (g *Generator) FillNested(properties *document.Node, opts Options) {
	b := g.newBuilder(properties, opts)
	for _, p := range g.typ.ReadOnly {
		if len(p) > 1 && properties.Get(p[0]) != nil {
			b.fill(b.doc, g.typ.Root(), nil, p, optional)
		}
	}
}

// presence says when fill generates a value.
type presence int

const (
	required presence = iota // always, with any missing parents
	optional                 // if the schema declares it, and its parent exists or is all read-only
)

// fill generates the value at the relative path rest, below the node n whose own path is at.
func (b *builder) fill(n *document.Node, s *schema.Shape, at, rest document.Path, need presence) {
	if rest[0] == "*" {
		for _, item := range n.Elements() {
			if len(rest) > 1 {
				b.fill(item, s.Item(), at.Key("*"), rest[1:], need)
			}
		}
		return
	}
	name := rest[0]
	here := at.Key(name)
	shape := s.Declared(name)
	if !n.Is(document.Object) || (shape == nil && need == optional) {
		return
	}
	switch {
	case n.Get(name) != nil:
	case len(rest) == 1 && len(at) == 0:
		b.property(name)
	case len(rest) == 1:
		n.Set(name, b.value(shape, here))
	case rest[1] != "*" && (need == required || b.allReadOnly(shape, here)):
		n.Set(name, document.NewObject())
	}
	if len(rest) > 1 {
		b.fill(n.Get(name), shape, here, rest[1:], need)
	}
}

func (b *builder) allReadOnly(s *schema.Shape, at document.Path) bool {
	writable := func(name string) bool { return !b.typ.ReadOnly.Covers(at.Key(name)) }
	return len(s.Names()) > 0 && !slices.ContainsFunc(s.Names(), writable)
}

// property returns a top-level property's text, after generating the property if it is missing.
func (b *builder) property(name string) string {
	if b.doc.Get(name) == nil && !slices.Contains(b.inProgress, name) {
		b.inProgress = append(b.inProgress, name)
		value := b.value(b.typ.Root().Declared(name), document.Path{name})
		b.inProgress = b.inProgress[:len(b.inProgress)-1]
		if b.typ.Root().Declared(name) == nil && !b.isIdentifier(document.Path{name}) {
			return value.Scalar() // a format written for another version of the schema
		}
		b.doc.Set(name, value)
	}
	return b.doc.Get(name).Scalar()
}

func (b *builder) isIdentifier(p document.Path) bool { return schema.PathSet(b.typ.Identifier).Has(p) }

// knownValue is the resource's id, name or arn if it has been given or chosen, and otherwise "".
func (b *builder) knownValue(role string) string {
	for _, name := range b.roles[role] {
		if text := b.readableText(name); text != "" {
			return text
		}
	}
	return b.own[role]
}

// readableText returns a top-level property's text, or "" if it is write-only and so must not leak into other values.
func (b *builder) readableText(name string) string {
	if p := (document.Path{name}); b.typ.WriteOnly.Covers(p) && !b.isIdentifier(p) {
		return ""
	}
	return b.doc.Get(name).Scalar()
}

// ownValue returns the resource's id, name or arn, choosing it if need be.
func (b *builder) ownValue(role string) string {
	for _, name := range b.roles[role] {
		p := document.Path{name}
		if b.knownValue(role) == "" && (b.isIdentifier(p) || b.typ.ReadOnly.Has(p)) {
			b.property(name)
		}
	}
	if b.knownValue(role) == "" {
		b.own[role] = b.expand(b.applicable(b.formatsByName("." + role))[0], role)
	}
	return b.knownValue(role)
}

// key is what ends the resource's ARN: the plain parts of its identifier and, if the ARN is
// itself a part or there are no others, its name or id.
func (b *builder) key() string {
	var parts []string
	identifiedByARN := false
	for _, p := range b.typ.Identifier {
		_, last := splitLast(kebab(p[0]))
		switch {
		case last == "arn":
			identifiedByARN = identifiedByARN || b.typ.ReadOnly.Has(p)
		case len(p) == 1 && b.property(p[0]) != "":
			parts = append(parts, strings.TrimPrefix(NameInARN(b.property(p[0])), "/"))
		}
	}
	switch name := b.knownValue("name"); {
	case b.Retry && parts != nil:
		parts = append(parts, b.randomText("lower", 10))
	case parts != nil && !identifiedByARN:
	case name != "" && b.roles["id"] == nil && !b.Retry:
		parts = append(parts, name)
	default:
		parts = append(parts, b.ownValue("id"))
	}
	return strings.Join(slices.Compact(parts), "/")
}
