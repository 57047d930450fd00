package deploy

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/lookup"
	"ccctl/internal/plan"
	"ccctl/internal/template"
)

// openLookups readies the values from outside. A teardown has a fetcher too, and asks it for nothing.
func (d *Deployment) openLookups() error {
	sources := lookup.Sources{Cloud: d.client.Cloud, Events: d.events, Place: d.record.Place()}
	if len(d.record.Names()) > 0 { // an empty record may have been another account's
		sources.Zones = d.record.LastApply().Zones
	}
	var err error
	if !d.tearsDown() {
		sources.Imports, err = lookup.ReadImports(d.opts.Imports, d.opts.Location.Remote)
	}
	d.lookups = lookup.New(sources)
	return err
}

// keepSecretsHidden overrides --show-secrets, which cannot tell a resolved secret from the user's own values.
func (d *Deployment) keepSecretsHidden() {
	if !d.loader.ShowSecrets {
		return
	}
	sentSecrets := slices.ContainsFunc(d.record.Names(), func(name string) bool {
		return len(d.record.Entry(name).Secrets) > 0
	})
	holdsSecrets := sentSecrets || slices.ContainsFunc(d.desired.DynamicKinds(), template.QueryKind.IsSecure)
	if !holdsSecrets {
		return
	}
	d.events(event.HideSecrets{})
	d.events.Warnf("--show-secrets is ignored, as the template resolves secrets")
	d.loader.ShowSecrets = false
	d.client = d.client.HidingSecrets()
}

// prefetch resolves the dynamic references that the record makes it possible to, before any
// resource is read. AWS may show one resource's secret in another, where it must be recognised.
func (d *Deployment) prefetch(ctx context.Context) {
	if d.tearsDown() || len(d.desired.DynamicKinds()) == 0 {
		return
	}
	recorded := func(name string) template.State {
		entry := d.record.Entry(name)
		return template.State{Identifier: entry.Identifier, Properties: entry.Read}
	}
	var queries []template.Query
	for _, name := range d.desired.Names() {
		desired, _ := d.desired.Resolve(name, recorded)
		queries = append(queries, desired.Queries...)
	}
	_ = batch.Each(ctx, len(queries), d.unordered(), func(i int) error {
		_, _ = d.lookups.Fetch(ctx, queries[i]) // Plan reports a failure, unless the run is to write that value first
		return nil
	})
}

// secrets lists the values of the NoEcho parameters, and the secrets that have been resolved so far.
func (d *Deployment) secrets() []string {
	return slices.Concat(d.desired.Secrets(), d.lookups.Secrets())
}

// fetchers says which fetcher answers a query. It gives nil for a value that cannot be known yet.
type fetchers func(template.Query) *lookup.Fetcher

func (from fetchers) known(q template.Query) (template.Answer, bool) {
	if fetcher := from(q); fetcher != nil {
		return fetcher.Known(q)
	}
	return template.Answer{}, false
}

// fetch reports whether any of the queries was new.
func (from fetchers) fetch(ctx context.Context, queries []template.Query) (anyNew bool, err error) {
	for _, q := range queries {
		fetcher := from(q)
		if fetcher == nil {
			continue
		}
		isNew, err := fetcher.Fetch(ctx, q)
		if err != nil {
			return false, err
		}
		anyNew = anyNew || isNew
	}
	return anyNew, nil
}

// fetchAndResolve is resolve with the dynamic references fetched. They do not nest, so one round is enough.
func (r *instance) fetchAndResolve(ctx context.Context, states template.States, from fetchers) (diag.List, error) {
	if r.d.tearsDown() {
		return r.resolve(states), nil
	}
	r.answers = from.known
	findings := r.resolve(states)
	if !r.desired.HasDynamicReference() {
		return findings, nil
	}
	if _, err := from.fetch(ctx, r.desired.Queries); err != nil {
		return nil, err
	}
	return r.resolve(states), nil
}

// holds reports whether writing the resource may write the parameter or the secret that a dynamic reference names.
func (r *instance) holds(q template.Query) bool {
	names := []string{q.Name, q.ShortName(), strings.TrimPrefix(q.ShortName(), "/")}
	isName := func(f document.Field) bool {
		return f.Value.Is(document.String) && slices.Contains(names, f.Value.Text)
	}
	return slices.Contains(names, r.Identifier) || slices.ContainsFunc(r.desired.Properties.Members(), isName)
}

// fetchersFor leaves a dynamic reference unknown if a resource that r needs is about to write its value.
func (p *planner) fetchersFor(r *draft) fetchers {
	needs := r.desired.Needs
	return func(q template.Query) *lookup.Fetcher {
		if q.Dynamic && p.anyWrites(q, needs, map[string]bool{}) {
			return nil
		}
		return p.d.lookups
	}
}

func (p *planner) anyWrites(q template.Query, names []string, seen map[string]bool) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		r := p.byName[name]
		if r == nil || seen[name] {
			return false
		}
		seen[name] = true
		direct := r.writes() && r.holds(q)
		return direct || p.anyWrites(q, r.desired.Needs, seen)
	})
}

// fetchersAfter reads a dynamic reference afresh if one of the finished workers has written its value.
func (r *run) fetchersAfter(finished func() []*worker) fetchers {
	return func(q template.Query) *lookup.Fetcher {
		if !q.Dynamic {
			return r.d.lookups
		}
		var writers []string
		for _, w := range finished() {
			if w.op.Plan.Action != plan.ActionNone && w.holds(q) {
				writers = append(writers, w.name)
			}
		}
		if len(writers) == 0 {
			return r.d.lookups
		}
		slices.Sort(writers)
		return r.d.lookups.After(strings.Join(writers, " "))
	}
}

// earlier lists the workers that this one comes after, directly or not.
func (w *worker) earlier() []*worker {
	var all []*worker
	w.dependsOnAny(func(other *worker) bool {
		all = append(all, other)
		return false
	})
	return all
}

// outputs works out the template's outputs once every operation is done.
func (r *run) outputs(ctx context.Context) (*document.Node, diag.List) {
	states := r.states(ctx, func(err error) { r.d.events.Warnf("an output may be out of date\n%v", err) })
	from := r.fetchersAfter(func() []*worker { return r.workers })
	outputs, queries, findings := r.d.desired.Outputs(states, from.known)
	anyNew, err := from.fetch(ctx, queries)
	if err != nil {
		r.d.events.Warnf("an output has no value\n%v", err)
	}
	if anyNew {
		outputs, _, findings = r.d.desired.Outputs(states, from.known)
	}
	return outputs, findings
}
