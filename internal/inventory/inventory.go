// Package inventory lists resources across types, regions and parents, in a
// stable order and without holding them all in memory.
package inventory

import (
	"context"
	"iter"

	"golang.org/x/sync/semaphore"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// lookAhead is how many calls, for each unit of concurrency, may be under way or
// waiting to be printed, so that one slow call does not idle the rest.
const lookAhead = 8

// API is the part of *cloud.Client that listing uses.
type API interface {
	Region() string
	List(ctx context.Context, typeName, model string) iter.Seq2[[]cloud.Resource, error]
	Get(ctx context.Context, typeName, id string) (cloud.Resource, error)
}

// Source is one type in one region.
type Source struct {
	API  API
	Type *schema.Type
	// Model is the user's list model, or nil. Keys it lacks come from parents.
	Model *document.Node
	// Global leaves out the resources that an earlier source of the type has listed.
	Global bool
}

// Query says what to list.
type Query struct {
	Sources  []Source
	Siblings Siblings
	// Details reads each resource, since a listing may hold only identifiers.
	Details bool
	// Tags keeps the resources that have them all, and implies Details.
	Tags []Tag
	// Limit is the most resources to give; zero is all.
	Limit int
	// Concurrency bounds the list calls in flight, and the reads. It must be positive.
	Concurrency int

	// Under, if set, is told that a source is being listed under n parents. Like
	// Progress, it is called from Run's goroutine.
	Under func(s Source, parent *schema.Type, n int)
	// Progress, if set, gets the number of resources looked at so far.
	Progress func(seen int)
}

// Reads reports whether each resource is read in full.
func (q Query) Reads() bool { return q.Details || len(q.Tags) > 0 }

// Item is one resource that was found.
type Item struct {
	*Source
	Identifier string
	Properties *document.Node
}

// Report says how a listing went.
type Report struct {
	// Outcomes has an entry for each source, in order.
	Outcomes []Outcome
	// Limited is set when Limit ended the listing.
	Limited bool
}

// Outcome is what came of one source.
type Outcome struct {
	Source
	// Listed counts what the service listed, and Kept what passed the filter.
	Listed, Kept int
	// Done is false if the listing ended before this source did.
	Done bool
	// Failures counts the calls that failed, and Errors holds the first few.
	Failures int
	Errors   []error
}

const maxErrors = 5

// event is what flows through a listing: a page or a single resource of a
// source, or a notice about that source.
type event struct {
	source int // an index into Query.Sources
	page   []cloud.Resource

	properties *document.Node // of page[0], once it has been read
	dropped    bool           // page[0] is gone, or does not match

	parent  *schema.Type // the source is listed under resources of this type,
	parents int          // and there are this many
	err     error
	done    bool // the source has ended
}

// lister produces the events of a query.
type lister struct {
	Query
	lists, reads *semaphore.Weighted // bound the calls in flight
}

// Run gives each resource to emit: sources in order, and within one as the
// service lists them. A failure is put in the report and the rest goes on. The
// error is emit's, or one that every call would share, such as no credentials.
func Run(ctx context.Context, q Query, emit func(Item) error) (Report, error) {
	slots := int64(q.Concurrency)
	l := &lister{Query: q, lists: semaphore.NewWeighted(slots), reads: semaphore.NewWeighted(slots)}
	t := collector{Query: q, emit: emit}
	for _, s := range q.Sources {
		t.Outcomes = append(t.Outcomes, Outcome{Source: s})
	}
	events := l.listAll(ctx)
	if q.Reads() {
		events = l.listWithDetails(ctx)
	}
	for ev := range events {
		if err := t.add(ev); err != nil || t.Limited {
			return t.Report, err
		}
	}
	return t.Report, ctx.Err()
}

// collector turns events into items and a report.
type collector struct {
	Query
	Report
	emit       func(Item) error
	seen, kept int
}

func (t *collector) add(ev event) error {
	o := &t.Outcomes[ev.source]
	o.Done = ev.done
	if ev.parent != nil && t.Under != nil {
		t.Under(o.Source, ev.parent, ev.parents)
	}
	if cloud.IsFatal(ev.err) {
		return ev.err
	}
	o.addError(ev.err)
	for _, r := range ev.page {
		o.Listed++
		t.seen++
		if t.Progress != nil {
			t.Progress(t.seen)
		}
		if ev.dropped {
			continue
		}
		properties := ev.properties
		if properties == nil {
			var err error
			properties, err = propertiesOf(r)
			o.addError(err)
		}
		if err := t.emit(Item{Source: &o.Source, Identifier: r.Identifier, Properties: properties}); err != nil {
			return err
		}
		o.Kept++
		t.kept++
		if t.kept == t.Limit {
			t.Limited = true
			break
		}
	}
	return nil
}

func (o *Outcome) addError(err error) {
	if err == nil {
		return
	}
	o.Failures++
	if o.Failures <= maxErrors {
		o.Errors = append(o.Errors, err)
	}
}

// propertiesOf gives a resource's properties, which are empty if there is an error.
func propertiesOf(r cloud.Resource) (*document.Node, error) {
	parsed, err := resource.Parse(r)
	return parsed.Properties, err
}
