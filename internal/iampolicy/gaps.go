package iampolicy

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// Gaps says where the policy for types cannot be whole. A missing handler is
// reported only for the operations that the user named.
func Gaps(types []*schema.Type, named []schema.Operation) diag.List {
	var findings diag.List
	for i, t := range types {
		switch {
		case slices.Contains(types[:i], t):
		case t.Holds != nil && t.Holds.Unsupported() && !stack.IsCustom(t.Holds.Name):
			findings = append(findings,
				diag.Warningf(diag.Range{}, "no schema gives the permissions of %s, so they are missing", t.Holds.Name).
					WithHint("add its service's actions, which CloudFormation calls as you to make it in its stack"))
		case !t.HandlersKnown():
			findings = append(findings,
				diag.Warningf(diag.Range{},
					"the snapshot does not know the permissions of %s, so they are missing", t.Name).
					WithHint("ccctl schema update brings them"))
		case t.Unsupported():
			findings = append(findings, t.MissingHandlers(diag.Range{})...)
		default:
			for _, op := range named {
				if t.Lacks(op) {
					findings = append(findings, diag.Warningf(diag.Range{}, "%s has no %s handler", t.Name, op))
				}
			}
		}
	}
	return findings
}
