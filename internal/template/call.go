package template

import (
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func (e *evaluator) call(name string, arg *document.Node, at diag.Range) *document.Node {
	switch name {
	case "Ref":
		return e.withName(arg, e.refCall)
	case "Fn::GetAtt":
		return e.withName(arg, e.getAttCall)
	case "Fn::If":
		return e.ifCall(arg)
	case "Fn::Sub":
		return e.sub(arg)
	case "Fn::Join":
		return e.join(arg)
	case "Fn::Select":
		return e.selectItem(arg)
	case "Fn::Split":
		return e.split(arg)
	case "Fn::FindInMap":
		return e.findInMap(arg)
	case "Fn::Base64":
		return e.base64(arg)
	case "Fn::Cidr":
		return e.cidr(arg)
	case "Fn::Equals", "Fn::And", "Fn::Or", "Fn::Not", "Condition":
		return e.report(diag.Errorf(at, "%s only works under Conditions", name).
			WithHint("name a condition there, and choose a value with Fn::If"))
	case "Fn::GetAZs":
		return e.getAZs(arg)
	case "Fn::ImportValue":
		return e.importValue(arg)
	case "Fn::GetStackOutput":
		return e.getStackOutput(arg)
	case "Fn::Contains", "Fn::EachMemberEquals", "Fn::EachMemberIn", "Fn::RefAll", "Fn::ValueOf", "Fn::ValueOfAll":
		return e.ruleCall(name, arg, at)
	case "Fn::Transform":
		return e.reportUnsupported(macroNotSupported(at, name))
	}
	return e.extensionCall(name, arg, at)
}

func (e *evaluator) extensionCall(name string, arg *document.Node, at diag.Range) *document.Node {
	switch {
	case name != "Fn::Length" && name != "Fn::ToJsonString" && !isLoop(name):
		return e.unknownFunction(name, at)
	case !e.extended || isLoop(name):
		return e.report(needsExtensions(at, name))
	case name == "Fn::Length":
		return e.length(arg)
	}
	return e.toJSONString(arg)
}

func (e *evaluator) unknownFunction(name string, at diag.Range) *document.Node {
	problem := diag.Errorf(at, "unknown function %s", name)
	if at.IsHidden() { // the name may be a password that starts with !
		problem = diag.Errorf(at, "unknown function").WithHint("put text that starts with ! in quotes")
	}
	known := []string{
		"Ref", "GetAtt", "If", "Sub", "Join", "Select", "Split", "FindInMap", "Base64", "Cidr",
		"GetAZs", "ImportValue", "GetStackOutput", "Length", "ToJsonString",
	}
	if near, ok := diag.Nearest(strings.TrimPrefix(name, "Fn::"), known); ok {
		if near != "Ref" {
			near = "Fn::" + near
		}
		problem = problem.WithSuggestion(near)
	}
	return e.report(problem)
}
