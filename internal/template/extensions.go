package template

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// languageExtensions is the one transform that ccctl carries out itself.
const languageExtensions = "AWS::LanguageExtensions"

func needsExtensions(at diag.Range, function string) diag.Finding {
	return diag.Errorf(at, "%s needs the transform %s", function, languageExtensions).
		WithHint("add this line to the template: Transform: %s", languageExtensions)
}

func (e *evaluator) length(arg *document.Node) *document.Node {
	list := e.list(arg, "the argument of Fn::Length")
	if list.Is(document.Unknown) {
		return e.unknownOfKind(document.String)
	}
	return document.NewInt(int64(len(list.Items)))
}

func (e *evaluator) toJSONString(arg *document.Node) *document.Node {
	outer := e.inJSON
	e.inJSON = true
	n := e.value(arg)
	e.inJSON = outer
	switch {
	case n.HasUnknown():
		return inheritSensitive(e.unknownOfKind(document.String), n)
	case !n.Is(document.Object) && !n.Is(document.List):
		return e.errorf(arg.At, "Fn::ToJsonString takes an object or a list")
	}
	return inheritSensitive(document.NewString(n.JSON()), n)
}

// numbersAsText turns the numbers of a parameter into the text that Ref gives in CloudFormation.
// Elsewhere a schema decides which they are, but JSON text has none.
func numbersAsText(value *document.Node) {
	value.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Is(document.Number) {
			n.Kind, n.Text = document.String, scalarText(n)
		}
		return true
	})
}

// computed works out a function that stands for a name or a format, which only the extensions allow.
// It is nil for AWS::NoValue. Anything but a function comes back as it is.
func (e *evaluator) computed(n *document.Node) *document.Node {
	if _, _, isFunction := n.Function(); !isFunction || !e.extended {
		return n
	}
	return e.withoutResources(n, "a name")
}

// withName calls function with its argument computed, unless that is not known yet.
func (e *evaluator) withName(arg *document.Node, function func(*document.Node) *document.Node) *document.Node {
	name := e.computed(arg)
	if name == nil || name.Is(document.Unknown) {
		return name
	}
	return function(name)
}
