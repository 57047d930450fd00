// Package complete works out what may follow the text that a user has typed.
// Every word starts with that text exactly, since bash drops any other.
// A property's word is followed by a tab and its description, if it has one.
package complete

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/schema"
)

// Words keeps the candidates that start with typed.
func Words(candidates []string, typed string) []string {
	var words []string
	for _, c := range candidates {
		// A control character would break the line protocol, or reach the terminal.
		if strings.HasPrefix(c, typed) && !strings.ContainsFunc(c, unicode.IsControl) {
			words = append(words, c)
		}
	}
	return words
}

// Last completes the last item of a list that is separated by commas.
func Last(candidates []string, typed string) []string {
	return withPrefix(typed[:strings.LastIndex(typed, ",")+1], candidates, typed)
}

// withPrefix is Words for candidates that each follow head.
func withPrefix(head string, candidates []string, typed string) []string {
	words := make([]string, len(candidates))
	for i, c := range candidates {
		words[i] = head + c
	}
	return Words(words, typed)
}

// Types completes a type name in the spelling that the user has begun:
// AWS::S3::Bucket, s3/bucket or S3.Bucket.
func Types(names []string, typed string) []string {
	separator := "::"
	if i := strings.IndexAny(typed, "/."); i >= 0 {
		separator = typed[i : i+1]
	}
	lower := typed != "" && typed == strings.ToLower(typed)
	if lower && !strings.ContainsAny(typed, ":/.") && typed != "aws" {
		separator = "/"
	}
	firstPart, _, _ := strings.Cut(typed, separator[:1])
	var words []string
	for _, name := range names {
		if !startsWithFold(name, firstPart) && !startsWithFold(strings.TrimPrefix(name, "AWS::"), firstPart) {
			continue // before the work of respelling it
		}
		name = strings.ReplaceAll(name, "::", separator)
		for _, form := range []string{name, strings.TrimPrefix(name, "AWS"+separator)} {
			if startsWithFold(form, typed) {
				rest := form[len(typed):]
				if lower {
					rest = strings.ToLower(rest)
				}
				words = append(words, typed+rest)
				break
			}
		}
	}
	return words
}

func startsWithFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

// Paths completes the path of any property, for explain.
func Paths(t *schema.Type, typed string) []string { return paths(t, typed, allProperties) }

// InputPaths leaves out the read-only properties, for --unset and --ignore.
func InputPaths(t *schema.Type, typed string) []string { return paths(t, typed, inputProperties) }

// paths completes a dotted path by one level.
// A sole match with more levels comes twice, once with ".", so that the shell adds no space.
func paths(t *schema.Type, typed string, scope propertyScope) []string {
	level := func(typed string) []string {
		return members(t, typed, scope, func(name string, _ *schema.Shape) string { return name })
	}
	words := level(typed)
	if len(words) != 1 {
		return words
	}
	deeper := Word(words[0]) + "."
	if len(level(deeper)) > 0 {
		return append(words, deeper)
	}
	return words
}

// Assignments completes PATH=VALUE by one level, and then the allowed values.
// Only a word that holds a value is complete.
func Assignments(t *schema.Type, typed string) []string {
	if selector, value, err := document.ParseAssignment(typed); err == nil {
		p, err := explain.Locate(t, selector)
		if err != nil {
			return nil
		}
		return withPrefix(strings.TrimSuffix(typed, value), allowedValues(t.Root().At(p)), typed)
	}
	return members(t, typed, inputProperties, func(name string, s *schema.Shape) string {
		isTags := slices.Equal(t.TagPath(), document.Path{name})
		switch {
		case len(s.Names()) > 0 || s.IsMap() || isTags:
			return name + "."
		case len(s.Item().Names()) > 0:
			return name + "[0]."
		}
		return name + "="
	})
}

// propertyScope says which properties are offered.
type propertyScope int

const (
	allProperties   propertyScope = iota
	inputProperties               // those that a user can set
)

// members offers the members of the object that typed has reached.
func members(t *schema.Type, typed string, scope propertyScope, format func(string, *schema.Shape) string) []string {
	head := typed[:strings.LastIndex(typed, ".")+1]
	var p document.Path
	if head != "" {
		selector, err := document.ParseSelector(strings.TrimSuffix(head, "."))
		if err != nil {
			return nil
		}
		p, err = explain.Locate(t, selector)
		if err != nil {
			return nil
		}
	}
	parent := t.Root().At(p)
	if parent.Item() != nil {
		// explain passes through a list, but a value needs to say which item.
		if scope == inputProperties {
			return nil
		}
		parent = parent.Item()
		p = p.Key("*")
	}
	var words []string
	for _, name := range slices.Sorted(slices.Values(parent.Names())) {
		if scope == inputProperties && !t.IsInput(p.Key(name)) {
			continue
		}
		for _, word := range Words([]string{head + format(name, parent.Member(name))}, typed) {
			words = append(words, described(word, t, p.Key(name)))
		}
	}
	return words
}

// described adds the summary of the property at p to a word, as plain text on one line.
func described(word string, t *schema.Type, p document.Path) string {
	summary := strings.ReplaceAll(explain.Summary(t, p), "`", "")
	parts := strings.FieldsFunc(summary, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) })
	if len(parts) == 0 {
		return word
	}
	return word + "\t" + strings.Join(parts, " ")
}

// Word is a completion without its description.
func Word(completion string) string {
	word, _, _ := strings.Cut(completion, "\t")
	return word
}

// Columns completes the last of a list of top-level properties.
func Columns(t *schema.Type, typed string) []string {
	words := Last(append([]string{"Identifier"}, t.Root().Names()...), typed)
	for i, word := range words {
		words[i] = described(word, t, document.Path{word[strings.LastIndex(word, ",")+1:]})
	}
	return words
}

// AttachedPaths is Paths for a path that follows its type after a dot, as in s3/bucket.Tags.
func AttachedPaths(t *schema.Type, typeName, path string) []string {
	words := Paths(t, path)
	for i, word := range words {
		words[i] = typeName + "." + word
	}
	return words
}

// Model completes KEY=VALUE for listing.
func Model(t *schema.Type, typed string) []string {
	model := t.ListModel()
	if key, _, found := strings.Cut(typed, "="); found {
		return withPrefix(key+"=", allowedValues(cmp.Or(model.Member(key), t.Root().Member(key))), typed)
	}
	var keys []string
	for _, v := range model.Variants() {
		for _, name := range slices.Concat(v.Required, v.Names()) {
			keys = append(keys, name+"=")
		}
	}
	slices.Sort(keys)
	words := Words(slices.Compact(keys), typed)
	for i, word := range words {
		words[i] = described(word, t, document.Path{strings.TrimSuffix(word, "=")})
	}
	return words
}

// allowedValues lists a shape's enum, or the two booleans.
func allowedValues(s *schema.Shape) []string {
	var all []string
	for _, value := range s.Enum() {
		if value.IsScalar() && !slices.Contains(all, value.Text) {
			all = append(all, value.Text)
		}
	}
	if all == nil && s.Wants("boolean") {
		return []string{"false", "true"}
	}
	return all
}
