package quirks

import (
	"cmp"
	_ "embed"
	"iter"
	"slices"
	"sync"

	"ccctl/internal/document"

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

// SiblingRules yields each way in which a type adds to a shared list.
func SiblingRules(typeName string) iter.Seq2[SharedList, Sibling] {
	return func(yield func(SharedList, Sibling) bool) {
		for _, list := range SharedLists() {
			for _, rule := range list.Siblings {
				if rule.From == typeName && !yield(list, rule) {
					return
				}
			}
		}
	}
}

// Parents lists the identifiers of the resources that one with those properties adds to.
func (s Sibling) Parents(properties *document.Node) []string {
	return document.NewList(oneOrMany(properties.Get(s.Parent))...).Texts()
}

// Items gives the items that a resource with those properties and that read stands for.
func (s Sibling) Items(properties, live *document.Node) []*document.Node {
	if s.Value != "" {
		return oneOrMany(cmp.Or(properties.Get(s.Value), live.Get(s.Value))) // AWS may have chosen it
	}
	item := document.NewObject()
	for _, name := range s.Key {
		value := properties.Get(name)
		if value == nil && slices.Contains(s.FilledIn, name) {
			value = live.Get(name)
		}
		if value != nil {
			item.Set(name, value)
		}
	}
	if len(item.Fields) == 0 || item.HasUnknown() {
		return nil
	}
	return []*document.Node{item}
}

// oneOrMany lists a scalar, or the scalars of a list.
func oneOrMany(n *document.Node) []*document.Node {
	if n.IsScalar() {
		return []*document.Node{n}
	}
	return slices.DeleteFunc(slices.Clone(n.Elements()), func(item *document.Node) bool { return !item.IsScalar() })
}
