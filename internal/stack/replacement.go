package stack

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// Effect says whether a change needs a new resource. Both can be set, by different parts of it.
type Effect struct{ Replaces, MayReplace bool }

// EffectOf judges the change from before to after at p in a held resource. Either may be nil.
func EffectOf(t *schema.Type, p document.Path, before, after *document.Node) Effect {
	var effect Effect
	judge := func(from, to *document.Node) {
		from.Walk(func(within document.Path, n *document.Node) bool {
			if len(n.Items)+len(n.Fields) > 0 || document.Equal(n, to.Find(within)) {
				return true
			}
			mark := markAt(t, slices.Concat(p, within))
			effect.Replaces = effect.Replaces || mark == spec.Replaces
			effect.MayReplace = effect.MayReplace || mark == spec.MayReplace
			return true
		})
	}
	judge(before, after)
	judge(after, before)
	return effect
}

// markAt is certain of a replacement only where the schema and the spec agree.
// Where they do not, CloudFormation decides, so that nothing is destroyed on a guess.
func markAt(t *schema.Type, p document.Path) spec.Replacement {
	facts := spec.For(t.Name)
	inSpec := facts.Replacement(p)
	createOnly := t.CreateOnly.Covers(p)
	switch {
	case createOnly && (facts == nil || inSpec == spec.Replaces):
		return spec.Replaces
	case createOnly, inSpec != spec.InPlace, t.ConditionalCreateOnly.Covers(p):
		return spec.MayReplace
	}
	return spec.InPlace
}
