package stack

import (
	"strings"
	"unicode"

	"ccctl/internal/document"
)

// Contents is the resource in a stack's template.
type Contents struct {
	// Name is its logical ID.
	Name, Type string
	// Properties have each parameter's value, marked as sensitive, in the place of the reference to it.
	Properties *document.Node
}

// Unwrap finds the resource in a stack as it is sent or as it is read.
// It is false, with empty properties, unless the stack has exactly one.
func Unwrap(stack *document.Node) (Contents, bool) {
	resources := stack.Get(Body).Get("Resources").Members()
	if len(resources) != 1 {
		return Contents{Properties: document.NewObject()}, false
	}
	resource := resources[0]
	properties := resource.Value.Get("Properties").Clone()
	if properties == nil {
		properties = document.NewObject()
	}
	properties.Walk(func(_ document.Path, n *document.Node) bool {
		if value := secretIn(n, stack.Get(Parameters)); value != nil {
			*n = *value
		}
		return true
	})
	return Contents{resource.Key, resource.Value.Get("Type").Scalar(), properties}, true
}

// secretIn gives the value of what extractSecrets wrote, and nil for any other node.
func secretIn(n, parameters *document.Node) *document.Node {
	refs := []*document.Node{n}
	if name, arg, _ := n.Function(); name == "Fn::Join" {
		refs = arg.Find(document.Path{"1"}).Elements()
	}
	if len(refs) == 0 {
		return nil
	}
	var text strings.Builder
	for _, part := range refs {
		name, arg, _ := part.Function()
		value := parameters.Get(arg.Scalar())
		switch {
		case name != "Ref" || value == nil:
			return nil
		case value.Is(document.Unknown):
			return value
		}
		text.WriteString(value.Text)
	}
	return sensitive(text.String())
}

// WithAttributes is the properties of the resource in a stack that was read, with the attributes among its outputs.
func WithAttributes(live *document.Node) *document.Node {
	contents, _ := Unwrap(live)
	for _, output := range live.Get(Body).Get(Outputs).Members() {
		attribute, isAttribute := attributeIn(output.Value.Get("Value"))
		value, _ := Output(live, output.Key)
		if isAttribute && value != nil && contents.Properties.Get(attribute.Name) == nil {
			contents.Properties.Set(attribute.Name, attribute.FromOutput(value))
		}
	}
	return contents.Properties
}

// IsHidden reports whether a value is the asterisks that CloudFormation shows for a NoEcho one.
func IsHidden(n *document.Node) bool {
	return strings.HasPrefix(n.Scalar(), "****") && strings.Trim(n.Text, "*") == ""
}

// AsSent returns a copy of a read, without what CloudFormation does to the values that it was sent: it adds
// the default parameters, hides the NoEcho ones, and writes a ? for what is not ASCII in the template.
func AsSent(live, sent *document.Node) *document.Node {
	live = live.Clone()
	if sent == nil {
		return live
	}
	live.Get(Body).Walk(func(p document.Path, n *document.Node) bool {
		if strings.Contains(n.Text, "?") {
			if given := sent.Get(Body).Find(p).Scalar(); strings.Map(asRead, given) == n.Text {
				n.Text = given
			}
		}
		return true
	})
	parameters := live.Get(Parameters)
	for _, name := range parameters.Keys() {
		switch given := sent.Get(Parameters).Get(name); {
		case given == nil:
			parameters.Delete(name)
		case IsHidden(parameters.Get(name)):
			parameters.Set(name, given)
		}
	}
	return live
}

func asRead(c rune) rune {
	if c > unicode.MaxASCII {
		return '?'
	}
	return c
}
