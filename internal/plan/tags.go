package plan

import (
	"slices"

	"ccctl/internal/document"
)

// isOwnedTag reports whether n, an item or a member of a set of tags, is AWS's own.
func (s *site) isOwnedTag(n *document.Node) bool {
	if s.above == nil || !s.above.tags {
		return false
	}
	return s.ownsTag(s.tagKey(n))
}

func (s *site) tagKey(n *document.Node) string {
	if s != s.above.items {
		return s.name()
	}
	key, _ := s.above.shape.TagMembers()
	return n.Get(key).Scalar()
}

// inOwnedTag reports whether a path of n leads to or into a tag that is AWS's own.
func (s *site) inOwnedTag(n *document.Node, p document.Path) bool {
	if len(p) == 0 || n == nil {
		return false
	}
	next := s.itemSite()
	if !n.Is(document.List) {
		next = s.memberSite(p[0])
	}
	n = n.Find(p[:1])
	return next.isOwnedTag(n) || next.inOwnedTag(n, p[1:])
}

func (s *site) holdsOwnedTag(tags *document.Node) bool {
	return slices.ContainsFunc(tags.Items, s.itemSite().isOwnedTag) ||
		slices.ContainsFunc(tags.Fields, func(f document.Field) bool { return s.ownsTag(f.Key) })
}

// noteOwnedTag says so when the desired state tries to change a tag that is AWS's own.
func (w *walker) noteOwnedTag(key string, desired, live *document.Node) {
	if !w.probing && !desired.Is(document.Null) && !document.Equal(desired, live) {
		w.out.warn("the tag %s belongs to AWS, so it is neither compared nor sent", key)
	}
}

// recast gives a live value as a list or an object, if it is one in any
// form: JSON text, or tags kept the other way. Otherwise it is nil.
func (s *site) recast(live *document.Node, kind document.Kind) *document.Node {
	if live.Is(document.String) {
		live = jsonIn(live)
	}
	if live.Is(kind) {
		return live
	}
	if !s.tags || live == nil || live.IsScalar() {
		return nil
	}
	key, value := s.shape.TagMembers()
	out := &document.Node{Kind: kind}
	for _, f := range live.Fields {
		out.Items = append(out.Items, document.NewObject(
			document.Field{Key: key, Value: document.NewString(f.Key)}, document.Field{Key: value, Value: f.Value}))
	}
	for _, item := range live.Items {
		if item.Get(key) == nil || item.Get(value) == nil {
			return nil
		}
		out.Fields = append(out.Fields, document.Field{Key: item.Get(key).Text, Value: item.Get(value)})
	}
	return out
}
