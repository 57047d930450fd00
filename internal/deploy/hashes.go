package deploy

import (
	"maps"

	"ccctl/internal/template"
)

// recallHashes offers the record each write-only value as it would be if nothing
// had changed, so that Plan need not work out a slow hash of every one. A wrong
// guess only costs that time.
func (d *Deployment) recallHashes(recorded []*instance, refreshed Refreshed) {
	if d.tearsDown() || !d.record.HasDigests() {
		return
	}
	unchanged := func(name string) template.State {
		return (&instance{State: refreshed[name]}).actual()
	}
	guesses := map[string]string{}
	for _, r := range recorded {
		if len(r.Entry.Sent.Hashes) == 0 || r.desired.Type != r.schema {
			continue
		}
		_ = r.resolve(unchanged) // Plan reports the findings of both
		_ = r.check()
		maps.Copy(guesses, r.history().Guesses(r.plannedType(), r.request))
	}
	d.record.Recall(guesses)
}
