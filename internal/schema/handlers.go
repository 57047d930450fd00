package schema

import (
	"ccctl/internal/diag"
	"ccctl/internal/shell"
)

// MissingHandlers says that the type is not supported at all, or not for one of
// the operations. On the snapshot's word alone that is a warning, and the service decides.
func (t *Type) MissingHandlers(at diag.Range, needs ...Operation) diag.List {
	if t.Unsupported() {
		return diag.List{diag.Errorf(at, "%s is not supported by Cloud Control: its schema has no handlers", t.Name).
			WithHint("put it in a template and use apply --allow-stacks, or manage it with its own service's API")}
	}
	var findings diag.List
	for _, op := range needs {
		switch {
		case !t.Lacks(op):
		case t.Origin == Snapshot:
			findings = append(findings,
				diag.Warningf(at, "%s has no %s handler in the built-in schema, so the service may refuse", t.Name, op))
		default:
			findings = append(findings,
				diag.Errorf(at, "%s does not support %s: its schema has no %s handler", t.Name, op, op).
					WithHint("see what it supports with: %s", t.Command("types")))
		}
	}
	return findings
}

// Command writes a ccctl command about the type, such as "explain", that will find the same schema.
func (t *Type) Command(name string, args ...string) string {
	return shell.Target{}.With("--schema-dir", t.SchemaDir).Command(name, append([]string{t.Name}, args...)...)
}
