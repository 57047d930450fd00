package spec

import (
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"ccctl/schemas"
	"ccctl/schemas/pack"
)

// The embedded pack holds blocks of neighbouring types, which compress a third
// better than single types do. A block is named after its last type. Each of
// its lines holds a type's name, a tab and its Facts.

var (
	types  sync.Map // from a name in lower case to its *Type, which may be nil
	blocks sync.Map // from a block's name to a function that decompresses it once
)

// For returns the facts for a full type name in any letter case, or nil if the spec lacks the type.
func For(typeName string) *Type {
	key := strings.ToLower(typeName)
	t, ok := types.Load(key)
	if !ok {
		t, _ = types.LoadOrStore(key, load(key))
	}
	return t.(*Type)
}

func load(lowerName string) *Type {
	all := blockEntries()
	i, _ := slices.BinarySearchFunc(all, lowerName, func(e pack.Entry, name string) int {
		return strings.Compare(strings.ToLower(e.Name), name)
	})
	if i == len(all) {
		return nil
	}
	for line := range strings.Lines(read(all[i].Name)) {
		name, facts, _ := strings.Cut(line, "\t")
		if !strings.EqualFold(name, lowerName) {
			continue
		}
		t := &Type{name: name}
		if err := json.Unmarshal([]byte(facts), &t.facts); err != nil {
			return nil
		}
		return t
	}
	return nil
}

// Mentioning lists the types with a description, of their own or of a property
// at any depth, in which a word starts with text, in any letter case. It reads the whole spec.
func Mentioning(text string) []string {
	text = strings.ToLower(text)
	var names []string
	for _, block := range blockEntries() {
		for line := range strings.Lines(read(block.Name)) {
			name, facts, _ := strings.Cut(line, "\t")
			// Decoding takes the time, so the stored text is searched first.
			if strings.Contains(strings.ToLower(facts), text) && For(name).mentions(text) {
				names = append(names, name)
			}
		}
	}
	return names
}

func (t *Type) mentions(lowerText string) bool {
	if t == nil {
		return false
	}
	for _, members := range slices.Concat([]map[string]Property{t.facts.Properties}, t.facts.Objects) {
		for _, property := range members {
			if Mentions(property.Description, lowerText) {
				return true
			}
		}
	}
	return Mentions(t.facts.Description, lowerText)
}

// Mentions reports whether a word of a description starts with text, in any letter case.
func Mentions(description, text string) bool {
	description = strings.ToLower(description)
	text = strings.ToLower(text)
	for i := range description {
		startsWord := i == 0 || description[i-1] < 'a' || description[i-1] > 'z'
		if startsWord && strings.HasPrefix(description[i:], text) {
			return true
		}
	}
	return false
}

// blockEntries and read hide errors, since a test opens all that is embedded.
func blockEntries() []pack.Entry {
	embedded, err := schemas.Spec()
	if err != nil {
		return nil
	}
	return embedded.Entries[1:] // ARNTable sorts first
}

func read(name string) string {
	once, _ := blocks.LoadOrStore(name, sync.OnceValue(func() string { return decompress(name) }))
	return once.(func() string)()
}

func decompress(name string) string {
	embedded, err := schemas.Spec()
	if err != nil {
		return ""
	}
	entry, _ := embedded.Find(name)
	text, _ := embedded.Read(entry)
	return text
}
