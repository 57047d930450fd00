package deploy

import (
	"maps"
	"slices"
	"sync"

	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/shell"
	"ccctl/internal/template"
)

// survivor is a resource that is in AWS after the run.
type survivor struct {
	*instance
	changes []plan.Change
	queries []template.Query
}

// protectOthersReferences refuses to delete what a resource of another file still has or refers to.
func (s Set) protectOthersReferences(resources []*instance) {
	survivors := sync.OnceValue(func() []survivor { return s.survivors(resources) })
	others := map[*Deployment]*references{}
	for i, r := range resources {
		op := s.Changes.Operations[i]
		madeAgain := op.Replacement != nil && op.Replacement.DeleteFirst
		if !op.destroys() || madeAgain {
			continue
		}
		if others[r.d] == nil {
			others[r.d] = referencesOutside(r.d, survivors())
		}
		if refusal := r.checkUnreferenced(others[r.d]); refusal != nil {
			s.refuse(refusal)
		}
	}
}

// destroys is false for the delete that stands for a replaced resource which is retained.
func (op Operation) destroys() bool {
	retained := op.Replacement != nil && op.Prior.Entry.Replaced != nil && op.Prior.Entry.Replaced.Retain
	return op.Plan.Action == plan.ActionDelete && op.Prior.exists() && !retained
}

func (s Set) survivors(resources []*instance) []survivor {
	var found []survivor
	for i, r := range resources {
		if p := s.Changes.Operations[i].Plan; p.Action != plan.ActionDelete {
			desired, _ := r.d.desired.Resolve(r.name, nil) // Plan has reported the findings
			found = append(found, survivor{r, p.Changes, desired.Queries})
		}
	}
	for _, m := range s.Members {
		for _, name := range slices.Sorted(maps.Keys(m.Changes.Retained)) {
			state := m.Changes.Retained[name]
			r := &instance{d: m.Deployment, name: name, schema: m.types[keyOfEntry(state.Entry)], State: state}
			found = append(found, survivor{instance: r})
		}
	}
	return found
}

func referencesOutside(d *Deployment, survivors []survivor) *references {
	refs := newReferences()
	for _, r := range survivors {
		if r.d != d {
			refs.add(r.instance, r.changes)
			refs.addReader(r.instance, r.queries)
		}
	}
	return refs
}

// refuseMoves finds a create that wants the name of a resource which another file has dropped. AWS would refuse
// the create, or answer it with the old resource, which the other file's delete would then destroy.
func (s Set) refuseMoves(resources []*instance) {
	dropped := map[resourceKey]*instance{}
	for i, r := range resources {
		if op := s.Changes.Operations[i]; op.destroys() && !op.Plan.InStack {
			for _, key := range r.heldKeys() {
				dropped[key] = r
			}
		}
	}
	for i, r := range resources {
		op := s.Changes.Operations[i]
		if op.Plan.Action != plan.ActionCreate || op.Plan.InStack {
			continue
		}
		for _, key := range keysOf(r.schema, op.Plan.Identifier, op.Request) {
			if old := dropped[key]; old != nil && old.d != r.d {
				s.refuse(refuseMove(old, r))
				break
			}
		}
	}
}

func refuseMove(old, r *instance) *fail.Error {
	const message = "%s of %s has the name of %s %s, which %s would delete"
	const hint = "to move it, apply %s alone with --forget %s, and then %s alone with --adopt %s\n" +
		"to make it anew, apply %[1]s alone first"
	return fail.Errorf(fail.NotAllowed, message, r.name, r.d.file(), old.schema.Name, old.Identifier, old.d.file()).
		WithHint(hint, old.d.file(), old.name, r.d.file(), shell.Quote(r.name+"="+old.Identifier))
}
