package plan

import (
	"slices"

	"ccctl/internal/document"
)

// policyScope is where a value stands in relation to an IAM policy, which decides the spellings that mean nothing.
type policyScope int

const (
	outsidePolicy policyScope = iota
	inPolicy
	inPrincipal
)

func (s policyScope) under(key string) policyScope {
	if s == inPolicy && (key == "Principal" || key == "NotPrincipal") {
		return inPrincipal
	}
	return s
}

// normalizePolicies rewrites the policies within a document in one form.
func normalizePolicies(n *document.Node) *document.Node {
	if isPolicy(n) {
		return inPolicy.normalize(n)
	}
	return mapChildren(n, func(_ string, child *document.Node) *document.Node { return normalizePolicies(child) })
}

// isPolicy knows an IAM policy, or one statement of it, by its members.
func isPolicy(n *document.Node) bool {
	statements := n.Get("Statement")
	if statements == nil {
		return isStatement(n)
	}
	if len(statements.Items) == 0 {
		return isStatement(statements)
	}
	return all(statements.Items, func(item *document.Node) bool { return isNull(item) || isStatement(item) })
}

func isStatement(n *document.Node) bool {
	effect := n.Get("Effect").Scalar()
	return effect == "Allow" || effect == "Deny"
}

// normalize sorts every list of a policy, unwraps those of one item, and writes a root principal as its account.
func (s policyScope) normalize(n *document.Node) *document.Node {
	if s == outsidePolicy {
		return n
	}
	if s == inPrincipal && n.IsScalar() {
		return withMarkOf(n, document.NewString(accountIfRoot(n.Text)))
	}
	if n.IsScalar() {
		return withMarkOf(n, document.NewString(n.Text))
	}
	out := mapChildren(n, func(key string, child *document.Node) *document.Node {
		if isPolicyDefault(key, child) {
			return nil
		}
		return s.under(key).normalize(child)
	})
	sortItems(out.Items)
	out.Items = slices.CompactFunc(out.Items, document.Equal)
	if len(out.Items) == 1 {
		return out.Items[0]
	}
	return out
}

// isPolicyDefault reports whether a member is what AWS writes for a policy that has none.
func isPolicyDefault(key string, value *document.Node) bool {
	if key == "Sid" {
		return value.Is(document.String) && value.Text == ""
	}
	return key == "Version" && value.Scalar() == "2008-10-17"
}
