package deploy

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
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
}

func newReferences() *references {
	return &references{
		byIdentifier: map[resourceKey]*instance{}, byName: map[string]*instance{}, byWord: map[string][]heldValue{},
	}
}

func isNameChar(c rune) bool {
	return unicode.IsLetter(c) || unicode.IsDigit(c) || strings.ContainsRune("-_.", c)
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return !isNameChar(c) })
}

// add notes what r holds once changes, which may be nil, are made.
func (refs *references) add(r *instance, changes []plan.Change) {
	r = r.held()
	if r.exists() {
		refs.byIdentifier[resourceKey{r.schema.Name, r.Identifier}] = r
		refs.byName[r.name] = r
	}
	refs.addValues(r, r.request, func(document.Path) bool { return true })
	refs.addLive(r, changes)
	if r.exists() && len(r.history().Unreadable(r.schema, r.request)) > 0 {
		refs.hidden = append(refs.hidden, r)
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
			words := wordsOf(handle.text)
			if len(words) == 0 || refs.passesOn(target, handle) {
				continue
			}
			for _, value := range refs.byWord[words[len(words)-1]] {
				if value.refersTo(target, handle) && !yield(value) {
					return
				}
			}
		}
	}
}

// passesOn reports whether the resource that replaces target goes by the same name, under another parent.
func (refs *references) passesOn(target *instance, h handle) bool {
	successor := refs.byName[target.templateName()]
	return target.Entry.Replaced != nil && successor != nil && !h.generated && slices.Contains(successor.handles(), h)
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

// handle is a text by which other resources refer to one.
type handle struct {
	text string
	// generated means that AWS made it up, so it cannot be in a value by chance.
	generated bool
}

// handles lists the resource's identifier, its name, and its own ARN, id and URL.
func (r *instance) handles() []handle {
	t := r.schema
	generated := slices.ContainsFunc(t.Identifier, t.ReadOnly.Has) || strings.HasPrefix(r.Identifier, "arn:")
	handles := []handle{{r.Identifier, generated}}
	for _, f := range r.Live.Members() {
		switch {
		case !f.Value.Is(document.String):
		case quirks.IsOwnName(t, f.Key):
			handles = append(handles, handle{text: f.Value.Text})
		case t.ReadOnly.Has(document.Path{f.Key}) && isOwnAttribute(t.Noun(), f.Key):
			handles = append(handles, handle{f.Value.Text, true})
		}
	}
	return handles
}

// isOwnAttribute tells a role's Arn or RoleId from an attribute such as a subnet's OwnerId.
func isOwnAttribute(noun, attribute string) bool {
	for _, suffix := range []string{"arn", "id", "url"} {
		if stem, ok := strings.CutSuffix(strings.ToLower(attribute), suffix); ok {
			return strings.HasSuffix(strings.ToLower(noun), stem)
		}
	}
	return false
}

func (v heldValue) refersTo(target *instance, h handle) bool {
	if h.generated {
		return containsWhole(v.text, h.text)
	}
	// A name such as "app" may be anything, so the place must speak for it too.
	if v.text != h.text || v.holder.schema.IsTags(v.path[:1]) {
		return false
	}
	property := ""
	for _, step := range v.path {
		if !document.IsInteger(step) {
			property = step
		}
	}
	if len(v.path) == 1 && quirks.IsOwnName(v.holder.schema, property) {
		return false
	}
	namesType := strings.Contains(strings.ToLower(property), strings.ToLower(target.schema.Noun()))
	return namesType || slices.Contains(v.holder.Entry.Needs, target.templateName())
}

// containsWhole reports whether part is in text, and not as the start or the end of a longer name.
func containsWhole(text, part string) bool {
	for from := 0; ; {
		i := strings.Index(text[from:], part)
		if i < 0 {
			return false
		}
		start := from + i
		end := start + len(part)
		startsWord := start == 0 || !isNameChar(rune(text[start-1]))
		endsWord := end == len(text) || !isNameChar(rune(text[end]))
		if startsWord && endsWord {
			return true
		}
		from = start + 1
	}
}
