package simulation

import (
	"encoding/json"
	"regexp"

	"ccctl/internal/document"
	"ccctl/internal/simulation/model"
)

// stackType is what a held resource is on the wire. The model sees the resource, under the stack's identifier.
const stackType = "AWS::CloudFormation::Stack"

func wireType(typeName string) string {
	if model.KindOf(typeName).InStack {
		return stackType
	}
	return typeName
}

func heldType(typeName string) string {
	if typeName == stackType {
		return model.Policy // the one kind that needs a stack
	}
	return typeName
}

func propertiesOf(node *document.Node) model.Properties {
	properties := model.Properties{}
	for _, field := range node.Members() {
		properties[field.Key] = json.RawMessage(field.Value.JSON())
	}
	return properties
}

// heldIn gives the properties of the one resource in a stack. Of one that was rolled back, only the label is left.
func heldIn(stack *document.Node) model.Properties {
	properties := propertiesOf(stack.Get("TemplateBody").Get("Resources").Members()[0].Value.Get("Properties"))
	if stack.Get("StackStatus").Scalar() == "ROLLBACK_COMPLETE" {
		return model.Properties{"PolicyDocument": properties["PolicyDocument"], model.RolledBack: []byte("true")}
	}
	return properties
}

var randomStackName = regexp.MustCompile(`(stack-\w+)-[a-z2-7]{12}`)

// steady leaves out the random part of a stack's name.
func steady(text string) string { return randomStackName.ReplaceAllString(text, "$1") }
