package quirks

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed shared.yaml
var sharedData []byte

// SharedList is a top-level list to which other resources add. The head of shared.yaml describes the fields.
type SharedList struct {
	Type, List, Why string
	Defaults        []string // each is JSON
	Siblings        []Sibling
}

// Sibling is a type whose resources show as items of a SharedList.
type Sibling struct {
	From, Parent, Value string
	Key                 []string
	FilledIn            []string `yaml:"filledIn"`
}

// SharedLists returns the whole data file, parsed on first use. A test keeps the file valid.
var SharedLists = sync.OnceValue(func() []SharedList {
	var lists []SharedList
	if err := yaml.Unmarshal(sharedData, &lists); err != nil {
		panic(err)
	}
	return lists
})

// SharedListsOf gives the shared lists of one type.
func SharedListsOf(typeName string) []SharedList {
	var lists []SharedList
	for _, list := range SharedLists() {
		if list.Type == typeName {
			lists = append(lists, list)
		}
	}
	return lists
}
