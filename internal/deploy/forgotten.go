package deploy

import (
	"context"

	"ccctl/internal/lastapplied"
)

// readForgotten reads the resources that --forget leaves in AWS. That flag is also the way past
// a resource that cannot be read, so such a one is taken to be as it was last sent.
func (d *Deployment) readForgotten(ctx context.Context) []*instance {
	var found []*instance
	for _, name := range d.opts.Forget {
		entry := d.record.Entry(name)
		t, err := d.loadType(ctx, keyOfEntry(entry))
		if err != nil || entry.Identifier == "" {
			continue
		}
		r := &instance{d: d, name: name, schema: t, State: State{Identifier: entry.Identifier, Entry: entry}}
		if err := r.read(ctx, d.client.ReadConfirmed); err != nil {
			r.Live = lastapplied.Unmask(entry.Sent.Properties)
		}
		if r.exists() {
			found = append(found, r)
		}
	}
	return found
}
