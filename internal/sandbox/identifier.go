package sandbox

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccctl/internal/document"
)

// resolveIdentifier turns any form of an identifier into the primary one. An additional
// identifier that matches nothing stays as it is, and so names no resource.
func (t *resourceType) resolveIdentifier(st *state, given string) (string, error) {
	doc, err := document.ParseJSON(given)
	if err != nil || !doc.Is(document.Object) {
		if strings.Count(given, "|") < len(t.Identifier)-1 {
			return "", invalid("Identifier %s is not valid for identifier %s",
				given, pointerList("/properties", t.Identifier))
		}
		return t.findByOtherName(st, given), nil
	}
	if values, ok := identifierValues(doc, t.Identifier); ok {
		return strings.Join(values, "|"), nil
	}
	choices := []string{pointerList("/properties", t.Identifier)}
	for _, parts := range t.AdditionalIdentifiers {
		if values, ok := identifierValues(doc, parts); ok {
			return t.findByValues(st, parts, values, given), nil
		}
		choices = append(choices, pointerList("/properties", parts))
	}
	return "", invalid("When specifying the identifier as JSON, you must specify exactly one identifier from [%s], "+
		"and no additional properties can be specified", strings.Join(choices, ", "))
}

// identifierValues reads the parts from doc, which must hold nothing else.
func identifierValues(doc *document.Node, parts []document.Path) ([]string, bool) {
	leaves := 0
	doc.Walk(func(_ document.Path, n *document.Node) bool {
		if len(n.Fields) == 0 {
			leaves++
		}
		return n.Is(document.Object)
	})
	values := valuesAt(doc, parts)
	return values, leaves == len(parts) && !slices.Contains(values, "")
}

func valuesAt(doc *document.Node, paths []document.Path) []string {
	values := make([]string, len(paths))
	for i, p := range paths {
		values[i] = doc.Find(p).Scalar()
	}
	return values
}

// findByValues returns the primary identifier of the first resource that has these values at parts, or fallback.
func (t *resourceType) findByValues(st *state, parts []document.Path, values []string, fallback string) string {
	found := fallback
	st.eachResource(t.Name, "", func(id string, r *storedResource) bool {
		if slices.Equal(valuesAt(r.Properties, parts), values) {
			found = id
			return false
		}
		return true
	})
	return found
}

// otherNames lists what stands for a resource's identifier.
func (t *resourceType) otherNames(properties *document.Node) (names []string) {
	for _, fact := range t.facts().OtherNames {
		if name := properties.Get(fact.Property).Scalar(); name != "" && properties.Get(fact.Unless) == nil {
			names = append(names, name)
		}
	}
	return names
}

// findByOtherName returns the identifier that given stands for, or else given.
func (t *resourceType) findByOtherName(st *state, given string) string {
	if st.resource(t.Name, given) != nil || len(t.facts().OtherNames) == 0 {
		return given
	}
	found := given
	st.eachResource(t.Name, "", func(id string, r *storedResource) bool {
		if slices.Contains(t.otherNames(r.Properties), given) {
			found = id
		}
		return found == given
	})
	return found
}

// pointerList writes paths as the service's messages do: [/properties/A, /properties/B].
func pointerList(prefix string, paths []document.Path) string {
	pointers := make([]string, len(paths))
	for i, p := range paths {
		pointers[i] = prefix + p.Pointer()
	}
	return "[" + strings.Join(pointers, ", ") + "]"
}

// isValidIdentifier reports whether a call could name the resource.
func isValidIdentifier(id string) bool {
	return id != "" && utf8.RuneCountInString(id) <= maxIdentifier && !strings.Contains(id, "\n")
}
