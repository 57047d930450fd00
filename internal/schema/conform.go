package schema

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Conform returns a copy of a user's value, which stands at path at, with each
// scalar typed by the shape. Its findings are the problems that count
// even without validation: a blank, the mask, a number past the limit, and a
// CloudFormation function. Null and Unknown nodes pass through.
func (s *Shape) Conform(n *document.Node, at document.Path) (*document.Node, diag.List) {
	var c conformer
	typed := c.value(s, n, append(make(document.Path, 0, 16), at...), inProperties)
	return typed, c.problems
}

// conformer gathers the findings of one Conform.
type conformer struct{ problems diag.List }

// valueContext says what encloses a value.
type valueContext int

const (
	inProperties valueContext = iota
	inTemplate                // a template held as a value, where functions are just data
)

func (c *conformer) report(p document.Path, f diag.Finding) {
	c.problems = append(c.problems, f.WithPath(p.Pointer()))
}

// value returns a typed copy of n.
func (c *conformer) value(s *Shape, n *document.Node, p document.Path, where valueContext) *document.Node {
	if n == nil {
		return nil
	}
	out := *n
	switch n.Kind {
	case document.List:
		item := s.Item()
		out.Items = make([]*document.Node, len(n.Items))
		for i := range n.Items {
			out.Items[i] = c.value(item, n.Items[i], append(p, strconv.Itoa(i)), where)
		}
	case document.Object:
		if name, _, ok := n.Function(); ok && where == inProperties && (n.Short || !isOrdinaryKey(s, name)) {
			c.report(p, misplacedFunction(n, name))
			return &document.Node{Kind: document.Unknown, At: n.At}
		}
		if n.IsBracedWord() && n.Fields[0].At.IsHidden() { // a finding about its key would quote the secret
			c.report(p, diag.Errorf(n.At, "YAML reads the value of %s as an object", p).WithHint("put it in quotes"))
			return &document.Node{Kind: document.Unknown, At: n.At}
		}
		if n.Get("Resources").Is(document.Object) && s.IsFreeForm() {
			where = inTemplate
		}
		out.Fields = make([]document.Field, len(n.Fields))
		for i, f := range n.Fields {
			if s.Member(f.Key) == nil && diag.SoundsSecret(f.Key) {
				f.Value.Hide()
			}
			f.Value = c.value(s.Member(f.Key), f.Value, append(p, f.Key), where)
			out.Fields[i] = f
		}
	case document.Null:
		if n.Blank {
			c.report(p, diag.Errorf(n.At, "%s has no value", p).
				WithHint(`give it one, or write null to remove it or "" for empty text`))
			out.Kind = document.Unknown
		}
	case document.Unknown:
	default:
		retype(s, &out)
		if problem, found := scalarProblem(&out, p); found {
			c.report(p, problem)
			out.Kind = document.Unknown
		}
	}
	return &out
}

// isOrdinaryKey reports whether the shape takes a function's name as the key of a member.
func isOrdinaryKey(s *Shape, name string) bool {
	if s.Declared(name) != nil {
		return true
	}
	return name == "Ref" && s.IsMap()
}

func scalarProblem(n *document.Node, p document.Path) (diag.Finding, bool) {
	switch {
	case n.Kind == document.String && n.Text == diag.Mask:
		return diag.Errorf(n.At, "%s holds %s, the mask that stands for a hidden value", p, diag.Mask).
			WithHint("put the real value there, or remove the line"), true
	case n.Kind == document.Number && !document.NumberInRange(n.Text):
		return diag.Errorf(n.At, "the number in %s is past the limit of %d digits", p, document.MaxDigits), true
	}
	return diag.Finding{}, false
}

// retype converts a scalar, in place, to a type that the shape wants when that loses nothing.
func retype(s *Shape, n *document.Node) {
	types := s.TypeNames()
	wantsString := slices.Contains(types, "string")
	wantsBool := slices.Contains(types, "boolean")
	wantsInteger := slices.Contains(types, "integer")
	wantsNumber := slices.Contains(types, "number")
	spelling := n.Text
	if n.Raw != "" {
		spelling = n.Raw
	}
	switch {
	case n.Kind == document.String && wantsString, n.Kind == document.Bool && wantsBool:
		return
	case n.Kind == document.Number && wantsString && wantsNumber && spelling == n.Text:
		return
	case n.Kind == document.Number && wantsString && wantsInteger && isCanonicalInteger(spelling):
		return
	case wantsString:
		n.Kind, n.Text = document.String, spelling
		return
	}
	if number, ok := document.ParseNumber(spelling); ok && (wantsInteger || wantsNumber) {
		if !wantsNumber && document.IsInteger(number) {
			number = document.CanonicalNumber(number) // the service refuses 7.0 for an integer
		}
		n.Kind, n.Text = document.Number, number
	} else if value, ok := parseBool(n); ok && wantsBool {
		n.Kind, n.Text = document.Bool, strconv.FormatBool(value)
	}
}

func isCanonicalInteger(s string) bool {
	return s == document.CanonicalNumber(s) && document.IsInteger(s)
}

// parseBool also takes YAML 1.1's unquoted words, as CloudFormation does.
func parseBool(n *document.Node) (value, ok bool) {
	switch word := strings.ToLower(n.Text); word {
	case "true", "false":
		return word == "true", true
	case "yes", "on", "no", "off":
		return word == "yes" || word == "on", n.Raw != ""
	}
	return false, false
}

func misplacedFunction(n *document.Node, name string) diag.Finding {
	if n.Short && n.At.IsHidden() {
		return diag.Errorf(n.At, "a value that starts with ! is a CloudFormation function, which only works in a template").
			WithHint("if it is text, put it in quotes")
	}
	return diag.Errorf(n.At, "%s is a CloudFormation function, which only works in a template", name).
		WithHint("write the value itself, or put the resource under Resources and use ccctl apply")
}

// HideSecrets keeps the write-only values of properties out of the source lines that findings show.
func (t *Type) HideSecrets(properties *document.Node) {
	for _, p := range t.WriteOnly.In(properties) {
		properties.Find(p).Hide()
	}
}

// MarkWriteOnly marks, in place, the write-only values in n, which stands at path at.
func (t *Type) MarkWriteOnly(n *document.Node, at document.Path) {
	if !t.WriteOnly.Overlaps(at) {
		return
	}
	n.Walk(func(p document.Path, value *document.Node) bool {
		full := slices.Concat(at, p)
		covered := t.WriteOnly.Covers(full)
		if covered && value.Mark == document.Public && !value.Is(document.Null) {
			value.Mark = document.WriteOnly
		}
		return covered || t.WriteOnly.Below(full)
	})
}

// Masked returns a copy of the value at path at, with the mask for each secret, whether it was marked or is write-only.
func (t *Type) Masked(n *document.Node, at document.Path) *document.Node {
	n = n.Clone()
	t.MarkWriteOnly(n, at)
	return n.Masked()
}
