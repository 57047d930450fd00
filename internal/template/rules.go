package template

import (
	"cmp"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func (r *reader) readRule(f document.Field) {
	if !f.Value.Get("Assertions").Is(document.List) {
		r.errorf(f.At, "the rule %s must be an object with a list of Assertions", f.Key)
		return
	}
	r.checkKeys(f.Value, "the rule "+f.Key, []string{"RuleCondition", "Assertions"})
	for _, assertion := range f.Value.Get("Assertions").Items {
		if assertion.Field("Assert") == nil {
			r.errorf(assertion.At, "each assertion of the rule %s must be an object with an Assert", f.Key)
			return
		}
		before := len(r.problems)
		r.checkKeys(assertion, "an assertion", []string{"Assert", "AssertDescription"})
		copy(r.problems[before:], r.problems[before:].AsWarnings()) // at worst a description is lost
	}
	r.rules = append(r.rules, f)
}

// checkRules reports each assertion that the parameters break. One that is not decided yet passes.
func (e *evaluator) checkRules() {
	for _, rule := range e.rules {
		e.rule = rule.Key
		e.references, e.referenced = nil, nil
		condition := rule.Value.Get("RuleCondition")
		applies := condition == nil || e.condition(condition) == conditionTrue
		if applies || e.allBranches {
			e.checkAssertions(rule)
		}
		if len(e.references) > 0 {
			e.errorf(e.references[0].at, "a rule cannot depend on the resource %s", e.references[0].name)
		}
	}
	e.rule = ""
}

func (e *evaluator) checkAssertions(rule document.Field) {
	for _, assertion := range rule.Value.Get("Assertions").Items {
		if e.condition(assertion.Get("Assert")) == conditionFalse && !e.allBranches {
			why := cmp.Or(assertion.Get("AssertDescription").Scalar(), "this assertion is false")
			e.errorf(assertion.Field("Assert").At, "the parameters break the rule %s: %s", rule.Key, why)
		}
	}
}

// ruleCall works out the functions that only Rules have.
func (e *evaluator) ruleCall(name string, arg *document.Node, at diag.Range) *document.Node {
	if e.rule == "" {
		return e.errorf(at, "%s only works under Rules", name)
	}
	usages := map[string][]string{
		"Fn::Contains":         {"list", "text"},
		"Fn::EachMemberEquals": {"list", "text"},
		"Fn::EachMemberIn":     {"list", "list"},
	}
	if usages[name] == nil {
		const message = "%s is not supported, so this part of the rule %s is not checked"
		return e.report(diag.Warningf(at, message, name, e.rule))
	}
	args, ok := e.arguments(arg, name, usages[name]...)
	if !ok {
		return unknown(at)
	}
	first, second := e.members(args[0]), e.members(args[1])
	if anyUnknown(first...) || anyUnknown(second...) {
		return unknown(at)
	}
	if name == "Fn::Contains" {
		first, second = second, first
	}
	for _, member := range first {
		if !slices.ContainsFunc(second, func(other *document.Node) bool { return sameText(member, other) }) {
			return document.NewBool(false)
		}
	}
	return document.NewBool(true)
}

// members works out a list, or a single value as a list of one.
func (e *evaluator) members(arg *document.Node) []*document.Node {
	n := e.value(arg)
	if n == nil || n.Is(document.List) {
		return n.Elements()
	}
	return []*document.Node{n}
}

// ruleIf is Fn::If as Rules have it, with a condition in place of a condition's name.
func (e *evaluator) ruleIf(arg *document.Node) conditionValue {
	args, ok := e.arguments(arg, "Fn::If", "condition", "condition if true", "condition if false")
	if !ok {
		return conditionUnknown
	}
	ifTrue, ifFalse := e.condition(args[1]), e.condition(args[2])
	switch e.condition(args[0]) {
	case conditionTrue:
		return ifTrue
	case conditionFalse:
		return ifFalse
	}
	return conditionUnknown
}
