package deploy

import (
	"ccctl/internal/event"
	"ccctl/internal/source"
)

// announceFirstDeployment warns if a missing record looks lost, since then everything would be made a second time.
func (d *Deployment) announceFirstDeployment() {
	if d.record.Found || d.record.Location() == "" || d.opts.Goal != source.Present {
		return
	}
	if d.IsTemplate() || !d.opts.OneOfSeveral {
		d.events(event.Preface("No record found at " + d.record.Location() + ", so this is a first deployment."))
	}
	for _, sign := range d.opts.Location.SignsOfLoss(d.record) {
		d.events.Warnf("this is taken for a first deployment, but %s", sign)
	}
}

// readNeighbours maps each resource of the other records in the folder to the record that holds it.
func (d *Deployment) readNeighbours() map[resourceKey]string {
	holders := map[resourceKey]string{}
	for _, other := range d.opts.Location.Neighbours(d.record) {
		if !other.SharesAccount(d.record) {
			continue
		}
		for _, name := range other.Names() {
			entry := other.Entry(name)
			holders[resourceKey{entry.Type, entry.Identifier}] = other.Location()
		}
	}
	return holders
}
