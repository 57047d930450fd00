package iampolicy

import (
	"slices"

	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// stackCalls allows what a write to a stack needs beyond its handlers' permissions.
func stackCalls(types []*schema.Type, operations []schema.Operation) []Statement {
	if !Writes(operations) {
		return nil
	}
	var statements []Statement
	if slices.ContainsFunc(types, func(t *schema.Type) bool { return t.Name == stack.TypeName }) {
		statements = append(statements, Allow("StackEvents", "cloudformation:DescribeStackEvents"))
	}
	// CloudFormation reaches a provider, which is a function or a topic, as the caller.
	if slices.ContainsFunc(types, func(t *schema.Type) bool { return t.Holds != nil && stack.IsCustom(t.Holds.Name) }) {
		statements = append(statements, Allow("CustomResources", "lambda:InvokeFunction", "sns:Publish"))
	}
	return statements
}

// addHeld allows CloudFormation to write the resource in a stack, which it does as the caller.
func (d *Document) addHeld(t *schema.Type, operations []schema.Operation) {
	for _, op := range operations {
		if Writes([]schema.Operation{op}) {
			d.add(Allow(sid(t), t.Handlers[op].Permissions...))
		}
	}
}
