package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Policy is a DeletionPolicy or an UpdateReplacePolicy.
type Policy int

const (
	// NoPolicy means that the template has none, so the resource is deleted.
	NoPolicy Policy = iota
	// Delete says so in as many words.
	Delete
	// Retain leaves the resource in AWS.
	Retain
	// Snapshot deletes it after a snapshot, which Cloud Control cannot be asked for.
	Snapshot
	// UndecidedPolicy hangs on a parameter that has no value.
	UndecidedPolicy
)

// DeletionPolicy works out one resource's, whether or not its condition holds.
// One that deletes only by way of a function is undecided, since the parameters
// may not be those with which the resource was made.
func (b *Bound) DeletionPolicy(r *Resource) Policy {
	policy := newEvaluator(b, nil).policy(r.body, "DeletionPolicy")
	if policy == Delete && r.body.Get("DeletionPolicy").Is(document.Object) {
		return UndecidedPolicy
	}
	return policy
}

// policy checks and works out the policy under a resource's key.
func (e *evaluator) policy(body *document.Node, key string) Policy {
	if body.Field(key) == nil {
		return NoPolicy
	}
	n := e.withoutResources(body.Get(key), key)
	switch n.Scalar() {
	case "Delete":
		return Delete
	case "Retain", "RetainExceptOnCreate":
		return Retain
	case "Snapshot":
		return Snapshot
	}
	if n == nil { // AWS::NoValue
		return Delete
	}
	if !n.Is(document.Unknown) {
		problem := diag.Errorf(n.At, "%s must be Delete, Retain or Snapshot", key)
		e.report(suggest(problem, n.Scalar(), policyNames()))
	}
	return UndecidedPolicy
}

func policyNames() []string { return []string{"Delete", "Retain", "RetainExceptOnCreate", "Snapshot"} }

// checkMisplacedPolicies finds a policy that is indented too far. Where the
// schema lets any key pass, nothing else would, and the resource would be deleted.
func (e *evaluator) checkMisplacedPolicies(r *Resource) {
	r.body.Walk(func(p document.Path, n *document.Node) bool {
		if len(p) > 0 && n.Get("Resources") != nil {
			return false // a template held as a value has policies of its own
		}
		for _, f := range n.Fields {
			isPolicy := strings.EqualFold(f.Key, "DeletionPolicy") || strings.EqualFold(f.Key, "UpdateReplacePolicy")
			if len(p) == 0 || !isPolicy || r.declares(p, f.Key) {
				continue
			}
			_, _, isFunction := f.Value.Function()
			if isFunction || slices.Contains(policyNames(), f.Value.Scalar()) {
				e.report(diag.Errorf(f.At, "the %s of %s is under %s, where it protects nothing", f.Key, r.Name, p).
					WithHint("indent it as far as Type"))
			}
		}
		return true
	})
}

// declares reports whether the schema has a property of that name in the part of the resource's body at p.
func (r *Resource) declares(p document.Path, key string) bool {
	return r.Type != nil && p[0] == "Properties" && r.Type.Root().At(p[1:]).Declared(key) != nil
}
