package deploy

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
)

// run is one deployment's ChangeSet being carried out.
type run struct {
	d            *Deployment
	workers      []*worker
	byName       map[string]*worker
	replacements map[*Replacement]*replacing
	// writes counts the requests that have ended, in all the runs of a Set.
	writes *atomic.Int64
	// references is for the cleanup, when the resources that stay are as they will be.
	references func() *references
}

// worker carries out one operation.
type worker struct {
	recorder
	run *run
	op  Operation
	// after are the workers of op.After, which may be another deployment's.
	after []*worker

	// plan and respellings are op's, or those made again once its unknown values were known.
	plan        *plan.Plan
	respellings []record.Respelling
	// last is the last request that the worker made.
	last       cloud.Request
	attributes attributes
	done       atomic.Bool
	// replacing is nil unless the operation is half of a replacement.
	replacing *replacing
}

// newRun changes the record in memory to what it must say before the first write.
func (d *Deployment) newRun(changes *ChangeSet, writes *atomic.Int64) *run {
	r := &run{d: d, byName: map[string]*worker{}, replacements: map[*Replacement]*replacing{}, writes: writes}
	r.references = sync.OnceValue(r.findReferences)
	for _, name := range changes.Forget {
		d.record.Remove(name)
	}
	for _, op := range changes.Operations {
		r.addWorker(op)
	}
	d.beginRecord(changes)
	return r
}

func (r *run) addWorker(op Operation) {
	d := r.d
	w := &worker{recorder: recorder{d.instanceOf(op)}, run: r, op: op, plan: op.Plan, respellings: op.Respellings}
	if w.isStack() {
		w.newStackName = d.newStackName(op.Name)
	}
	w.sendsRotated = op.Plan.Action != plan.ActionNone
	switch entry := op.Prior.Entry; {
	case op.Replacement != nil:
		r.joinReplacement(w)
	case op.Plan.Action == plan.ActionCreate && op.Prior.Status() != OutcomeUnknown:
		// Any entry is of a resource that is gone, and would claim one that another create gives its identifier.
		d.record.Remove(op.Name)
	case entry.Type != "":
		d.record.Put(op.Name, entry)
	}
	r.workers = append(r.workers, w)
	r.byName[op.Name] = w
}

func (r *run) joinReplacement(w *worker) {
	if w.op.Plan.Action == plan.ActionCreate {
		r.replacements[w.op.Replacement] = &replacing{Replacement: w.op.Replacement, create: w}
	}
	w.replacing = r.replacements[w.op.Replacement]
	if w.op.Plan.Action == plan.ActionDelete {
		w.replacing.delete = w
		r.d.record.Put(w.templateName(), undeposed(w.Entry)) // it keeps its name until the replacement begins
	}
}

func (r *run) findReferences() *references {
	refs := newReferences()
	for _, w := range r.workers {
		if w.op.Plan.Action != plan.ActionDelete {
			refs.add(w.instance, nil)
		}
	}
	return refs
}

func (w *worker) work(ctx context.Context) (cloud.Request, error) {
	var err error
	switch {
	case w.op.Plan.Action != plan.ActionDelete:
		err = w.reconcile(ctx)
		w.attributes.live = w.Live
	case w.replacing != nil:
		err = w.deleteReplaced(ctx)
	default:
		err = w.delete(ctx)
	}
	w.done.Store(true)
	if w.last.RequestToken != "" {
		err = cmp.Or(err, w.d.record.Save())
	}
	return w.last, w.nameInError(err)
}

// nameInError puts the resource's name on an error that does not have it. The
// record keeps the client token, so no hint need ask for it.
func (w *worker) nameInError(err error) error {
	_, findings := errors.AsType[diag.List](err)
	_, classified := errors.AsType[*fail.Error](err)
	own := classified && cloud.KindOf(err) == fail.None
	if err == nil || findings || own {
		return err
	}
	named := fail.Errorf(fail.KindOf(err), "%s%w", event.Prefix(w.labelOrFile()), err)
	if token := batch.UnansweredToken(err); token != "" {
		return named.WithHint(
			"run the same command again: the record has the client token %s, so it cannot write twice",
			token,
		)
	}
	return named
}

// finish works out what a run that succeeded has deployed, and notes it in the record.
func (r *run) finish(ctx context.Context) Deployed {
	if r.d.tearsDown() {
		r.d.record.SetLastApply(record.LastApply{})
		return Deployed{}
	}
	r.rereadTouched(ctx)
	outputs, findings := r.outputs(ctx)
	r.d.events(event.Findings(findings))
	r.finishRecord(outputs)
	deployed := Deployed{Outputs: outputs}
	for _, w := range r.workers {
		if w.plan.Action == plan.ActionDelete {
			continue
		}
		held := w.held()
		properties := held.Live.Clone()
		held.schema.MarkWriteOnly(properties, nil)
		deployed.Resources = append(deployed.Resources, resource.Resource{
			Name: w.label(), Type: held.schema.Name, Identifier: w.Identifier, Properties: properties,
			InStack: w.schema.Holds != nil,
		})
	}
	return deployed
}
