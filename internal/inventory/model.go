package inventory

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// ParseModels gives each type its list model from the --model flags. Among
// several types, a key goes only to those that have it.
func ParseModels(words []string, types []*schema.Type) ([]*document.Node, error) {
	models := make([]*document.Node, len(types))
	for i := range models {
		models[i] = document.NewObject()
	}
	for _, word := range words {
		key, text, ok := strings.Cut(word, "=")
		if !ok || key == "" || text == "" {
			return nil, fail.Invalidf("--model takes KEY=VALUE, not %q", word)
		}
		anywhere, err := checkModelKey(key, types)
		if err != nil {
			return nil, err
		}
		for i, t := range types {
			if anywhere && !slices.Contains(modelKeys(t), key) {
				continue
			}
			value, err := modelValue(t, key, text)
			if err != nil {
				return nil, err
			}
			models[i].Set(key, value)
		}
	}
	return models, nil
}

// checkModelKey reports whether one of the types has a key. A snapshot may be older
// than the key, so for one type of a snapshot only a likely slip is an error.
func checkModelKey(key string, types []*schema.Type) (known bool, err error) {
	var keys []string
	for _, t := range types {
		keys = append(keys, modelKeys(t)...)
	}
	if slices.Contains(keys, key) {
		return true, nil
	}
	unknown := fail.Invalidf("%q is not a key of the list model", key)
	if near, ok := diag.Nearest(key, keys); ok {
		return false, unknown.WithHint("did you mean %q?", near)
	}
	if len(types) == 1 && types[0].Origin == schema.Snapshot {
		return false, nil
	}
	return false, unknown.WithHint("ccctl explain TYPE shows a type's properties")
}

// modelKeys are the list handler's own keys, and the properties, which some handlers filter by.
func modelKeys(t *schema.Type) []string {
	keys := slices.Concat(t.ListModel().Names(), t.Root().Names())
	for _, v := range t.ListModel().Variants() {
		keys = append(keys, v.Required...)
	}
	return keys
}

// modelValue types text by the schema: JSON for a list or an object, where a
// list may also be given as its one item.
func modelValue(t *schema.Type, key, text string) (*document.Node, error) {
	shape := t.ListModel().Declared(key)
	if shape == nil {
		shape = t.Root().Declared(key)
	}
	value := document.NewString(text)
	switch {
	case shape.Wants("string"):
	case shape.Wants("array") && !strings.HasPrefix(text, "["):
		value = document.NewList(value)
	case shape.Wants("array") || shape.Wants("object"):
		var err error
		value, err = document.ParseJSON(text)
		if err != nil {
			return nil, fail.Invalidf("--model %s takes JSON: %w", key, err)
		}
	}
	value, problems := shape.Conform(value, document.Path{key})
	if len(problems) > 0 {
		return nil, problems
	}
	return value, nil
}
