package inventory

import (
	"context"
	"iter"
	"math"
	"slices"
	"strings"

	"golang.org/x/sync/semaphore"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Tag is a condition on a resource's tags.
type Tag struct {
	Key, Value string
	// AnyValue asks only that the key is there.
	AnyValue bool
}

// detailed is listings with one event for each resource, which has been read.
func (l *lister) detailed(ctx context.Context) iter.Seq[event] {
	// Without a filter nearly every read counts, so no more are begun than the
	// limit has room for.
	room := semaphore.NewWeighted(math.MaxInt64)
	if l.Limit > 0 && len(l.Tags) == 0 {
		room = semaphore.NewWeighted(int64(l.Limit))
	}
	singly := func(ctx context.Context) iter.Seq[event] {
		return func(yield func(event) bool) {
			for ev := range l.listings(ctx) {
				if len(ev.page) == 0 && !yield(ev) {
					return
				}
				for i := range ev.page {
					if room.Acquire(ctx, 1) != nil || !yield(event{source: ev.source, page: ev.page[i : i+1]}) {
						return
					}
				}
			}
		}
	}
	return ordered(ctx, lookAhead*l.Concurrency, singly, func(ctx context.Context, ev event, emit func(event) bool) {
		if len(ev.page) > 0 {
			if l.detail(ctx, &ev); ev.dropped {
				room.Release(1)
			}
		}
		emit(ev)
	})
}

// detail reads the event's resource. One that cannot be read is still given, as
// it was listed, unless there is a filter, which it is not known to pass.
func (l *lister) detail(ctx context.Context, ev *event) {
	s := l.Sources[ev.source]
	properties, err := l.read(ctx, s.API, ev.page[0])
	switch {
	case cloud.IsNotFound(err):
		ev.dropped = true
	case err != nil:
		ev.err, ev.dropped = err, len(l.Tags) > 0
	default:
		ev.properties, ev.dropped = properties, !hasTags(s.Type, properties, l.Tags)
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
	return parse(r)
}

func hasTags(t *schema.Type, properties *document.Node, wanted []Tag) bool {
	if len(wanted) == 0 {
		return true
	}
	path := t.TagPath()
	if path == nil { // the schema may be older than the type's tags
		path = document.Path{"Tags"}
	}
	tags := map[string]string{}
	for _, at := range (schema.PathSet{path}).In(properties) {
		collectTags(properties.Find(at), tags)
	}
	return !slices.ContainsFunc(wanted, func(w Tag) bool {
		value, ok := tags[w.Key]
		return !ok || !w.AnyValue && value != w.Value
	})
}

// collectTags reads a map of tags, a list of pairs, or an object around such a list.
func collectTags(n *document.Node, tags map[string]string) {
	for _, f := range n.Members() {
		if f.Value.Is(document.List) {
			collectTags(f.Value, tags)
		} else {
			tags[f.Key] = f.Value.Scalar()
		}
	}
	for _, pair := range n.Elements() {
		var key, value string
		for _, f := range pair.Members() {
			switch strings.TrimPrefix(strings.ToLower(f.Key), "tag") {
			case "key":
				key = f.Value.Scalar()
			case "value":
				value = f.Value.Scalar()
			}
		}
		tags[key] = value
	}
}
