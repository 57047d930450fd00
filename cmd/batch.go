package cmd

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/render"
)

// outcome is what came of one item of a batch. The request is zero if there is
// nothing to say of one.
type outcome struct {
	request cloud.Request
	err     error
	begun   bool
}

// runBatch calls do for each of n items, --concurrency at a time, and reports
// each failure as it happens. It begins no more after a signal, or an error that
// all would share; such errors are left for finishBatch to report once.
func (e *env) runBatch(n int, do func(i int) (cloud.Request, error)) []outcome {
	outcomes := make([]outcome, n)
	var stop atomic.Bool
	e.inParallel(n, func(i int) {
		if !stop.Load() && e.ctx.Err() == nil {
			if outcomes[i] = e.outcomeOf(func() (cloud.Request, error) { return do(i) }); endsBatch(outcomes[i].err) {
				stop.Store(true)
			}
		}
	})
	return outcomes
}

// continueBatch takes each request that has gone well so far a step further.
// None is passed over after a signal, since each is running and must be accounted for.
func (e *env) continueBatch(outcomes []outcome, step func(cloud.Request) (cloud.Request, error)) {
	e.inParallel(len(outcomes), func(i int) {
		if o := outcomes[i]; o.begun && o.err == nil {
			outcomes[i] = e.outcomeOf(func() (cloud.Request, error) { return step(o.request) })
		}
	})
}

// inParallel begins work for each index in order, --concurrency at a time.
func (e *env) inParallel(n int, work func(i int)) {
	var running sync.WaitGroup
	slots := make(chan struct{}, e.flags.concurrency)
	for i := range n {
		slots <- struct{}{}
		running.Go(func() {
			work(i)
			<-slots
		})
	}
	running.Wait()
}

// outcomeOf does one item's work. A panic fails that item and no other.
func (e *env) outcomeOf(work func() (cloud.Request, error)) outcome {
	var r cloud.Request
	err := guard.Run(func() (err error) {
		r, err = work()
		return err
	})
	if !endsBatch(err) {
		e.out.Report(err)
	}
	return outcome{e.redacted(r), err, true}
}

// endsBatch is true of an error that is about the caller, unless it carries a
// client token, which must reach the user.
func endsBatch(err error) bool {
	ce, ok := errors.AsType[*cloud.Error](err)
	return ok && cloud.IsFatal(err) && ce.ClientToken == ""
}

// finishBatch prints the requests, says what is still running and what was never
// begun, and returns the common exit code. names has a name for each item.
func (e *env) finishBatch(client *cloud.Client, names []string, outcomes []outcome, idField string) error {
	var requests []cloud.Request
	var codes []fail.Kind
	var running, skipped []string
	var shared error
	sent := false
	for i, o := range outcomes {
		if !o.begun {
			skipped = append(skipped, names[i])
			continue
		}
		// A list of identifiers has no room to say which of them failed.
		known := o.request.RequestToken != "" || o.request.Operation != ""
		if known && (e.out.Format() != render.ID || o.err == nil) {
			requests = append(requests, o.request)
		}
		r, isRunning := runningRequest(o.err)
		if isRunning {
			running = append(running, r.RequestToken)
		}
		if endsBatch(o.err) && (shared == nil || isRunning) {
			shared = o.err
		}
		codes, sent = append(codes, fail.KindOf(o.err)), sent || o.request.RequestToken != ""
	}
	if len(requests) > 0 || commonCode(codes, sent) == fail.None {
		if err := e.out.Print(requests, requestsView(requests, idField, false)); err != nil {
			e.out.Report(err)
			codes = append(codes, fail.KindOf(err))
		}
	}
	e.out.Report(shared)
	if len(running) > 1 {
		e.out.Error(diag.Count(len(running), "request")+" are still running", "resume them all with: "+e.waitCommand(client, running...))
	}
	if len(skipped) > 0 && (sent || shared == nil) {
		e.out.Warnf("nothing was sent for %s", someOf(skipped))
	}
	if len(skipped) > 0 && e.ctx.Err() != nil {
		codes = append(codes, fail.KindOf(e.ctx.Err()))
	}
	return fail.Reported(batchCode(codes, sent))
}

// batchCode counts a success as an outcome too: "not found" or "denied" is not
// true of a command in which some items went well.
func batchCode(codes []fail.Kind, sent bool) fail.Kind {
	code := commonCode(codes, sent)
	if (code == fail.NotFound || code == fail.Denied) && slices.Contains(codes, fail.None) {
		return fail.Failed
	}
	return code
}

// someOf joins the first few names, and counts the rest.
func someOf(names []string) string { return diag.Some(names, 20) }
