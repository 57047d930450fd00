package export

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
)

// removeSiblingItems takes out of each list what another exported resource puts there, such as a group's rule
// that is a resource too. A copy would otherwise make it twice.
func removeSiblingItems(items []*item) {
	// Both sides read an attachment. Going backwards leaves it with the role, where people write it.
	for _, shared := range slices.Backward(quirks.SharedLists()) {
		byParent := siblingsByParent(items, shared)
		for _, it := range items {
			list := it.properties.Get(shared.List)
			if it.Type.Name != shared.Type || list == nil {
				continue
			}
			lists := plan.SharedLists{shared.List: byParent[it.Identifier]}
			explained := plan.SiblingItems(plan.Input{Type: it.Type, Live: it.properties, Shared: lists})
			list.Items = slices.DeleteFunc(list.Items, func(n *document.Node) bool { return explained[n] })
			if len(explained) > 0 && len(list.Items) == 0 {
				it.properties.Delete(shared.List)
			}
		}
	}
}

func siblingsByParent(items []*item, shared quirks.SharedList) map[string][]plan.Sibling {
	byParent := map[string][]plan.Sibling{}
	for _, rule := range shared.Siblings {
		for _, it := range items {
			if it.Type.Name != rule.From {
				continue
			}
			for _, parent := range rule.Parents(it.properties) {
				for _, added := range rule.Items(it.properties, it.Read) {
					byParent[parent] = append(byParent[parent], plan.Sibling{Item: added, Wanted: true})
				}
			}
		}
	}
	return byParent
}

// sharedItemsInCycles gives each item of a shared list that holds a reference which had to stay as text.
func sharedItemsInCycles(items []*item, visit func(*item, quirks.SharedList, *document.Node)) {
	for _, it := range items {
		for _, p := range it.unlinked {
			for _, shared := range quirks.SharedListsOf(it.Type.Name) {
				if len(p) > 1 && p[0] == shared.List {
					visit(it, shared, it.properties.Find(p[:2]))
				}
			}
		}
	}
}

func siblingTypesForCycles(items []*item) []string {
	var types []string
	sharedItemsInCycles(items, func(_ *item, shared quirks.SharedList, _ *document.Node) {
		types = append(types, spareTypesOf(shared)...)
	})
	return diag.Distinct(types)
}

// SpareTypes are all that Result.Wanted may name for resources of a type.
func SpareTypes(typeName string) []string {
	var types []string
	for _, shared := range quirks.SharedListsOf(typeName) {
		types = append(types, spareTypesOf(shared)...)
	}
	return diag.Distinct(types)
}

// spareTypesOf leaves out a sibling that the list only names, as that is the other end of the cycle.
func spareTypesOf(shared quirks.SharedList) []string {
	var types []string
	for _, rule := range shared.Siblings {
		if len(rule.Key) > 0 {
			types = append(types, rule.From)
		}
	}
	return types
}

// sparesForCycles picks the spares that are such items, as is the rule by which a group lets in its own members.
func sparesForCycles(items []*item, spares []Resource) []Resource {
	var picked []Resource
	sharedItemsInCycles(items, func(parent *item, shared quirks.SharedList, listed *document.Node) {
		alone := document.NewObject(document.Field{Key: shared.List, Value: document.NewList(listed)})
		for _, spare := range spares {
			siblings := siblingsByParent([]*item{{Resource: spare, properties: spare.Read}}, shared)[parent.Identifier]
			in := plan.Input{Type: parent.Type, Live: alone, Shared: plan.SharedLists{shared.List: siblings}}
			if len(siblings) > 0 && plan.SiblingItems(in)[listed] {
				picked = append(picked, spare)
			}
		}
	})
	return sorted(picked)
}
