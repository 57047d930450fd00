// Package deploy brings a set of resources in line with a file, and remembers
// them in a record. It has three steps: Refresh reads what exists, Plan makes a
// ChangeSet and writes nothing, and Run carries the ChangeSet out.
package deploy

import (
	"context"
	"slices"
	"sync"

	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/lookup"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// Deployment is a checked file with its record, which stays locked until Close.
type Deployment struct {
	opts    Options
	loader  source.Loader
	client  *resource.Client
	events  event.Sink
	desired source.Desired
	record  *record.Record
	lookups *lookup.Fetcher
	// types has the schema of every type in the file or the record, once Refresh has run.
	types map[typeKey]*schema.Type
	// siblings is set by Refresh, and Plan adds the resources that it adopts.
	siblings siblings
	// neighbours says which other record in the folder holds a resource.
	neighbours func() map[resourceKey]string
}

// Open checks a file and opens its record. It connects only once the file is known to be sound.
func Open(
	ctx context.Context,
	loader source.Loader,
	connect resource.Connector,
	file source.File,
	opts Options,
) (*Deployment, error) {
	if opts.KeepParameters {
		last, err := readRecord(opts.Location)
		if err != nil {
			return nil, err
		}
		opts.Parameters.Kept = last.LastApply().Parameters
		if lacksLastApply(last) {
			loader.Events.Warnf("--keep-params keeps nothing: the record %s is from before ccctl kept parameters, "+
				"so give each one this time", last.Location())
		}
	}
	opts.SetItems.load()
	loader.AllowStacks = opts.AllowStacks
	draft, err := loader.Draft(ctx, file, opts.Parameters, opts.Goal)
	if err != nil {
		return nil, err
	}
	d := &Deployment{opts: opts, loader: loader, events: loader.Events}
	d.neighbours = sync.OnceValue(d.readNeighbours)
	d.record, err = openRecord(file, opts)
	if err != nil {
		return nil, err
	}
	if err := d.bind(ctx, connect, draft); err != nil {
		d.Close()
		return nil, err
	}
	d.announceFirstDeployment()
	if !d.tearsDown() {
		for _, warning := range d.desired.Fallbacks(d.record.LastApply()) {
			d.events.Warnf("%s", warning)
		}
	}
	return d, nil
}

// Close gives up the record's lock.
func (d *Deployment) Close() { d.record.Close() }

// IsLone reports whether the file is one resource.
func (d *Deployment) IsLone() bool { return d.desired.IsLone() }

func (d *Deployment) file() string { return d.opts.Location.File }

// IsTemplate is false for a file of one or more plain resources.
func (d *Deployment) IsTemplate() bool { return d.desired.IsTemplate() }

func openRecord(file source.File, opts Options) (*record.Record, error) {
	store, err := opts.Location.Store()
	if err != nil {
		return nil, err
	}
	isNameless := func(r source.Resource) bool { return r.NamedIdentifier() == "" }
	if store == nil && (file.Template != nil || slices.ContainsFunc(file.Resources, isNameless)) {
		return nil, needsState()
	}
	if store == nil || opts.Preview {
		return record.Read(store)
	}
	return record.Open(store)
}

func needsState() *fail.Error {
	return fail.Invalidf("--state is required with standard input, as there is no file to keep the record beside").
		WithHint("add --state FILE, and give the same one on every run")
}

func (d *Deployment) checkRecorded(changes *ChangeSet) error {
	if d.record.Found || len(changes.Operations) > 0 {
		return nil
	}
	return fail.Errorf(fail.NotFound, "no record found at %s, so nothing is known to delete", d.record.Location()).
		WithHint("give the --name or --state that apply was given, or name resources with --adopt")
}
