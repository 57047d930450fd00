package plan

import (
	"slices"

	"ccctl/internal/document"
)

// writeOnly gives a value that no read shows. It is a change only when the caller knows it to be one.
func (w *walker) writeOnly(at *cursor, desired, live *document.Node) *document.Node {
	if w.probing {
		return live
	}
	if desired.Is(document.Null) {
		w.answered[at.site] = !at.required
		w.out.warn("%s is write-only, so a patch cannot remove it; it is left out of any update, and AWS may then reset it", at.label())
		return live
	}
	changed := w.isChanged(at) || w.in.Tracked && desired.HasUnknown()
	if !changed && !w.in.Tracked {
		w.out.NotCompared = append(w.out.NotCompared, at.sourcePlace())
	}
	if !changed && w.holdBack(at) {
		return live
	}
	value := w.contents(at, desired)
	if len(value.Fields) == 0 && len(desired.Fields) > 0 {
		w.answered[at.site] = true
		return live
	}
	if changed {
		w.change(at, nil, value, "")
		if here := at.sourcePath(); !w.in.Tracked && slices.ContainsFunc(w.in.Changed, func(p document.Path) bool { return len(p) > len(here) && p.HasPrefix(here) }) {
			w.held = append(w.held, at.label()+" cannot be read, so what is given here takes the place of all of it")
		}
	} else {
		w.out.Resent = append(w.out.Resent, at.sourcePlace())
	}
	return value
}

// isChanged reports whether the caller named this write-only value, a part of
// it, or something that holds it. The last is no reason to replace a resource.
func (w *walker) isChanged(at *cursor) bool {
	if len(w.in.Changed) == 0 {
		return false
	}
	here := at.sourcePath()
	return slices.ContainsFunc(w.in.Changed, func(p document.Path) bool {
		return p.HasPrefix(here) || here.HasPrefix(p) && (!at.createOnly && !at.conditional || w.marksCreateOnly(p))
	})
}

func (w *walker) marksCreateOnly(p document.Path) bool {
	return w.in.Type.CreateOnly.Covers(p) || w.in.Type.ConditionalCreateOnly.Covers(p)
}

// holdBack keeps a write-only value out of the patch if the service would take it for a change that needs a replacement.
func (w *walker) holdBack(at *cursor) bool {
	if !at.createOnly && !at.conditional || w.isChanged(at) {
		return false
	}
	w.answered[at.site] = true
	w.out.NotSent = append(w.out.NotSent, at.sourcePlace())
	if at.required && !at.parent.createOnly {
		w.held = append(w.held, unsendable(at.label()))
	}
	return true
}

func unsendable(label string) string {
	return label + " is required, write-only and create-only, so no update can carry it; the service may refuse this one"
}

// eachLacking reports the outermost write-only sites that a state has room for and no value at.
func (m *model) eachLacking(state *document.Node, report func(s *site, parent *document.Node)) {
	for _, p := range m.t.WriteOnly {
		for len(p) > 0 && p[len(p)-1] == "*" {
			p = p[:len(p)-1]
		}
		if len(p) > 0 && !m.t.WriteOnly.Covers(p[:len(p)-1]) {
			m.root.lacking(state, p, report)
		}
	}
}

// lacking reports each place where n could hold the write-only value at path and does not.
func (s *site) lacking(n *document.Node, path document.Path, report func(s *site, parent *document.Node)) {
	if path[0] == "*" {
		for _, item := range n.Elements() {
			s.itemSite().lacking(item, path[1:], report)
		}
		return
	}
	child := s.memberSite(path[0])
	value := n.Get(path[0])
	switch {
	case child.shape == nil || child.readOnly:
	case len(path) > 1:
		// No read shows a parent that holds nothing else, so its absence proves nothing.
		if value != nil || child.required && n != nil || child.allWriteOnly() {
			child.lacking(value, path[1:], report)
		}
	case value == nil && (child.required || len(n.Members()) == 0 || !s.allWriteOnly() && !s.rulesOut(n, path[0])):
		report(child, n)
	}
}

func (s *site) allWriteOnly() bool {
	names := s.shape.Names()
	return s.above != nil && len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		member := s.memberSite(name)
		return !member.writeOnly && !member.readOnly
	})
}

// unsupplied records a write-only property that the patched state lacks.
func (w *walker) unsupplied(s *site, parent *document.Node) {
	p, label := w.out, s.pattern.String()
	required := s.required && parent != nil
	switch {
	case w.answered[s]:
	case s.createOnly:
		if required && !s.above.createOnly {
			p.warn("%s", unsendable(label))
		}
	case required:
		p.refuse("%s is required and write-only, so every update has to supply it; give it in the file, or with --set or --set-file", label)
	default:
		p.MayReset = append(p.MayReset, Place{s.pattern, label})
		if parent == nil && s.above.required {
			p.warn("%s is required and AWS does not return it, so the service may refuse an update without it", s.above.pattern)
		}
	}
	w.answered[s] = true
}
