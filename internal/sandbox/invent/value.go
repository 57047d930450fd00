package invent

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

const (
	fullDepth    = 3  // below it, only required members are made
	deepest      = 12 // stops a schema that requires itself
	longestList  = 100
	longestValue = 4096
)

// value makes the value of the place p.
func (m *maker) value(s *schema.Shape, p document.Path) *document.Node {
	if values := s.Enum(); len(values) > 0 {
		return settled(s, values).Clone()
	}
	switch {
	case s.Wants("string") || len(s.TypeNames()) == 0 && len(s.Names()) == 0:
		return document.NewString(m.text(s, p))
	case s.Wants("integer") || s.Wants("number"):
		return m.number(s, p)
	case s.Wants("boolean"):
		return document.NewBool(keyword(s, "default").Scalar() == "true")
	case s.Wants("array"):
		return m.list(s, p)
	}
	return m.object(s, p)
}

// settled picks from an enum the value that a resource has when all is well.
func settled(s *schema.Shape, values []*document.Node) *document.Node {
	preferred := []string{
		keyword(s, "default").Scalar(), "ACTIVE", "AVAILABLE", "READY", "RUNNING", "CREATE_COMPLETE", "CREATED", "SUCCEEDED",
		"SUCCESS", "COMPLETED", "COMPLETE", "DEPLOYED", "ENABLED", "ASSOCIATED", "HEALTHY", "IN_SERVICE", "INSERVICE",
	}
	for _, want := range preferred {
		if i := slices.IndexFunc(values, func(v *document.Node) bool { return want != "" && strings.EqualFold(v.Text, want) }); i >= 0 {
			return values[i]
		}
	}
	return values[0]
}

// keyword reads a constraint from the shape, or from the first branch that has it.
func keyword(s *schema.Shape, name string) *document.Node {
	for _, v := range s.Variants() {
		if n := v.Node.Get(name); n != nil {
			return n
		}
	}
	return nil
}

func bound(s *schema.Shape, name string, otherwise float64) float64 {
	if n, err := strconv.ParseFloat(keyword(s, name).Scalar(), 64); err == nil {
		return n
	}
	return otherwise
}

// nameOf is the last name in a path, in the singular for a list's item.
func nameOf(p document.Path) string {
	if last := len(p) - 1; p[last] == "*" && last > 0 {
		return singular(nameOf(p[:last]))
	}
	return p[len(p)-1]
}

// formats lists what a place's value could look like, best first.
func (m *maker) formats(s *schema.Shape, p document.Path) []string {
	name := nameOf(p)
	if p[len(p)-1] == "*" && len(p) > 1 {
		p = p[:len(p)-1]
	}
	formats := m.exactly(p[len(p)-1])
	if keyword(s, "format").Scalar() == "date-time" {
		return append(formats, "{now}")
	}
	if _, last := splitLast(kebab(name)); last != "arn" && strings.HasPrefix(strings.TrimLeft(keyword(s, "pattern").Scalar(), "^("), "arn:") {
		return append(formats, m.byEnding("Arn")...)
	}
	for _, role := range []string{"id", "name", "arn"} {
		if len(p) == 1 && slices.Contains(m.roles[role], name) {
			if m.held(role) != "" && (!m.Again || role != "name") {
				formats = append(formats, "{"+role+"}")
			}
			if slices.Contains(m.byEnding(name), "{account}") { // a setting of the whole account
				formats = append(formats, "{account}")
			}
			return append(formats, m.exactly("."+role)...)
		}
	}
	return append(append(formats, m.byEnding(name)...), "{noun}-{lower:10}")
}

func (m *maker) text(s *schema.Shape, p document.Path) string {
	limits := limitsOf(s)
	if m.identifies(p) {
		limits.shortest = max(limits.shortest, 1)
	}
	if given := keyword(s, "default"); given.Is(document.String) && limits.allow(given.Text) {
		return given.Text
	}
	first := ""
	for _, format := range m.formats(s, p) {
		text := m.expand(format, nameOf(p))
		if limits.allow(text) {
			return text
		}
		if first == "" {
			first = text
		}
	}
	return m.bend(first, limits)
}

func (m *maker) number(s *schema.Shape, p document.Path) *document.Node {
	n := 1.0
	if m.identifies(p) {
		n = float64(m.Serial)
	}
	for _, format := range m.formats(s, p) {
		if i, err := strconv.ParseInt(m.expand(format, nameOf(p)), 10, 64); err == nil {
			n = float64(i)
			break
		}
	}
	low := max(math.Ceil(bound(s, "minimum", -1e15)), math.Floor(bound(s, "exclusiveMinimum", -1e15))+1)
	high := min(math.Floor(bound(s, "maximum", 1e15)), math.Ceil(bound(s, "exclusiveMaximum", 1e15))-1)
	if n < low && low > 0 {
		n += low - 1
	}
	return document.NewInt(int64(max(low, min(n, high))))
}

// list has one item, so that a template can select it, unless it reports trouble.
func (m *maker) list(s *schema.Shape, p document.Path) *document.Node {
	length := 1.0
	if name := strings.ToLower(nameOf(p)); len(p) > fullDepth || strings.Contains(name, "error") || strings.Contains(name, "fail") ||
		strings.Contains(name, "reason") || strings.Contains(name, "message") {
		length = 0
	}
	length = min(max(length, bound(s, "minItems", 0)), bound(s, "maxItems", longestList), longestList)
	list := document.NewList()
	for i := 0; i < int(length) && len(p) < deepest; i++ {
		list.Items = append(list.Items, m.value(s.Item(), p.Key("*")))
	}
	return list
}

// object takes the first of several alternatives.
func (m *maker) object(s *schema.Shape, p document.Path) *document.Node {
	out := document.NewObject()
	if s == nil || len(p) >= deepest {
		return out
	}
	required, offered := s.Required, s.Names()
	for _, branch := range slices.Concat(s.AllOf, s.OneOf[:min(1, len(s.OneOf))], s.AnyOf[:min(1, len(s.AnyOf))]) {
		required = slices.Concat(required, branch.Required)
	}
	if len(s.OneOf) > 0 {
		offered = s.OneOf[0].Names()
	}
	names := required
	if len(p) <= fullDepth {
		names = slices.Concat(required, offered)
	}
	for _, name := range names {
		if out.Get(name) == nil && float64(len(out.Fields)) < bound(s, "maxProperties", math.MaxInt32) {
			out.Set(name, m.value(s.Declared(name), p.Key(name)))
		}
	}
	return out
}
