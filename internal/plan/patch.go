package plan

import (
	"ccctl/internal/document"
)

// patch appends the operations that turn live into after. It always uses add,
// which works whether or not the service's own read has the member. That read
// may have a list in another order, so a list is sent whole.
func (s *site) patch(ops []Operation, at document.Path, live, after *document.Node) []Operation {
	divisible := !s.free && !s.writeOnly
	switch {
	case live == after || s.readOnly || !s.writeOnly && !s.writeOnlyBelow && document.Equal(live, after):
		return ops
	case after == nil:
		return append(ops, Operation{Op: "remove", Path: at.Pointer()})
	case divisible && live.Is(document.Object) && after.Is(document.Object):
		have, wanted := lookup(live), lookup(after)
		for _, f := range after.Fields {
			ops = s.memberSite(f.Key).patch(ops, at.Key(f.Key), have(f.Key), f.Value)
		}
		for _, f := range live.Fields {
			if wanted(f.Key) == nil {
				ops = s.memberSite(f.Key).patch(ops, at.Key(f.Key), f.Value, nil)
			}
		}
		return ops
	case divisible && s.reachesOnlyItem(live, after):
		return s.itemSite().patch(ops, at.Index(0), live.Items[0], after.Items[0])
	}
	value := s.without(after, func(s *site, _ *document.Node) bool { return s.readOnly && !s.required })
	return append(ops, Operation{Op: "add", Path: at.Pointer(), Value: value})
}

// reachesOnlyItem reports whether a patch can, and had better, go inside a list's
// one item: that has no order to get wrong, and spares members that must not be sent.
func (s *site) reachesOnlyItem(live, after *document.Node) bool {
	return (s.createOnlyBelow || s.readOnlyBelow) && len(live.Elements()) == 1 && len(after.Items) == 1 &&
		live.Items[0].Is(document.Object) && after.Items[0].Is(document.Object) && !s.itemSite().free
}

func patchText(ops []Operation) string {
	list := document.NewList()
	for _, op := range ops {
		item := document.NewObject()
		item.Set("op", document.NewString(op.Op))
		if op.From != "" {
			item.Set("from", document.NewString(op.From))
		}
		item.Set("path", document.NewString(op.Path))
		if op.Value != nil {
			item.Set("value", op.Value)
		}
		list.Items = append(list.Items, item)
	}
	return list.JSON()
}
