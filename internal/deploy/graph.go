package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/plan"
	"ccctl/internal/quirks"
)

// dependencies gives, for each of the file's resources, the indexes of those that it needs.
func dependencies(resources []*draft) [][]int {
	index := map[string]int{}
	for i, r := range resources {
		index[r.name] = i
	}
	after := make([][]int, len(resources))
	for i, r := range resources {
		for _, name := range r.desired.Needs {
			if needed, active := index[name]; active {
				after[i] = append(after[i], needed)
			}
		}
	}
	return after
}

// orderOperations sets After and Cleanup. ops starts with those of the kept
// resources, and goes on with the deletes among the leaving ones.
func orderOperations(ops []Operation, kept, leaving []*draft) {
	deletes := deleteGraph{index: map[string]int{}, dependents: map[string][]string{}}
	for _, r := range leaving {
		for _, name := range r.recordedNeeds() {
			deletes.dependents[name] = append(deletes.dependents[name], r.name)
		}
	}
	for i, op := range ops {
		if op.Plan.Action == plan.ActionDelete {
			deletes.index[op.Name] = i
		}
	}
	for name, i := range deletes.index {
		ops[i].After = deletes.before(name, map[string]bool{})
		ops[i].Cleanup = true
	}
	addHiddenOrder(ops)
	for i, after := range dependencies(kept) {
		ops[i].After = after
		if claim := kept[i].claim; claim.kind == reusesName {
			holder := deletes.index[claim.holder.name]
			ops[i].After = append(after, holder)
			moveBeforeCleanup(ops, holder)
		}
	}
}

// deleteGraph orders deletes: a resource goes after those that depend on it.
type deleteGraph struct {
	index      map[string]int
	dependents map[string][]string
}

// before lists the deletes that must precede that of name. It looks through a
// dependent that only leaves the record, to those that depend on it in turn.
func (g deleteGraph) before(name string, seen map[string]bool) []int {
	var found []int
	for _, dependent := range g.dependents[name] {
		if seen[dependent] {
			continue
		}
		seen[dependent] = true
		if i, deleted := g.index[dependent]; deleted {
			found = append(found, i)
		} else {
			found = append(found, g.before(dependent, seen)...)
		}
	}
	return found
}

// moveBeforeCleanup lets a delete, and all that it comes after, run among the other writes.
func moveBeforeCleanup(ops []Operation, i int) {
	if !ops[i].Cleanup {
		return
	}
	ops[i].Cleanup = false
	for _, earlier := range ops[i].After {
		moveBeforeCleanup(ops, earlier)
	}
}

// addHiddenOrder makes each delete wait for those that the data file names, unless the references say the opposite.
func addHiddenOrder(ops []Operation) {
	deletesOf := map[string][]int{}
	for i, op := range ops {
		if op.Plan.Action == plan.ActionDelete {
			deletesOf[op.Plan.Type] = append(deletesOf[op.Plan.Type], i)
		}
	}
	followers := followersOf(ops)
	for _, typeName := range slices.Sorted(maps.Keys(deletesOf)) {
		var earlier []int
		for _, other := range quirks.DeleteAfter(typeName) {
			earlier = append(earlier, deletesOf[other]...)
		}
		for _, i := range deletesOf[typeName] {
			waitFor(ops, followers, i, earlier)
		}
	}
}

// followersOf lists, for each operation, those that have it under After.
func followersOf(ops []Operation) [][]int {
	followers := make([][]int, len(ops))
	for i, op := range ops {
		for _, earlier := range op.After {
			followers[earlier] = append(followers[earlier], i)
		}
	}
	return followers
}

// waitFor puts operation i after each of the others that does not itself have to wait for i.
func waitFor(ops []Operation, followers [][]int, i int, others []int) {
	if len(others) == 0 {
		return
	}
	later := map[int]bool{i: true}
	for todo := []int{i}; len(todo) > 0; todo = todo[1:] {
		for _, follower := range followers[todo[0]] {
			if !later[follower] {
				later[follower] = true
				todo = append(todo, follower)
			}
		}
	}
	for _, other := range others {
		if !later[other] {
			ops[i].After = append(ops[i].After, other)
			followers[other] = append(followers[other], i)
		}
	}
}
