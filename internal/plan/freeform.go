package plan

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// sameDocument compares free-form JSON whole, whether each side is a value or text.
func (p *property) sameDocument(desired, live *document.Node) bool {
	a, b := asDocument(desired, live), asDocument(live, desired)
	if a == nil || b == nil {
		return false
	}
	bothText := desired.IsScalar() && live.IsScalar()
	if p.freeForm && !bothText {
		a, b = withoutNulls(a), withoutNulls(b)
	}
	// AWS turns the scalars of an object into text, but leaves those of a text as they are.
	storedAsText := bothText && !p.freeForm
	rules := jsonRules{typed: storedAsText || slices.Contains(p.spellings, quirks.Typed)}
	for _, e := range p.quirks.Of(quirks.Defaults) {
		rules.defaults = e.With
	}
	return rules.same(normalizePolicies(a), normalizePolicies(b))
}

// asDocument gives the list or object that n is or holds as text. Beside an object or its JSON, the text may be YAML.
func asDocument(n, other *document.Node) *document.Node {
	if !n.IsScalar() {
		return n
	}
	if doc := parseJSONText(n); doc != nil || !isObject(parsedIfJSON(other)) {
		return doc
	}
	if docs, _ := document.Parse("", []byte(n.Text)); len(docs) == 1 && isObject(docs[0]) {
		return withMarkOf(n, docs[0])
	}
	return nil
}

// parseJSONText gives the list or object that a string holds as JSON text, or nil.
func parseJSONText(n *document.Node) *document.Node {
	text := strings.TrimSpace(n.Scalar())
	if !strings.HasPrefix(text, "{") && !strings.HasPrefix(text, "[") {
		return nil
	}
	doc, err := document.ParseJSON(text)
	if err != nil {
		return nil
	}
	return withMarkOf(n, doc)
}

// withMarkOf gives each scalar of a new value the mark of the text that it was made from.
func withMarkOf(text, value *document.Node) *document.Node {
	if text.Mark != document.Public {
		for _, n := range scalars(value) {
			n.Mark = text.Mark
		}
	}
	return value
}

// withoutNulls drops an object's own null members, which ask for removal. Deeper ones are data.
func withoutNulls(n *document.Node) *document.Node {
	hasValue := func(f document.Field) bool { return !isNull(f.Value) }
	if all(n.Members(), hasValue) {
		return n
	}
	out := withoutChildren(n)
	out.Fields = filter(n.Fields, hasValue)
	return out
}

// jsonRules say how two documents may differ and still be the same.
type jsonRules struct {
	typed    bool           // 7 is not "7"
	defaults *document.Node // members that live objects may have besides
}

func (r jsonRules) same(desired, live *document.Node) bool {
	switch {
	case desired == nil || live == nil:
		return false
	case desired.Kind != live.Kind:
		return !r.typed && sameScalar(desired, live)
	case desired.IsScalar():
		return sameScalar(desired, live)
	case desired.Is(document.List):
		return slices.EqualFunc(desired.Items, live.Items, r.same)
	}
	inDesired, inLive := memberLookup(desired), memberLookup(live)
	sameInLive := func(f document.Field) bool { return r.same(f.Value, inLive(f.Key)) }
	desiredOrDefault := func(f document.Field) bool {
		return inDesired(f.Key) != nil || document.Equal(f.Value, r.defaults.Get(f.Key))
	}
	return all(desired.Fields, sameInLive) && all(live.Fields, desiredOrDefault)
}
