package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// truth is the value of a condition.
type truth int

const (
	undecided truth = iota
	no
	yes
)

func truthOf(b bool) truth {
	if b {
		return yes
	}
	return no
}

// enabled decides the Condition of a resource or an output.
func (e *evaluator) enabled(body *document.Node) truth {
	if n := body.Get("Condition"); n != nil {
		return e.conditionName(n)
	}
	return yes
}

func (e *evaluator) conditionName(n *document.Node) truth {
	if !n.IsScalar() {
		e.errorf(n.At, "this must be the name of a condition, with no function")
		return undecided
	}
	return e.named(written(n), n.At)
}

func (e *evaluator) named(name string, at diag.Range) truth {
	if value, ok := e.decided[name]; ok {
		return value
	}
	body := e.conditions.Get(name)
	if body == nil {
		e.unknownName(diag.Errorf(at, "the template has no condition %q", name), name, e.conditions.Keys())
		return undecided
	}
	if i := slices.Index(e.deciding, name); i >= 0 {
		e.errorf(at, "the conditions depend on each other in a cycle: %s -> %s", strings.Join(e.deciding[i:], " -> "), name)
		return undecided
	}
	e.deciding = append(e.deciding, name)
	e.decided[name] = e.condition(body)
	e.deciding = e.deciding[:len(e.deciding)-1]
	return e.decided[name]
}

func (e *evaluator) condition(n *document.Node) truth {
	name, arg, _ := n.Function()
	switch name {
	case "Condition":
		return e.conditionName(arg)
	case "Fn::Equals":
		return e.equals(arg)
	case "Fn::And":
		return e.combine(name, arg, no, yes)
	case "Fn::Or":
		return e.combine(name, arg, yes, no)
	case "Fn::Not":
		if args, ok := e.arguments(arg, name, "condition"); ok {
			if inner := e.condition(args[0]); inner != undecided {
				return truthOf(inner == no)
			}
		}
		return undecided
	}
	value := e.value(n)
	if word := strings.ToLower(value.Scalar()); word == "true" || word == "false" {
		return truthOf(word == "true")
	}
	if !value.Is(document.Unknown) {
		e.report(diag.Errorf(n.At, "a condition must be true or false").WithHint("use Fn::Equals, Fn::And, Fn::Or, Fn::Not, or Condition to name another"))
	}
	return undecided
}

func (e *evaluator) equals(arg *document.Node) truth {
	args, ok := e.arguments(arg, "Fn::Equals", "value", "value")
	if !ok {
		return undecided
	}
	a, b := e.value(args[0]), e.value(args[1])
	if anyUnknown(a, b) {
		return undecided
	}
	return truthOf(sameText(a, b))
}

// sameText compares as CloudFormation does, where every scalar is text.
func sameText(a, b *document.Node) bool {
	switch {
	case a.IsScalar() && b.IsScalar():
		return written(a) == written(b) || a.Raw == b.Text && a.Is(document.Bool) || b.Raw == a.Text && b.Is(document.Bool)
	case a.Is(document.List) && b.Is(document.List):
		return slices.EqualFunc(a.Items, b.Items, sameText)
	}
	return document.Equal(a, b)
}

// combine is And and Or: one decisive operand settles the result.
func (e *evaluator) combine(name string, arg *document.Node, decisive, otherwise truth) truth {
	if len(arg.Elements()) == 0 {
		e.errorf(arg.At, "%s takes a list of conditions", name)
		return undecided
	}
	result := otherwise
	for _, item := range arg.Items {
		if value := e.condition(item); value != otherwise && result != decisive {
			result = value
		}
	}
	return result
}

func (e *evaluator) ifCall(arg *document.Node) *document.Node {
	args, ok := e.arguments(arg, "Fn::If", "condition name", "value if true", "value if false")
	if !ok {
		return unknown(arg.At)
	}
	switch value := e.conditionName(args[0]); {
	case e.static:
		e.value(args[1])
		e.value(args[2])
	case value == yes:
		return e.value(args[1])
	case value == no:
		return e.value(args[2])
	}
	return unknown(arg.At)
}
