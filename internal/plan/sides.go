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
	a, b := jsonIn(after), jsonIn(before)
	if a != nil && b != nil && document.Equal(a, b) {
		return before, after // only the text differs, so that is what to show
	}
	if a != nil && (b != nil || !before.IsScalar()) {
		after = a
	}
	if b != nil && !after.IsScalar() {
		before = b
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

// region is where in a document a value stands, which decides the spellings that mean nothing.
type region int

const (
	outsidePolicy region = iota
	inPolicy
	inPrincipal
)

func (r region) under(key string) region {
	if r == inPolicy && namesPrincipal(key) {
		return inPrincipal
	}
	return r
}

func (r region) normal(n *document.Node) *document.Node {
	if r == outsidePolicy {
		return n
	}
	return normalPolicy(n, r == inPrincipal)
}

func align(before, after *document.Node, in region) *document.Node {
	if in == outsidePolicy && isPolicy(after) {
		in = inPolicy
	}
	policy := in != outsidePolicy
	switch {
	case after == nil:
		return before
	case policy && document.Equal(in.normal(before), in.normal(after)):
		return after
	case policy && after.Is(document.List):
		if !before.Is(document.List) {
			before = document.NewList(before)
		}
		return alignItems(before, after, in)
	case before.Is(document.List) && len(before.Items) == len(after.Items):
		out := document.NewList()
		for i, item := range before.Items {
			out.Items = append(out.Items, align(item, after.Items[i], in))
		}
		return out
	case !before.Is(document.Object) || !after.Is(document.Object):
		return before
	}
	out, had, has := document.NewObject(), lookup(before), lookup(after)
	for _, f := range after.Fields {
		if value := had(f.Key); value != nil {
			out.Fields = append(out.Fields, document.Field{Key: f.Key, Value: align(value, f.Value, in.under(f.Key))})
		}
	}
	out.Fields = append(out.Fields, filter(before.Fields, func(f document.Field) bool { return has(f.Key) == nil })...)
	return out
}

// alignItems puts the items of before in the order of after, with each that goes where one comes.
func alignItems(before, after *document.Node, in region) *document.Node {
	normal := func(items []*document.Node) []*document.Node {
		items = slices.Clone(items)
		for i, item := range items {
			items[i] = in.normal(item)
		}
		return items
	}
	p := newPairing(len(after.Items), len(before.Items))
	p.joinIdentical(normal(after.Items), normal(before.Items))
	_, going := p.rest(after.Items, before.Items)
	out := document.NewList()
	for i, item := range after.Items {
		if p.partner[i] >= 0 {
			out.Items = append(out.Items, item)
		} else if len(going) > 0 {
			out.Items, going = append(out.Items, align(going[0], item, in)), going[1:]
		}
	}
	out.Items = append(out.Items, going...)
	return out
}
