package quirks

import (
	"strings"

	"ccctl/internal/schema"
)

// placeEntry gives, for each pattern of types, some paths or patterns of names.
type placeEntry struct {
	Why string
	At  map[string]string
}

func wordsFor(entries []placeEntry, typeName string) []string {
	var words []string
	for _, entry := range entries {
		for types, text := range entry.At {
			if types == "*" || ListsType(types, typeName) {
				words = append(words, strings.Fields(text)...)
			}
		}
	}
	return words
}

// MovedByAWS lists the writable values of a type that AWS changes by itself.
func MovedByAWS(typeName string) schema.PathSet {
	var paths schema.PathSet
	for _, path := range wordsFor(lifecycle().MovedByAWS, typeName) {
		paths = append(paths, strings.Split(path, "/"))
	}
	return paths
}

// Credentials gives the names of the properties in which a read of the type may hold a credential.
func Credentials(typeName string) Patterns { return wordsFor(lifecycle().Credentials, typeName) }

// Handles gives the dotted paths of the attributes by which others refer to a resource, where their names do not say so.
func Handles(typeName string) Patterns { return wordsFor(lifecycle().Handles, typeName) }
