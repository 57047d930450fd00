package export

import (
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/document"
)

// isOriginal is the condition that holds for the exported deployment, and not for a copy of it.
const isOriginal = "IsOriginal"

// writer builds a template's sections.
type writer struct {
	names                             nameSet
	deployment                        string
	parameters, conditions, resources *document.Node
}

func writeTemplate(items []*item, names nameSet, deployment string) *document.Node {
	w := writer{names, deployment, document.NewObject(), document.NewObject(), document.NewObject()}
	for _, it := range items {
		w.resources.Fields = append(w.resources.Fields, document.Field{Key: it.name, Value: w.resource(it)})
	}
	template := document.NewObject()
	template.Set("AWSTemplateFormatVersion", document.NewString("2010-09-09"))
	if len(w.parameters.Fields) > 0 {
		template.Set("Parameters", w.parameters)
	}
	if len(w.conditions.Fields) > 0 {
		template.Set("Conditions", w.conditions)
	}
	template.Set("Resources", w.resources)
	return template
}

func (w writer) resource(it *item) *document.Node {
	body := document.NewObject()
	body.Set("Type", document.NewString(it.Type.Name))
	body.Set("DeletionPolicy", document.NewString("Retain"))
	body.Set("UpdateReplacePolicy", document.NewString("Retain"))
	if len(it.dependsOn) > 0 {
		names := document.NewList()
		for _, other := range it.dependsOn {
			names.Items = append(names.Items, document.NewString(other.name))
		}
		body.Set("DependsOn", names)
	}
	properties := it.withFunctions(it.properties)
	for _, p := range it.parameters {
		*properties.Find(p) = *ref(w.parameter(it, p))
	}
	if key := it.accountWideName(); key != "" && w.deployment != "" {
		w.conditions.Set(isOriginal, call("Fn::Equals", ref("AWS::StackName"), document.NewString(w.deployment)))
		properties.Set(key, call("Fn::If", document.NewString(isOriginal), properties.Get(key), ref("AWS::NoValue")))
	}
	if len(properties.Fields) > 0 {
		body.Set("Properties", properties)
	}
	return body
}

// parameter declares one for the value at p, and returns its name. A default would be sent in the real value's place.
func (w writer) parameter(it *item, p document.Path) string {
	name := w.names.take(it.name + pascalCase(p.String()))
	kind := "String"
	if shape := it.Type.Root().At(p); shape.Wants("array") && !shape.Wants("string") {
		kind = "CommaDelimitedList"
	}
	declaration := document.NewObject()
	declaration.Set("Type", document.NewString(kind))
	declaration.Set("NoEcho", document.NewBool(true))
	declaration.Set("Description", document.NewString(fmt.Sprintf("%s of %s, which could not be exported", p, it.name)))
	w.parameters.Set(name, declaration)
	return name
}

// withFunctions copies a value, with a function in the place of each linked text.
func (it *item) withFunctions(n *document.Node) *document.Node {
	if parts := it.texts[n]; parts != nil {
		return join(parts)
	}
	out := &document.Node{Kind: n.Kind, Text: n.Text, Items: slices.Clone(n.Items), Fields: slices.Clone(n.Fields)}
	for i, element := range out.Items {
		out.Items[i] = it.withFunctions(element)
	}
	for i, f := range out.Fields {
		out.Fields[i].Value = it.withFunctions(f.Value)
	}
	return out
}

// join is the simplest function that gives the parts.
func join(parts []part) *document.Node {
	if only := parts[0]; len(parts) == 1 {
		if only.attribute != "" {
			return call("Fn::GetAtt", document.NewString(only.item.name), document.NewString(only.attribute))
		}
		return ref(only.variable())
	}
	var format strings.Builder
	for _, p := range parts {
		if p.text != "" {
			format.WriteString(strings.ReplaceAll(p.text, "${", "${!"))
		} else {
			format.WriteString("${" + p.variable() + "}")
		}
	}
	return function("Fn::Sub", document.NewString(format.String()))
}

// variable is what Fn::Sub calls the part.
func (p part) variable() string {
	switch {
	case p.item == nil:
		return p.pseudo
	case p.attribute == "":
		return p.item.name
	}
	return p.item.name + "." + p.attribute
}

func ref(name string) *document.Node { return function("Ref", document.NewString(name)) }

func call(name string, args ...*document.Node) *document.Node {
	return function(name, document.NewList(args...))
}

func function(name string, arg *document.Node) *document.Node {
	return &document.Node{Kind: document.Object, Short: true, Fields: []document.Field{{Key: name, Value: arg}}}
}
