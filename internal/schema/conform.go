package schema

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Conform returns a copy of a user's value, which stands at path at, with each
// scalar typed by the shape. Its findings are the faults that skipping
// validation does not excuse: a blank, the mask, a number past the limit, and a
// CloudFormation function. Null and Unknown nodes pass through.
func (s *Shape) Conform(n *document.Node, at document.Path) (*document.Node, diag.List) {
	var c conformer
	return c.value(s, n, append(make(document.Path, 0, 16), at...), false), c.problems
}

type conformer struct{ problems diag.List }

func (c *conformer) report(p document.Path, f diag.Finding) {
	c.problems = append(c.problems, f.WithPath(p.Pointer()))
}

// value types n. Inside a template held as a value, functions are just data.
func (c *conformer) value(s *Shape, n *document.Node, p document.Path, inTemplate bool) *document.Node {
	if n == nil {
		return nil
	}
	out := *n
	switch n.Kind {
	case document.List:
		item := s.Item()
		out.Items = make([]*document.Node, len(n.Items))
		for i := range n.Items {
			out.Items[i] = c.value(item, n.Items[i], append(p, strconv.Itoa(i)), inTemplate)
		}
	case document.Object:
		if name, _, ok := n.Function(); ok && !inTemplate && (n.Short || s.Declared(name) == nil && (name != "Ref" || !s.IsMap())) {
			c.report(p, diag.Errorf(n.At, "%s is a CloudFormation function, which only works in a template", name).
				WithHint("write the value itself, or put the resource under Resources and use ccctl apply"))
			return &document.Node{Kind: document.Unknown, At: n.At}
		}
		inTemplate = inTemplate || n.Get("Resources").Is(document.Object) && s.IsFreeForm()
		out.Fields = make([]document.Field, len(n.Fields))
		for i, f := range n.Fields {
			f.Value = c.value(s.Member(f.Key), f.Value, append(p, f.Key), inTemplate)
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
		if problem, found := scalarFault(&out, p); found {
			c.report(p, problem)
			out.Kind = document.Unknown
		}
	}
	return &out
}

func scalarFault(n *document.Node, p document.Path) (diag.Finding, bool) {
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
	var text, boolean, integer, fraction bool
	for _, name := range s.TypeNames() {
		text, boolean = text || name == "string", boolean || name == "boolean"
		integer, fraction = integer || name == "integer", fraction || name == "number"
	}
	written := n.Text
	if n.Raw != "" {
		written = n.Raw
	}
	switch {
	case n.Kind == document.String && text, n.Kind == document.Bool && boolean:
		return
	case n.Kind == document.Number && text && fraction && written == n.Text:
		return
	case n.Kind == document.Number && text && integer && written == document.CanonicalNumber(written) && document.IsInteger(written):
		return
	case text:
		n.Kind, n.Text = document.String, written
		return
	}
	if number, ok := document.ParseNumber(written); ok && (integer || fraction) {
		if !fraction && document.IsInteger(number) {
			number = document.CanonicalNumber(number) // the service refuses 7.0 for an integer
		}
		n.Kind, n.Text = document.Number, number
	} else if value, ok := parseBool(n); ok && boolean {
		n.Kind, n.Text = document.Bool, strconv.FormatBool(value)
	}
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
