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
	fullDepth       = 3  // below it, only required members are generated
	maxDepth        = 12 // stops a schema that requires itself
	maxItems        = 100
	maxStringLength = 4096
)

// value generates the value at path p.
func (b *builder) value(s *schema.Shape, p document.Path) *document.Node {
	if values := s.Enum(); len(values) > 0 {
		return healthyValue(s, values).Clone()
	}
	switch {
	case s.Wants("string"), len(s.TypeNames()) == 0 && len(s.Names()) == 0:
		return document.NewString(b.text(s, p))
	case s.Wants("integer") || s.Wants("number"):
		return b.number(s, p)
	case s.Wants("boolean"):
		return document.NewBool(keyword(s, "default").Scalar() == "true")
	case s.Wants("array"):
		return b.list(s, p)
	}
	return b.object(s, p)
}

// healthyValue picks from an enum the value that a resource has when all is well.
func healthyValue(s *schema.Shape, values []*document.Node) *document.Node {
	preferred := []string{
		keyword(s, "default").Scalar(),
		"ACTIVE", "AVAILABLE", "READY", "RUNNING", "CREATE_COMPLETE", "CREATED", "SUCCEEDED", "SUCCESS",
		"COMPLETED", "COMPLETE", "DEPLOYED", "ENABLED", "ASSOCIATED", "HEALTHY", "IN_SERVICE", "INSERVICE",
	}
	for _, want := range preferred {
		for _, value := range values {
			if want != "" && strings.EqualFold(value.Text, want) {
				return value
			}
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

func numberKeyword(s *schema.Shape, name string, fallback float64) float64 {
	if n, err := strconv.ParseFloat(keyword(s, name).Scalar(), 64); err == nil {
		return n
	}
	return fallback
}

// nameOf is the last name in a path, in the singular for a list's item.
func nameOf(p document.Path) string {
	if last := len(p) - 1; p[last] == "*" && last > 0 {
		return singular(nameOf(p[:last]))
	}
	return p[len(p)-1]
}

// formats lists the formats to try for the value at p, best first.
func (b *builder) formats(s *schema.Shape, p document.Path) []string {
	name := nameOf(p)
	if p[len(p)-1] == "*" && len(p) > 1 {
		p = p[:len(p)-1]
	}
	formats := b.formatsByName(p[len(p)-1])
	if keyword(s, "format").Scalar() == "date-time" {
		return append(formats, "{now}")
	}
	wantsARN := strings.HasPrefix(strings.TrimLeft(keyword(s, "pattern").Scalar(), "^("), "arn:")
	if _, last := splitLast(kebab(name)); wantsARN && last != "arn" {
		return append(formats, b.formatsBySuffix("Arn")...)
	}
	for _, role := range []string{"id", "name", "arn"} {
		if len(p) == 1 && slices.Contains(b.roles[role], name) {
			if b.knownValue(role) != "" && (!b.Retry || role != "name") {
				formats = append(formats, "{"+role+"}")
			}
			if slices.Contains(b.formatsBySuffix(name), "{account}") { // a setting of the whole account
				formats = append(formats, "{account}")
			}
			return append(formats, b.formatsByName("."+role)...)
		}
	}
	return append(append(formats, b.formatsBySuffix(name)...), "{noun}-{lower:10}")
}

func (b *builder) text(s *schema.Shape, p document.Path) string {
	limits := limitsOf(s)
	if b.isIdentifier(p) {
		limits.minLength = max(limits.minLength, 1)
	}
	if given := keyword(s, "default"); given.Is(document.String) && limits.allows(given.Text) {
		return given.Text
	}
	first := ""
	for _, format := range b.applicable(b.formats(s, p)) {
		text := b.expand(format, nameOf(p))
		if limits.allows(text) {
			return text
		}
		if first == "" {
			first = text
		}
	}
	return b.fit(first, limits)
}

func (b *builder) number(s *schema.Shape, p document.Path) *document.Node {
	n := 1.0
	if b.isIdentifier(p) {
		n = float64(b.Serial)
	}
	for _, format := range b.applicable(b.formats(s, p)) {
		if i, err := strconv.ParseInt(b.expand(format, nameOf(p)), 10, 64); err == nil {
			n = float64(i)
			break
		}
	}
	low := max(math.Ceil(numberKeyword(s, "minimum", -1e15)), math.Floor(numberKeyword(s, "exclusiveMinimum", -1e15))+1)
	high := min(math.Floor(numberKeyword(s, "maximum", 1e15)), math.Ceil(numberKeyword(s, "exclusiveMaximum", 1e15))-1)
	if n < low && low > 0 {
		n += low - 1
	}
	return document.NewInt(int64(max(low, min(n, high))))
}

// list has at least one item, so that a template can select it, unless it is a list of errors.
func (b *builder) list(s *schema.Shape, p document.Path) *document.Node {
	length := float64(b.wantedLength(nameOf(p)))
	name := strings.ToLower(nameOf(p))
	holdsErrors := strings.Contains(name, "error") || strings.Contains(name, "fail") ||
		strings.Contains(name, "reason") || strings.Contains(name, "message")
	if len(p) > fullDepth || holdsErrors {
		length = 0
	}
	length = min(max(length, numberKeyword(s, "minItems", 0)), numberKeyword(s, "maxItems", maxItems), maxItems)
	list := document.NewList()
	outer := b.item
	for i := 0; i < int(length) && len(p) < maxDepth; i++ {
		b.item = i
		list.Items = append(list.Items, b.value(s.Item(), p.Key("*")))
	}
	b.item = outer
	return list
}

func (b *builder) wantedLength(name string) int {
	for _, format := range slices.Concat(b.formatsByName(name+"#"), b.formatsBySuffix(name+"#")) {
		if n, _ := strconv.Atoi(b.expand(format, name)); n > 0 {
			return n
		}
	}
	return 1
}

// object takes the first of several alternatives.
func (b *builder) object(s *schema.Shape, p document.Path) *document.Node {
	out := document.NewObject()
	if s == nil || len(p) >= maxDepth {
		return out
	}
	names := s.Required
	for _, branch := range slices.Concat(s.AllOf, s.OneOf[:min(1, len(s.OneOf))], s.AnyOf[:min(1, len(s.AnyOf))]) {
		names = slices.Concat(names, branch.Required)
	}
	offered := s.Names()
	if len(s.OneOf) > 0 {
		offered = s.OneOf[0].Names()
	}
	if len(p) <= fullDepth {
		names = slices.Concat(names, offered)
	}
	for _, name := range names {
		if out.Get(name) == nil && float64(len(out.Fields)) < numberKeyword(s, "maxProperties", math.MaxInt32) {
			out.Set(name, b.value(s.Declared(name), p.Key(name)))
		}
	}
	return out
}
