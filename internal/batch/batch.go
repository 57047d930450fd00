package batch

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/shell"
)

// Item is what came of one piece of work.
type Item struct {
	Name string
	// Uncounted leaves it out of the progress, as it writes nothing.
	Uncounted bool
	Started   bool
	// Request is zero when there is nothing to say of one.
	Request cloud.Request
	Err     error
}

// Batch is work that sends or follows a request for each item. It reports each
// failure as it happens, except one that all the items would share.
type Batch struct {
	Items  []Item
	Order  Order
	Events event.Sink
	// Title, if set, heads the count of what is done, as in "apply: 3 of 12 done".
	Title string
	// Dependent means that the items make one whole: any failure stops the rest.
	Dependent bool
}

// Add appends an item for each name.
func (b *Batch) Add(names ...string) {
	for _, name := range names {
		b.Items = append(b.Items, Item{Name: name})
	}
}

// Run does the work of each item. It starts no more after a signal, or an error that all would share.
func (b *Batch) Run(ctx context.Context, work func(i int) (cloud.Request, error)) {
	progress := b.startTally()
	defer progress.end()
	failed := newFailures(b.Events)
	defer failed.sumUp()
	schedule(ctx, len(b.Items), b.Order, b.keepingRequest(work), func(i int, err error) bool {
		b.Items[i].Started = true
		progress.count(b.Items[i], err)
		b.Items[i].Err = err
		failed.add(b.Items[i])
		stopsTheRest := b.Dependent || isShared(err)
		return err == nil || !stopsTheRest
	})
}

// Continue takes each request that has gone well so far a step further. None is
// passed over after a signal, since each is running and must be accounted for.
func (b *Batch) Continue(step func(cloud.Request) (cloud.Request, error)) {
	var going []int
	for i, item := range b.Items {
		if item.Started && item.Err == nil {
			going = append(going, i)
		}
	}
	work := b.keepingRequest(func(i int) (cloud.Request, error) { return step(b.Items[i].Request) })
	failed := newFailures(b.Events)
	defer failed.sumUp()
	schedule(context.Background(), len(going), Order{Limit: b.Order.Limit},
		func(k int) error { return work(going[k]) },
		func(k int, err error) bool {
			b.Items[going[k]].Err = err
			failed.add(b.Items[going[k]])
			return true
		})
}

func (b *Batch) keepingRequest(work func(int) (cloud.Request, error)) func(int) error {
	return func(i int) (err error) {
		b.Items[i].Request, err = work(i)
		return err
	}
}

// isShared is true of an error that is about the caller, unless it carries a
// client token, which must reach the user.
func isShared(err error) bool { return cloud.IsFatal(err) && UnansweredToken(err) == "" }

// UnansweredToken returns the client token of a write that may have been accepted without an answer, or "".
func UnansweredToken(err error) string {
	if service, ok := errors.AsType[*cloud.Error](err); ok {
		return service.ClientToken
	}
	return ""
}

// Requests lists the requests of the items that pass the filter.
func (b *Batch) Requests(filter func(Item) bool) []cloud.Request {
	requests := []cloud.Request{}
	for _, item := range b.Items {
		known := item.Request.RequestToken != "" || item.Request.Operation != ""
		if known && filter(item) {
			requests = append(requests, item.Request)
		}
	}
	return requests
}

// Names lists the first few items that pass the filter, and counts the rest.
func (b *Batch) Names(filter func(Item) bool) string {
	const most = 20
	var names []string
	for _, item := range b.Items {
		if filter(item) {
			names = append(names, item.Name)
		}
	}
	return diag.Some(names, most)
}

// Succeeded is a filter for the items that went well.
func Succeeded(item Item) bool { return item.Started && item.Err == nil }

// Failed is a filter for the items that were started and did not go well.
func Failed(item Item) bool { return item.Err != nil }

// Started is a filter for the items that were started.
func Started(item Item) bool { return item.Started }

// Skipped is a filter for the items that were never started.
func Skipped(item Item) bool { return !item.Started }

// Finish reports the error that the items share and the requests that are still
// running, and returns the kind of the whole.
func (b *Batch) Finish(ctx context.Context, target shell.Target) fail.Kind {
	var shared error
	running := map[string][]string{} // tokens, by region
	count := 0
	for _, item := range b.Items {
		service, _ := errors.AsType[*cloud.Error](item.Err)
		isRunning := service != nil && service.Request != nil && !service.Request.Status.Final()
		if isRunning {
			running[item.Request.Region] = append(running[item.Request.Region], service.Request.RequestToken)
			count++
		}
		if isShared(item.Err) && (shared == nil || isRunning) {
			shared = item.Err
		}
	}
	interrupted := fail.KindOf(shared) == fail.Interrupted
	if count < 2 || !interrupted {
		b.Events.Fail(shared)
	}
	if count > 1 {
		stillRunning := fail.Errorf(fail.Failed, "%d requests are still running", count)
		if interrupted {
			stillRunning.Message = "interrupted; " + stillRunning.Message
		}
		if !b.Dependent { // else only another run finishes the whole
			stillRunning.Hint = "resume them all with: " + waitCommands(target, running)
		}
		b.Events.Fail(stillRunning)
	}
	skipped := b.Names(Skipped)
	if !b.Dependent && skipped != "" && (b.sent() || shared == nil) {
		b.Events.Warnf("nothing was sent for %s", skipped)
	}
	return b.Kind(ctx)
}

func waitCommands(target shell.Target, tokensByRegion map[string][]string) string {
	var commands []string
	for _, region := range slices.Sorted(maps.Keys(tokensByRegion)) {
		commands = append(commands, target.InRegion(region).Command("wait", tokensByRegion[region]...))
	}
	return strings.Join(commands, "; ")
}

func (b *Batch) sent() bool {
	return slices.ContainsFunc(b.Items, func(item Item) bool {
		return item.Request.RequestToken != "" || UnansweredToken(item.Err) != ""
	})
}

// Kind is the kind of the whole batch.
func (b *Batch) Kind(ctx context.Context) fail.Kind {
	var kinds []fail.Kind
	for _, item := range b.Items {
		if item.Started {
			kinds = append(kinds, fail.KindOf(item.Err))
		} else {
			kinds = append(kinds, fail.KindOf(ctx.Err()))
		}
	}
	kind := Common(kinds...)
	switch kind {
	case fail.Invalid, fail.NotAllowed: // which promise that nothing was sent
		if b.sent() {
			return fail.Failed
		}
	case fail.NotFound, fail.Denied: // which are not true of items that went well
		if !b.Dependent && slices.ContainsFunc(b.Items, Succeeded) {
			return fail.Failed
		}
	}
	return kind
}

// Common is the kind that the failures share, or Failed when they differ. An interruption outranks the rest.
func Common(kinds ...fail.Kind) fail.Kind {
	common := fail.None
	for _, kind := range kinds {
		switch {
		case kind == fail.Interrupted:
			return kind
		case kind == fail.None:
		case common == fail.None:
			common = kind
		case common != kind:
			common = fail.Failed
		}
	}
	return common
}
