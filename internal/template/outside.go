package template

import (
	"cmp"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// withoutResources works out a value that must be known before any resource is.
func (e *evaluator) withoutResources(n *document.Node, what string) *document.Node {
	references, referenced := e.references, e.referenced
	e.references, e.referenced = nil, nil
	value := e.value(n)
	if len(e.references) > 0 {
		value = e.errorf(n.At, "%s cannot depend on a resource", what)
	}
	e.references, e.referenced = references, referenced
	return value
}

// outsideName works out the name of something outside the template, and reports whether it is known.
func (e *evaluator) outsideName(arg *document.Node, what string) (string, bool) {
	n := e.asScalar(e.withoutResources(arg, what), arg.At, what)
	return scalarText(n), !n.Is(document.Unknown)
}

func (e *evaluator) getAZs(arg *document.Node) *document.Node {
	region, known := "", true
	if !arg.Is(document.Null) {
		region, known = e.outsideName(arg, "the region of Fn::GetAZs")
	}
	region = cmp.Or(region, e.values["AWS::Region"].Scalar())
	if !known || region == "" {
		return e.unknownOfKind(document.List)
	}
	answer, ok := e.ask(Query{Kind: Zones, Name: region}, arg.At)
	if !ok {
		return e.unknownOfKind(document.List)
	}
	return textList(answer.Items)
}

func textList(texts []string) *document.Node {
	list := document.NewList()
	for _, text := range texts {
		list.Items = append(list.Items, document.NewString(text))
	}
	return list
}

func (e *evaluator) importValue(arg *document.Node) *document.Node {
	name, known := e.outsideName(arg, "the name of Fn::ImportValue")
	if !known {
		return e.unknownOfKind(document.String)
	}
	return e.outsideText(Query{Kind: Export, Name: name}, arg.At)
}

func (e *evaluator) outsideText(q Query, at diag.Range) *document.Node {
	answer, ok := e.ask(q, at)
	if !ok {
		return e.unknownOfKind(document.String)
	}
	return document.NewString(answer.Value)
}

func (e *evaluator) getStackOutput(arg *document.Node) *document.Node {
	if arg.Field("StackName") == nil || arg.Field("OutputName") == nil {
		return e.errorf(arg.At, "Fn::GetStackOutput takes StackName and OutputName, and may take Region and RoleArn")
	}
	keys := []string{"StackName", "OutputName", "Region", "RoleArn"}
	given := map[string]string{}
	allKnown := true
	for _, f := range arg.Fields {
		if !slices.Contains(keys, f.Key) {
			return e.report(suggest(diag.Errorf(f.At, "unknown key %q in Fn::GetStackOutput", f.Key), f.Key, keys))
		}
		what := "the " + f.Key + " of Fn::GetStackOutput"
		n := e.withoutResources(f.Value, what)
		if n != nil { // else AWS::NoValue
			n = e.asScalar(n, f.Value.At, what)
		}
		given[f.Key] = scalarText(n)
		allKnown = allKnown && !n.Is(document.Unknown)
	}
	if !allKnown {
		return e.unknownOfKind(document.String)
	}
	q := Query{
		Kind: StackOutput, Name: given["StackName"], Key: given["OutputName"],
		Region: given["Region"], RoleARN: given["RoleArn"],
	}
	if q.Name == "" || q.Key == "" {
		return e.errorf(arg.At, "the StackName and OutputName of Fn::GetStackOutput cannot be empty")
	}
	return e.outsideText(q, arg.At)
}

func isSSMType(name string) bool { return strings.HasPrefix(name, "AWS::SSM::Parameter::Value<") }

// valueOf is what Ref gives for a parameter or a pseudo parameter, or nil if that is not known.
// p is nil for the latter.
func (e *evaluator) valueOf(name string, p *parameter) *document.Node {
	given := e.values[name]
	if p == nil || !p.fromSSM || given == nil {
		return given.Clone()
	}
	if given.Text == "" {
		return e.report(diag.Errorf(p.at, "the parameter %s is empty, and must name an SSM parameter", name).
			WithHint("give it with --param %s=NAME", name))
	}
	answer, ok := e.ask(Query{Kind: SSMParameter, Name: given.Text, Hidden: p.noEcho}, p.at)
	switch {
	case !ok:
		return nil
	case !p.isList:
		return document.NewString(answer.Value)
	}
	items := strings.Split(answer.Value, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return textList(items)
}
