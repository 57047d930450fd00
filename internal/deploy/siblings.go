package deploy

import (
	"context"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/template"
)

// siblings has, for each resource, the items that the deployment's other resources put in its lists.
type siblings map[resourceKey]plan.SharedLists

// findSiblings goes through the recorded resources, once they are read.
func findSiblings(recorded []*instance, refreshed Refreshed) siblings {
	states := func(name string) template.State {
		return template.State{Identifier: refreshed[name].Identifier, Properties: refreshed[name].Live}
	}
	found := siblings{}
	for _, r := range recorded {
		if r.Status() == Gone || !addsToOthers(keyOfType(r.schema).String()) {
			continue
		}
		resolved := *r
		if r.desired.Type == r.schema {
			_ = resolved.resolve(states) // Plan reports the findings
		}
		found.add(&resolved)
	}
	return found
}

func addsToOthers(typeName string) bool {
	for range quirks.SiblingRules(typeName) {
		return true
	}
	return false
}

// rereadShared reads again each resource that others add to, once an earlier run's writes have ended.
// An update sends the whole list, so one made from an older read would take out what they added.
func (d *Deployment) rereadShared(ctx context.Context, resources []*instance) error {
	return batch.Each(ctx, len(resources), d.unordered(), func(i int) error {
		r := resources[i]
		if !r.exists() || len(quirks.SharedListsOf(r.schema.Name)) == 0 {
			return nil
		}
		return r.read(ctx, d.client.ReadConfirmed)
	})
}

// add notes each item that r has put in another resource's list, or that the file wants it to.
func (s siblings) add(r *instance) {
	r = r.held()
	for shared, rule := range quirks.SiblingRules(r.schema.Name) {
		for _, properties := range r.versions(rule) {
			wanted := properties == r.desired.Properties
			for _, item := range rule.Items(properties, r.Live) {
				s.put(shared, rule.Parents(properties), plan.Sibling{Name: r.name, Item: item, Wanted: wanted})
			}
		}
	}
}

func (s siblings) put(shared quirks.SharedList, parents []string, sibling plan.Sibling) {
	for _, parent := range parents {
		key := resourceKey{shared.Type, parent}
		if s[key] == nil {
			s[key] = plan.SharedLists{}
		}
		s[key][shared.List] = append(s[key][shared.List], sibling)
	}
}

// versions lists the resource's properties as they are wanted, were sent and read.
func (r *instance) versions(rule quirks.Sibling) []*document.Node {
	versions := []*document.Node{r.desired.Properties, lastapplied.Unmask(r.Entry.Sent.Properties)}
	if r.Entry.Pending != nil {
		versions = append(versions, lastapplied.Unmask(r.Entry.Pending.Sent.Properties))
	}
	// A live list of parents or values may be shared itself, and would then explain what anyone added.
	if r.Live.Get(rule.Parent).IsScalar() && !r.Live.Get(rule.Value).Is(document.List) {
		versions = append(versions, r.Live)
	}
	return versions
}

// sharedLists names each list of the resource that others add to, with its siblings.
func (r *instance) sharedLists() plan.SharedLists {
	lists := plan.SharedLists{}
	for _, shared := range quirks.SharedListsOf(r.schema.Name) {
		lists[shared.List] = r.d.siblings.of(r, shared.List)
	}
	for _, item := range r.itemsOfOtherFiles() {
		lists[item.list] = append(lists[item.list], item.siblings...)
	}
	return lists
}

// of gives the siblings in one list of r.
func (s siblings) of(r *instance, list string) []plan.Sibling {
	var found []plan.Sibling
	for _, key := range r.parentKeys() {
		found = append(found, s[key][list]...)
	}
	return found
}

// parentKeys are those by which siblings name r: its identifier and its Ref, which may differ.
func (r *instance) parentKeys() []resourceKey {
	keys := []resourceKey{{r.schema.Name, r.Identifier}}
	ref, known := quirks.RefOf(r.schema, r.desired.Properties).Value(r.Identifier, r.Live)
	if known && ref != r.Identifier {
		keys = append(keys, resourceKey{r.schema.Name, ref})
	}
	return keys
}

// addedBySiblings picks the items of a read that the deployment's other resources put there.
func (r *instance) addedBySiblings(read *document.Node) map[*document.Node]bool {
	return plan.SiblingItems(plan.Input{Type: r.schema, Live: read, Shared: r.sharedLists()})
}

// explainByAdopted plans again each resource that an adopted one adds to, as that was found only after it.
func (p *planner) explainByAdopted(ctx context.Context) {
	newcomers := siblings{}
	for _, r := range p.inFile {
		if r.claim.kind == adopted || r.claim.kind == renamed {
			newcomers.add(r.instance)
			p.d.siblings.add(r.instance)
		}
	}
	for _, r := range p.inFile {
		joined := func(shared quirks.SharedList) bool { return newcomers.of(r.instance, shared.List) != nil }
		if r.plan == nil || !r.exists() || !slices.ContainsFunc(quirks.SharedListsOf(r.schema.Name), joined) {
			continue
		}
		again, respellings := r.compute(ctx)
		if r.plan.Action != plan.ActionReplace && again.Action != plan.ActionReplace {
			again.Notes = r.plan.Notes
			r.plan, r.respellings = again, respellings
		}
	}
}

// orderSiblings puts the writes of siblings after the update of their parent, even where no reference does.
// That update sends the whole list, and would undo what a sibling did to it meanwhile.
func (g graph) orderSiblings(drafts []*draft) {
	index := map[string]int{}
	updates := map[resourceKey]int{}
	for i, op := range g.ops {
		index[op.Name] = i
		if op.Plan.Action == plan.ActionUpdate {
			updates[resourceKey{op.Plan.Type, op.Prior.Identifier}] = i
		}
	}
	followers := g.followers()
	for _, r := range drafts {
		i := index[r.name]
		if !r.writes() || g.ops[i].Cleanup {
			continue
		}
		var earlier []int
		for parent := range r.parents() {
			if update, found := updates[parent]; found && !slices.Contains(g.ops[i].After, update) {
				earlier = append(earlier, update)
			}
		}
		slices.Sort(earlier)
		g.waitFor(followers, i, earlier)
	}
}

// parents has a key for each resource that this one adds to.
func (r *instance) parents() siblings {
	own := siblings{}
	own.add(r)
	return own
}

// parentsByName lists, for each sibling, the resources that it added to when the run began.
func (r *run) parentsByName() map[string][]string {
	parents := map[string][]string{}
	for _, w := range r.workers {
		for _, list := range w.sharedLists() {
			for _, sibling := range list {
				parents[sibling.Name] = append(parents[sibling.Name], w.name)
			}
		}
	}
	return parents
}
