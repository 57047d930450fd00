package sandbox

import (
	"slices"
	"strings"
	"unicode/utf8"

	"ccctl/internal/document"
)

// resolve turns any form of an identifier into the primary one. An additional
// identifier that matches nothing stays as it is, and so names no resource.
func (t *resourceType) resolve(st *state, given string) (string, error) {
	doc, err := document.ParseJSON(given)
	if err != nil || !doc.Is(document.Object) {
		if len(t.Identifier) > 1 && strings.Count(given, "|") < len(t.Identifier)-1 {
			return "", invalid("Identifier %s is not valid for identifier %s", given, pointerList("/properties", t.Identifier))
		}
		return given, nil
	}
	if values, ok := identifierValues(doc, t.Identifier); ok {
		return strings.Join(values, "|"), nil
	}
	choices := []string{pointerList("/properties", t.Identifier)}
	for _, parts := range t.AdditionalIdentifiers {
		if values, ok := identifierValues(doc, parts); ok {
			return t.search(st, parts, values, given), nil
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

func (t *resourceType) search(st *state, parts []document.Path, values []string, otherwise string) string {
	found := otherwise
	st.eachResource(t.Name, "", func(id string, r *stored) bool {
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

// usableIdentifier reports whether a call could name the resource.
func usableIdentifier(id string) bool {
	return id != "" && utf8.RuneCountInString(id) <= maxIdentifier && !strings.Contains(id, "\n")
}
