package sandbox

import (
	"cmp"
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
)

// stackValues gives a stack's outputs plausible values. It knows Ref, Fn::GetAtt,
// Fn::Join and Fn::Sub, and makes up the value of any other function.
type stackValues struct {
	server *Server
	stack  *document.Node
	region string
}

// setOutputs works out the outputs, whatever their conditions are.
func (s *Server) setOutputs(w *submission, stack *document.Node) {
	v := stackValues{s, stack, w.st.region}
	outputs := document.NewList()
	for _, f := range stack.Get("TemplateBody").Get("Outputs").Members() {
		output := document.NewObject()
		output.Set("OutputKey", document.NewString(f.Key))
		output.Set("OutputValue", document.NewString(v.text(f.Value.Get("Value"), f.Key)))
		if name := f.Value.Get("Export").Get("Name"); name != nil {
			output.Set("ExportName", document.NewString(v.text(name, f.Key+"Name")))
		}
		outputs.Items = append(outputs.Items, output)
	}
	stack.Set("Outputs", outputs)
}

// text works out a value. name says what to make up if that cannot be done.
func (v stackValues) text(n *document.Node, name string) string {
	if value := v.value(n, name); value.IsScalar() {
		return value.Text
	}
	return v.madeUp(name, name).Scalar()
}

// value is nil for what cannot be worked out.
func (v stackValues) value(n *document.Node, name string) *document.Node {
	function, arg, isFunction := n.Function()
	switch {
	case !isFunction:
		return n
	case function == "Ref":
		return v.named(arg.Scalar())
	case function == "Fn::GetAtt":
		return v.named(cmp.Or(arg.Scalar(), strings.Join(arg.Texts(), ".")))
	case function == "Fn::Sub" && arg.IsScalar():
		variables := regexp.MustCompile(`\$\{[^!}]+\}`)
		return document.NewString(variables.ReplaceAllStringFunc(arg.Text, func(variable string) string {
			return v.text(v.named(strings.Trim(variable, "${}")), name)
		}))
	case function == "Fn::Join" && len(arg.Items) == 2:
		list := v.value(arg.Items[1], name)
		if !list.Is(document.List) {
			return list
		}
		var parts []string
		for _, item := range list.Items {
			parts = append(parts, v.text(item, name))
		}
		return document.NewString(strings.Join(parts, arg.Items[0].Scalar()))
	}
	return nil
}

// named gives a parameter, a resource's Ref, or Resource.Attribute.
func (v stackValues) named(name string) *document.Node {
	pseudo := map[string]string{
		"AWS::AccountId": DefaultAccount, "AWS::Region": v.region, "AWS::Partition": partition(v.region),
		"AWS::StackName": v.stack.Get("StackName").Scalar(), "AWS::StackId": v.stack.Get("StackId").Scalar(),
		"AWS::URLSuffix": "amazonaws.com",
	}
	if text := pseudo[name]; text != "" {
		return document.NewString(text)
	}
	logicalID, attribute, isAttribute := strings.Cut(name, ".")
	resource := v.stack.Get("TemplateBody").Get("Resources").Get(logicalID)
	if resource == nil {
		return v.stack.Get("Parameters").Get(name)
	}
	t, err := v.server.lookUp(resource.Get("Type").Scalar())
	if err != nil {
		return v.madeUp(logicalID, cmp.Or(attribute, "Id"))
	}
	properties, ref := v.generate(t, logicalID, resource.Get("Properties"))
	if !isAttribute {
		return document.NewString(ref)
	}
	if value := cmp.Or(properties.Get(attribute), properties.Find(strings.Split(attribute, "."))); value != nil {
		return value
	}
	return v.madeUp(logicalID, attribute)
}

// generate gives a resource the values that AWS would. They stay the same until a create-only property changes.
func (v stackValues) generate(t *resourceType, logicalID string, given *document.Node) (*document.Node, string) {
	properties := document.NewObject()
	identity := logicalID
	for _, f := range given.Members() {
		value := v.value(f.Value, f.Key)
		if value == nil {
			continue
		}
		properties.Set(f.Key, value.Clone())
		if p := (document.Path{f.Key}); t.CreateOnly.Has(p) || t.ConditionalCreateOnly.Has(p) {
			identity += value.Canonical()
		}
	}
	id := t.generator.Complete(properties, v.options(identity))
	// A type with no handlers has an Id only for form's sake, and its Ref is mostly its name.
	if len(t.Identifier) == 1 && slices.Equal(t.Identifier[0], document.Path{"Id"}) && t.Unsupported() {
		for _, name := range t.generator.Own("name") {
			id = cmp.Or(properties.Get(name).Scalar(), id)
		}
	}
	return properties, id
}

// madeUp is a text that suits an attribute's name, as an ARN does RoleArn.
func (v stackValues) madeUp(logicalID, attribute string) *document.Node {
	doc := document.NewObject()
	doc.Set("typeName", document.NewString("AWS::CloudFormation::CustomResource"))
	doc.SetAt(document.Path{"properties", attribute, "type"}, document.NewString("string"))
	pointer := document.Path{"properties", attribute}.Pointer()
	doc.Set("readOnlyProperties", document.NewList(document.NewString(pointer)))
	t, _ := schema.Parse(doc.JSON(), schema.Snapshot) // it has all that Parse asks for
	properties := document.NewObject()
	invent.New(t).Complete(properties, v.options(logicalID+attribute))
	return properties.Get(attribute)
}

// options are the same for the same identity in the same stack, so that no value need be stored.
func (v stackValues) options(identity string) invent.Options {
	serial := fnv.New32a()
	serial.Write([]byte(v.stack.Get("StackId").Scalar() + identity))
	created, _ := time.Parse(time.RFC3339, v.stack.Get("CreationTime").Scalar()) // a seeded stack may have none
	return invent.Options{
		Partition: partition(v.region), Region: v.region, Account: DefaultAccount,
		Now: created, Serial: int64(serial.Sum32()),
	}
}
