// Package invent makes up the values that AWS chooses for a resource: missing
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

// Setting is where and when a resource is made. Equal settings give equal values.
type Setting struct {
	Partition, Region, Account string
	Now                        time.Time
	// Serial must differ from one resource of a region to the next.
	Serial int64
	// Again says that the last identifier was taken, so it should not be made from a name.
	Again bool
}

// Inventor makes values for one type. It is safe for concurrent use.
type Inventor struct {
	typ                 *schema.Type
	rules               []rule
	service, kind, word string
	roles               map[string][]string // the top-level properties that hold the resource's id, name and arn
}

// For returns the inventor of a type.
func For(t *schema.Type) *Inventor {
	parts := strings.Split(t.Name, "::")
	in := &Inventor{
		typ: t, rules: rulesOf(t.Name), roles: map[string][]string{},
		service: strings.ToLower(parts[1]), kind: kebab(parts[2]), word: strings.ToLower(parts[2]),
	}
	if named := in.exactly(".service"); named != nil {
		in.service = named[0]
	}
	for _, name := range t.Root().Names() {
		if role := in.role(name); role == "name" || role != "" && t.ReadOnly.Has(document.Path{name}) {
			in.roles[role] = append(in.roles[role], name)
		}
	}
	// An input called Id or Arn is some other resource's, unless it identifies one that has no other.
	for _, p := range t.Identifier {
		if role := in.role(p[0]); role != "" && in.roles[role] == nil {
			in.roles[role] = p[:1:1]
		}
	}
	return in
}

// maker fills in one resource.
type maker struct {
	*Inventor
	Setting
	doc      *document.Node
	random   *rand.Rand
	own      map[string]string // the id, name and arn, once chosen
	underway []string          // the properties being made, to stop a format that names itself
}

func (in *Inventor) start(properties *document.Node, at Setting) *maker {
	seed := fnv.New64a()
	seed.Write([]byte(at.Region + in.typ.Name))
	return &maker{
		Inventor: in, Setting: at, doc: properties, own: map[string]string{},
		random: rand.New(rand.NewPCG(seed.Sum64(), uint64(at.Serial))),
	}
}

// Complete adds, in place, the missing parts of the identifier and the missing
// read-only values. It returns the identifier.
func (in *Inventor) Complete(properties *document.Node, at Setting) string {
	m := in.start(properties, at)
	parts := make([]string, len(in.typ.Identifier))
	for i, p := range in.typ.Identifier {
		m.fill(m.doc, in.typ.Root(), nil, p, true)
		if part := properties.Find(p); part.IsScalar() {
			parts[i] = part.Text
		} else {
			parts[i] = part.JSON()
		}
	}
	for _, p := range in.typ.ReadOnly {
		m.fill(m.doc, in.typ.Root(), nil, p, false)
	}
	if len(parts) == 0 {
		return m.ownValue("id")
	}
	return strings.Join(parts, "|")
}

// FillNested adds the read-only values that are missing below the top level,
// as in a list item that an update has added.
func (in *Inventor) FillNested(properties *document.Node, at Setting) {
	m := in.start(properties, at)
	for _, p := range in.typ.ReadOnly {
		if len(p) > 1 && properties.Get(p[0]) != nil {
			m.fill(m.doc, in.typ.Root(), nil, p, false)
		}
	}
}

// fill makes the value at rest, below the node n that stands at path at. Unless
// it is needed, it is made only where its parent exists or is all read-only.
func (m *maker) fill(n *document.Node, s *schema.Shape, at, rest document.Path, needed bool) {
	if rest[0] == "*" {
		for _, item := range n.Elements() {
			if len(rest) > 1 {
				m.fill(item, s.Item(), at.Key("*"), rest[1:], needed)
			}
		}
		return
	}
	name, here := rest[0], at.Key(rest[0])
	shape := s.Declared(name)
	if !n.Is(document.Object) || shape == nil && !needed {
		return
	}
	switch {
	case n.Get(name) != nil:
	case len(rest) == 1 && len(at) == 0:
		m.property(name)
	case len(rest) == 1:
		n.Set(name, m.value(shape, here))
	case rest[1] != "*" && (needed || m.allReadOnly(shape, here)):
		n.Set(name, document.NewObject())
	}
	if len(rest) > 1 {
		m.fill(n.Get(name), shape, here, rest[1:], needed)
	}
}

func (m *maker) allReadOnly(s *schema.Shape, at document.Path) bool {
	return len(s.Names()) > 0 && !slices.ContainsFunc(s.Names(), func(name string) bool { return !m.typ.ReadOnly.Covers(at.Key(name)) })
}

// property returns a top-level property's text, after making the property if it is missing.
func (m *maker) property(name string) string {
	if m.doc.Get(name) == nil && !slices.Contains(m.underway, name) {
		m.underway = append(m.underway, name)
		value := m.value(m.typ.Root().Declared(name), document.Path{name})
		m.underway = m.underway[:len(m.underway)-1]
		if m.typ.Root().Declared(name) == nil && !m.identifies(document.Path{name}) {
			return value.Scalar() // a format written for another version of the schema
		}
		m.doc.Set(name, value)
	}
	return m.doc.Get(name).Scalar()
}

func (m *maker) identifies(p document.Path) bool { return schema.PathSet(m.typ.Identifier).Has(p) }

// held is the resource's id, name or arn if it has been given or chosen, and otherwise "".
func (m *maker) held(role string) string {
	for _, name := range m.roles[role] {
		if text := m.visible(name); text != "" {
			return text
		}
	}
	return m.own[role]
}

// visible keeps write-only values out of the values made from them.
func (m *maker) visible(name string) string {
	if p := (document.Path{name}); m.typ.WriteOnly.Covers(p) && !m.identifies(p) {
		return ""
	}
	return m.doc.Get(name).Scalar()
}

// ownValue returns the resource's id, name or arn, choosing it if need be.
func (m *maker) ownValue(role string) string {
	for _, name := range m.roles[role] {
		if p := (document.Path{name}); m.held(role) == "" && (m.identifies(p) || m.typ.ReadOnly.Has(p)) {
			m.property(name)
		}
	}
	if m.held(role) == "" {
		m.own[role] = m.expand(m.exactly("." + role)[0], role)
	}
	return m.held(role)
}

// key is what ends the resource's ARN: the plain parts of its identifier, or else its id or name.
func (m *maker) key() string {
	var parts []string
	for _, p := range m.typ.Identifier {
		if _, last := splitLast(kebab(p[0])); len(p) == 1 && last != "arn" {
			if text := m.property(p[0]); text != "" && !strings.HasPrefix(text, "arn:") {
				parts = append(parts, strings.TrimPrefix(text, "/"))
			}
		}
	}
	switch name := m.held("name"); {
	case parts != nil:
		return strings.Join(parts, "/")
	case name != "" && m.roles["id"] == nil && !m.Again:
		return name
	}
	return m.ownValue("id")
}
