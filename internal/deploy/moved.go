package deploy

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/event"
	"ccctl/internal/plan"
	"ccctl/internal/template"
)

// outsideValues is what the record keeps of the values from outside that the resource uses, by their names.
func (r *instance) outsideValues() map[string]string {
	var values map[string]string
	for _, q := range r.desired.Queries {
		answer, known := r.answers(q)
		if !known || q.IsSecure() || q.Kind == template.Zones {
			continue
		}
		if values == nil {
			values = map[string]string{}
		}
		values[q.String()] = answer.Value
		if r.mayBeSecret(q, answer.Value) {
			values[q.String()] = "version " + answer.Version
		}
	}
	return values
}

// mayBeSecret is true for the value of a NoEcho parameter, and for a dynamic
// reference to one of the user's own parameters that no readable property shows.
func (r *instance) mayBeSecret(q template.Query, value string) bool {
	if q.Hidden {
		return true
	}
	public := !q.Dynamic || strings.HasPrefix(q.Name, "/aws/service/")
	return !public && !strings.Contains(r.schema.Masked(r.request, nil).JSON(), value)
}

// noteMoved names each value from outside that is not what the resource was last given.
func (r *draft) noteMoved() {
	r.noteRotated()
	if r.plan.Action == plan.ActionNone {
		return
	}
	for _, note := range describeMoves(r.Entry.Outside, r.outsideValues()) {
		r.note(note)
	}
}

func describeMoves(before, now map[string]string) []string {
	var notes []string
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if old, recorded := before[name]; recorded && old != now[name] {
			notes = append(notes, fmt.Sprintf("%s has changed from %s to %s", name, old, now[name]))
		}
	}
	return notes
}

// outsideValues is what the record keeps of the values that the template
// as a whole reads. Its conditions and loops belong to no one resource.
func (d *Deployment) outsideValues() map[string]string {
	values := map[string]string{}
	for _, q := range d.desired.Queries() {
		answer, known := d.lookups.Known(q)
		switch {
		case !known, q.Kind == template.Zones:
		case q.Hidden:
			values[q.String()] = "version " + answer.Version
		default:
			values[q.String()] = answer.Value
		}
	}
	return values
}

// announceMoved names the values that have moved, and that no resource's plan names.
func (d *Deployment) announceMoved(changes *ChangeSet) {
	plans := changes.Plans()
	for _, note := range describeMoves(d.record.LastApply().Outside, d.outsideValues()) {
		named := slices.ContainsFunc(plans, func(p *plan.Plan) bool { return slices.Contains(p.Notes, note) })
		if !named && changes.Describe() != "" {
			d.events(event.Preface("Since the last apply, " + note + "."))
		}
	}
}
