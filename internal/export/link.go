package export

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// part is a stretch of a text. It is written as it is, unless a target or a pseudo parameter gives it.
type part struct {
	text, pseudo string
	target
}

// use is a text in a resource's properties.
type use struct {
	from *item
	path document.Path
	node *document.Node
}

// link finds in each text the resources that it names, and the account, region and partition.
func link(items []*item, place Place) {
	ts := findTargets(items, place)
	var uses []use
	for _, it := range items {
		it.texts = map[*document.Node][]part{}
		it.properties.Walk(func(p document.Path, n *document.Node) bool {
			if n.Is(document.String) {
				uses = append(uses, use{it, slices.Clone(p), n})
			}
			return true
		})
	}
	// Of the references that form a cycle, the last stays as text.
	slices.SortStableFunc(uses, func(a, b use) int { return a.rank() - b.rank() })
	for _, u := range uses {
		var parts []part
		for _, p := range u.split(ts) {
			if p.item == nil {
				parts = append(parts, place.split(p.text)...)
				continue
			}
			parts = append(append(parts, place.split(p.prefix)...), p)
		}
		if slices.ContainsFunc(parts, func(p part) bool { return p.item != nil || p.pseudo != "" }) {
			u.from.texts[u.node] = parts
		}
	}
}

// rank is lowest for what a resource cannot be made without, and highest for what only mentions another.
func (u use) rank() int {
	t := u.from.Type
	switch {
	case t.IsTags(u.path[:1]):
		return 3
	case t.Root().At(u.path) == nil: // in a policy, or other free-form JSON
		return 2
	case t.CreateOnly.Covers(u.path) || len(u.path) == 1 && t.Root().Requires(u.path[0]):
		return 0
	}
	return 1
}

// split cuts the text at each resource that it names, and makes that a need.
func (u use) split(ts *targets) []part {
	text := u.node.Text
	if found, ok := ts.named(u.from, u.path, text); ok && u.from.need(found.item) {
		return []part{{target: found}}
	}
	var parts []part
	plainFrom := 0
	for i := 0; i < len(text); i++ {
		if i > 0 && isAlphanumeric(text[i-1]) {
			continue
		}
		found, length := ts.uniqueAt(text, i)
		if length == 0 {
			continue
		}
		if u.from.need(found.item) {
			parts = append(parts, part{text: text[plainFrom:i]}, part{target: found})
			plainFrom = i + length
		} else if !found.item.isBuiltFromName(text[i : i+length]) {
			u.from.unlinked = append(u.from.unlinked, u.path)
		}
		i += length - 1
	}
	return append(parts, part{text: text[plainFrom:]})
}

// isBuiltFromName reports whether an ARN or a URL would be the same for a copy, but for its account and region.
func (it *item) isBuiltFromName(text string) bool {
	name := it.ownName()
	start, endsInName := strings.CutSuffix(strings.TrimSuffix(text, ":*"), name)
	isWholeName := name != "" && endsInName && strings.TrimRight(start, ":/") != start
	return isWholeName && it.accountWideName() == ""
}
