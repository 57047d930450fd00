// Package facts holds what the sandbox knows of the services behind the types, for the faults that imitate them.
// The planner keeps its own facts, so that one mistake cannot be made on both sides and pass.
package facts

import (
	"embed"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"ccctl/internal/document"
)

//go:embed *.yaml
var files embed.FS

// Facts is the entries of every data file. The head of each file describes its sections.
type Facts struct {
	Mentions    []Mention
	Aliases     []Alias
	InUse       []Refusal
	Indirect    []Indirect
	Lingering   []Lingering
	BusyParents []BusyParent

	Principals []Principal
	RoleChecks []Refusal

	Names      []Name
	OtherNames []OtherName

	Unsupported []struct{ Entry }

	Siblings []Sibling

	Defaults []Default
	Padding  []Padding
	Rewrites []Rewrite
}

// Entry is what every fact has: the types that it holds for, which may end in *, and its reason with the evidence.
type Entry struct {
	Types []string
	Why   string
}

func (e Entry) holdsFor(typeName string) bool {
	return slices.ContainsFunc(e.Types, func(pattern string) bool {
		matches, _ := path.Match(pattern, typeName) // a test checks the patterns
		return matches
	})
}

// Failure is how a request ends. In the message, {id} stands for the resource that the failure is about.
type Failure struct{ Code, Message string }

// About fills in the message.
func (f Failure) About(id string) string { return strings.ReplaceAll(f.Message, "{id}", id) }

// Seconds is a time in a data file.
type Seconds int

// Duration converts it.
func (s Seconds) Duration() time.Duration { return time.Duration(s) * time.Second }

// Refusal is the failure that a type gives.
type Refusal struct {
	Entry
	Failure
}

// Mention lists the endings of the keys under which naming a resource does not hold on to it.
type Mention struct {
	Entry
	Keys []string
}

// Alias adds to the ways in which others refer to a type.
type Alias struct {
	Entry
	Attributes []string // its properties that identify it anywhere
	Keys       []string // the endings of the keys under which any service gives its name
}

// Indirect is a chain of references that keeps a resource from being deleted.
type Indirect struct {
	Refusal
	When    string   // a property that the resource must have
	From    string   // its property that names the start of the chain
	Through []string // types, of which each refers to the one before
}

// Lingering is a property whose references outlast their resource.
type Lingering struct {
	Entry
	Property string
	Seconds  Seconds
}

// BusyParent is a parent that takes one write at a time.
type BusyParent struct {
	Refusal
	Property string
}

// Principal is a type that other services cannot use at once.
type Principal struct {
	Entry
	Key     string // a word in the keys under which others use it
	Seconds Seconds
}

// Name is a set of properties that no two resources of a type may share.
type Name struct {
	Refusal
	Properties []string
	Seconds    Seconds // if set, the name is refused for this long after a delete
}

// OtherName is a property that stands for the identifier of a resource that has no value for Unless.
type OtherName struct {
	Entry
	Property, Unless string
}

// Sibling is a type whose resources show as items in a list of their parent.
type Sibling struct {
	Entry              // of the parent
	List, From, Parent string
	Value              string
	Key, Others        []string
}

// Default is what AWS adds to an object.
type Default struct {
	Entry
	At        []string // JSON pointers; none is the resource itself
	When, Add *document.Node
	Unless    []string
}

// Padding is the settings that AWS adds to a list of Key and Value.
type Padding struct {
	Entry
	List string
	Add  *document.Node
}

// Rewrite is another form in which AWS gives a value back.
type Rewrite struct {
	Entry
	At     []string // JSON pointers
	As     Form
	Text   string
	Values map[string]string
}

// Form is how a value is rewritten.
type Form string

// The forms, which respell.yaml describes.
const (
	AsLower    Form = "lower"
	AsUpper    Form = "upper"
	AsListed   Form = "listed"
	AsARN      Form = "arn"
	AsName     Form = "name"
	AsSuffixed Form = "suffixed"
	AsText     Form = "text"
	AsObject   Form = "object"
	AsIndented Form = "indented"
	AsPolicy   Form = "policy"
)

// All returns every fact. The files are parsed on first use, and a test keeps them valid.
var All = sync.OnceValue(func() *Facts {
	all := &Facts{}
	entries, _ := files.ReadDir(".") // an embedded folder can be read
	for _, entry := range entries {
		if err := all.read(entry.Name()); err != nil {
			panic(fmt.Sprintf("%s: %v", entry.Name(), err))
		}
	}
	return all
})

func (f *Facts) read(name string) error {
	text, err := files.ReadFile(name)
	if err != nil {
		return err
	}
	docs, problems := document.Parse(name, text)
	if len(problems) > 0 {
		return problems
	}
	decoder := json.NewDecoder(strings.NewReader(docs[0].JSON()))
	decoder.DisallowUnknownFields()
	return decoder.Decode(f)
}

// Of returns the facts that hold for a type, in the order of their files.
func Of(typeName string) *Facts {
	all := All()
	return &Facts{
		Mentions:    only(all.Mentions, typeName),
		Aliases:     only(all.Aliases, typeName),
		InUse:       only(all.InUse, typeName),
		Indirect:    only(all.Indirect, typeName),
		Lingering:   only(all.Lingering, typeName),
		BusyParents: only(all.BusyParents, typeName),
		Principals:  only(all.Principals, typeName),
		RoleChecks:  only(all.RoleChecks, typeName),
		Names:       only(all.Names, typeName),
		Unsupported: only(all.Unsupported, typeName),
		OtherNames:  only(all.OtherNames, typeName),
		Siblings:    only(all.Siblings, typeName),
		Defaults:    only(all.Defaults, typeName),
		Padding:     only(all.Padding, typeName),
		Rewrites:    only(all.Rewrites, typeName),
	}
}

func only[E interface{ holdsFor(string) bool }](entries []E, typeName string) (kept []E) {
	for _, e := range entries {
		if e.holdsFor(typeName) {
			kept = append(kept, e)
		}
	}
	return kept
}
