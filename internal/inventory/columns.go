package inventory

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// NameProperty is the property that best names a resource of the type to
// people, or "" if there is none besides the identifier.
func NameProperty(t *schema.Type) string {
	noun := nounOf(t)
	name := pick(t, []string{"Name", noun + "Name", "DisplayName", "Title"}, func(property string) bool {
		stem, ok := strings.CutSuffix(property, "Name") // GroupName, for a SecurityGroup
		return ok && strings.HasSuffix(noun, stem)
	})
	if slices.Equal(identifierNames(t), []string{name}) {
		return ""
	}
	return name
}

// StatusProperty is the property that holds a resource's status, or "".
func StatusProperty(t *schema.Type) string {
	noun := nounOf(t)
	return pick(t, []string{"Status", "State", noun + "Status", noun + "State"}, func(property string) bool {
		return t.ReadOnly.Has(document.Path{property}) && (strings.HasSuffix(property, "Status") || strings.HasSuffix(property, "State"))
	})
}

// pick returns the first preferred property that can be shown in a cell, or
// else the first such property that fits.
func pick(t *schema.Type, preferred []string, fits func(property string) bool) string {
	shown := slices.DeleteFunc(t.Root().Names(), func(name string) bool {
		return !t.Root().Declared(name).Wants("string") || t.WriteOnly.Has(document.Path{name})
	})
	for _, want := range preferred {
		if i := slices.IndexFunc(shown, func(name string) bool { return strings.EqualFold(name, want) }); i >= 0 {
			return shown[i]
		}
	}
	if i := slices.IndexFunc(shown, fits); i >= 0 {
		return shown[i]
	}
	return ""
}

// nounOf is the last part of a type's name.
func nounOf(t *schema.Type) string { return t.Name[strings.LastIndex(t.Name, ":")+1:] }
