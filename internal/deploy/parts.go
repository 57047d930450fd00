package deploy

import (
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/template"
)

// A resource whose identifier holds another's is a part of it, as a metric filter is of its log group. AWS deletes
// the part with its parent, or refuses to delete the parent. A new parent of the same name does not bring it back.

// remadeParent returns the resource that r is a part of, if that is deleted and made again under its name.
func (p *planner) remadeParent(r *draft) *draft {
	isParent := func(old *draft) bool { return r.isPartOf(old.instance) }
	for _, name := range r.desired.Needs {
		if parent := p.byName[name]; parent != nil && slices.ContainsFunc(parent.mustBeDeletedFirst(), isParent) {
			return parent
		}
	}
	return nil
}

func (r *instance) isPartOf(parent *instance) bool {
	held := r.held()
	identifier, properties := r.Identifier, held.Live
	if r.Status() == OutcomeUnknown {
		identifier, properties = r.pendingName(), held.Entry.Pending.Sent.Properties
	}
	if properties == nil || !parent.exists() {
		return false
	}
	namesParent := func(property string) bool {
		value := properties.Get(property)
		return value.Scalar() == parent.Identifier || slices.Contains(value.Texts(), parent.Identifier)
	}
	return r.isIdentifiedBy(identifier, parent) || slices.ContainsFunc(quirks.PartOf(held.schema.Name), namesParent)
}

// isIdentifiedBy reports whether the resource's identifier holds the parent's identifier or ARN.
func (r *instance) isIdentifiedBy(identifier string, parent *instance) bool {
	parts := strings.Split(identifier, "|")
	if slices.Contains(parts, parent.Identifier) && len(parts) > 1 {
		return true
	}
	if r.schema.Name == parent.schema.Name {
		return false
	}
	// A bucket policy's identifier is its Bucket, but a log group may only be named after a bucket.
	stem := strings.TrimSuffix(strings.TrimSuffix(r.schema.Identifier[0].String(), "Name"), "Id")
	if identifier == parent.Identifier && stem == parent.schema.Noun() {
		return true
	}
	return slices.ContainsFunc(parent.handles(), func(h handle) bool {
		return slices.ContainsFunc(parts, func(part string) bool { return isWithinARN(part, h.text) })
	})
}

// isWithinARN reports whether text is the ARN parent or one below it, as a subscription's is below its topic's.
func isWithinARN(text, parent string) bool {
	return arn.Is(parent) && (text == parent || strings.HasPrefix(text, parent+":"))
}

// checkOutlives refuses to retain a part of a parent that is deleted. parent may be nil.
func (r *draft) checkOutlives(parent *draft) *fail.Error {
	if parent == nil || !r.old.Entry.Replaced.Retain {
		return nil
	}
	const message = "%s cannot be replaced: the old one is to be retained, and is part of %s, which is deleted"
	return fail.Errorf(fail.NotAllowed, message, r, parent).
		WithHint("change its UpdateReplacePolicy, or keep %s", parent)
}

// checkNoPartStays refuses to delete a resource and make it again while a part of it is to stay as it is.
func (r *instance) checkNoPartStays(refs *references) *fail.Error {
	for value := range refs.readableTo(r.held()) {
		if part := value.holder; part.isPartOf(r) {
			const message = "%s cannot be deleted and made again: %s stays, and is part of it"
			return fail.Errorf(fail.NotAllowed, message, r.templateName(), part).
				WithHint("give the new one another name, or let %s be deleted too", part)
		}
	}
	return nil
}

// goesWithParent reports whether a retained resource, of a type that the data file allows, is part of one
// that has DeletionPolicy: Delete written out. It is then lost, which needs --allow-data-loss.
func (p *planner) goesWithParent(r *draft) bool {
	if !quirks.MayBeLostWithParent(r.schema.Name) {
		return false
	}
	for _, name := range r.recordedNeeds() {
		parent := p.byName[name]
		deleted := parent != nil && parent.plan != nil && parent.plan.Action == plan.ActionDelete
		if !deleted || !r.isPartOf(parent.instance) || p.d.desired.DeletionPolicy(name) != template.Delete {
			continue
		}
		why := r.String() + " is retained, but is part of it and is lost with it"
		parent.plan.Warnings = append(parent.plan.Warnings, why)
		if !p.d.opts.AllowDataLoss {
			parent.refusal = refuseDataLoss(parent.instance, "deleting", why)
		}
		return true
	}
	return false
}

// noteUsers names the resources that go on referring to one while it is deleted and made again.
func (r *draft) noteUsers(refs *references) {
	var users []string
	for value := range refs.readableTo(r.held()) {
		if value.holder.exists() {
			users = append(users, value.holder.String())
		}
	}
	if len(users) == 0 {
		return
	}
	slices.Sort(users)
	shown := r.plan
	if r.replacement != nil {
		shown = r.replacement.Plan
	}
	const most = 10
	shown.Notes = append(shown.Notes, "it is in use by "+diag.Some(slices.Compact(users), most)+
		", so AWS may refuse the delete, or drop the link; a new name avoids both")
}
