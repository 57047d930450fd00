package inventory

import (
	"context"
	"iter"
	"math"

	"golang.org/x/sync/semaphore"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
)

// listWithDetails is listAll with one event for each resource, which has been read.
func (l *lister) listWithDetails(ctx context.Context) iter.Seq[event] {
	// Without a filter nearly every read counts, so no more are begun than the
	// limit has room for.
	readBudget := semaphore.NewWeighted(math.MaxInt64)
	if l.Limit > 0 && len(l.Tags) == 0 {
		readBudget = semaphore.NewWeighted(int64(l.Limit))
	}
	onePerResource := func(ctx context.Context) iter.Seq[event] {
		return func(yield func(event) bool) {
			for ev := range l.listAll(ctx) {
				if len(ev.page) == 0 && !yield(ev) {
					return
				}
				for i := range ev.page {
					if readBudget.Acquire(ctx, 1) != nil {
						return
					}
					if !yield(event{source: ev.source, page: ev.page[i : i+1]}) {
						return
					}
				}
			}
		}
	}
	readOne := func(ctx context.Context, ev event, emit func(event) bool) {
		if len(ev.page) > 0 {
			l.readDetails(ctx, &ev)
			if ev.dropped {
				readBudget.Release(1)
			}
		}
		emit(ev)
	}
	return flatMap(ctx, lookAhead*l.Concurrency, onePerResource, readOne)
}

// readDetails reads the event's resource. One that cannot be read is still given, as
// it was listed, unless there is a filter, which it is not known to pass.
func (l *lister) readDetails(ctx context.Context, ev *event) {
	s := l.Sources[ev.source]
	properties, err := l.read(ctx, s.API, ev.page[0])
	switch {
	case cloud.IsNotFound(err):
		ev.dropped = true
	case err != nil:
		ev.err = err
		ev.dropped = len(l.Tags) > 0
	default:
		ev.properties = properties
		ev.dropped = !hasTags(s.Type, properties, l.Tags)
	}
}

func (l *lister) read(ctx context.Context, api API, listed cloud.Resource) (*document.Node, error) {
	if err := l.reads.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	r, err := api.Get(ctx, listed.Type, listed.Identifier)
	l.reads.Release(1)
	if err != nil {
		return nil, err
	}
	return propertiesOf(r)
}
