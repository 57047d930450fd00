package stack

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// RefOutput is the output that has the held resource's Ref. One called Ref would read as the function.
const RefOutput = "ResourceRef"

// listSeparator joins a list into an output, which can only be text.
const listSeparator = ","

// Attribute is a value that Fn::GetAtt reads from a held resource.
type Attribute struct {
	Name   string
	IsList bool
}

// AttributesOf lists what CloudFormation gives for a type. A custom resource has whatever its provider answers.
func AttributesOf(t *schema.Type) []Attribute {
	var all []Attribute
	for _, a := range spec.For(t.Name).Attributes() {
		all = append(all, Attribute(a))
	}
	for _, p := range t.ReadOnly {
		name := strings.Join(p, ".")
		listed := slices.ContainsFunc(all, func(a Attribute) bool { return a.Name == name })
		if !listed && !slices.Contains(p, "*") {
			all = append(all, Attribute{name, t.Root().At(p).Wants("array")})
		}
	}
	return all
}

// OutputKey names the output that has the attribute.
func (a Attribute) OutputKey() string {
	if a.Name == RefOutput || a.Name == "Ref" || strings.ContainsFunc(a.Name, isNotAlphanumeric) {
		return logicalID(a.Name)
	}
	return a.Name
}

func (a Attribute) expression(resource string) *document.Node {
	value := object("Fn::GetAtt", document.NewList(document.NewString(resource), document.NewString(a.Name)))
	if a.IsList {
		return join(listSeparator, value)
	}
	return value
}

// attributeIn is the inverse of expression.
func attributeIn(value *document.Node) (Attribute, bool) {
	joined := value.Find(document.Path{"Fn::Join", "1"})
	if joined != nil {
		value = joined
	}
	name := value.Find(document.Path{"Fn::GetAtt", "1"}).Scalar()
	return Attribute{name, joined != nil}, name != ""
}

// FromOutput gives the attribute's value from the text of its output.
func (a Attribute) FromOutput(output *document.Node) *document.Node {
	if !a.IsList {
		return output.Clone()
	}
	list := document.NewList()
	if output.Text == "" {
		return list
	}
	for item := range strings.SplitSeq(output.Text, listSeparator) {
		list.Items = append(list.Items, &document.Node{Kind: document.String, Text: item, Mark: output.Mark})
	}
	return list
}

// Output finds the value of an output in a stack that was read, or nil. The path is where it is, or would be.
func Output(live *document.Node, key string) (*document.Node, document.Path) {
	outputs := live.Get(Outputs).Elements()
	i := slices.IndexFunc(outputs, func(n *document.Node) bool { return n.Get("OutputKey").Scalar() == key })
	if i < 0 {
		return nil, document.Path{Outputs}.Index(len(outputs))
	}
	value := outputs[i].Get("OutputValue")
	if value == nil {
		value = document.NewString("")
	}
	return value, document.Path{Outputs}.Index(i)
}

// OutputKeys lists the outputs of a stack that was read.
func OutputKeys(live *document.Node) []string {
	var keys []string
	for _, output := range live.Get(Outputs).Elements() {
		keys = append(keys, output.Get("OutputKey").Scalar())
	}
	return keys
}

// MissingOutputs names the attributes that a request has outputs for, and the stack that was read does not.
func MissingOutputs(request, live *document.Node) []string {
	var names []string
	for _, output := range request.Get(Body).Get(Outputs).Members() {
		attribute, isAttribute := attributeIn(output.Value.Get("Value"))
		inLive, _ := attributeIn(live.Find(document.Path{Body, Outputs, output.Key, "Value"}))
		switch {
		case isAttribute && attribute != inLive:
			names = append(names, attribute.Name)
		case !isAttribute && live.Find(document.Path{Body, Outputs, output.Key}) == nil:
			names = append(names, "Ref")
		}
	}
	return names
}
