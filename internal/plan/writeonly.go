package plan

import (
	"slices"

	"ccctl/internal/document"
)

// mergeWriteOnly gives a value that no read shows. It is a change only when the caller knows it to be one.
func (pl *planner) mergeWriteOnly(at *cursor, desired, live *document.Node) *document.Node {
	if pl.probing {
		return live
	}
	if isNull(desired) {
		pl.reportedWriteOnly[at.property] = !at.required
		pl.out.warn(at.label() + " is write-only, so a patch cannot remove it; " +
			"it is left out of any update, and AWS may then reset it")
		return live
	}
	changed := pl.isChanged(at) || (pl.in.Tracked && desired.HasUnknown())
	if !changed && !pl.in.Tracked {
		pl.out.NotCompared = append(pl.out.NotCompared, at.desiredPlace())
	}
	if !changed && pl.mustWithhold(at) {
		pl.withhold(at)
		return live
	}
	value := pl.newContents(at, desired)
	if len(value.Fields) == 0 && len(desired.Fields) > 0 {
		pl.reportedWriteOnly[at.property] = true
		return live
	}
	if !changed {
		pl.out.Resent = append(pl.out.Resent, at.desiredPlace())
		return value
	}
	pl.recordChange(at, nil, value, "")
	path := at.desiredPath()
	isPart := func(p document.Path) bool { return len(p) > len(path) && p.HasPrefix(path) }
	if !pl.in.Tracked && slices.ContainsFunc(pl.in.Changed, isPart) {
		pl.warnOnUpdate(at.label() + " cannot be read, so what is given here takes the place of all of it")
	}
	return value
}

// isChanged reports whether the caller named this write-only value, a part of
// it, or something that holds it. The last is no reason to replace a resource.
func (pl *planner) isChanged(at *cursor) bool {
	if len(pl.in.Changed) == 0 {
		return false
	}
	path := at.desiredPath()
	return slices.ContainsFunc(pl.in.Changed, func(named document.Path) bool {
		if named.HasPrefix(path) {
			return true
		}
		namesCreateOnly := at.typ.CreateOnly.Covers(named) || at.typ.ConditionalCreateOnly.Covers(named)
		return path.HasPrefix(named) && (namesCreateOnly || !at.mayBeCreateOnly())
	})
}

// mustWithhold reports whether the service would take a write-only value for a change that needs a replacement.
func (pl *planner) mustWithhold(at *cursor) bool { return at.mayBeCreateOnly() && !pl.isChanged(at) }

// withhold records a write-only value that stays out of the patch.
func (pl *planner) withhold(at *cursor) {
	pl.reportedWriteOnly[at.property] = true
	pl.out.NotSent = append(pl.out.NotSent, at.desiredPlace())
	if at.required && !at.parent.createOnly {
		pl.warnOnUpdate(unsendableWarning(at.label()))
	}
}

func unsendableWarning(label string) string {
	return label + " is required, write-only and create-only, so no update can carry it; " +
		"the service may refuse this one"
}

// missingFunc is given a write-only property that has no value, and the object that lacks it, which may be nil.
type missingFunc func(p *property, parent *document.Node)

// eachMissingWriteOnly, called on the root, reports the outermost write-only properties that a state lacks.
func (p *property) eachMissingWriteOnly(state *document.Node, report missingFunc) {
	for _, path := range p.typ.WriteOnly {
		for len(path) > 0 && path[len(path)-1] == "*" {
			path = path[:len(path)-1]
		}
		if len(path) > 0 && !p.typ.WriteOnly.Covers(path[:len(path)-1]) {
			p.eachMissingAt(state, path, report)
		}
	}
}

// eachMissingAt reports each position where n could hold the write-only value at path and does not.
func (p *property) eachMissingAt(n *document.Node, path document.Path, report missingFunc) {
	name, rest := path[0], path[1:]
	if name == "*" {
		for _, item := range n.Elements() {
			p.item().eachMissingAt(item, rest, report)
		}
		return
	}
	member, value := p.member(name), n.Get(name)
	switch {
	case member.shape == nil || member.readOnly:
	case len(rest) > 0:
		// No read shows a parent that holds nothing else, so its absence proves nothing.
		if value != nil || (member.required && n != nil) || member.allWriteOnly() {
			member.eachMissingAt(value, rest, report)
		}
	case value != nil:
	case member.required || len(n.Members()) == 0:
		report(member, n)
	case !p.allWriteOnly() && !p.excludes(n, name):
		report(member, n)
	}
}

// allWriteOnly reports whether p is a nested object of which every member that a user can set is write-only.
func (p *property) allWriteOnly() bool {
	names := p.shape.Names()
	return p.enclosing != nil && len(names) > 0 && all(names, func(name string) bool {
		return p.member(name).writeOnly || p.member(name).readOnly
	})
}

// reportMissingWriteOnly records a write-only property that the patched state lacks.
func (pl *planner) reportMissingWriteOnly(p *property, parent *document.Node) {
	if pl.reportedWriteOnly[p] {
		return
	}
	pl.reportedWriteOnly[p] = true
	label := p.pattern.String()
	required := p.required && parent != nil
	switch {
	case p.createOnly:
		if required && !p.enclosing.createOnly {
			pl.out.warn(unsendableWarning(label))
		}
	case required:
		pl.out.refuse(label + " is required and write-only, so every update has to supply it; " +
			"give it in the file, or with --set or --set-file")
	default:
		pl.out.MayReset = append(pl.out.MayReset, Place{p.pattern, label})
		if parent == nil && p.enclosing.required {
			pl.out.warn(p.enclosing.pattern.String() +
				" is required and AWS does not return it, so the service may refuse an update without it")
		}
	}
}
