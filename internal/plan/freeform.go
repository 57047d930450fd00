package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// sameDocument compares free-form JSON whole, whether each side is a value or text.
func (s *site) sameDocument(desired, live *document.Node) bool {
	a, b := asDocument(desired, live), asDocument(live, desired)
	if a == nil || b == nil {
		return false
	}
	texts := desired.IsScalar() && live.IsScalar()
	if s.free && !texts {
		a, b = withoutNulls(a), withoutNulls(b)
	}
	// AWS turns the scalars of an object into text, but leaves those of a text as they are.
	rules := jsonRules{typed: slices.Contains(s.spellings, "typed") || !s.free && texts}
	for _, e := range s.facts.Of(quirks.Defaults) {
		rules.defaults = e.With
	}
	return rules.same(normalJSON(a), normalJSON(b))
}

// asDocument gives the list or object that n is or spells. Against a value, text may be YAML too.
func asDocument(n, other *document.Node) *document.Node {
	if !n.IsScalar() {
		return n
	}
	if doc := jsonIn(n); doc != nil || !other.Is(document.Object) {
		return doc
	}
	if docs, _ := document.Parse("", []byte(n.Text)); len(docs) == 1 && docs[0].Is(document.Object) {
		return docs[0]
	}
	return nil
}

// jsonIn gives the list or object that a string holds as JSON text, or nil.
func jsonIn(n *document.Node) *document.Node {
	text := strings.TrimSpace(n.Scalar())
	if text == "" || text[0] != '{' && text[0] != '[' {
		return nil
	}
	doc, err := document.ParseJSON(text)
	if err != nil {
		return nil
	}
	if n.Mark == document.Sensitive {
		doc.MarkSensitive()
	}
	return doc
}

// withoutNulls drops an object's own null members, which ask for removal. Deeper ones are data.
func withoutNulls(n *document.Node) *document.Node {
	isNull := func(f document.Field) bool { return f.Value.Is(document.Null) }
	if !slices.ContainsFunc(n.Members(), isNull) {
		return n
	}
	return document.NewObject(slices.DeleteFunc(slices.Clone(n.Fields), isNull)...)
}

// jsonRules say how two documents may differ and still be the same.
type jsonRules struct {
	typed    bool           // 7 is not "7"
	defaults *document.Node // members that live objects may have besides
}

func (r jsonRules) same(desired, live *document.Node) bool {
	switch {
	case desired == nil || live == nil || r.typed && desired.Kind != live.Kind:
		return false
	case desired.IsScalar() || desired.Kind != live.Kind:
		return sameScalar(desired, live)
	case desired.Is(document.List):
		return slices.EqualFunc(desired.Items, live.Items, r.same)
	}
	wanted, have := lookup(desired), lookup(live)
	return !slices.ContainsFunc(desired.Fields, func(f document.Field) bool { return !r.same(f.Value, have(f.Key)) }) &&
		!slices.ContainsFunc(live.Fields, func(f document.Field) bool {
			return wanted(f.Key) == nil && !document.Equal(f.Value, r.defaults.Get(f.Key))
		})
}

// normalJSON rewrites the policies within a document in one form.
func normalJSON(n *document.Node) *document.Node {
	if isPolicy(n) {
		return normalPolicy(n, false)
	}
	return mapChildren(n, func(_ string, child *document.Node) *document.Node { return normalJSON(child) })
}

// isPolicy knows an IAM policy, or one statement of it, by its members.
func isPolicy(n *document.Node) bool {
	statements := n.Get("Statement")
	if statements == nil {
		return isStatement(n)
	}
	return isStatement(statements) || len(statements.Items) > 0 && every([][]*document.Node{statements.Items}, isStatement)
}

func isStatement(n *document.Node) bool {
	effect := n.Get("Effect").Scalar()
	return effect == "Allow" || effect == "Deny"
}

// normalPolicy sorts every list, unwraps those of one item, and writes a root principal as its account.
func normalPolicy(n *document.Node, principal bool) *document.Node {
	if a, ok := parseARN(n.Text); ok && principal && a.service == "iam" && a.resource == "root" {
		return document.NewString(a.account)
	}
	if n.IsScalar() {
		return document.NewString(n.Text)
	}
	out := mapChildren(n, func(key string, child *document.Node) *document.Node {
		if key == "Sid" && child.Is(document.String) && child.Text == "" || key == "Version" && child.Scalar() == "2008-10-17" {
			return nil // what AWS writes for a policy that has none
		}
		return normalPolicy(child, principal || namesPrincipal(key))
	})
	if out.Items = slices.CompactFunc(sortedItems(out.Items), document.Equal); len(out.Items) == 1 {
		return out.Items[0]
	}
	return out
}

func namesPrincipal(key string) bool { return key == "Principal" || key == "NotPrincipal" }

// mapChildren copies a node with each item and member replaced; nil drops a member.
func mapChildren(n *document.Node, replace func(key string, child *document.Node) *document.Node) *document.Node {
	if n.IsScalar() {
		return n
	}
	out := &document.Node{Kind: n.Kind}
	for _, item := range n.Items {
		out.Items = append(out.Items, replace("", item))
	}
	for _, f := range n.Fields {
		if f.Value = replace(f.Key, f.Value); f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	return out
}

// sortedItems sorts in place, by canonical JSON.
func sortedItems(items []*document.Node) []*document.Node {
	texts := make(map[*document.Node]string, len(items))
	for _, item := range items {
		texts[item] = item.Canonical()
	}
	slices.SortFunc(items, func(a, b *document.Node) int { return strings.Compare(texts[a], texts[b]) })
	return items
}
