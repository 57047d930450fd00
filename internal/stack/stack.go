// Package stack turns a resource that Cloud Control cannot provision into the
// properties of a CloudFormation stack that holds only that resource, and back.
// A stack is itself a Cloud Control type, so everything else treats it as one.
package stack

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// TypeName is the type of a stack.
const TypeName = "AWS::CloudFormation::Stack"

// The properties of a stack.
const (
	Name         = "StackName"
	Body         = "TemplateBody"
	URL          = "TemplateURL"
	Parameters   = "Parameters"
	Capabilities = "Capabilities"
	Outputs      = "Outputs"
	Tags         = "Tags"
)

// Needed reports whether only CloudFormation can provision the type.
func Needed(t *schema.Type) bool { return t.Lacks(schema.Create) || t.Lacks(schema.Read) }

// IsCustom reports whether a type name is that of a custom resource.
func IsCustom(typeName string) bool {
	return strings.HasPrefix(typeName, "Custom::") || typeName == "AWS::CloudFormation::CustomResource"
}

// A provider may answer a second create with what it made for the first, so the old resource must go first.
const customSchema = `{
	"typeName": "AWS::CloudFormation::CustomResource",
	"properties": {"ServiceToken": {"type": "string"}},
	"required": ["ServiceToken"],
	"createOnlyProperties": ["/properties/ServiceToken"],
	"replacementStrategy": "delete_then_create"
}`

// CustomType is the schema of a custom resource, which takes any properties beside its ServiceToken.
func CustomType(typeName string) *schema.Type {
	t, _ := schema.Parse(customSchema, schema.Described) // the text is valid
	t.Name = typeName
	return t
}

// Holder is the schema of a stack, for one that holds a resource of the type held.
func Holder(stack, held *schema.Type) *schema.Type {
	holder := *stack
	holder.Holds = held
	return &holder
}

// NewName names a stack after its deployment and its resource. unique tells it from the others of both names.
func NewName(deployment, resource, unique string) string {
	const longest = 128
	name := strings.Join(strings.FieldsFunc(deployment+"-"+resource, isNotAlphanumeric), "-")
	if name == "" || name[0] <= '9' {
		name = "stack-" + name
	}
	return name[:min(len(name), longest-len(unique)-1)] + "-" + unique
}

func isNotAlphanumeric(c rune) bool {
	return (c < '0' || c > '9') && (c < 'A' || c > 'Z') && (c < 'a' || c > 'z')
}

// logicalID makes the name of a parameter or an output. No two texts get the same one.
func logicalID(text string) string {
	const longest = 200
	letters := strings.Join(strings.FieldsFunc(text, isNotAlphanumeric), "")
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s%x", letters[:min(len(letters), longest)], sum[:4])
}

// RolledBack reports whether a stack is the empty shell that a failed create leaves, which can only be deleted.
func RolledBack(live *document.Node) bool {
	return live.Get("StackStatus").Scalar() == "ROLLBACK_COMPLETE"
}

// KnownCapabilities lists what a stack can be allowed to do.
func KnownCapabilities() []string {
	return []string{"CAPABILITY_IAM", namedIAM, "CAPABILITY_AUTO_EXPAND"}
}

const namedIAM = "CAPABILITY_NAMED_IAM"

// AddCapabilities adds, in place, those that a stack's properties lack.
func AddCapabilities(properties *document.Node, capabilities []string) {
	for _, name := range capabilities {
		if properties.Get(Capabilities) == nil {
			properties.Set(Capabilities, document.NewList())
		}
		list := properties.Get(Capabilities)
		if list.Is(document.List) && !slices.Contains(list.Texts(), name) {
			list.Items = append(list.Items, document.NewString(name))
		}
	}
}
