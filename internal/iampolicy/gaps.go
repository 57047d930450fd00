package iampolicy

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
)

// Gaps says where the policy for types cannot be whole. A missing handler is
// reported only for the operations that the user named.
func Gaps(types []*schema.Type, named []schema.Operation) diag.List {
	var findings diag.List
	for i, t := range types {
		switch {
		case slices.Contains(types[:i], t):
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
