package template

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// conditionValue is the value of a condition, which may not be known yet.
type conditionValue int

const (
	conditionUnknown conditionValue = iota
	conditionFalse
	conditionTrue
)

func conditionValueOf(b bool) conditionValue {
	if b {
		return conditionTrue
	}
	return conditionFalse
}

// evalConditionOf evaluates the Condition of a resource or an output.
func (e *evaluator) evalConditionOf(body *document.Node) conditionValue {
	if n := body.Get("Condition"); n != nil {
		return e.conditionRef(n)
	}
	return conditionTrue
}

// conditionRef evaluates the condition that n names.
func (e *evaluator) conditionRef(n *document.Node) conditionValue {
	n = cmp.Or(e.computed(n), n)
	if n.Is(document.Unknown) {
		return conditionUnknown
	}
	if !n.IsScalar() {
		e.errorf(n.At, "this must be the name of a condition, with no function")
		return conditionUnknown
	}
	return e.conditionByName(scalarText(n), n.At)
}

func (e *evaluator) conditionByName(name string, at diag.Range) conditionValue {
	if value, ok := e.conditionCache[name]; ok {
		return value
	}
	if value, ok := e.decided[name]; ok {
		return value
	}
	body := e.conditions.Get(name)
	if body == nil {
		e.unknownName(diag.Errorf(at, "the template has no condition %q", name), name, e.conditions.Keys())
		return conditionUnknown
	}
	if i := slices.Index(e.conditionStack, name); i >= 0 {
		cycle := strings.Join(e.conditionStack[i:], " -> ") + " -> " + name
		e.errorf(at, "the conditions depend on each other in a cycle: %s", cycle)
		return conditionUnknown
	}
	e.conditionStack = append(e.conditionStack, name)
	e.conditionCache[name] = e.condition(body)
	e.conditionStack = e.conditionStack[:len(e.conditionStack)-1]
	return e.conditionCache[name]
}

func (e *evaluator) condition(n *document.Node) conditionValue {
	name, arg, _ := n.Function()
	switch name {
	case "Condition":
		return e.conditionRef(arg)
	case "Fn::Equals":
		return e.equals(arg)
	case "Fn::And":
		return e.combine(name, arg, conditionFalse, conditionTrue)
	case "Fn::Or":
		return e.combine(name, arg, conditionTrue, conditionFalse)
	case "Fn::If":
		if e.rule != "" && len(arg.Elements()) > 0 && !arg.Items[0].IsScalar() {
			return e.ruleIf(arg)
		}
	case "Fn::Not":
		if args, ok := e.arguments(arg, name, "condition"); ok {
			if inner := e.condition(args[0]); inner != conditionUnknown {
				return conditionValueOf(inner == conditionFalse)
			}
		}
		return conditionUnknown
	}
	value := e.value(n)
	if word := strings.ToLower(value.Scalar()); word == "true" || word == "false" {
		return conditionValueOf(word == "true")
	}
	if !value.Is(document.Unknown) {
		e.report(diag.Errorf(n.At, "a condition must be true or false").
			WithHint("use Fn::Equals, Fn::And, Fn::Or, Fn::Not, or Condition to name another"))
	}
	return conditionUnknown
}

func (e *evaluator) equals(arg *document.Node) conditionValue {
	args, ok := e.arguments(arg, "Fn::Equals", "value", "value")
	if !ok {
		return conditionUnknown
	}
	a, b := e.value(args[0]), e.value(args[1])
	if anyUnknown(a, b) {
		return conditionUnknown
	}
	return conditionValueOf(sameText(a, b))
}

// sameText compares as CloudFormation does, where every scalar is text.
func sameText(a, b *document.Node) bool {
	switch {
	case a.IsScalar() && b.IsScalar():
		return scalarText(a) == scalarText(b) || isBoolSpelt(a, b.Text) || isBoolSpelt(b, a.Text)
	case a.Is(document.List) && b.Is(document.List):
		return slices.EqualFunc(a.Items, b.Items, sameText)
	}
	return document.Equal(a, b)
}

// isBoolSpelt reports whether n is a boolean that was written as text, such as True.
func isBoolSpelt(n *document.Node, text string) bool { return n.Is(document.Bool) && n.Raw == text }

// combine is And and Or: one decisive operand fixes the result.
func (e *evaluator) combine(name string, arg *document.Node, decisive, otherwise conditionValue) conditionValue {
	if len(arg.Elements()) == 0 {
		e.errorf(arg.At, "%s takes a list of conditions", name)
		return conditionUnknown
	}
	result := otherwise
	for _, item := range arg.Items {
		value := e.condition(item)
		if value != otherwise && result != decisive {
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
	value := e.conditionRef(args[0])
	switch {
	case e.allBranches:
		e.value(args[1])
		e.value(args[2])
	case value == conditionTrue:
		return e.value(args[1])
	case value == conditionFalse:
		return e.value(args[2])
	}
	return unknown(arg.At)
}
