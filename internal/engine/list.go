package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/inventory"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// Selection is the arguments that pick resources, as users write them.
type Selection struct {
	// Types are names and globs.
	Types []string
	// Regions is empty for the client's own region. Otherwise each resource has its Region set.
	Regions []string
	// Model and Tags are the words of --model and --tag.
	Model, Tags []string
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
	query   inventory.Query // without its sources
}

// PlanList checks a selection and finds its types. It lists nothing.
func (e Engine) PlanList(ctx context.Context, s Selection) (*Listing, error) {
	l := &Listing{engine: e, query: inventory.Query{
		Siblings: e.siblings(), Details: s.Details, Limit: s.Limit, Concurrency: e.Loader.Concurrency,
	}}
	var err error
	l.query.Tags, err = inventory.ParseTags(s.Tags)
	if err != nil {
		return nil, err
	}
	l.regions, err = checkRegions(s.Regions)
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
	return l, l.checkParents()
}

// Types are the types that will be listed.
func (l *Listing) Types() []*schema.Type { return l.types.all }

// OfManyTypes reports whether the arguments could stand for more than one type.
func (l *Listing) OfManyTypes() bool { return l.types.glob || len(l.types.all) > 1 }

// ByRegion reports whether regions were named.
func (l *Listing) ByRegion() bool { return len(l.regions) > 0 }

// SpansRegions reports whether there is more than one region.
func (l *Listing) SpansRegions() bool { return len(l.regions) > 1 }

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

func checkRegions(words []string) ([]string, error) {
	var regions []string
	for _, word := range words {
		region := strings.TrimSpace(word)
		if err := cloud.CheckRegion(region); err != nil {
			return nil, err
		}
		regions = append(regions, region)
	}
	return diag.Distinct(regions), nil
}

// Run gives each resource to emit, and stops at emit's first error. Call the
// ending's Report once the resources have been shown.
func (l *Listing) Run(ctx context.Context, emit func(resource.Resource) error) *Ending {
	ending := &Ending{events: l.engine.Loader.Events, types: l.types, regions: l.regions}
	q := l.query
	q.Sources, ending.stopped = l.sources()
	if ending.stopped != nil {
		return ending
	}
	report, err := l.runCounted(ctx, q, emit)
	ending.stopped = err
	ending.add(report)
	return ending
}

// sources pairs each type with each region.
func (l *Listing) sources() ([]inventory.Source, error) {
	client, err := l.engine.Connect()
	if err != nil {
		return nil, err
	}
	regions := l.regions
	if len(regions) == 0 {
		regions = []string{client.Cloud.Region()}
	}
	var sources []inventory.Source
	for i, t := range l.types.all {
		for _, region := range regions {
			sources = append(sources, inventory.Source{API: client.Cloud.InRegion(region), Type: t, Model: l.models[i]})
		}
	}
	return sources, nil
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
