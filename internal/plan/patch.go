package plan

import "ccctl/internal/document"

// appendPatch appends the operations that turn live into merged. It always uses add,
// which works whether or not the service's own read has the member. That read
// may have a list in another order, so a list is sent whole.
func (p *property) appendPatch(ops []Operation, path document.Path, live, merged *document.Node) []Operation {
	fullyReadable := !p.writeOnly && !p.writeOnlyBelow
	divisible := !p.freeForm && !p.writeOnly
	switch {
	case live == merged || p.readOnly:
		return ops
	case fullyReadable && document.Equal(live, merged):
		return ops
	case merged == nil:
		return append(ops, Operation{Op: "remove", Path: path.Pointer()})
	case divisible && isObject(live) && isObject(merged):
		inLive, inMerged := memberLookup(live), memberLookup(merged)
		for _, f := range merged.Fields {
			ops = p.member(f.Key).appendPatch(ops, path.Key(f.Key), inLive(f.Key), f.Value)
		}
		for _, f := range live.Fields {
			if inMerged(f.Key) == nil {
				ops = p.member(f.Key).appendPatch(ops, path.Key(f.Key), f.Value, nil)
			}
		}
		return ops
	case divisible && p.patchesOnlyItem(live, merged):
		return p.item().appendPatch(ops, path.Index(0), live.Items[0], merged.Items[0])
	}
	value := p.without(merged, func(p *property, _ *document.Node) bool { return p.readOnly && !p.required })
	return append(ops, Operation{Op: "add", Path: path.Pointer(), Value: value})
}

// patchesOnlyItem reports whether a patch can, and had better, go inside a list's
// one item: that has no order to get wrong, and spares members that must not be sent.
func (p *property) patchesOnlyItem(live, merged *document.Node) bool {
	holdsOneObject := func(list *document.Node) bool { return len(list.Elements()) == 1 && isObject(list.Items[0]) }
	hasUnsendable := p.createOnlyBelow || p.readOnlyBelow
	return hasUnsendable && holdsOneObject(live) && holdsOneObject(merged) && !p.item().freeForm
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
