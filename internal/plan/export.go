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
	root := rootOf(t)
	e.Properties = e.export(&cursor{property: root}, live)
	if e.Properties == nil {
		e.Properties = document.NewObject()
	}
	root.eachMissingWriteOnly(e.Properties, func(p *property, _ *document.Node) {
		if !schema.PathSet(e.WriteOnly).Has(p.pattern) {
			e.WriteOnly = append(e.WriteOnly, p.pattern)
		}
	})
	return e
}

// export copies a live value, or gives nil if none of it is exported.
func (e *Exported) export(at *cursor, n *document.Node) *document.Node {
	if at.parent != nil && !at.isExported(n) {
		return nil
	}
	if at.freeForm || n == nil || n.IsScalar() {
		return n
	}
	out := withoutChildren(n)
	for i, item := range n.Items {
		if !at.isAddedByAWS(item) {
			appendItem(out, e.export(at.atIndex(i), item))
		}
	}
	duplicates := at.duplicatesIn(n)
	// The snapshot may only be too old to know a property.
	closed := at.shape != nil && at.shape.Closed && at.typ.Origin != schema.Snapshot
	for _, f := range n.Fields {
		member := at.atMember(f.Key, nil, n)
		value := e.export(member, f.Value)
		if value == nil {
			continue
		}
		undeclared := closed && member.shape == nil
		if undeclared || slices.Contains(duplicates, f.Key) || member.isEmptyAndInvalid(value) {
			e.LeftOut = append(e.LeftOut, member.livePath())
		} else {
			appendField(out, f, value)
		}
	}
	emptied := len(n.Fields) > 0 && len(out.Fields) == 0
	if emptied && !at.required && !at.isListItem() {
		return nil
	}
	return out
}

func (p *property) isExported(n *document.Node) bool {
	switch {
	case p.writeOnly || isNull(n) || p.isOwnedTag(n):
		return false
	case p.tags && p.onlyAWSWrites(n):
		return false
	}
	readOnly := p.readOnly || p.typ.ReadOnly.Has(p.pattern)
	return p.required || !readOnly
}
