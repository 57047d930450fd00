package quirks

import (
	"maps"
	"slices"

	"ccctl/internal/document"
)

// attachedEntry is a type whose resources only link or configure others. lifecycle.yaml describes the fields.
type attachedEntry struct {
	Why, Type  string
	To, Unless map[string]string
}

// AttachedTypes lists the types whose resources may be attached to one of this type.
func AttachedTypes(typeName string) []string {
	var types []string
	isOwner := func(owner string) bool { return ListsType(owner, typeName) }
	for _, entry := range lifecycle().Attached {
		if slices.ContainsFunc(slices.Collect(maps.Values(entry.To)), isOwner) {
			types = append(types, "AWS::"+entry.Type)
		}
	}
	return types
}

// IsOnlyAttachedTo reports whether a resource is attached to something, and to nothing but the chosen resources.
func IsOnlyAttachedTo(typeName string, read *document.Node, isChosen func(typeName, id string) bool) bool {
	i := slices.IndexFunc(lifecycle().Attached, func(entry attachedEntry) bool { return ListsType(entry.Type, typeName) })
	if i < 0 {
		return false
	}
	entry := lifecycle().Attached[i]
	for property, value := range entry.Unless {
		if read.Get(property).Scalar() == value {
			return false
		}
	}
	attached := false
	for property, owner := range entry.To {
		id := read.Get(property).Scalar()
		if id != "" && !isChosen("AWS::"+owner, id) {
			return false
		}
		attached = attached || id != ""
	}
	return attached
}
