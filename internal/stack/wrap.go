package stack

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// CloudFormation's limits.
const (
	maxBodyBytes      = 51200
	maxParameterBytes = 4096
	maxParameters     = 200
)

// Held is a resource with its functions worked out, which a stack is to hold.
type Held struct {
	// Name is its logical ID in the stack.
	Name       string
	Type       *schema.Type
	Properties *document.Node
	// Attributes are those that the stack gives as outputs, beside Ref.
	Attributes []Attribute
	// ReplacePolicy is its UpdateReplacePolicy or "", for a replacement that CloudFormation itself decides on.
	ReplacePolicy string
}

// Wrap gives the properties of the stack, without its name. Each secret is a NoEcho parameter.
//
// The template has no DeletionPolicy. A retained resource keeps its stack, so
// the policy can be changed with no write, as for any other resource.
func (h Held) Wrap() *document.Node {
	properties := h.Properties.Clone()
	h.Type.MarkWriteOnly(properties, nil)
	secrets := extractSecrets(properties)

	resource := object("Type", document.NewString(h.Type.Name))
	if h.ReplacePolicy != "" {
		resource.Set("UpdateReplacePolicy", document.NewString(h.ReplacePolicy))
	}
	resource.Set("Properties", properties)

	body := object("Description", document.NewString("Holds "+h.Name+" for ccctl. Change it only with ccctl apply."))
	for _, name := range secrets.Keys() {
		declaration := object("Type", document.NewString("String"))
		declaration.Set("NoEcho", document.NewBool(true))
		body.SetAt(document.Path{Parameters, name}, declaration)
	}
	body.Set("Resources", object(h.Name, resource))
	body.SetAt(document.Path{Outputs, RefOutput, "Value"}, ref(h.Name))
	for _, a := range h.Attributes {
		body.SetAt(document.Path{Outputs, a.OutputKey(), "Value"}, a.expression(h.Name))
	}

	stack := object(Body, body)
	stack.Set(Parameters, secrets)
	// The user wrote this one resource out, and Cloud Control asks no more than that for a role.
	AddCapabilities(stack, []string{namedIAM})
	return stack
}

func object(key string, value *document.Node) *document.Node {
	return document.NewObject(document.Field{Key: key, Value: value})
}

func ref(name string) *document.Node { return object("Ref", document.NewString(name)) }

func join(separator string, list *document.Node) *document.Node {
	return object("Fn::Join", document.NewList(document.NewString(separator), list))
}

// extractSecrets puts a reference to a parameter in the place of each secret, and
// returns the parameters' values. It also drops nulls, which CloudFormation refuses.
func extractSecrets(properties *document.Node) *document.Node {
	secrets := document.NewObject()
	properties.Walk(func(p document.Path, n *document.Node) bool {
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool { return f.Value.Is(document.Null) })
		if n.Mark == document.Public || (!n.IsScalar() && !n.Is(document.Unknown)) {
			n.Mark = document.Public
			return true
		}
		var refs []*document.Node
		for i, part := range splitSecret(n) {
			name := logicalID(p.Pointer() + "#" + strconv.Itoa(i+1))
			secrets.Set(name, part)
			refs = append(refs, ref(name))
		}
		*n = *refs[0]
		if len(refs) > 1 {
			*n = *join("", document.NewList(refs...))
		}
		return false
	})
	return secrets
}

// splitSecret cuts a value into texts that each fit a parameter.
func splitSecret(n *document.Node) []*document.Node {
	if n.Is(document.Unknown) {
		return []*document.Node{{Kind: document.Unknown, Mark: document.Sensitive}}
	}
	var parts []*document.Node
	text := n.Text
	for len(text) > maxParameterBytes {
		end := maxParameterBytes
		for !utf8.RuneStart(text[end]) && end > maxParameterBytes-utf8.UTFMax {
			end--
		}
		parts = append(parts, sensitive(text[:end]))
		text = text[end:]
	}
	return append(parts, sensitive(text))
}

func sensitive(text string) *document.Node {
	return &document.Node{Kind: document.String, Text: text, Mark: document.Sensitive}
}

// CheckLimits says why CloudFormation would refuse what Wrap made. at is the resource's place in its file.
func CheckLimits(stack *document.Node, at diag.Range) diag.List {
	problem := ""
	if size := len(stack.Get(Body).JSON()); size > maxBodyBytes {
		problem = fmt.Sprintf("its template would have %d bytes, over CloudFormation's limit of 51,200", size)
	}
	if count := len(stack.Get(Parameters).Fields); count > maxParameters {
		problem = fmt.Sprintf("its secrets would take %d parameters, over CloudFormation's limit of 200", count)
	}
	if problem == "" {
		return nil
	}
	return diag.List{diag.Errorf(at, "the resource does not fit in a stack: %s", problem).
		WithHint("move large values to S3, or put the resource in a nested stack")}
}
