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
		return given, nil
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
