package export

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// named finds the one resource of that name that the value at p can mean.
func (ts *targets) named(from *item, p document.Path, name string) (target, bool) {
	if len(ts.names[name]) == 0 || len(p) == 1 && quirks.IsOwnName(from.Type, p[0]) {
		return target{}, false
	}
	related := spec.For(from.Type.Name).Relationships(p)
	noun := from.nounAt(p)
	var found []target
	for _, candidate := range ts.names[name] {
		t := candidate.item.Type
		isRelated := slices.ContainsFunc(related, func(r spec.Relationship) bool { return r.Type == t.Name })
		isOwnIdentifier := t.Name == from.Type.Name && schema.PathSet(t.Identifier).Has(p)
		fits := isRelated || len(related) == 0 && isCalled(t, noun, from.Type)
		if fits && candidate.item != from && !isOwnIdentifier {
			found = append(found, candidate)
		}
	}
	if len(found) != 1 {
		return target{}, false
	}
	return found[0], true
}

// keyAt is what the value at p is called.
func (it *item) keyAt(p document.Path) string {
	for len(p) > 1 && it.properties.Find(p[:len(p)-1]).Is(document.List) {
		p = p[:len(p)-1]
	}
	key := p[len(p)-1]
	if key == "Value" { // of a dimension or a variable
		key = it.properties.Find(p[:len(p)-1]).Get("Name").Scalar()
	}
	return key
}

// nounAt is what the value at p is the name of, going by its key: "table" for TableName, Tables[0] and TABLE_NAME.
func (it *item) nounAt(p document.Path) string {
	noun := strings.ToLower(strings.ReplaceAll(it.keyAt(p), "_", ""))
	for _, suffix := range []string{"s", "name", "identifier", "id"} {
		noun = strings.TrimSuffix(noun, suffix)
	}
	return noun
}

// isCalled reports whether a resource of the type from may mean one of the type t by that noun.
func isCalled(t *schema.Type, noun string, from *schema.Type) bool {
	own := strings.ToLower(t.Noun())
	if strings.TrimSuffix(t.Name, t.Noun()) == strings.TrimSuffix(from.Name, from.Noun()) {
		return noun != "" && (strings.HasSuffix(noun, own) || strings.HasSuffix(own, noun))
	}
	return strings.HasSuffix(noun, own) && len(rules().NamedAcrossServices.of(t)) > 0
}
