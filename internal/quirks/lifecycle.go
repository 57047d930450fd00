package quirks

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

//go:embed lifecycle.yaml
var lifecycleData []byte

// Cause is a reason for a write to fail that passes by itself.
type Cause string

// The causes. lifecycle.yaml describes each.
const (
	RoleNotReady Cause = "role-not-ready"
	InUse        Cause = "in-use"
	ParentBusy   Cause = "parent-busy"
	NameNotFree  Cause = "name-not-free"
)

type lifecycleFile struct {
	Failures []struct {
		Cause Cause
		Why   string
		Texts []string
	}
	DeleteAfter       []struct{ Why, Types, After string }  `yaml:"deleteAfter"`
	LostWithParent    []struct{ Why, Types string }         `yaml:"lostWithParent"`
	SnapshotByDefault []struct{ Why, Types, Unless string } `yaml:"snapshotByDefault"`
	Attached          []attachedEntry
	Handles           []placeEntry
	MovedByAWS        []placeEntry `yaml:"movedByAWS"`
	Credentials       []placeEntry
	Names             struct {
		Parents    string
		Exceptions []struct {
			Why, Types, Within string
			Repeats            bool
		}
	}
}

// lifecycle is parsed on first use. A test keeps the file valid.
var lifecycle = sync.OnceValue(func() lifecycleFile {
	var file lifecycleFile
	if err := yaml.Unmarshal(lifecycleData, &file); err != nil {
		panic(err)
	}
	return file
})

// ListsType reports whether a type matches one of the patterns, which are separated by spaces and leave out "AWS::".
func ListsType(patterns, typeName string) bool {
	short, isAWS := strings.CutPrefix(typeName, "AWS::")
	return isAWS && matchesAny(patterns, short)
}

func matchesAny(patterns, name string) bool {
	return Patterns(strings.Fields(patterns)).Match(name)
}

// Explains reports whether a failure's message is one that the cause gives.
func (c Cause) Explains(message string) bool {
	message = strings.ToLower(message)
	for _, entry := range lifecycle().Failures {
		inMessage := func(text string) bool { return strings.Contains(message, text) }
		if entry.Cause == c && slices.ContainsFunc(entry.Texts, inMessage) {
			return true
		}
	}
	return false
}

// DeleteAfter lists the types whose resources must be deleted before one of this type, though no reference says so.
func DeleteAfter(typeName string) []string {
	var types []string
	for _, entry := range lifecycle().DeleteAfter {
		if ListsType(entry.Types, typeName) {
			for _, short := range strings.Fields(entry.After) {
				types = append(types, "AWS::"+short)
			}
		}
	}
	return types
}

// MayBeLostWithParent reports whether a retained resource of the type may be given up when its parent is deleted.
func MayBeLostWithParent(typeName string) bool {
	for _, entry := range lifecycle().LostWithParent {
		if ListsType(entry.Types, typeName) {
			return true
		}
	}
	return false
}

// SnapshotsByDefault reports whether CloudFormation gives a resource with no DeletionPolicy the policy Snapshot.
func SnapshotsByDefault(typeName string, properties *document.Node) bool {
	for _, entry := range lifecycle().SnapshotByDefault {
		if ListsType(entry.Types, typeName) && properties.Get(entry.Unless) == nil {
			return true
		}
	}
	return false
}

// IsOwnName reports whether a property is called as the name of the type's resources is, like QueueName.
func IsOwnName(t *schema.Type, property string) bool {
	stem, isName := strings.CutSuffix(strings.ToLower(property), "name")
	return isName && strings.HasSuffix(strings.ToLower(t.Noun()), stem)
}

// UniqueName gives the properties that no two resources of the type have all
// alike: its create-only name, then those that say whose child it is. It is nil
// for a type with no such name.
func UniqueName(t *schema.Type) []string {
	var name, parents []string
	for _, p := range t.CreateOnly {
		switch {
		case len(p) > 1 || t.ReadOnly.Has(p):
		case name == nil && IsOwnName(t, p[0]):
			name = []string{p[0]}
		case matchesAny(lifecycle().Names.Parents, p[0]) || schema.PathSet(t.Identifier).Has(p):
			parents = append(parents, p[0])
		}
	}
	for _, entry := range lifecycle().Names.Exceptions {
		if !ListsType(entry.Types, t.Name) {
			continue
		}
		if entry.Repeats {
			return nil
		}
		parents = strings.Fields(entry.Within)
	}
	if name == nil {
		return nil
	}
	return append(name, parents...)
}

// NameKey is the same text for two sets of properties exactly when they agree
// in UniqueName. It is "" when there is no name, or any of it is not known yet.
func NameKey(t *schema.Type, properties *document.Node) string {
	names := UniqueName(t)
	if len(names) == 0 || properties.Get(names[0]).Scalar() == "" {
		return ""
	}
	key := document.NewList()
	for _, name := range names {
		key.Items = append(key.Items, properties.Get(name))
	}
	if key.HasUnknown() {
		return ""
	}
	return key.Canonical()
}
