package deploy

import (
	"context"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/export"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// NewRecord is the record of an exported template. It stays locked until Close.
type NewRecord struct{ d *Deployment }

// OpenNewRecord refuses a place that already has a record.
func OpenNewRecord(at record.Location) (NewRecord, error) {
	store, err := at.Store()
	if err != nil {
		return NewRecord{}, err
	}
	if store == nil {
		return NewRecord{}, fail.Invalidf("%s is not a file that a record can be kept beside", at.File)
	}
	rec, err := record.Open(store)
	if err != nil {
		return NewRecord{}, err
	}
	if rec.Found {
		path := rec.Location()
		rec.Close()
		return NewRecord{}, fail.Invalidf("the record %s already exists, and export overwrites nothing", path).
			WithHint("name another file")
	}
	return NewRecord{&Deployment{opts: Options{Location: at}, record: rec}}, nil
}

// Close gives up the lock.
func (n NewRecord) Close() { n.d.Close() }

// Name is the deployment's.
func (n NewRecord) Name() string { return n.d.opts.Location.DeploymentName(n.d.record) }

// Location is where the record is kept.
func (n NewRecord) Location() string { return n.d.record.Location() }

// Save records the resources as an apply that found nothing to change would.
func (n NewRecord) Save(ctx context.Context, client *resource.Client, resources []export.Exported) error {
	d := n.d
	if _, err := bindRecord(ctx, client, d.record, d.opts.Location); err != nil {
		return err
	}
	neighbours := d.readNeighbours()
	shared := map[string][]string{}
	var last record.LastApply
	for _, r := range resources {
		if other := neighbours[resourceKey{r.Type.Name, r.Identifier}]; other != "" {
			shared[other] = append(shared[other], r.Name)
		}
		entry := record.Entry{Type: r.Type.Name, Identifier: r.Identifier, Needs: r.Needs, Retain: true}
		// With nothing recorded as sent, the first apply takes a parameter's value to be the one in place.
		if r.Properties != nil {
			entry.Sent = record.Sent{Properties: r.Properties, Hashes: unknownCreateOnly(r.Type)}
		}
		read := instance{d: d, schema: r.Type, State: State{Live: r.Read, Entry: entry}}
		entry.Read = read.storedRead()
		d.record.Put(r.Name, entry)
		last.Order = append(last.Order, r.Name)
	}
	for _, other := range slices.Sorted(maps.Keys(shared)) {
		client.Events.Warnf("the record %s has these too, and either deployment can now change them: %s",
			other, strings.Join(shared[other], ", "))
	}
	d.record.SetLastApply(last)
	if err := d.record.Save(); err != nil {
		return err
	}
	return d.record.Flush()
}

// unknownCreateOnly says that AWS may hold any write-only, create-only value,
// so that writing one into the template later is no reason to replace the resource.
func unknownCreateOnly(t *schema.Type) map[string]string {
	hashes := map[string]string{}
	for _, p := range slices.Concat(t.WriteOnly, t.CreateOnly) {
		if t.WriteOnly.Covers(p) && t.CreateOnly.Covers(p) && !slices.Contains(p, "*") {
			hashes[p.Pointer()] = ""
		}
	}
	if len(hashes) == 0 {
		return nil // as it reads from the record
	}
	return hashes
}
