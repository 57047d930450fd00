package deploy

import (
	"errors"
	"strconv"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
	"ccctl/internal/stack"
)

// A failed create leaves a stack with nothing in it, which can only be deleted.
// Its entry moves to a name of its own, and it is deleted before the next try.
const rolledBackSuffix = ".failed"

func (r *instance) isRolledBack() bool {
	return r.exists() && r.schema.Name == stack.TypeName && stack.RolledBack(r.Live)
}

// setAsideRolledBack lets one of the file's resources start afresh, if its stack was rolled back.
func (p *planner) setAsideRolledBack(r *draft) {
	if !r.isRolledBack() || r.desired.Type == nil || p.d.tearsDown() {
		return
	}
	name := r.name + rolledBackSuffix
	for n := 2; p.d.record.Entry(name).Type != ""; n++ {
		name = r.name + rolledBackSuffix + strconv.Itoa(n)
	}
	failed := &draft{instance: &instance{d: p.d, name: name, schema: r.schema, State: r.State}}
	failed.Entry.Retain = false
	p.add(failed)
	p.setAside = append(p.setAside, r.name)
	r.State, r.schema = State{}, r.desired.Type
	r.waitsFor = failed
}

// planClearing needs no flag and heeds no policy, as there is nothing to lose.
func (r *draft) planClearing() {
	r.plan = r.deletePlan()
	r.note("its stack was rolled back, and is empty")
	if r.Entry.Failure != nil {
		r.note(r.recallFailure())
	}
}

// hintForStack says how to go on from a stack's failed write.
func (w *worker) hintForStack(r cloud.Request, err error) error {
	failure, ok := errors.AsType[*fail.Error](err)
	switch {
	case !ok || !w.isStack():
	case strings.Contains(r.Message, "Requires capabilities"):
		failure.Hint = "if the nested template may do that, name them with --capabilities"
	case resource.FailedInStack(r) && r.Operation == cloud.Create:
		failure.Hint = "fix the cause and apply again, which first deletes the stack if it was rolled back"
	}
	return err
}
