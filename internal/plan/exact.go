package plan

import (
	"slices"

	"ccctl/internal/document"
)

// Exact plans a resource that is sent whole and reads back as it was sent, so
// that every difference counts and nothing is kept. judge sets Forces and
// Conditional in each change. The plan has nothing to send until the caller adds it.
func Exact(in Input, judge func(*Change)) *Plan {
	p := newPlan(in, ActionNone)
	p.Changes = appendDifferences(p.Changes, nil, in.Live, in.Desired)
	for i := range p.Changes {
		judge(&p.Changes[i])
		p.Changes[i].Forces = p.Changes[i].Forces && !in.AssumeInPlace
	}
	switch {
	case len(p.ForcingLabels()) > 0:
		p.Action = ActionReplace
	case len(p.Changes) > 0:
		p.Action = ActionUpdate
	}
	return p.finalize(in)
}

func appendDifferences(changes []Change, at document.Path, before, after *document.Node) []Change {
	if document.Equal(before, after) {
		return changes
	}
	// A policy is easier to read whole.
	if !isObject(before) || !isObject(after) || (len(at) > 0 && isPolicy(after)) {
		change := Change{Path: at, Label: at.String(), Before: before, After: after, Unknown: after.HasUnknown()}
		return append(changes, change)
	}
	removed := slices.DeleteFunc(before.Keys(), func(key string) bool { return after.Field(key) != nil })
	for _, key := range append(after.Keys(), removed...) {
		changes = appendDifferences(changes, at.Key(key), before.Get(key), after.Get(key))
	}
	return changes
}

// SendInstead makes a create send another desired state than the one that it shows.
func (p *Plan) SendInstead(request *document.Node) { p.body = request.JSON() }

// AddToPatch adds operations to the end of an update's patch. Their paths are in in.Type.
func (p *Plan) AddToPatch(in Input, ops ...Operation) {
	patch, _ := document.ParseJSON(patchText(ops)) // both texts were made from nodes
	earlier, _ := document.ParseJSON(p.body)
	p.body = document.NewList(slices.Concat(earlier.Elements(), patch.Elements())...).JSON()
	for _, op := range ops {
		if op.Value.HasUnknown() {
			continue
		}
		if !in.ShowSecrets {
			path, _ := document.ParsePointer(op.Path)
			op.Value = in.Type.Masked(op.Value, path)
		}
		p.Patch = append(p.Patch, op)
	}
}
