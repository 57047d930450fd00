package plan

import (
	"cmp"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/document"
)

// ignore marks the values of doc that a selector names, those inside JSON text too.
func (w *walker) ignore(doc *document.Node, selector document.Selector) {
	for _, n := range assign.Find(w.in.Type, doc, selector) {
		w.ignored[n] = true
	}
	for i := 1; i < len(selector); i++ {
		for _, text := range assign.Find(w.in.Type, doc, selector[:i]) {
			if inner := cmp.Or(w.opened[text], jsonIn(text)); inner != nil {
				if w.opened == nil {
					w.opened = map[*document.Node]*document.Node{}
				}
				w.opened[text] = inner
				w.ignore(inner, selector[i:])
			}
		}
	}
}

// shelters reports whether --ignore names anything within n.
func (w *walker) shelters(n *document.Node) (found bool) {
	if len(w.in.Ignore) > 0 {
		n.Walk(func(_ document.Path, n *document.Node) bool {
			found = found || w.ignored[n] || w.opened[n] != nil && w.shelters(w.opened[n])
			return !found
		})
	}
	return found
}

// keepIgnored gives JSON, or its text, with the live value wherever --ignore names one.
func (w *walker) keepIgnored(desired, live *document.Node) *document.Node {
	if w.ignored[desired] || w.ignored[live] {
		return live
	}
	if desired == nil || !w.shelters(desired) && !w.shelters(live) {
		return desired
	}
	have := cmp.Or(w.opened[live], live)
	if inner := w.opened[desired]; inner != nil {
		kept := w.keepIgnored(inner, have)
		if document.Equal(kept, have) {
			return live
		}
		text := document.NewString(kept.JSON())
		if kept.IsSensitive() {
			text.MarkSensitive()
		}
		return text
	}
	if live = have; desired.IsScalar() {
		return desired
	}
	out := &document.Node{Kind: desired.Kind}
	for i := range max(len(desired.Items), len(live.Elements())) {
		at := document.Path{}.Index(i)
		if item := w.keepIgnored(desired.Find(at), live.Find(at)); item != nil {
			out.Items = append(out.Items, item)
		}
	}
	for _, key := range slices.Concat(desired.Keys(), live.Keys()) {
		if value := w.keepIgnored(desired.Get(key), live.Get(key)); value != nil {
			out.Set(key, value)
		}
	}
	return out
}
