// Package iampolicy works out the IAM actions that operations on types need.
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

// Statement allows actions on every resource: schemas do not say which they touch.
type Statement struct {
	Sid      string
	Effect   string
	Action   []string
	Resource string
}

// For returns one statement for Cloud Control's own actions, and one for each
// type's handlers. An operation that a type lacks adds nothing.
func For(types []*schema.Type, operations []schema.Operation) Document {
	cloudControl := []string{"cloudformation:DescribeType"}
	var statements []Statement
	for _, t := range types {
		var actions []string
		for _, op := range operations {
			if t.Lacks(op) {
				continue
			}
			cloudControl = append(cloudControl, cloudControlActions(op)...)
			actions = append(actions, t.Handlers[op].Permissions...)
			if op == schema.Create || op == schema.Update { // both read the resource back
				cloudControl = append(cloudControl, cloudControlActions(schema.Read)...)
				actions = append(actions, t.Handlers[schema.Read].Permissions...)
			}
		}
		s := allow(strings.ReplaceAll(t.Name, "::", ""), actions)
		duplicate := slices.ContainsFunc(statements, func(other Statement) bool { return other.Sid == s.Sid })
		if len(s.Action) > 0 && !duplicate {
			statements = append(statements, s)
		}
	}
	return Document{"2012-10-17", append([]Statement{allow("CloudControl", cloudControl)}, statements...)}
}

func cloudControlActions(op schema.Operation) []string {
	const prefix = "cloudformation:"
	switch op {
	case schema.Read:
		return []string{prefix + "GetResource"}
	case schema.List:
		return []string{prefix + "ListResources"}
	}
	verb := strings.ToUpper(string(op[:1])) + string(op[1:])
	return []string{
		prefix + verb + "Resource",
		prefix + "GetResourceRequestStatus",
		prefix + "ListResourceRequests",
		prefix + "CancelResourceRequest",
	}
}

// allow leaves out what IAM would refuse: some schemas list "" as a permission.
func allow(sid string, actions []string) Statement {
	var clean []string
	for _, action := range actions {
		action = strings.TrimSpace(action)
		if strings.Count(action, ":") == 1 && !strings.Contains(action, " ") {
			clean = append(clean, action)
		}
	}
	slices.Sort(clean)
	return Statement{sid, "Allow", slices.Compact(clean), "*"}
}
