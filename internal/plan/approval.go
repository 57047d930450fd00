package plan

import (
	"slices"

	"ccctl/internal/document"
)

// UnapprovedChanges names what p would do that approved did not show. A value that
// approved did not know yet may turn out to be anything.
func (p *Plan) UnapprovedChanges(approved *Plan) []string {
	if p.Action == ActionNone {
		return nil
	}
	if p.Action != approved.Action {
		return []string{string(p.Action) + " in place of " + string(approved.Action)}
	}
	shown := map[string]bool{}
	var unknown []document.Path
	for _, c := range approved.Changes {
		shown[c.signature()] = true
		if c.Unknown {
			// Knowing a value can change how the items of its list pair up.
			unknown = append(unknown, beforeFirstIndex(c.Path))
		}
	}
	var labels []string
	for _, c := range p.Changes {
		if !shown[c.signature()] && !slices.ContainsFunc(unknown, c.Path.Overlaps) {
			labels = append(labels, c.Label)
		}
	}
	return labels
}

// signature identifies a change without its indexes, which differ between two reads of an unordered list.
func (c Change) signature() string {
	steps := filter(c.Path, func(step string) bool { return !document.IsInteger(step) })
	value := c.unmaskedAfter.Canonical()
	if c.unmaskedAfter == nil && len(steps) < len(c.Path) {
		value += c.Before.Canonical() // which item goes
	}
	return document.Path(steps).Pointer() + " " + value
}

func beforeFirstIndex(path document.Path) document.Path {
	if i := slices.IndexFunc(path, document.IsInteger); i >= 0 {
		return path[:i]
	}
	return path
}
