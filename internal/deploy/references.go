package deploy

import (
	"iter"
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/template"
)

// heldValue is a text that a resource which stays has, or will have, in AWS.
type heldValue struct {
	holder *instance
	path   document.Path
	text   string
}

// references finds what the resources that stay still hold of one that is to be deleted.
type references struct {
	byIdentifier map[resourceKey]*instance
	byName       map[string]*instance
	// byWord lists the values under each of their words, so that a search need not go through them all.
	byWord map[string][]heldValue
	// hidden are the holders with a create-only value that no read shows and the file no longer gives.
	hidden []*instance
	// addresses are those of the resources that stay.
	addresses map[string]bool
	// readers has, for each parameter or secret, a resource whose dynamic reference names it.
	readers map[serviceName]*instance
}

type serviceName struct{ service, name string }

func newReferences() *references {
	return &references{
		byIdentifier: map[resourceKey]*instance{}, byName: map[string]*instance{}, byWord: map[string][]heldValue{},
		addresses: map[string]bool{}, readers: map[serviceName]*instance{},
	}
}

// add notes what r holds once changes, which may be nil, are made.
func (refs *references) add(r *instance, changes []plan.Change) {
	r = r.held()
	if r.exists() {
		refs.byIdentifier[resourceKey{r.schema.Name, r.Identifier}] = r
		refs.byName[r.name] = r
		for _, h := range r.handles() {
			if h.address {
				refs.addresses[h.text] = true
			}
		}
	}
	refs.addValues(r, r.request, func(document.Path) bool { return true })
	refs.addLive(r, changes)
	if r.exists() && len(r.history().Unreadable(r.schema, r.request)) > 0 {
		refs.hidden = append(refs.hidden, r)
	}
}

// addReader notes the parameters and secrets that the file has r read on every run.
func (refs *references) addReader(r *instance, queries []template.Query) {
	for _, q := range queries {
		if q.Dynamic {
			refs.readers[serviceName{q.Service(), q.Name}] = r
		}
		if q.Dynamic && !arn.Is(q.Name) { // an ARN may be another account's
			refs.readers[serviceName{q.Service(), q.ShortName()}] = r
		}
	}
}

// addLive is the part of add that a read shows.
func (refs *references) addLive(r *instance, changes []plan.Change) {
	ofSiblings := r.addedBySiblings(r.Live) // each sibling answers for its own
	refs.addValues(r, r.Live, func(p document.Path) bool {
		changed := slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Before != nil && p.HasPrefix(c.Path) })
		return !changed && !r.schema.ReadOnly.Covers(p) && !ofSiblings[r.Live.Find(p)]
	})
}

func (refs *references) addValues(r *instance, properties *document.Node, counts func(document.Path) bool) {
	properties.Walk(func(p document.Path, n *document.Node) bool {
		if !counts(p) {
			return false
		}
		if n.Is(document.String) {
			value := heldValue{r, slices.Clone(p), n.Text}
			for _, word := range wordsOf(n.Text) {
				refs.byWord[word] = append(refs.byWord[word], value)
			}
		}
		return true
	})
}

// sameResource returns the resource that stays under target's own identifier, or nil.
func (refs *references) sameResource(target *instance) *instance {
	return refs.byIdentifier[resourceKey{target.schema.Name, target.Identifier}]
}

// to returns a value that refers to target.
func (refs *references) to(target *instance) (heldValue, bool) {
	for value := range refs.readableTo(target) {
		return value, true
	}
	for _, handle := range target.handles() {
		for _, holder := range refs.hidden {
			if p, ok := holder.sentUnreadably(handle.text); ok {
				return heldValue{holder, p, handle.text}, true
			}
		}
	}
	return heldValue{}, false
}

// readableTo yields the values that refer to target, apart from those that are known only by their hash.
func (refs *references) readableTo(target *instance) iter.Seq[heldValue] {
	return func(yield func(heldValue) bool) {
		for _, handle := range target.handles() {
			if refs.passesOn(target, handle) || refs.staysWithItsOwner(target, handle) {
				continue
			}
			for _, value := range refs.mayHold(handle) {
				if value.refersTo(target, handle) && !yield(value) {
					return
				}
			}
		}
	}
}

// mayHold lists the values that have the handle's rarest word.
func (refs *references) mayHold(h handle) []heldValue {
	var fewest []heldValue
	for i, word := range wordsOf(h.text) {
		if values := refs.byWord[word]; i == 0 || len(values) < len(fewest) {
			fewest = values
		}
	}
	return fewest
}

// readerOf returns a resource whose dynamic reference names target, or nil.
func (refs *references) readerOf(target *instance) *instance {
	for _, h := range target.handles() {
		if reader := refs.readers[serviceName{serviceOf(target.schema), h.text}]; reader != nil {
			return reader
		}
	}
	return nil
}

// passesOn reports whether the resource that replaces target goes by the same name, under another parent.
func (refs *references) passesOn(target *instance, h handle) bool {
	successor := refs.byName[target.templateName()]
	return target.Entry.Replaced != nil && successor != nil && !h.generated && slices.Contains(successor.handles(), h)
}

// staysWithItsOwner reports whether an address that target only reports belongs to a resource that stays.
func (refs *references) staysWithItsOwner(target *instance, h handle) bool {
	return h.address && refs.addresses[h.text] && !strings.Contains(target.Identifier, h.text)
}

// sentUnreadably looks for text among the create-only values of which the record has only a hash.
func (r *instance) sentUnreadably(text string) (document.Path, bool) {
	history := r.history()
	for _, p := range history.Unreadable(r.schema, r.request) {
		if history.WasSent(p, document.NewString(text)) {
			return p, true
		}
	}
	return nil, false
}
