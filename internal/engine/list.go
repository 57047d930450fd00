package engine

import (
	"context"
	"fmt"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/inventory"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
)

// Selection is the arguments that pick resources, as users write them.
type Selection struct {
	// Types are names and globs.
	Types []string
	// Regions is empty for the client's own region. Otherwise each resource has its Region set.
	Regions []string
	// Model, Tags and Selectors are the words of --model, --tag and -l.
	Model, Tags, Selectors []string
	// SortBy is a PATH, or "" for the order of types, regions and the service.
	SortBy string
	// Details reads each resource in full.
	Details bool
	// Limit is the most resources to give; zero is all.
	Limit int
}

// Select returns the resources that a selection picks. If some of them could not
// be read, it returns the rest with an error of kind fail.Partial.
func (e Engine) Select(ctx context.Context, s Selection) ([]resource.Resource, error) {
	listing, err := e.PlanList(ctx, s)
	if err != nil {
		return nil, err
	}
	var resources []resource.Resource
	ending := listing.Run(ctx, func(r resource.Resource) error {
		resources = append(resources, r)
		return nil
	})
	return resources, ending.Report()
}

// Listing is a selection that has been checked, and not yet run.
type Listing struct {
	engine  Engine
	types   selectedTypes
	models  []*document.Node // one for each type
	regions []string
	sortBy  *inventory.Field
	query   inventory.Query // without its sources
}

// PlanList checks a selection and finds its types. It lists nothing.
func (e Engine) PlanList(ctx context.Context, s Selection) (*Listing, error) {
	l := &Listing{engine: e, query: inventory.Query{
		Siblings: e.siblings(), Details: s.Details, Limit: s.Limit, Concurrency: e.Loader.Concurrency,
	}}
	var err error
	l.query.Tags, err = e.parseConditions(s)
	if err != nil {
		return nil, err
	}
	l.regions, err = e.checkRegions(s.Regions)
	if err != nil {
		return nil, err
	}
	l.types, err = e.selectTypes(ctx, s.Types)
	if err != nil {
		return nil, err
	}
	l.models, err = inventory.ParseModels(s.Model, l.types.all)
	if err != nil {
		return nil, err
	}
	if s.SortBy != "" {
		field, err := inventory.ParseField("--sort-by", s.SortBy, l.types.all)
		if err != nil {
			return nil, err
		}
		l.sortBy = &field
		l.query.Details = s.Details || field.NeedsRead
	}
	return l, l.checkParents()
}

func (e Engine) parseConditions(s Selection) ([]inventory.Tag, error) {
	conditions, err := inventory.ParseTags(s.Tags)
	if err != nil {
		return nil, err
	}
	for _, word := range s.Tags {
		if inventory.LooksLikeSelector(word) {
			e.Loader.Events.Warnf("--tag takes %q as one tag, letter for letter; for a selector, use -l %s",
				word, shell.Quote(word))
		}
	}
	for _, text := range s.Selectors {
		more, err := inventory.ParseSelector(text)
		if err != nil {
			return nil, err
		}
		conditions = append(conditions, more...)
	}
	return conditions, nil
}

// Types are the types that will be listed.
func (l *Listing) Types() []*schema.Type { return l.types.all }

// OfManyTypes reports whether the arguments could stand for more than one type.
func (l *Listing) OfManyTypes() bool { return l.types.glob || len(l.types.all) > 1 }

// ByRegion reports whether regions were named.
func (l *Listing) ByRegion() bool { return len(l.regions) > 0 }

// SpansRegions reports whether there is more than one region.
func (l *Listing) SpansRegions() bool { return len(l.regions) > 1 || isAll(l.regions) }

// Reads reports whether each resource is read in full.
func (l *Listing) Reads() bool { return l.query.Reads() }

// checkParents refuses a type that was asked for by name, if it needs keys that cannot be found.
func (l *Listing) checkParents() error {
	for i, t := range l.types.all {
		if !l.types.named[t.Name] {
			continue
		}
		if _, err := inventory.FindParent(t, l.models[i].Keys(), l.query.Siblings); err != nil {
			return explainListing(err)
		}
	}
	return nil
}

// Run gives each resource to emit, and stops at emit's first error. Call the
// ending's Report once the resources have been shown.
func (l *Listing) Run(ctx context.Context, emit func(resource.Resource) error) *Ending {
	ending := &Ending{events: l.engine.Loader.Events, types: l.types, regions: l.regions}
	ending.byTags = len(l.query.Tags) > 0
	q := l.query
	q.Sources, ending.stopped = l.sources(ctx)
	if ending.stopped != nil {
		return ending
	}
	run := l.runCounted
	if l.sortBy != nil {
		run = l.runSorted
	}
	report, err := run(ctx, q, emit)
	ending.stopped = err
	ending.add(report)
	return ending
}

// runSorted lists everything before it gives the first resource, and applies the limit last.
func (l *Listing) runSorted(
	ctx context.Context, q inventory.Query, emit func(resource.Resource) error,
) (inventory.Report, error) {
	limit := q.Limit
	q.Limit = 0
	var all []resource.Resource
	report, listErr := l.runCounted(ctx, q, func(r resource.Resource) error {
		all = append(all, r)
		return nil
	})
	if !l.sortBy.Sort(all) && len(all) > 0 {
		l.engine.Loader.Events.Warnf("--sort-by: no resource has %s", l.sortBy.Name)
	}
	if limit > 0 && limit < len(all) {
		l.engine.Loader.Events.Notef("showing the first %d of %d resources", limit, len(all))
		all = all[:limit]
	}
	for _, r := range all {
		if err := emit(r); err != nil {
			return report, err
		}
	}
	return report, listErr
}

// runCounted runs a query with a running count.
func (l *Listing) runCounted(
	ctx context.Context, q inventory.Query, emit func(resource.Resource) error,
) (inventory.Report, error) {
	events := l.engine.Loader.Events
	task := &event.Task{Action: "listing"}
	defer events.Start(task)()
	verb := "listed"
	if q.Reads() {
		verb = "read"
	}
	count := event.Count{Task: task}
	q.Progress = func(seen int) {
		count.Text = verb + " " + diag.Count(seen, "resource")
		events(count)
	}
	q.Under = func(s inventory.Source, parent *schema.Type, n int) {
		if n > 0 || len(q.Sources) == 1 {
			events.Notef("listing %s under each %s (%d found); --model names one",
				sourceName(s, l.regions), parent.Name, n)
		}
	}
	report, err := inventory.Run(ctx, q, func(item inventory.Item) error {
		r := resource.Resource{Type: item.Type.Name, Identifier: item.Identifier, Properties: item.Properties}
		if l.ByRegion() {
			r.Region = item.API.Region()
		}
		return emit(r)
	})
	listedAny := slices.ContainsFunc(report.Outcomes, func(o inventory.Outcome) bool { return o.Listed > 0 })
	if err == nil && q.Reads() && listedAny {
		events(event.Counted(count))
	}
	return report, err
}

// sourceName is a source's type, with its region if any regions were named.
func sourceName(s inventory.Source, regions []string) string {
	if len(regions) > 0 {
		return fmt.Sprintf("%s in %s", s.Type.Name, s.API.Region())
	}
	return s.Type.Name
}
