// Package iampolicy works out the IAM actions that ccctl's calls need.
package iampolicy

import (
	"slices"
	"strings"

	"ccctl/internal/schema"
)

// MaxManagedSize is the most characters that IAM takes in a managed policy.
const MaxManagedSize = 6144

// Document is an IAM policy.
type Document struct {
	Version   string
	Statement []Statement
}

// Statement allows some actions. Its Resource is "*" unless the user named one, as schemas do not say which they touch.
type Statement struct {
	Sid      string
	Effect   string
	Action   []string
	Resource string
}

// Needs is what a policy must allow.
type Needs struct {
	Types      []*schema.Type
	Operations []schema.Operation
	// Parents gives the types that a type is listed under.
	Parents func(*schema.Type) []*schema.Type
	// Spares are the other types that an export of Types may list.
	Spares []*schema.Type
	// Other are the calls to other services.
	Other []Statement
}

// For returns a statement for Cloud Control's own actions, one for each type's
// handlers, and the other statements. An operation that a type lacks adds nothing.
func For(needs Needs) Document {
	doc := Document{Version: "2012-10-17"}
	doc.add(Allow(cloudControl, "cloudformation:DescribeType"))
	if slices.Contains(needs.Operations, schema.List) {
		doc.add(Allow(cloudControl, "ec2:DescribeRegions"))                   // for --regions all
		doc.add(Allow(cloudControl, "cloudformation:DescribeStackResources")) // for export
	}
	for _, t := range needs.Types {
		called := handlersCalled(t, needs.Operations)
		doc.addHandlers(t, called)
		if t.Holds != nil {
			doc.addHeld(t.Holds, needs.Operations)
		}
		if !slices.Contains(called, schema.List) {
			continue
		}
		for _, parent := range needs.Parents(t) {
			doc.addListing(parent)
		}
	}
	if slices.Contains(needs.Operations, schema.List) {
		for _, spare := range needs.Spares {
			doc.addListing(spare)
		}
	}
	for _, s := range slices.Concat(stackCalls(needs.Types, needs.Operations), needs.Other) {
		doc.add(s)
	}
	return doc
}

const cloudControl = "CloudControl"

// handlersCalled lists the handlers of t that the commands for some operations call.
func handlersCalled(t *schema.Type, operations []schema.Operation) []schema.Operation {
	var called []schema.Operation
	for _, op := range operations {
		switch {
		case t.Lacks(op):
		case op == schema.Read:
			called = append(called, op)
		default:
			// A write reads before and after, and lists to confirm a NotFound. A listing reads for details and tags.
			called = append(called, op, schema.Read, schema.List)
		}
	}
	return slices.DeleteFunc(called, t.Lacks)
}

func (d *Document) addHandlers(t *schema.Type, handlers []schema.Operation) {
	for _, op := range handlers {
		d.add(Allow(cloudControl, cloudControlActions(op)...))
		d.add(Allow(sid(t), t.Handlers[op].Permissions...))
	}
}

func (d *Document) addListing(t *schema.Type) {
	d.addHandlers(t, handlersCalled(t, []schema.Operation{schema.List}))
}

func sid(t *schema.Type) string { return strings.ReplaceAll(t.Name, "::", "") }

// add merges s into the statement with the same Sid, which IAM allows only once.
func (d *Document) add(s Statement) {
	i := slices.IndexFunc(d.Statement, func(other Statement) bool { return other.Sid == s.Sid })
	switch {
	case i >= 0:
		d.Statement[i].Action = sortedSet(slices.Concat(d.Statement[i].Action, s.Action))
	case len(s.Action) > 0:
		d.Statement = append(d.Statement, s)
	}
}

func cloudControlActions(op schema.Operation) []string {
	const prefix = "cloudformation:"
	// Even diff follows requests, to learn what became of a write that an earlier run left.
	follow := []string{prefix + "GetResourceRequestStatus", prefix + "ListResourceRequests"}
	switch op {
	case schema.Read:
		return append(follow, prefix+"GetResource")
	case schema.List:
		return []string{prefix + "ListResources"}
	}
	verb := strings.ToUpper(string(op[:1])) + string(op[1:])
	return append(follow, prefix+verb+"Resource", prefix+"CancelResourceRequest")
}

// Allow makes a statement for every resource. It leaves out what IAM would refuse: some schemas list "" as a permission.
func Allow(sid string, actions ...string) Statement {
	var clean []string
	for _, action := range actions {
		action = strings.TrimSpace(action)
		if strings.Count(action, ":") == 1 && !strings.Contains(action, " ") {
			clean = append(clean, action)
		}
	}
	return Statement{Sid: sid, Effect: "Allow", Action: sortedSet(clean), Resource: "*"}
}

func sortedSet(actions []string) []string {
	slices.Sort(actions)
	return slices.Compact(actions)
}

// Writes reports whether any of the operations changes a resource.
func Writes(operations []schema.Operation) bool {
	return slices.ContainsFunc(operations, func(op schema.Operation) bool { return op != schema.Read && op != schema.List })
}
