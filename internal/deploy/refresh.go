package deploy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/schema"
)

// Refresh reads each recorded resource, after finding out what became of any
// write that an earlier run left. It sends no write, but saves what it learns.
func (d *Deployment) Refresh(ctx context.Context) (Refreshed, error) {
	resources := d.instances()
	if err := d.loadTypes(ctx, resources); err != nil {
		return nil, err
	}
	resources = slices.DeleteFunc(resources, func(r *instance) bool { return r.Entry.Type == "" })
	siblingWasPending := slices.ContainsFunc(resources, func(r *instance) bool {
		return r.Entry.Pending != nil && addsToOthers(r.held().schema.Name)
	})
	refreshOne := func(i int) error { return recorder{resources[i]}.refresh(ctx) }
	err := batch.Each(ctx, len(resources), d.unordered(), refreshOne)
	if err == nil && siblingWasPending {
		err = d.rereadShared(ctx, resources)
	}
	if err != nil {
		return nil, err
	}
	refreshed := Refreshed{}
	for _, r := range resources {
		refreshed[r.name] = r.State
	}
	d.siblings = findSiblings(resources, refreshed)
	d.recallHashes(resources, refreshed)
	return refreshed, d.record.Save()
}

// since measures by the service's clock, as this computer's may be anything.
func (d *Deployment) since(t time.Time) time.Duration { return d.client.Cloud.Now().Sub(t) }

func (d *Deployment) unordered() batch.Order { return batch.Order{Limit: d.client.Concurrency} }

// instances lists the file's resources in its order, then those that only the record has. None has been read.
func (d *Deployment) instances() []*instance {
	var all []*instance
	inFile := map[string]bool{}
	for _, name := range d.desired.Names() {
		r := &instance{d: d, name: name}
		_ = r.resolve(nil) // Plan reports the findings
		all = append(all, r)
		inFile[name] = true
	}
	for _, name := range d.record.Names() {
		if !inFile[name] {
			all = append(all, &instance{d: d, name: name})
		}
	}
	for _, r := range all {
		if !r.isForgotten() {
			r.Entry = d.record.Entry(r.name)
		}
	}
	return all
}

// loadTypes finds every schema, and gives each recorded resource that of its recorded type.
func (d *Deployment) loadTypes(ctx context.Context, resources []*instance) error {
	d.types = map[typeKey]*schema.Type{}
	for _, r := range resources {
		if t := r.desired.Type; t != nil {
			d.types[keyOfType(t)] = t
		}
	}
	for _, r := range resources {
		key := keyOfEntry(r.Entry)
		if key.name != "" && d.types[key] == nil {
			t, err := d.loadType(ctx, key)
			if err != nil {
				return fmt.Errorf("the record's %s: %w", r.name, err)
			}
			d.types[key] = t
		}
		r.schema = d.types[key]
	}
	return nil
}

func (rec recorder) refresh(ctx context.Context) error {
	rec.Identifier = rec.Entry.Identifier
	switch pending := rec.Entry.Pending; {
	case pending == nil:
		return rec.read(ctx, rec.d.client.ReadConfirmed)
	case pending.Operation == string(cloud.Create):
		return rec.recoverCreate(ctx)
	}
	return rec.recoverChange(ctx)
}
