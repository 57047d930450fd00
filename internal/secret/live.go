package secret

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// shortest is the least length at which a secret is looked for inside other texts.
const shortest = 4

// MarkLive returns a read of a resource with its sensitive values marked. sent
// holds the desired states that the resource has had, with their marks, and
// others the secrets of the whole deployment, which another resource may have
// added to this one. live itself is not changed.
func MarkLive(t *schema.Type, live *document.Node, sent []*document.Node, others []string) *document.Node {
	m := marker{t: t, others: others, public: map[placedText]bool{}}
	for _, desired := range sent {
		m.learn(desired)
	}
	if len(m.places)+len(m.own)+len(others) == 0 {
		return live
	}
	live = live.Clone()
	live.Walk(func(p document.Path, n *document.Node) bool {
		n.Mark = document.Public
		if n.IsScalar() && m.isSensitive(p, n.Text) {
			n.Mark = document.Sensitive
		}
		return true
	})
	return live
}

// marker knows a secret by its text, and by its place, since AWS may hold an
// earlier value or a respelling there.
type marker struct {
	t           *schema.Type
	own, others []string
	places      schema.PathSet
	// public holds what was given openly, such as a secret's neighbours in a list.
	public map[placedText]bool
}

type placedText struct{ pointer, text string }

func (m *marker) learn(desired *document.Node) {
	m.own = append(m.own, desired.SensitiveTexts()...)
	desired.Walk(func(p document.Path, n *document.Node) bool {
		switch {
		case m.t.WriteOnly.Covers(p):
			return false
		case n.Mark == document.Sensitive:
			m.places = append(m.places, anyItem(p))
		case n.IsScalar():
			m.public[placedText{anyItem(p).Pointer(), n.Text}] = true
		}
		return true
	})
}

func (m *marker) isSensitive(p document.Path, text string) bool {
	public := m.public[placedText{anyItem(p).Pointer(), text}]
	switch {
	case m.places.Overlaps(p):
		return !public || slices.Contains(m.own, text)
	case public:
		return false
	case m.quotesAny(text, m.own):
		return true
	}
	// AWS builds a read-only value, such as an ARN, from this resource's own properties.
	return !m.t.ReadOnly.Covers(p) && m.quotesAny(text, m.others)
}

// quotesAny reports whether text holds one of the secrets, other than as part of a public value.
func (m *marker) quotesAny(text string, secrets []string) bool {
	return slices.ContainsFunc(secrets, func(secret string) bool {
		if len(secret) < shortest || !strings.Contains(text, secret) {
			return false
		}
		rest := text
		for given := range m.public {
			if strings.Contains(given.text, secret) {
				rest = strings.ReplaceAll(rest, given.text, "")
			}
		}
		return strings.Contains(rest, secret)
	})
}

// anyItem is p with each list index made to stand for any.
func anyItem(p document.Path) document.Path {
	p = slices.Clone(p)
	for i, step := range p {
		if document.IsInteger(step) {
			p[i] = "*"
		}
	}
	return p
}
