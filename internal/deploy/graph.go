package deploy

import "ccctl/internal/plan"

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
