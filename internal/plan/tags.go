package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// isOwnedKey reports whether AWS or one of its services puts the tag with this key on resources.
func (t *typeInfo) isOwnedKey(key string) bool {
	const prefix = "aws:"
	reserved := len(key) >= len(prefix) && strings.EqualFold(key[:len(prefix)], prefix)
	return reserved || t.ownedTags.Match(key)
}

// isTag reports whether p is an item of a list of tags or a member of a map of them.
func (p *property) isTag() bool { return p.enclosing != nil && p.enclosing.tags }

// isOwnedTag reports whether n is a tag that is AWS's own.
func (p *property) isOwnedTag(n *document.Node) bool { return p.isTag() && p.isOwnedKey(p.tagKey(n)) }

func (p *property) tagKey(n *document.Node) string {
	if !p.isListItem() {
		return p.name()
	}
	key, _ := p.enclosing.shape.TagMembers()
	return n.Get(key).Scalar()
}

// inOwnedTag reports whether a path of n leads to or into a tag that is AWS's own.
func (p *property) inOwnedTag(n *document.Node, path document.Path) bool {
	if len(path) == 0 || n == nil {
		return false
	}
	next := p.item()
	if !n.Is(document.List) {
		next = p.member(path[0])
	}
	n = n.Find(path[:1])
	return next.isOwnedTag(n) || next.inOwnedTag(n, path[1:])
}

func (p *property) containsOwnedTag(tags *document.Node) bool {
	return slices.ContainsFunc(tags.Items, p.item().isOwnedTag) ||
		slices.ContainsFunc(tags.Fields, func(f document.Field) bool { return p.isOwnedKey(f.Key) })
}

// warnOfOwnedTag warns when the desired state tries to change a tag that is AWS's own.
func (pl *planner) warnOfOwnedTag(key string, desired, live *document.Node) {
	if !pl.probing && !isNull(desired) && !document.Equal(desired, live) {
		pl.out.warn("the tag " + key + " belongs to AWS, so it is neither compared nor sent")
	}
}

// convert gives a live value as a list or an object, if it is one in any
// form: JSON text, or tags kept the other way. Otherwise it is nil.
func (p *property) convert(live *document.Node, kind document.Kind) *document.Node {
	if live.Is(document.String) {
		live = parseJSONText(live)
	}
	if live.Is(kind) {
		return live
	}
	if !p.tags || live == nil || live.IsScalar() {
		return nil
	}
	key, value := p.shape.TagMembers()
	out := &document.Node{Kind: kind}
	for _, f := range live.Fields {
		keyField := document.Field{Key: key, Value: document.NewString(f.Key)}
		appendItem(out, document.NewObject(keyField, document.Field{Key: value, Value: f.Value}))
	}
	for _, item := range live.Items {
		if item.Get(key) == nil || item.Get(value) == nil {
			return nil
		}
		out.Fields = append(out.Fields, document.Field{Key: item.Get(key).Text, Value: item.Get(value)})
	}
	return out
}
