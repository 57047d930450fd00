package export

import (
	"slices"

	"ccctl/internal/quirks"
)

// need makes the item depend on another, unless that would close a cycle.
func (it *item) need(other *item) bool {
	if slices.Contains(it.needs, other) {
		return true
	}
	if other.reachable()[it] {
		return false
	}
	it.needs = append(it.needs, other)
	return true
}

// reachable has the item, and all that it depends on at any remove.
func (it *item) reachable() map[*item]bool {
	seen := map[*item]bool{}
	it.visit(seen, func(*item) {})
	return seen
}

// visit calls done on each item that is not yet seen, after all that it needs.
func (it *item) visit(seen map[*item]bool, done func(*item)) {
	if seen[it] {
		return
	}
	seen[it] = true
	for _, need := range it.needs {
		need.visit(seen, done)
	}
	done(it)
}

func inDependencyOrder(items []*item) []*item {
	var ordered []*item
	seen := map[*item]bool{}
	for _, it := range items {
		it.visit(seen, func(next *item) { ordered = append(ordered, next) })
	}
	return ordered
}

// addDependsOn adds the order that AWS wants and no reference shows.
func addDependsOn(items []*item) {
	for _, order := range rules().DependsOn {
		ofOtherType := func(it *item) bool { return !quirks.ListsType(order.After, it.Type.Name) }
		earlier := slices.DeleteFunc(slices.Clone(items), ofOtherType)
		for _, it := range items {
			if quirks.ListsType(order.Types, it.Type.Name) {
				it.waitForRelated(earlier)
			}
		}
	}
}

func (it *item) waitForRelated(earlier []*item) {
	reached := it.reachable()
	for _, other := range earlier {
		related := slices.ContainsFunc(other.needs, func(need *item) bool { return reached[need] })
		if related && !reached[other] && it.need(other) {
			it.dependsOn = append(it.dependsOn, other)
		}
	}
}
