// Package lookup fetches the values that a template takes from outside: zones,
// SSM parameters, secrets, exports and outputs. Each is fetched once a run.
package lookup

import (
	"context"
	"maps"
	"slices"
	"sync"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// mostAtOnce stays well below the rates that the services allow.
const mostAtOnce = 4

// Sources say where values are found.
type Sources struct {
	Cloud  *cloud.Client
	Events event.Sink
	// Place is that of the deployment which asks.
	Place record.Place
	// Imports come before CloudFormation's own exports and stacks.
	Imports []*record.Record
	// Zones are those that earlier runs found, by region.
	Zones map[string][]string
}

// Fetcher fetches values and keeps them. It is safe for concurrent use.
type Fetcher struct {
	*run
	// afterWrite means that the values have only just been written, so a read may still miss them.
	afterWrite bool

	answers    sync.Map // template.Query to template.Answer
	parameters once[cloud.ParameterQuery, cloud.Parameter]
	secrets    once[cloud.SecretQuery, cloud.Secret]
}

// run is what all the fetchers of one run share.
type run struct {
	Sources
	exports once[struct{}, map[string]string]
	stacks  once[stack, map[string]string]
	later   once[string, *Fetcher]

	mu       sync.Mutex
	zones    map[string][]string
	resolved []string // the secrets
	imported map[Import]bool
}

// New returns a fetcher that has made no call.
func New(sources Sources) *Fetcher {
	r := &run{Sources: sources, zones: map[string][]string{}, imported: map[Import]bool{}}
	maps.Copy(r.zones, sources.Zones)
	return &Fetcher{run: r}
}

// After returns the fetcher for values that this run has written. writers names the resources that did.
func (f *Fetcher) After(writers string) *Fetcher {
	later, _ := f.later.do(writers, func() (*Fetcher, error) { return &Fetcher{run: f.run, afterWrite: true}, nil })
	return later
}

// Known gives an answer that has been fetched. It is a template.Answers.
func (f *Fetcher) Known(q template.Query) (template.Answer, bool) {
	answer, ok := f.answers.Load(q)
	if !ok {
		return template.Answer{}, false
	}
	return answer.(template.Answer), true
}

// Fetch answers the queries that are not known yet, and reports whether there were any.
// A value that does not exist is no error: its answer has a Fault.
func (f *Fetcher) Fetch(ctx context.Context, queries ...template.Query) (fetched bool, err error) {
	missing := slices.DeleteFunc(slices.Clone(queries), func(q template.Query) bool {
		_, known := f.Known(q)
		return known
	})
	if len(missing) == 0 {
		return false, nil
	}
	return true, batch.Each(ctx, len(missing), batch.Order{Limit: mostAtOnce}, func(i int) error {
		answer, err := f.answer(ctx, missing[i])
		if err == nil {
			f.answers.Store(missing[i], answer)
		}
		return err
	})
}

func (f *Fetcher) answer(ctx context.Context, q template.Query) (template.Answer, error) {
	if fault := regionFault(q); fault != "" {
		return template.Answer{Fault: fault}, nil
	}
	switch q.Kind {
	case template.Zones:
		return f.zonesOf(ctx, q.Name)
	case template.Export:
		return f.export(ctx, q)
	case template.StackOutput:
		return f.stackOutput(ctx, q)
	case template.Secret:
		return f.secret(ctx, q)
	}
	return f.parameter(ctx, q)
}

// regionFault is "" unless the query names a region that cannot be one.
func regionFault(q template.Query) string {
	region := q.Region
	if q.Kind == template.Zones {
		region = q.Name
	}
	if err := cloud.CheckRegion(region); err != nil && region != "" {
		return err.Error()
	}
	return ""
}

func (r *run) zonesOf(ctx context.Context, region string) (template.Answer, error) {
	if kept := r.Zones[region]; len(kept) > 0 {
		return template.Answer{Items: kept}, nil
	}
	zones, err := r.Cloud.InRegion(region).Zones(ctx)
	if err != nil {
		return template.Answer{}, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.zones[region] = zones
	return template.Answer{Items: zones}, nil
}

// KnownZones are those of Sources, and those that were fetched since.
func (r *run) KnownZones() map[string][]string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return maps.Clone(r.zones)
}

// Secrets lists the secure values that have been resolved.
func (r *run) Secrets() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.resolved)
}

func (r *run) addSecret(text string) {
	r.Events(event.Secrets{text})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.resolved = append(r.resolved, text)
}

// once keeps the result of one call for each key, a failure too. Its zero value is ready for use.
type once[K comparable, V any] struct{ calls sync.Map }

func (o *once[K, V]) do(key K, call func() (V, error)) (V, error) {
	first, _ := o.calls.LoadOrStore(key, sync.OnceValues(call))
	return first.(func() (V, error))()
}
