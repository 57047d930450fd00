package catalog

import (
	_ "embed"
	"maps"
	"slices"
	"strings"
	"sync"
)

//go:embed short_names.txt
var shortNameData string

// shortNames maps each short name, in the singular, to its type.
var shortNames = sync.OnceValue(func() map[string]string {
	types := map[string]string{}
	for line := range strings.Lines(shortNameData) {
		if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
			types[words[0]] = words[1]
		}
	}
	return types
})

// ShortNames lists the short names, in the singular and sorted.
func ShortNames() []string { return slices.Sorted(maps.Keys(shortNames())) }

// expandShort gives the type for a short name, or "". A short name is one word, and so no type's own name.
func expandShort(name string) string {
	if strings.ContainsAny(name, ":/.*") {
		return ""
	}
	name = strings.ToLower(strings.ReplaceAll(name, "-", ""))
	for short, typeName := range shortNames() {
		if name == short || name == plural(short) {
			return typeName
		}
	}
	return ""
}

func plural(word string) string {
	stem, endsInY := strings.CutSuffix(word, "y")
	switch {
	case endsInY && !strings.ContainsAny(stem[len(stem)-1:], "aeiou"):
		return stem + "ies"
	case strings.HasSuffix(word, "s"):
		return word + "es"
	}
	return word + "s"
}
