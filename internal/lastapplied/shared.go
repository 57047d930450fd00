package lastapplied

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
)

// claimItems adds to in.Previous the items of shared lists that are the resource's own, though they were not sent
// as they read: AWS's spellings of those that were, and the defaults that a first list takes the place of.
func (h History) claimItems(in plan.Input) {
	if len(in.Shared) == 0 {
		return
	}
	for _, shared := range quirks.SharedListsOf(in.Type.Name) {
		sent := in.Previous.Get(shared.List)
		var claimed []*document.Node
		switch {
		case len(sent.Elements()) > 0:
			claimed = h.respelledItems(shared.List)
		case len(in.Desired.Get(shared.List).Elements()) > 0:
			for _, text := range shared.Defaults {
				item, _ := document.ParseJSON(text) // a test keeps the data file valid
				claimed = append(claimed, item)
			}
		}
		if len(claimed) > 0 {
			in.Previous.Set(shared.List, document.NewList(slices.Concat(sent.Elements(), claimed)...))
		}
	}
}

func (h History) respelledItems(list string) []*document.Node {
	var items []*document.Node
	for _, r := range h.Entry.Respelled {
		sent, _ := document.ParseJSON(r.Sent) // neither text is there if the record has only a hash
		read, _ := document.ParseJSON(r.Read)
		if r.Path == (document.Path{list}).Pointer() && !r.Doubted && len(sent.Elements()) > 0 {
			items = append(items, read.Elements()...)
		}
	}
	return items
}
