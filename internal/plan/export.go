package plan

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Exported is a live resource in the form that a create or an edit takes.
type Exported struct {
	Properties *document.Node
	WriteOnly  []document.Path // the properties that no read shows, with * for list items
	LeftOut    []document.Path // values that AWS returned but would refuse
}

// Export leaves out read-only and write-only values, the tags that AWS owns,
// and whatever AWS returns but refuses to take back.
func Export(t *schema.Type, live *document.Node) Exported {
	var e Exported
	root := newModel(t).root
	e.Properties = e.copy(&cursor{site: root}, live)
	if e.Properties == nil {
		e.Properties = document.NewObject()
	}
	root.eachLacking(e.Properties, func(s *site, _ *document.Node) {
		if !schema.PathSet(e.WriteOnly).Has(s.pattern) {
			e.WriteOnly = append(e.WriteOnly, s.pattern)
		}
	})
	return e
}

func (e *Exported) copy(at *cursor, n *document.Node) *document.Node {
	if at.parent != nil {
		computed := at.t.ReadOnly.Has(at.pattern) || at.readOnly
		if computed && !at.required || at.writeOnly || at.isOwnedTag(n) || at.tags && at.onlyAWSWrites(n) || n.Is(document.Null) {
			return nil
		}
	}
	if at.free || n == nil || n.IsScalar() {
		return n
	}
	out := &document.Node{Kind: n.Kind}
	for i, item := range n.Items {
		if !at.addedByAWS(item) {
			if item = e.copy(at.itemAt(i, i, "", nil), item); item != nil {
				out.Items = append(out.Items, item)
			}
		}
	}
	twins := at.copiesIn(n)
	for _, f := range n.Fields {
		c := at.member(f.Key, nil, n)
		if f.Value = e.copy(c, f.Value); f.Value == nil {
			continue
		}
		// The snapshot may only be too old to know a property.
		unknown := c.shape == nil && at.shape != nil && at.shape.Closed && at.t.Origin != schema.Snapshot
		if unknown || slices.Contains(twins, f.Key) || c.emptyAndInvalid(f.Value) {
			e.LeftOut = append(e.LeftOut, c.path())
		} else {
			out.Fields = append(out.Fields, f)
		}
	}
	if len(n.Fields) > 0 && len(out.Fields) == 0 && !at.required && (at.parent == nil || at.site != at.parent.items) {
		return nil
	}
	return out
}
