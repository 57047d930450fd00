package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/plan"
)

// earlyDeletes moves deletes out of the cleanup: those that make way for a create, and
// those that they come after. Only the cleanup is sure to find that all else has let go.
type earlyDeletes struct {
	graph
	followers [][]int
	// makesWay has the deletes that a create waits for.
	makesWay map[int]bool
	// leaving has the resource of each delete.
	leaving map[int]*draft
	// kept has the operation of each of the file's resources by its name, and keptRefs what those hold now.
	kept     map[string]int
	keptRefs *references
}

func (g graph) makeWay(makesWay map[int]bool, kept, leaving []*draft) {
	e := earlyDeletes{
		graph: g, followers: g.followers(), makesWay: makesWay,
		leaving: map[int]*draft{}, kept: map[string]int{}, keptRefs: newReferences(),
	}
	for _, r := range leaving {
		if i, deleted := g.deletes[r.name]; deleted {
			e.leaving[i] = r
		}
	}
	for i, r := range kept {
		e.kept[r.name] = i
		if g.ops[i].Plan.Action == plan.ActionUpdate {
			e.keptRefs.addLive(r.held(), nil)
		}
	}
	for _, i := range slices.Sorted(maps.Keys(makesWay)) {
		e.move(i)
	}
}

// move lets a delete run among the other writes. It takes along the deletes that it comes after, as far as is safe.
func (e earlyDeletes) move(i int) {
	op := &e.ops[i]
	if !op.Cleanup {
		return
	}
	op.Cleanup = false
	op.After = slices.DeleteFunc(op.After, func(earlier int) bool {
		return !e.mustGoWith(earlier, i) && !e.canGoEarly(earlier, map[int]bool{})
	})
	for _, earlier := range slices.Clone(op.After) {
		e.move(earlier)
	}
	e.waitFor(e.followers, i, e.lettingGo(i))
}

// mustGoWith reports whether a delete is early anyway, or is of a part of what the later one deletes.
func (e earlyDeletes) mustGoWith(earlier, later int) bool {
	return e.makesWay[earlier] || e.leaving[earlier].isPartOf(e.leaving[later].instance)
}

// canGoEarly reports whether all that refers to a resource can let go of it before the cleanup.
// A replaced resource never can, as it may still be serving.
func (e earlyDeletes) canGoEarly(i int, seen map[int]bool) bool {
	if seen[i] || !e.ops[i].Cleanup {
		return true
	}
	seen[i] = true
	later := reachable(e.followers, i)
	comesLater := func(other int) bool { return later[other] }
	staysForCleanup := func(earlier int) bool { return !e.mustGoWith(earlier, i) && !e.canGoEarly(earlier, seen) }
	return e.leaving[i].Entry.Replaced == nil &&
		!slices.ContainsFunc(e.lettingGo(i), comesLater) &&
		!slices.ContainsFunc(e.ops[i].After, staysForCleanup)
}

// lettingGo lists the updates of resources that now refer to a leaving one, and the create of its successor.
func (e earlyDeletes) lettingGo(i int) []int {
	var ops []int
	r := e.leaving[i]
	if successor, ok := e.kept[r.templateName()]; ok {
		ops = append(ops, successor)
	}
	if r.exists() {
		for value := range e.keptRefs.readableTo(r.held()) {
			ops = append(ops, e.kept[value.holder.name])
		}
	}
	return ops
}
