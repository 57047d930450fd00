package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/batch"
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

// graph sets After and Cleanup in a ChangeSet's operations.
type graph struct {
	ops []Operation
	// deletes has the index of each delete, by its name in the record.
	deletes map[string]int
	// dependents lists, by a name in the template, the leaving resources that need it.
	dependents map[string][]*draft
}

// orderOperations orders ops, which starts with those of the kept resources and
// goes on with the deletes among the leaving ones.
func orderOperations(ops []Operation, kept, leaving []*draft) {
	g := graph{ops: ops, deletes: map[string]int{}, dependents: map[string][]*draft{}}
	for i, op := range ops {
		if op.Plan.Action == plan.ActionDelete {
			g.deletes[op.Name] = i
		}
	}
	for _, r := range leaving {
		for _, name := range r.recordedNeeds() {
			g.dependents[name] = append(g.dependents[name], r)
		}
	}
	for _, r := range leaving {
		if i, deleted := g.deletes[r.name]; deleted {
			ops[i].After = g.deletesOfDependents(r, map[*draft]bool{r: true})
			ops[i].Cleanup = true
		}
	}
	g.addHeldOrder(leaving)
	g.addHiddenOrder()
	g.orderKept(kept, leaving)
	g.orderSiblings(slices.Concat(kept, leaving))
}

// deletesOfDependents lists the deletes that must precede that of r. It looks
// through a dependent that only leaves the record, to those that depend on it in turn.
func (g graph) deletesOfDependents(r *draft, seen map[*draft]bool) []int {
	var found []int
	for _, dependent := range g.dependents[r.templateName()] {
		if seen[dependent] {
			continue
		}
		seen[dependent] = true
		if i, deleted := g.deletes[dependent.name]; deleted {
			found = append(found, i)
		} else {
			found = append(found, g.deletesOfDependents(dependent, seen)...)
		}
	}
	return found
}

// addHeldOrder makes each delete wait for those of the resources that refer to it in AWS. The
// record's Needs miss a value whose line was deleted, and one that names a resource since renamed.
func (g graph) addHeldOrder(leaving []*draft) {
	deleted := slices.DeleteFunc(slices.Clone(leaving), func(r *draft) bool {
		_, ok := g.deletes[r.name]
		return !ok || !r.exists()
	})
	refs := newReferences()
	for _, r := range deleted {
		refs.addLive(r.held(), nil)
	}
	followers := g.followers()
	for _, r := range deleted {
		var holders []int
		for value := range refs.readableTo(r.held()) {
			holders = append(holders, g.deletes[value.holder.name])
		}
		g.waitFor(followers, g.deletes[r.name], holders)
	}
}

// addHiddenOrder makes each delete wait for those that the data file names, unless the references say the opposite.
func (g graph) addHiddenOrder() {
	deletesOf := map[string][]int{}
	for i, op := range g.ops {
		if op.Plan.Action == plan.ActionDelete {
			deletesOf[op.Plan.Type] = append(deletesOf[op.Plan.Type], i)
		}
	}
	followers := g.followers()
	for _, typeName := range slices.Sorted(maps.Keys(deletesOf)) {
		var earlier []int
		for _, other := range quirks.DeleteAfter(typeName) {
			earlier = append(earlier, deletesOf[other]...)
		}
		for _, i := range deletesOf[typeName] {
			g.waitFor(followers, i, earlier)
		}
	}
}

// orderKept puts each create or update after those that it needs, and after any delete that must make way for it.
func (g graph) orderKept(kept, leaving []*draft) {
	needs := dependencies(kept)
	makesWay := map[int]bool{}
	for i, r := range kept {
		g.ops[i].After = slices.Clone(needs[i])
		for _, other := range r.mustBeDeletedFirst() {
			if first, deleted := g.deletes[other.name]; deleted {
				g.ops[i].After = append(g.ops[i].After, first)
				makesWay[first] = true
			}
		}
	}
	if len(makesWay) > 0 {
		g.makeWay(makesWay, kept, leaving)
	}
	// An old resource that goes first still goes as late as it can, so that a failure elsewhere spares it.
	followers := g.followers()
	for i, r := range kept {
		if r.replacement != nil && r.replacement.DeleteFirst {
			g.waitFor(followers, g.deletes[r.old.name], needs[i])
		}
	}
}

// followers lists, for each operation, those that have it under After.
func (g graph) followers() [][]int {
	followers := make([][]int, len(g.ops))
	for i, op := range g.ops {
		for _, earlier := range op.After {
			followers[earlier] = append(followers[earlier], i)
		}
	}
	return followers
}

// waitFor puts operation i after each of the others that does not itself have to wait for i.
func (g graph) waitFor(followers [][]int, i int, others []int) {
	added := map[int]bool{}
	for _, other := range others {
		added[other] = true
	}
	delete(added, i)
	for _, known := range g.ops[i].After {
		delete(added, known)
	}
	if len(added) == 0 {
		return
	}
	later := reachable(followers, i)
	for _, other := range slices.Sorted(maps.Keys(added)) {
		if !later[other] {
			g.ops[i].After = append(g.ops[i].After, other)
			followers[other] = append(followers[other], i)
		}
	}
}

// reachable has operation i, and all those that have to wait for it.
func reachable(followers [][]int, i int) map[int]bool {
	later := map[int]bool{i: true}
	for todo := []int{i}; len(todo) > 0; todo = todo[1:] {
		for _, follower := range followers[todo[0]] {
			if !later[follower] {
				later[follower] = true
				todo = append(todo, follower)
			}
		}
	}
	return later
}

// orderOf is the graph as a batch takes it.
func orderOf(ops []Operation) batch.Order {
	var order batch.Order
	for i, op := range ops {
		order.After = append(order.After, op.After)
		if op.Cleanup {
			order.Last = append(order.Last, i)
		}
	}
	return order
}

// numberTurns notes in each plan when it will run. A replacement's turn is that of its create.
func numberTurns(ops []Operation) {
	for i, turn := range batch.Turns(len(ops), orderOf(ops)) {
		op := ops[i]
		op.Plan.Turn = turn
		if op.Replacement != nil && op.Plan.Action == plan.ActionCreate {
			op.Replacement.Plan.Turn = turn
		}
	}
}
