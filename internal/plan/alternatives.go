package plan

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// conflict is why a live member has to make way for another.
type conflict struct {
	with      string // the member that stays
	isChange  bool   // that one is new or changed, so this removal is part of the change
	duplicate bool   // this member only repeats that one
}

// duplicates finds the members of an object that only repeat another. Of a pair, the one that desired changes stays.
func (pl *planner) duplicates(at *cursor, desired, live *document.Node) map[string]conflict {
	var found map[string]conflict
	matches := func(name string) bool {
		return pl.matches(at.atMember(name, desired, live), desired.Get(name), live.Get(name))
	}
	prefersSecond := func(first, second string) bool {
		if !hasMember(desired, first) {
			return hasMember(desired, second)
		}
		return hasMember(desired, second) && hasMember(live, second) && matches(first) && !matches(second)
	}
	for _, e := range at.quirks.Of(quirks.Duplicate) {
		stays, goes := e.Words()[0], e.Words()[1]
		if prefersSecond(stays, goes) {
			stays, goes = goes, stays
		}
		keptFromLive := hasMember(live, stays) && desired.Get(stays) == nil
		if hasMember(desired, stays) || keptFromLive {
			if found == nil {
				found = map[string]conflict{}
			}
			found[goes] = conflict{with: stays, duplicate: true}
		}
	}
	return found
}

// duplicatesIn lists the members of one object that only repeat another.
func (p *property) duplicatesIn(n *document.Node) []string {
	var names []string
	for _, e := range p.quirks.Of(quirks.Duplicate) {
		if pair := e.Words(); hasMember(n, pair[0]) && hasMember(n, pair[1]) {
			names = append(names, pair[1])
		}
	}
	return names
}

// conflicts finds the live members that cannot stand beside those that desired names, of which some have changed.
func (pl *planner) conflicts(at *cursor, desired, live *document.Node, changed []string) map[string]conflict {
	found := map[string]conflict{}
	for _, choice := range at.choices(desired, live) {
		chosen := filter(choice.chosen, func(name string) bool { return !pl.ignored[desired.Get(name)] })
		switched := filter(chosen, func(name string) bool { return slices.Contains(changed, name) })
		resent := filter(chosen, func(name string) bool {
			return at.member(name).writeOnly && !at.member(name).isImmutable()
		})
		for _, name := range choice.excluded {
			switch {
			case len(switched) > 0:
				isChange := !at.member(name).createOnly || !hasMember(live, switched[0])
				found[name] = conflict{with: switched[0], isChange: isChange}
			case len(resent) > 0:
				found[name] = conflict{with: resent[0]}
			case choice.oneOf && len(chosen) > 0:
				found[name] = conflict{with: chosen[0]}
			}
		}
	}
	return found
}

// removeConflicting removes a live member in favour of another, unless it is one that must stay.
func (pl *planner) removeConflicting(at *cursor, live *document.Node, c conflict) *document.Node {
	note := "it cannot stand beside " + c.with
	if c.duplicate {
		note = rejectedNote
	}
	switch {
	case at.readOnly || pl.ignored[live]:
		return live
	case c.isChange:
		pl.recordChange(at, live, nil, note)
	case len(at.valuesAt(live, (*property).mayBeCreateOnly)) > 0:
		return live
	default:
		pl.leaveOut(at, live, note)
	}
	return nil
}

// choice is one set of mutually exclusive members.
type choice struct {
	chosen   []string // those that the desired state names
	excluded []string // the live ones that it does not
	oneOf    bool     // the schema itself refuses them together
}

// choices lists the sets of alternatives of which a live member is not in desired.
func (p *property) choices(desired, live *document.Node) []choice {
	isChosen := func(name string) bool {
		return !p.member(name).meansAbsent(desired.Get(name)) && desired.Get(name).Scalar() != "false"
	}
	onlyLive := func(name string) bool {
		return desired.Get(name) == nil && !p.member(name).meansAbsent(live.Get(name))
	}

	var groups [][]string // an empty one stands for all the members
	for _, e := range slices.Concat(p.quirks.Of(quirks.Alternatives), p.quirks.Of(quirks.Synonyms)) {
		groups = append(groups, e.Words())
	}
	if p.shape != nil && p.shape.Node.Get("maxProperties").Scalar() == "1" {
		groups = append(groups, nil)
	}
	var choices []choice
	for _, names := range groups {
		if len(names) == 0 {
			names = p.shape.Names()
		}
		choices = append(choices, choice{chosen: filter(names, isChosen), excluded: filter(names, onlyLive)})
	}
	for _, variant := range p.shape.Variants() {
		if len(variant.OneOf) > 1 {
			c := oneOfChoice(variant, desired, live)
			c.excluded = filter(c.excluded, onlyLive)
			choices = append(choices, c)
		}
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return len(c.excluded) == 0 })
}

// excludes reports whether an object has chosen an alternative to the member.
func (p *property) excludes(n *document.Node, member string) bool {
	withMember := document.NewObject(slices.Clone(n.Members())...)
	withMember.Set(member, document.NewString("any value"))
	return slices.ContainsFunc(p.choices(n, withMember), func(c choice) bool {
		return len(c.chosen) > 0 && slices.Contains(c.excluded, member)
	})
}

// oneOfChoice finds the branches that desired fits. A live member is excluded
// when it is in none of them, and belongs to a branch that the live object takes.
func oneOfChoice(s *schema.Shape, desired, live *document.Node) choice {
	c := choice{oneOf: true}
	members := make([][]string, len(s.OneOf))
	for i, branch := range s.OneOf {
		members[i] = branchMembers(s, branch)
		for _, name := range members[i] {
			if hasMember(desired, name) && !slices.Contains(c.chosen, name) {
				c.chosen = append(c.chosen, name)
			}
		}
	}
	var allowed, inLiveBranch []string
	for i, branch := range s.OneOf {
		desiredFits := all(c.chosen, func(name string) bool {
			return slices.Contains(members[i], name) && enumAllows(branch.Declared(name), desired.Get(name))
		})
		liveHasRequired := all(branch.Required, func(name string) bool { return live.Get(name) != nil })
		if desiredFits {
			allowed = append(allowed, members[i]...)
		} else if len(branch.Properties) > 0 || liveHasRequired {
			inLiveBranch = append(inLiveBranch, members[i]...)
		}
	}
	if len(c.chosen) > 0 && len(allowed) > 0 {
		c.excluded = filter(live.Keys(), func(name string) bool {
			return slices.Contains(inLiveBranch, name) && !slices.Contains(allowed, name)
		})
	}
	return c
}

// branchMembers lists the members that are a sign of one branch of a oneOf.
func branchMembers(parent, branch *schema.Shape) []string {
	var names []string
	for _, variant := range branch.Variants() {
		names = append(names, variant.Required...)
		for _, p := range variant.Properties {
			shared := slices.ContainsFunc(parent.Properties, func(q schema.Property) bool { return q.Name == p.Name })
			if variant.Closed || !shared || len(p.Shape.Enum()) > 0 {
				names = append(names, p.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// enumAllows reports whether a shape's enum, if it has one, allows the value.
func enumAllows(s *schema.Shape, n *document.Node) bool {
	enum := s.Enum()
	return len(enum) == 0 || !n.IsScalar() || containsEqual(enum, n)
}
