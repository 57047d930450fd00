package deploy

import (
	"maps"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// taggedDesired is what the file wants, with the tags of --tag.
func (r *instance) taggedDesired() source.Resource {
	if !r.exists() || r.schema.CanUpdateTags() {
		return r.desired.WithTags(r.d.opts.Tags)
	}
	// New tags would fail or force a replacement, so it keeps those that it was made with.
	made := source.TagsIn(r.schema, r.Entry.Sent.Properties)
	last := r.d.record.LastApply().Tags
	maps.DeleteFunc(made, func(key, _ string) bool {
		_, wanted := r.d.opts.Tags[key]
		_, wantedBefore := last[key]
		return !wanted && !wantedBefore
	})
	return r.desired.WithTags(made)
}

// warnOfFixedTags says so if --tag does not reach a resource.
func (r *draft) warnOfFixedTags() {
	if len(r.d.opts.Tags) == 0 || !r.exists() || r.schema.CanUpdateTags() {
		return
	}
	wanted := source.TagsIn(r.schema, r.desired.WithTags(r.d.opts.Tags).Properties)
	if !maps.Equal(wanted, source.TagsIn(r.schema, r.request)) {
		r.plan.Warnings = append(r.plan.Warnings, "its tags cannot be changed in place, so --tag does not reach it")
	}
}

// planOptions are the flags as they apply to this resource.
func (r *instance) planOptions() resource.PlanOptions {
	opts := r.d.opts.PlanOptions
	opts.Ignore = slices.Concat(opts.Ignore, r.d.opts.IgnoreByName[r.name], r.othersTags(), r.heldBackSelectors())
	return opts
}

// othersTags selects the live tags that must stay though --tag gives the resource
// a set of tags: its file says nothing of tags, so it has not asked to remove any.
func (r *instance) othersTags() []document.Selector {
	path := r.schema.OwnTagPath()
	tagged := len(r.d.opts.Tags)+len(r.d.record.LastApply().Tags) > 0
	if !tagged || path == nil || r.desired.Properties.Find(path) != nil || r.d.opts.Prune {
		return nil
	}
	sent := source.TagsIn(r.schema, r.Entry.Sent.Properties)
	var selectors []document.Selector
	for key := range source.TagsIn(r.schema, r.Live) {
		_, wanted := r.d.opts.Tags[key]
		if _, ours := sent[key]; ours || wanted {
			continue
		}
		var selector document.Selector
		for _, step := range path.Key(key) {
			selector = append(selector, document.Step{Name: step})
		}
		selectors = append(selectors, selector)
	}
	return selectors
}
