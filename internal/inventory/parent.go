package inventory

import (
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
)

// Siblings returns the types of the named type's service.
type Siblings func(typeName string) []*schema.Type

// Parent says how to get the list models of a type that needs one: list
// another type, and take the keys from each of its resources.
type Parent struct {
	Type *schema.Type
	// Keys are the model's keys, each with the parent's property that gives it.
	Keys []Key
	// Parent is the parent's own, or nil.
	Parent *Parent
}

// Key is one member of a list model.
type Key struct{ Name, From string }

// NeedsModelError is for a type whose parent cannot be worked out.
type NeedsModelError struct {
	Type *schema.Type
	// Choices are the sets of keys that are missing; any one set will do.
	Choices [][]string
}

func (e *NeedsModelError) Error() string {
	var choices []string
	for _, keys := range e.Choices {
		var shown []string
		for _, key := range keys {
			if values := e.valuesOf(key); len(values) > 0 {
				key += " (" + strings.Join(values, " or ") + ")"
			}
			shown = append(shown, key)
		}
		choices = append(choices, strings.Join(shown, " and "))
	}
	return fmt.Sprintf("%s cannot be listed without %s", e.Type.Name, strings.Join(choices, " or "))
}

// Flags are the --model flags of the first choice, ready to be pasted. A key whose
// values the schema lists has the first of them.
func (e *NeedsModelError) Flags() string {
	var flags []string
	for _, key := range e.Choices[0] {
		value := "VALUE"
		if values := e.valuesOf(key); len(values) > 0 {
			value = values[0]
		}
		flags = append(flags, "--model "+shell.Quote(key+"="+value))
	}
	return strings.Join(flags, " ")
}

// valuesOf lists the values that the schema allows for a key, if they are few.
func (e *NeedsModelError) valuesOf(key string) []string {
	const most = 8
	var values []string
	for _, v := range e.Type.ListModel().Member(key).Enum() {
		values = append(values, v.Scalar())
	}
	if len(values) > most {
		return nil
	}
	return values
}

// FindParent works out how to list t when the user gave the model keys in
// given. It returns nil if nothing more is needed, and a *NeedsModelError if
// the schemas do not point at exactly one parent.
func FindParent(t *schema.Type, given []string, siblings Siblings) (*Parent, error) {
	return findParent(t, missingKeys(t, given), given, siblings, nil)
}

// findParent looks for a parent that supplies one of the choices of keys. The
// types in children are below t already, so none of them can be its parent.
func findParent(
	t *schema.Type, choices [][]string, given []string, siblings Siblings, children []string,
) (*Parent, error) {
	if len(choices) == 0 {
		return nil, nil
	}
	children = append(slices.Clip(children), t.Name)
	others := slices.DeleteFunc(slices.Clone(siblings(t.Name)), func(s *schema.Type) bool {
		return s.Lacks(schema.List) || slices.Contains(children, s.Name)
	})
	for _, keys := range choices {
		for _, key := range keys {
			p := asParent(typeOfKey(key, others, slices.Concat(keys, given)), key, keys)
			if p == nil {
				continue
			}
			var err error
			p.Parent, err = findParent(p.Type, missingKeys(p.Type, given), given, siblings, children)
			if err == nil {
				return p, nil
			}
		}
	}
	return nil, &NeedsModelError{Type: t, Choices: choices}
}

// missingKeys lists the ways to complete a model, and is nil if it is complete.
func missingKeys(t *schema.Type, given []string) [][]string {
	model := t.ListModel()
	if model == nil {
		return nil
	}
	always := slices.Clone(model.Required)
	for _, branch := range model.AllOf {
		always = append(always, branch.Required...)
	}
	branches := slices.Concat(model.OneOf, model.AnyOf)
	if len(branches) == 0 {
		branches = []*schema.Shape{{}}
	}
	isGiven := func(key string) bool { return slices.Contains(given, key) }
	var choices [][]string
	for _, branch := range branches {
		keys := slices.DeleteFunc(slices.Concat(always, branch.Required), isGiven)
		if len(keys) == 0 {
			return nil
		}
		choices = append(choices, keys)
	}
	return choices
}

// typeOfKey is the one type that a key names a resource of, or nil. The key must be
// that type's identifier (apart from parts that are known anyway), or its name
// and a suffix, as ClusterName is for a Cluster.
func typeOfKey(key string, types []*schema.Type, known []string) *schema.Type {
	var identified, named []*schema.Type
	for _, t := range types {
		parts := identifierNames(t)
		allKnown := !slices.ContainsFunc(parts, func(part string) bool { return !slices.Contains(known, part) })
		if allKnown && slices.Contains(parts, key) && !isKeySuffix(key) {
			identified = append(identified, t)
		}
		if propertyForKey(key, t) != "" {
			named = append(named, t)
		}
	}
	// A type such as a bucket's policy shares the identifier, but not every
	// bucket has one, so the name wins.
	switch {
	case len(named) == 1:
		return named[0]
	case len(identified) == 1:
		return identified[0]
	}
	return nil
}

// isKeySuffix reports whether word is one that ends a key, and alone names no type.
func isKeySuffix(word string) bool {
	return slices.Contains([]string{"", "id", "identifier", "name", "arn"}, strings.ToLower(word))
}

// propertyForKey returns the property of t that a key such as ClusterName stands
// for, or "" if the key is not t's name and a suffix.
func propertyForKey(key string, t *schema.Type) string {
	noun := t.Noun()
	if len(key) < len(noun) || !strings.EqualFold(key[:len(noun)], noun) || !isKeySuffix(key[len(noun):]) {
		return ""
	}
	suffix := key[len(noun):]
	candidates := []string{key, suffix}
	parts := identifierNames(t)
	switch {
	case suffix == "Identifier" && len(parts) == 1:
		candidates = parts
	case suffix == "Identifier" && slices.Contains(parts, key):
		candidates = []string{key}
	case suffix == "Identifier":
		candidates = []string{noun + "Id", "Id"} // such a key is often write-only in its own type
	case suffix == "" && slices.Equal(parts, []string{"Name"}):
		candidates = parts
	case suffix == "":
		return ""
	}
	for _, candidate := range candidates {
		for _, name := range t.Document.Get("properties").Keys() {
			if strings.EqualFold(name, candidate) && !t.WriteOnly.Has(document.Path{name}) {
				return name
			}
		}
	}
	return ""
}

// asParent returns t as the parent if its resources give every key. The other
// keys must be ones that t is itself identified or listed by.
func asParent(t *schema.Type, ownKey string, keys []string) *Parent {
	if t == nil {
		return nil
	}
	p := &Parent{Type: t}
	parts := identifierNames(t)
	for _, key := range keys {
		from := key
		switch {
		case slices.Contains(parts, key):
		case key == ownKey:
			from = propertyForKey(key, t)
		case !t.ListModel().Requires(key):
			return nil
		}
		p.Keys = append(p.Keys, Key{Name: key, From: from})
	}
	return p
}

func identifierNames(t *schema.Type) []string {
	names := make([]string, len(t.Identifier))
	for i, p := range t.Identifier {
		names[i] = strings.Join(p, ".")
	}
	return names
}

// requiredKeysIn reads the keys out of the service's complaint about a list
// model. Not every schema declares them, and a snapshot may be out of date.
func requiredKeysIn(message string) []string {
	var keys []string
	for _, rest := range strings.Split(message, "required key [")[1:] {
		if key, _, ok := strings.Cut(rest, "] not found"); ok && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	return keys
}
