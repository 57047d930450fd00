package cmd

import (
	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

// printBatch prints a batch's requests, with idField for -o id, and says what was left running or never begun.
func printBatch(e *env, client *resource.Client, b *batch.Batch, idField string) error {
	var printErr error
	if requests := requestsToPrint(e, b); len(requests) > 0 || b.Kind(e.ctx) == fail.None {
		view := e.out.BatchView(requests)
		view.IDField = idField
		printErr = e.out.Print(requests, view)
		e.out.Report(printErr)
	}
	return fail.Reported(batch.Common(b.Finish(e.ctx, client.Target), fail.KindOf(printErr)))
}

func requestsToPrint(e *env, b *batch.Batch) []cloud.Request {
	if e.out.Format() == render.ID { // which has no room to say what failed
		return b.Requests(batch.Succeeded)
	}
	return b.Requests(batch.Started)
}
