package sandbox

import (
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/sandbox/facts"
)

// sibling is a resource that shows as an item in a list of its parent.
type sibling struct {
	fact       facts.Sibling
	identifier string
	item       *document.Node
	// shadowed says that the parent has the same item of its own.
	shadowed bool
}

// siblingChange is what an update of its parent does to a sibling. It is stored with the request.
type siblingChange struct {
	Type, Identifier string
	// With Set, those properties change. Without, the sibling loses the Parent that its Property names.
	Set              []changedMember `json:",omitempty"`
	Property, Parent string
}

// changedMember has no Value if it is removed.
type changedMember struct {
	Name  string
	Value *document.Node `json:",omitempty"`
}

// siblingsOf finds what other resources add to a stored one, if a fault asks for that.
func (s *Server) siblingsOf(st *state, c *Call, t *resourceType, parent Resource) (all []sibling) {
	if !s.faults.selects(Siblings, c) || len(t.facts().Siblings) == 0 || s.faults.fire(Siblings, c) == nil {
		return nil
	}
	for _, fact := range t.facts().Siblings {
		for _, name := range append(t.otherNames(parent.Properties), parent.Identifier) {
			for other := range st.mentioning(name, fact.From) {
				parents := other.Properties.Get(fact.Parent)
				belongs := parents.Scalar() == name || slices.Contains(parents.Texts(), name)
				found := sibling{fact: fact, identifier: other.Identifier, item: itemOf(fact, other.Properties)}
				if belongs && found.item != nil {
					found.shadowed = found.indexIn(parent.Properties) >= 0
					all = append(all, found)
				}
			}
		}
	}
	return all
}

func itemOf(fact facts.Sibling, properties *document.Node) *document.Node {
	if fact.Value != "" {
		return properties.Get(fact.Value)
	}
	return pick(properties, slices.Concat(fact.Key, fact.Others))
}

func pick(object *document.Node, names []string) *document.Node {
	picked := document.NewObject()
	for _, name := range names {
		if value := object.Get(name); value != nil {
			picked.Set(name, value)
		}
	}
	return picked
}

// indexIn finds the sibling's item in the parent's list, or is -1.
func (b sibling) indexIn(parent *document.Node) int {
	return slices.IndexFunc(parent.Get(b.fact.List).Elements(), func(item *document.Node) bool {
		if b.fact.Value != "" {
			return document.Equal(item, b.item)
		}
		return document.Equal(pick(item, b.fact.Key), pick(b.item, b.fact.Key))
	})
}

// showSiblings adds their items to the parent, in place.
func showSiblings(parent *document.Node, siblings []sibling) {
	for _, b := range siblings {
		if b.indexIn(parent) < 0 {
			parent.Set(b.fact.List, document.NewList(append(parent.Get(b.fact.List).Elements(), b.item.Clone())...))
		}
	}
}

// separateSiblings takes their items out of an updated parent again, in place. The handler makes the list what it
// was told, whoever added an item, so a sibling whose item was dropped or edited is changed to match.
func (w *submission) separateSiblings(parent *document.Node, siblings []sibling) {
	for _, b := range siblings {
		change := siblingChange{
			Type: b.fact.From, Identifier: b.identifier, Property: b.fact.Parent, Parent: w.Identifier,
		}
		i := b.indexIn(parent)
		if i >= 0 && !b.shadowed {
			change.Set = b.editsIn(parent.Get(b.fact.List).Items[i])
		}
		if i < 0 || change.Set != nil {
			w.Siblings = append(w.Siblings, change)
		}
	}
	for _, b := range siblings {
		i := b.indexIn(parent)
		if i < 0 || b.shadowed {
			continue
		}
		list := parent.Get(b.fact.List)
		list.Items = slices.Delete(list.Items, i, i+1)
		if len(list.Items) == 0 && w.current.Properties.Get(b.fact.List) == nil {
			parent.Delete(b.fact.List)
		}
	}
}

func (b sibling) editsIn(item *document.Node) (edits []changedMember) {
	for _, name := range b.fact.Others {
		if item.Get(name).JSON() != b.item.Get(name).JSON() {
			edits = append(edits, changedMember{name, item.Get(name)})
		}
	}
	return edits
}

// changeSibling carries out a change. A sibling of one parent is gone with its item; one of several loses that parent.
func (st *state) changeSibling(change siblingChange) {
	r := st.resource(change.Type, change.Identifier)
	if r == nil {
		return
	}
	parents := r.Properties.Get(change.Property)
	switch {
	case change.Set != nil:
		for _, member := range change.Set {
			r.Properties.Delete(member.Name)
			if member.Value != nil {
				r.Properties.Set(member.Name, member.Value)
			}
		}
	case parents.Is(document.List):
		parents.Items = slices.DeleteFunc(parents.Items, func(n *document.Node) bool { return n.Text == change.Parent })
	case parents.Scalar() == change.Parent:
		r = nil
	}
	st.putResource(change.Type, change.Identifier, r)
}

// leaveToSiblings empties the read-only lists of a new resource that only its siblings fill.
func (s *Server) leaveToSiblings(w *submission) {
	if s.faults.find(Siblings) == nil {
		return
	}
	for _, fact := range w.typ.facts().Siblings {
		if w.typ.ReadOnly.Has(document.Path{fact.List}) {
			w.Result.Properties.Set(fact.List, document.NewList())
		}
	}
}
