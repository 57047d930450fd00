package deploy

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
)

// Result is what a run did.
type Result struct {
	// Batch has an item for each operation, with the last request that it made.
	*batch.Batch
	// Deployed is set after an apply that succeeded, with its secrets marked.
	Deployed Deployed
}

// setRun is the runs of a Set's members, whose operations share one batch.
type setRun struct {
	runs    []*run
	workers []*worker
	batch   *batch.Batch
	events  event.Sink
}

// Run carries out a Set that has no refusals. It reports each failure as
// it happens, so its error only has their common kind.
func (s Set) Run(ctx context.Context) (Result, error) {
	for _, m := range s.Members {
		if err := m.upload(ctx, m.Changes); err != nil {
			return Result{Batch: &batch.Batch{}}, err
		}
	}
	r := s.newRun()
	result := Result{Batch: r.batch}
	saveErr := r.saveRecords()
	if saveErr == nil {
		r.batch.Run(ctx, func(i int) (cloud.Request, error) { return r.workers[i].work(ctx) })
		switch {
		case r.batch.Kind(ctx) == fail.None:
			result.Deployed = r.finish(ctx)
		case ctx.Err() == nil && !s.TearsDown() && r.onlyCleanupIsLeft():
			r.recordOutputs(ctx)
		}
		saveErr = r.flushRecords()
	}
	first := s.Members[0]
	kind := r.batch.Finish(ctx, first.client.Target)
	r.events.Fail(saveErr)
	kind = batch.Common(kind, fail.KindOf(saveErr))
	switch {
	case kind != fail.None && !s.IsLone():
		r.reportStopped()
	case kind == fail.None && !s.TearsDown():
		r.reportDone()
	case kind == fail.None && len(r.workers) > 1:
		r.events.Notef("deleted %d resources", len(r.workers))
	}
	return result, fail.Reported(kind)
}

func (s Set) newRun() *setRun {
	first := s.Members[0]
	r := &setRun{events: first.events}
	r.batch = &batch.Batch{Order: orderOf(s.Changes.Operations), Events: r.events, Dependent: true, Title: "apply"}
	r.batch.Order.Limit = first.client.Concurrency
	if s.TearsDown() {
		r.batch.Title = "delete"
	}
	writes := new(atomic.Int64)
	for _, m := range s.Members {
		one := m.newRun(m.Changes, writes)
		r.runs = append(r.runs, one)
		r.workers = append(r.workers, one.workers...)
	}
	for i, op := range s.Changes.Operations {
		w := r.workers[i]
		for _, earlier := range op.After {
			w.after = append(w.after, r.workers[earlier])
		}
		r.batch.Add(w.String())
		r.batch.Items[i].Uncounted = op.Plan.Action == plan.ActionNone
	}
	return r
}

func (r *setRun) saveRecords() error {
	for _, one := range r.runs {
		if err := one.d.record.Save(); err != nil {
			return err
		}
	}
	return nil
}

// flushRecords tries every record, as each may hold writes that were sent.
func (r *setRun) flushRecords() error {
	sent := len(r.batch.Requests(batch.Started)) > 0
	var first error
	for _, one := range r.runs {
		err := one.d.record.Flush()
		if err != nil && sent {
			err = one.d.record.Rescue(err)
		}
		first = cmp.Or(first, err)
	}
	return first
}

// finish puts together what the members have deployed. An output that two of them have is FILE:OUTPUT for both.
func (r *setRun) finish(ctx context.Context) Deployed {
	parts := make([]Deployed, len(r.runs))
	owners := map[string]int{}
	for i, one := range r.runs {
		parts[i] = one.finish(ctx)
		for _, key := range parts[i].Outputs.Keys() {
			owners[key]++
		}
	}
	all := Deployed{Outputs: document.NewObject()}
	for i, part := range parts {
		all.Resources = append(all.Resources, part.Resources...)
		for _, output := range part.Outputs.Members() {
			if owners[output.Key] > 1 {
				output.Key = r.runs[i].d.file() + ":" + output.Key
			}
			all.Outputs.Fields = append(all.Outputs.Fields, output)
		}
	}
	return all
}

func (r *setRun) onlyCleanupIsLeft() bool {
	for i, w := range r.workers {
		if !w.op.Cleanup && !batch.Succeeded(r.batch.Items[i]) {
			return false
		}
	}
	return true
}

// recordOutputs lets importers move to the new resources, since they may be what holds the old ones.
func (r *setRun) recordOutputs(ctx context.Context) {
	for _, one := range r.runs {
		outputs, _ := one.outputs(ctx) // the run that finishes reports the findings
		one.recordOutputs(outputs)
	}
}

// reportStopped says which writes were and were not done.
func (r *setRun) reportStopped() {
	var writes batch.Batch
	for i, item := range r.batch.Items {
		if r.workers[i].plan.Action != plan.ActionNone || item.Err != nil {
			writes.Items = append(writes.Items, item)
		}
	}
	names := func(filter func(batch.Item) bool) string { return cmp.Or(writes.Names(filter), "nothing") }
	const message = "stopped before the end, and nothing was rolled back\ndone: %s\nnot finished: %s\nnot started: %s"
	r.events.Fail(fail.Errorf(fail.Failed, message, names(batch.Succeeded), names(batch.Failed), names(batch.Skipped)).
		WithHint("%s", r.howToContinue()))
}

func (r *setRun) howToContinue() string {
	const again = "run the same command again to continue"
	for _, w := range r.workers {
		leftBehind := w.op.Plan.Action == plan.ActionCreate && w.Entry.Failure != nil && !w.isStack()
		if leftBehind {
			return again + "; if " + w.String() + " was left behind, add --replace, --adopt or --forget with its name"
		}
	}
	return again
}

func (r *setRun) reportDone() {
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
	r.events.Notef("applied: %d created, %d updated%s, %d deleted",
		counts[plan.ActionCreate], counts[plan.ActionUpdate], replaced, counts[plan.ActionDelete])
}
