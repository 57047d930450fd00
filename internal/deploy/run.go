package deploy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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

// CheckUnchanged reads again each resource that is to be updated or replaced, after the user has been asked about the changes.
func (d *Deployment) CheckUnchanged(ctx context.Context, changes *ChangeSet) error {
	return batch.Each(ctx, len(changes.Operations), d.unordered(), func(i int) error {
		op := changes.Operations[i]
		replaced := op.Replacement != nil && op.Prior.exists()
		if op.Plan.Action != plan.ActionUpdate && !replaced {
			return nil
		}
		return d.client.CheckUnchanged(
			ctx,
			d.types[op.Plan.Type],
			op.Prior.Identifier,
			op.Prior.Live,
			resource.DuringQuestion,
		)
	})
}

// Result is what a run did.
type Result struct {
	// Batch has an item for each operation, with the last request that it made.
	*batch.Batch
	// Deployed is set after an apply that succeeded, with its secrets marked.
	Deployed Deployed
}

// run is one ChangeSet being carried out.
type run struct {
	d            *Deployment
	changes      *ChangeSet
	workers      []*worker
	byName       map[string]*worker
	replacements map[*Replacement]*replacing
	// writes counts the requests that have ended.
	writes atomic.Int64
	// references is for the cleanup, when the resources that stay are as they will be.
	references func() *references
}

// worker carries out one operation.
type worker struct {
	recorder
	run *run
	op  Operation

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

// Run carries out a ChangeSet that has no refusals. It reports each failure as
// it happens, so its error only has their common kind.
func (d *Deployment) Run(ctx context.Context, changes *ChangeSet) (Result, error) {
	if err := d.upload(ctx, changes); err != nil {
		return Result{Batch: &batch.Batch{}}, err
	}
	r := &run{d: d, changes: changes, byName: map[string]*worker{}, replacements: map[*Replacement]*replacing{}}
	r.references = sync.OnceValue(r.findReferences)
	b := &batch.Batch{Order: d.unordered(), Events: d.events, Dependent: true}
	for _, name := range changes.Forget {
		d.record.Remove(name)
	}
	for i, op := range changes.Operations {
		b.Add(r.addWorker(op).String())
		b.Order.After = append(b.Order.After, op.After)
		if op.Cleanup {
			b.Order.Last = append(b.Order.Last, i)
		}
	}
	d.beginRecord(changes)
	result := Result{Batch: b}
	saveErr := d.record.Save()
	if saveErr == nil {
		b.Run(ctx, func(i int) (cloud.Request, error) { return r.workers[i].work(ctx) })
		if b.Kind(ctx) == fail.None {
			result.Deployed = r.finish(ctx)
		}
		saveErr = d.record.Flush()
	}
	if saveErr != nil && len(b.Requests(batch.Started)) > 0 {
		saveErr = d.record.Rescue(saveErr)
	}
	kind := b.Finish(ctx, d.client.Target)
	d.events.Fail(saveErr)
	kind = batch.Common(kind, fail.KindOf(saveErr))
	switch {
	case kind != fail.None && d.IsTemplate():
		r.reportStopped(b)
	case kind == fail.None && !d.tearsDown():
		r.reportDone()
	}
	return result, fail.Reported(kind)
}

func (r *run) addWorker(op Operation) *worker {
	d := r.d
	one := &instance{d: d, name: op.Name, schema: d.types[op.Plan.Type], State: op.Prior, request: op.Request}
	w := &worker{recorder: recorder{one}, run: r, op: op, plan: op.Plan, respellings: op.Respellings}
	switch entry := op.Prior.Entry; {
	case op.Replacement != nil:
		r.joinReplacement(w)
	case entry.Type != "":
		d.record.Put(op.Name, entry)
	}
	r.workers = append(r.workers, w)
	r.byName[op.Name] = w
	return w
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
	named := fail.Errorf(fail.KindOf(err), "%s%w", event.Prefix(w.label()), err)
	if token := batch.UnansweredToken(err); token != "" {
		return named.WithHint(
			"run the same command again: the record has the client token %s, so it cannot write twice",
			token,
		)
	}
	return named
}

// reportStopped says which writes were and were not done.
func (r *run) reportStopped(b *batch.Batch) {
	var writes batch.Batch
	for i, item := range b.Items {
		if r.workers[i].plan.Action != plan.ActionNone || item.Err != nil {
			writes.Items = append(writes.Items, item)
		}
	}
	names := func(filter func(batch.Item) bool) string { return cmp.Or(writes.Names(filter), "nothing") }
	const message = "stopped before the end, and nothing was rolled back\ndone: %s\nnot finished: %s\nnot started: %s"
	r.d.events.Fail(fail.Errorf(fail.Failed, message, names(batch.Succeeded), names(batch.Failed), names(batch.Skipped)).
		WithHint("run the same command again to continue"))
}

// finish works out what a run that succeeded has deployed, and notes it in the record.
func (r *run) finish(ctx context.Context) Deployed {
	if r.d.tearsDown() {
		r.d.record.SetLastApply(record.LastApply{})
		return Deployed{}
	}
	r.rereadTouched(ctx)
	outputs, findings := r.d.desired.Outputs(r.states(ctx, func(err error) {
		r.d.events.Warnf("an output may be out of date\n%v", err)
	}))
	r.d.events(event.Findings(findings))
	r.finishRecord(outputs)
	deployed := Deployed{Outputs: outputs}
	for _, w := range r.workers {
		if w.plan.Action == plan.ActionDelete {
			continue
		}
		properties := w.Live.Clone()
		w.schema.MarkWriteOnly(properties, nil)
		deployed.Resources = append(deployed.Resources, resource.Resource{
			Name: w.label(), Type: w.schema.Name, Identifier: w.Identifier, Properties: properties,
		})
	}
	return deployed
}

func (r *run) reportDone() {
	counts := map[plan.Action]int{}
	for _, w := range r.workers {
		switch {
		case w.replacing == nil:
			counts[w.plan.Action]++
		case w == w.replacing.delete:
		case w.replacing.calledOff:
			counts[w.plan.Action]++
		default:
			counts[plan.ActionReplace]++
		}
	}
	delete(counts, plan.ActionNone)
	if len(counts) == 0 {
		return
	}
	replaced := ""
	if n := counts[plan.ActionReplace]; n > 0 {
		replaced = fmt.Sprintf(", %d replaced", n)
	}
	r.d.events.Notef("applied: %d created, %d updated%s, %d deleted",
		counts[plan.ActionCreate], counts[plan.ActionUpdate], replaced, counts[plan.ActionDelete])
}
