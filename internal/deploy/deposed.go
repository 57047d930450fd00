package deploy

import (
	"ccctl/internal/record"
	"ccctl/internal/shell"
	"ccctl/internal/template"
)

// A resource that is being replaced is deposed: its entry moves to a name of its
// own, and stays there until its delete has succeeded. No template's name has a dot.
const deposedSuffix = ".old"

// deposedOf returns what an unfinished replacement of the named resource has left, or nil.
func (p *planner) deposedOf(name string) *draft {
	var latest *draft
	for _, old := range p.deposed[name] {
		if old.exists() || old.Status() == OutcomeUnknown {
			latest = old
		}
	}
	return latest
}

// restore gives a deposed resource its name back, when no successor came to be.
// The plan then starts from it, so taking the edit back replaces nothing.
func (p *planner) restore(r *draft) {
	old := p.deposedOf(r.name)
	hasSuccessor := r.exists() || r.Status() == OutcomeUnknown
	if old == nil || hasSuccessor || p.d.opts.Adopt[r.name] != "" {
		return
	}
	r.schema, r.State = old.schema, old.State
	r.Entry.Replaced = nil
	r.claim = claim{restored, old}
}

// successorOf returns the resource that has taken, or is taking, the place of a deposed one. It is nil for any other.
func (p *planner) successorOf(r *draft) *draft {
	if r.Entry.Replaced == nil {
		return nil
	}
	successor := p.byName[r.Entry.Replaced.Name]
	if successor == nil {
		return nil
	}
	stays := successor.desired.Type != nil && !p.d.tearsDown()
	if stays || successor.Status() == Exists {
		return successor
	}
	return nil
}

// isRetainedAfter reports whether an UpdateReplacePolicy keeps a deposed
// resource: that of the run which replaced it, or one that the file has gained since.
func (r *draft) isRetainedAfter(successor *draft) bool {
	return r.Entry.Replaced.Retain || successor.desired.ReplacePolicy == template.Retain
}

// templateName is the name under which others need the resource.
func (r *instance) templateName() string {
	if r.Entry.Replaced != nil {
		return r.Entry.Replaced.Name
	}
	return r.name
}

// recordedName is what --forget takes, which for a restored resource is the name that it was deposed under.
func (r *draft) recordedName() string {
	if r.claim.kind == restored {
		return r.claim.holder.name
	}
	return r.name
}

// undeposed is an entry as it was before its replacement began.
func undeposed(entry record.Entry) record.Entry {
	entry.Replaced = nil
	return entry
}

// reclaim handles a create that answered with the identifier of the resource
// that it was to replace. That is still the only one, so its entry comes back.
func (rec recorder) reclaim(id string) (ok bool) {
	for _, name := range rec.d.record.NamesOf(rec.schema.Name, id) {
		old := rec.d.record.Entry(name)
		if old.Replaced == nil || old.Replaced.Name != rec.name {
			continue
		}
		rec.Identifier = id
		rec.edit(func(e *record.Entry) { *e = undeposed(old) })
		rec.d.record.Remove(name)
		return true
	}
	return false
}

// noteWayBack is for an edit that is taken back half way, whose new resource needs the name that the first still has.
func (r *draft) noteWayBack() {
	first := r.waitsFor
	if first.templateName() != r.name || !first.exists() {
		return
	}
	shown := r.replacement.Plan
	shown.Warnings = append(shown.Warnings, first.name+" still has this name, and is deleted to make way; "+
		"to go back to it instead, add --forget "+r.name+" --adopt "+shell.Quote(r.name+"="+first.Identifier))
}
