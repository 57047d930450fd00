package plan

import (
	"slices"

	"ccctl/internal/document"
)

// Sides gives Before and After for people to compare line by line: JSON text is
// parsed, and Before takes After's order and spelling wherever those mean nothing.
func (c Change) Sides() (before, after *document.Node) {
	before, after = c.Before, c.After
	if c.Tag {
		return tagValue(before), tagValue(after)
	}
	beforeDoc, afterDoc := parseJSONText(before), parseJSONText(after)
	if afterDoc != nil && document.Equal(beforeDoc, afterDoc) {
		return before, after // only the text differs, so that is what to show
	}
	if afterDoc != nil && (beforeDoc != nil || !before.IsScalar()) {
		after = afterDoc
	}
	if beforeDoc != nil && !after.IsScalar() {
		before = beforeDoc
	}
	if before == nil || after == nil {
		return before, after
	}
	if c.Unordered {
		return alignItems(before, after, outsidePolicy), after
	}
	return align(before, after, outsidePolicy), after
}

// tagValue leaves out the key, which the label has.
func tagValue(tag *document.Node) *document.Node {
	if value := tag.Get("Value"); value != nil && len(tag.Fields) == 2 && tag.Get("Key").Scalar() != "" {
		return value
	}
	return tag
}

// align rewrites before in the order and spelling of after, wherever those mean nothing.
func align(before, after *document.Node, scope policyScope) *document.Node {
	if scope == outsidePolicy && isPolicy(after) {
		scope = inPolicy
	}
	switch {
	case after == nil:
		return before
	case scope != outsidePolicy && document.Equal(scope.normalize(before), scope.normalize(after)):
		return after
	case scope != outsidePolicy && after.Is(document.List):
		if !before.Is(document.List) {
			before = document.NewList(before)
		}
		return alignItems(before, after, scope)
	case before.Is(document.List) && len(before.Items) == len(after.Items):
		out := withoutChildren(before)
		for i, item := range before.Items {
			appendItem(out, align(item, after.Items[i], scope))
		}
		return out
	case !isObject(before) || !isObject(after):
		return before
	}
	out := withoutChildren(before)
	inBefore, inAfter := memberLookup(before), memberLookup(after)
	for _, f := range after.Fields {
		if value := inBefore(f.Key); value != nil {
			appendField(out, f, align(value, f.Value, scope.under(f.Key)))
		}
	}
	removed := filter(before.Fields, func(f document.Field) bool { return inAfter(f.Key) == nil })
	out.Fields = append(out.Fields, removed...)
	return out
}

// alignItems puts the items of before in the order of after, with each removed one where an added one stands.
func alignItems(before, after *document.Node, scope policyScope) *document.Node {
	normalize := func(items []*document.Node) []*document.Node {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = scope.normalize(item)
		}
		return items
	}
	p := newPairing(normalize(after.Items), normalize(before.Items))
	p.pairIdentical()
	removed := unpairedItems(before.Items, p.desiredOf)
	out := document.NewList()
	for i, item := range after.Items {
		if p.liveOf[i] != unpaired {
			appendItem(out, item)
		} else if len(removed) > 0 {
			appendItem(out, align(removed[0], item, scope))
			removed = removed[1:]
		}
	}
	out.Items = append(out.Items, removed...)
	return out
}
