package plan

import (
	"cmp"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/document"
)

// ignore adds to ignored the values of doc that a selector names, those inside JSON text too.
func (pl *planner) ignore(doc *document.Node, selector document.Selector) {
	for _, n := range assign.Find(pl.in.Type, doc, selector) {
		pl.ignored[n] = true
	}
	for i := 1; i < len(selector); i++ {
		for _, text := range assign.Find(pl.in.Type, doc, selector[:i]) {
			if parsed := cmp.Or(pl.parsedText[text], parseJSONText(text)); parsed != nil {
				pl.parsedText[text] = parsed
				pl.ignore(parsed, selector[i:])
			}
		}
	}
}

// containsIgnored reports whether --ignore names anything within n.
func (pl *planner) containsIgnored(n *document.Node) bool {
	if len(pl.in.Ignore) == 0 || n == nil {
		return false
	}
	found := false
	n.Walk(func(_ document.Path, n *document.Node) bool {
		found = found || pl.ignored[n] || pl.containsIgnored(pl.parsedText[n])
		return !found
	})
	return found
}

// keepIgnored gives JSON, or its text, with the live value wherever --ignore names one.
func (pl *planner) keepIgnored(desired, live *document.Node) *document.Node {
	if pl.ignored[desired] || pl.ignored[live] {
		return live
	}
	ignoresPart := pl.containsIgnored(desired) || pl.containsIgnored(live)
	if desired == nil || !ignoresPart {
		return desired
	}
	liveDoc := cmp.Or(pl.parsedText[live], live)
	if desiredDoc := pl.parsedText[desired]; desiredDoc != nil {
		merged := pl.keepIgnored(desiredDoc, liveDoc)
		if document.Equal(merged, liveDoc) {
			return live
		}
		text := withMarkOf(desired, document.NewString(merged.JSON()))
		if merged.IsSensitive() {
			text.MarkSensitive()
		}
		return text
	}
	if desired.IsScalar() {
		return desired
	}
	out := withoutChildren(desired)
	for i := range max(len(desired.Items), len(liveDoc.Elements())) {
		index := document.Path{}.Index(i)
		appendItem(out, pl.keepIgnored(desired.Find(index), liveDoc.Find(index)))
	}
	for _, key := range slices.Concat(desired.Keys(), liveDoc.Keys()) {
		if value := pl.keepIgnored(desired.Get(key), liveDoc.Get(key)); value != nil {
			out.Set(key, value)
		}
	}
	return out
}
