package plan

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// rival is why a member has to give way to another.
type rival struct {
	to string
	// switched is set when the other is new or changed, so that this removal is part of that change.
	switched bool
	twin     bool
}

// twins finds the members of an object that only repeat another. Of a pair, the one that desired changes stays.
func (w *walker) twins(at *cursor, desired, live *document.Node) map[string]rival {
	var found map[string]rival
	differs := func(name string) bool {
		return !w.holds(at.member(name, desired, live), desired.Get(name), live.Get(name))
	}
	for _, e := range at.facts.Of(quirks.Twin) {
		stays, goes := e.Words()[0], e.Words()[1]
		if given(desired, goes) && (!given(desired, stays) || given(live, goes) && !differs(stays) && differs(goes)) {
			stays, goes = goes, stays
		}
		if given(desired, stays) || given(live, stays) && desired.Get(stays) == nil {
			if found == nil {
				found = map[string]rival{}
			}
			found[goes] = rival{to: stays, twin: true}
		}
	}
	return found
}

// losers finds the live members that cannot stand beside those that desired names, of which some have changed.
func (w *walker) losers(at *cursor, desired, live *document.Node, changed []string) map[string]rival {
	found := map[string]rival{}
	for _, c := range at.contests(desired, live) {
		chosen := filter(c.named, func(name string) bool { return !w.ignored[desired.Get(name)] })
		switched := filter(chosen, func(name string) bool { return slices.Contains(changed, name) })
		resent := filter(chosen, func(name string) bool { return at.memberSite(name).writeOnly && !at.memberSite(name).fixed() })
		for _, name := range c.losers {
			switch {
			case len(switched) > 0:
				found[name] = rival{to: switched[0], switched: !at.memberSite(name).createOnly || !given(live, switched[0])}
			case len(resent) > 0:
				found[name] = rival{to: resent[0]}
			case c.strict && len(chosen) > 0:
				found[name] = rival{to: chosen[0]}
			}
		}
	}
	return found
}

// displace removes a live member in favour of its rival.
func (w *walker) displace(at *cursor, live *document.Node, r rival) *document.Node {
	note := "it cannot stand beside " + r.to
	if r.twin {
		note = refusedNote
	}
	switch {
	case at.readOnly || w.ignored[live] || !r.switched && len(at.values(live, (*site).fixedByCreate)) > 0:
		return live
	case r.switched:
		w.change(at, live, nil, note)
	default:
		w.leaveOut(at, live, note)
	}
	return nil
}

// copiesIn lists the members of an object that only repeat another.
func (s *site) copiesIn(n *document.Node) []string {
	var copies []string
	for _, e := range s.facts.Of(quirks.Twin) {
		if pair := e.Words(); given(n, pair[0]) && given(n, pair[1]) {
			copies = append(copies, pair[1])
		}
	}
	return copies
}

func given(object *document.Node, name string) bool {
	n := object.Get(name)
	return n != nil && !n.Is(document.Null)
}

// contest is one set of alternatives: the members that the desired state names, and the live ones that lose.
type contest struct {
	named, losers []string
	strict        bool // the schema itself refuses them together
}

func (s *site) contests(desired, live *document.Node) []contest {
	var all []contest
	standing := func(name string) bool { return desired.Get(name) == nil && !s.memberSite(name).blank(live.Get(name)) }
	var groups [][]string
	for _, e := range s.facts.Of(quirks.Alternatives) {
		groups = append(groups, e.Words())
	}
	if s.shape != nil && s.shape.Node.Get("maxProperties").Scalar() == "1" {
		groups = append(groups, nil)
	}
	for _, names := range groups {
		if len(names) == 0 {
			names = s.shape.Names()
		}
		all = append(all, contest{
			named: filter(names, func(name string) bool {
				return !s.memberSite(name).blank(desired.Get(name)) && desired.Get(name).Scalar() != "false"
			}),
			losers: filter(names, standing),
		})
	}
	for _, v := range s.shape.Variants() {
		if len(v.OneOf) > 1 {
			c := oneOfContest(v, desired, live)
			c.losers = filter(c.losers, standing)
			all = append(all, c)
		}
	}
	return slices.DeleteFunc(all, func(c contest) bool { return len(c.losers) == 0 })
}

// rulesOut reports whether an object has chosen an alternative to the member.
func (s *site) rulesOut(n *document.Node, member string) bool {
	with := document.NewObject(append(slices.Clone(n.Members()), document.Field{Key: member, Value: document.NewBool(true)})...)
	return slices.ContainsFunc(s.contests(n, with), func(c contest) bool { return len(c.named) > 0 && slices.Contains(c.losers, member) })
}

// oneOfContest finds the branches that desired fits. A live member loses when
// it is in none of them, and belongs to a branch that the live object takes.
func oneOfContest(s *schema.Shape, desired, live *document.Node) contest {
	c := contest{strict: true}
	members := make([][]string, len(s.OneOf))
	for i, branch := range s.OneOf {
		members[i] = branchMembers(s, branch)
		c.named = append(c.named, filter(members[i], func(name string) bool { return given(desired, name) && !slices.Contains(c.named, name) })...)
	}
	var allowed, taken []string
	for i, branch := range s.OneOf {
		fits := !slices.ContainsFunc(c.named, func(name string) bool {
			return !slices.Contains(members[i], name) || !admits(branch.Declared(name), desired.Get(name))
		})
		if fits {
			allowed = append(allowed, members[i]...)
		} else if len(branch.Properties) > 0 || !slices.ContainsFunc(branch.Required, func(name string) bool { return live.Get(name) == nil }) {
			taken = append(taken, members[i]...)
		}
	}
	if len(c.named) > 0 && len(allowed) > 0 {
		c.losers = filter(live.Keys(), func(name string) bool { return slices.Contains(taken, name) && !slices.Contains(allowed, name) })
	}
	return c
}

// branchMembers lists the members that speak for one branch of a oneOf.
func branchMembers(parent, branch *schema.Shape) []string {
	var names []string
	for _, v := range branch.Variants() {
		names = append(names, v.Required...)
		for _, p := range v.Properties {
			shared := slices.ContainsFunc(parent.Properties, func(q schema.Property) bool { return q.Name == p.Name })
			if v.Closed || !shared || len(p.Shape.Enum()) > 0 {
				names = append(names, p.Name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// admits reports whether a branch's enum, if it has one, allows the value.
func admits(s *schema.Shape, n *document.Node) bool {
	enum := s.Enum()
	return len(enum) == 0 || !n.IsScalar() || slices.ContainsFunc(enum, func(value *document.Node) bool { return document.Equal(value, n) })
}

func filter[T any](all []T, keep func(T) bool) []T {
	var kept []T
	for _, item := range all {
		if keep(item) {
			kept = append(kept, item)
		}
	}
	return kept
}
