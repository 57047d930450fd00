package deploy

import (
	"cmp"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
)

// orderByMentions orders the operations that no template relates, by the names and ARNs
// in their values. What is mentioned is written first, and deleted last.
func orderByMentions(ops []Operation, resources []*instance) {
	written, deleted := newReferences(), newReferences()
	index := map[*instance]int{}
	for i, r := range resources {
		index[r] = i
		if ops[i].Plan.Action == plan.ActionDelete {
			deleted.addValues(r, r.Live, func(p document.Path) bool { return !r.schema.ReadOnly.Covers(p) })
		} else {
			written.addValues(r, r.request, func(document.Path) bool { return true })
		}
	}
	g := graph{ops: ops}
	followers := g.followers()
	for i, r := range resources {
		if ops[i].Plan.Action == plan.ActionDelete {
			for _, holder := range deleted.mentioning(r) {
				if ops[i].Cleanup == ops[index[holder]].Cleanup {
					g.waitFor(followers, i, []int{index[holder]})
				}
			}
			continue
		}
		future := *r
		future.Identifier = cmp.Or(r.Identifier, ops[i].Plan.Identifier)
		future.Live = cmp.Or(r.Live, r.request)
		for _, holder := range written.mentioning(&future) {
			g.waitFor(followers, index[holder], []int{i})
		}
	}
	g.addHiddenOrder()
	numberTurns(ops)
}

// mentioning lists the resources with a value that names target, apart from those in its own template.
func (refs *references) mentioning(target *instance) []*instance {
	var holders []*instance
	for _, handle := range target.handles() {
		for _, value := range refs.mayHold(handle) {
			sameTemplate := target.d != nil && value.holder.d == target.d && target.d.IsTemplate()
			named := value.refersTo(target, handle) || isARNOf(value.text, target.schema, handle.text)
			if named && !sameTemplate && !slices.Contains(holders, value.holder) {
				holders = append(holders, value.holder)
			}
		}
	}
	return holders
}

// OrderDeletions sets After in deletions that belong to no deployment, so that those which refer to others go first.
func OrderDeletions(deletions []resource.Deletion) {
	ops := make([]Operation, len(deletions))
	resources := make([]*instance, len(deletions))
	for i, d := range deletions {
		ops[i].Plan = plan.Delete(d.Type, d.Identifier)
		resources[i] = &instance{schema: d.Type, State: State{Identifier: d.Identifier, Live: d.Properties}}
	}
	orderByMentions(ops, resources)
	for i, op := range ops {
		deletions[i].After = op.After
		deletions[i].Turn = op.Plan.Turn
	}
}
