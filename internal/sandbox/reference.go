package sandbox

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// handle is a text by which other resources refer to one.
type handle struct {
	text string
	// chosen marks a name that a user could have picked, and so may have given to other things too.
	chosen bool
}

// handles lists a resource's generated identifiers and its ARN, and then its names.
func (t *resourceType) handles(properties *document.Node) (all []handle) {
	generated := slices.Concat(t.generator.Own("arn"), t.generator.Own("id"))
	if len(t.Identifier) == 1 {
		generated = append(generated, t.Identifier[0][0])
	}
	for _, alias := range t.facts().Aliases {
		generated = append(generated, alias.Attributes...)
	}
	add := func(h handle) {
		if h.text != "" && !slices.ContainsFunc(all, func(other handle) bool { return other.text == h.text }) {
			all = append(all, h)
		}
	}
	for _, name := range generated {
		text := properties.Get(name).Scalar()
		if t.ReadOnly.Has(document.Path{name}) && !isDigits(text) { // a version, or the account, could be anything's
			add(handle{text: text})
		}
	}
	for _, name := range t.nameProperties() {
		add(handle{text: properties.Get(name).Scalar(), chosen: true})
	}
	return all
}

// nameProperties lists the properties that hold the resource's own name.
func (t *resourceType) nameProperties() []string {
	names := slices.Clone(t.generator.Own("name"))
	if len(t.Identifier) == 1 && keyEndsIn(t.Identifier[0][0], t.Noun()) {
		names = append(names, t.Identifier[0][0])
	}
	return names
}

// keyEndsIn reports whether a key is named after a noun, as Roles, RoleName and ServiceRoleArn are after Role.
func keyEndsIn(key, noun string) bool {
	for _, ending := range []string{"", "Name", "Id", "Identifier", "Arn"} {
		if strings.HasSuffix(key, noun+ending) || strings.HasSuffix(key, noun+ending+"s") {
			return true
		}
	}
	return false
}

// lastKey is the last part of a path that is not a list index.
func lastKey(p document.Path) string {
	for _, key := range slices.Backward(p) {
		if !isDigits(key) {
			return key
		}
	}
	return ""
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

func (t *resourceType) service() string { return strings.TrimSuffix(t.Name, t.Noun()) }

// holds reports whether a resource of this type depends on the one of the target type that has this handle.
func (t *resourceType) holds(properties *document.Node, target *resourceType, h handle) bool {
	for p, term := range termsIn(properties) {
		if term != h.text || t.onlyMentions(p, properties.Find(p).Text) {
			continue
		}
		if !h.chosen || t.takesNameOf(target, p) {
			return true
		}
	}
	return false
}

// onlyMentions reports whether the text at p can name a resource without depending on it.
func (t *resourceType) onlyMentions(p document.Path, text string) bool {
	if t.ReadOnly.Covers(p) {
		return true
	}
	for _, mention := range t.facts().Mentions {
		for _, ending := range mention.Keys {
			inPath := slices.ContainsFunc(p, func(key string) bool { return strings.HasSuffix(key, ending) })
			inJSONText := strings.Contains(text, `"`+ending+`"`)
			if inPath || inJSONText {
				return true
			}
		}
	}
	return false
}

// takesNameOf reports whether the value at p is the name of a resource of the target type.
func (t *resourceType) takesNameOf(target *resourceType, p document.Path) bool {
	if len(p) == 1 && slices.Contains(t.nameProperties(), p[0]) {
		return false
	}
	key := lastKey(p)
	for _, alias := range target.facts().Aliases {
		for _, ending := range alias.Keys {
			if keyEndsIn(key, strings.ReplaceAll(ending, "{noun}", target.Noun())) {
				return true
			}
		}
	}
	return t.service() == target.service() && keyEndsIn(key, target.Noun())
}
