package inventory

import (
	"context"
	"iter"
	"math"
	"strings"

	"golang.org/x/sync/semaphore"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// Tag is a condition on a resource's tags.
type Tag struct {
	Key, Value string
	// AnyValue asks only that the key is there.
	AnyValue bool
}

// ParseTags reads the words of --tag.
func ParseTags(words []string) ([]Tag, error) {
	var tags []Tag
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		if key == "" {
			return nil, fail.Invalidf("--tag takes KEY=VALUE or KEY, not %q", word)
		}
		tags = append(tags, Tag{Key: key, Value: value, AnyValue: !hasValue})
	}
	return tags, nil
}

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

func hasTags(t *schema.Type, properties *document.Node, wanted []Tag) bool {
	if len(wanted) == 0 {
		return true
	}
	tags := tagsOf(t, properties)
	for _, w := range wanted {
		value, ok := tags[w.Key]
		matches := ok && (w.AnyValue || value == w.Value)
		if !matches {
			return false
		}
	}
	return true
}

func tagsOf(t *schema.Type, properties *document.Node) map[string]string {
	path := t.TagPath()
	if path == nil { // the schema may be older than the type's tags
		path = document.Path{"Tags"}
	}
	tags := map[string]string{}
	for _, at := range (schema.PathSet{path}).In(properties) {
		collectTags(properties.Find(at), tags)
	}
	return tags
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
