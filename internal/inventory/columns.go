package inventory

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// NameProperty is the property that best names a resource of the type to
// people, or "" if there is none besides the identifier.
func NameProperty(t *schema.Type) string {
	name := ownNameProperty(t)
	if slices.Equal(identifierNames(t), []string{name}) {
		return ""
	}
	return name
}

func ownNameProperty(t *schema.Type) string {
	noun := t.Noun()
	return pickProperty(t, []string{"Name", noun + "Name", "DisplayName", "Title"}, func(property string) bool {
		stem, ok := strings.CutSuffix(property, "Name") // GroupName, for a SecurityGroup
		return ok && strings.HasSuffix(noun, stem)
	})
}

// NamesOf lists what people may call a resource, the best first: its name property,
// its Name tag, and its identifier if the user chose that.
func NamesOf(t *schema.Type, r resource.Resource) []string {
	names := []string{r.Properties.Get(ownNameProperty(t)).Scalar(), tagsOf(t, r.Properties)["Name"]}
	if len(t.Identifier) == 1 && t.IsInput(t.Identifier[0]) {
		names = append(names, r.Identifier)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// StatusProperty is the property that holds a resource's status, or "".
func StatusProperty(t *schema.Type) string {
	noun := t.Noun()
	return pickProperty(t, []string{"Status", "State", noun + "Status", noun + "State"}, func(property string) bool {
		statusLike := strings.HasSuffix(property, "Status") || strings.HasSuffix(property, "State")
		return statusLike && t.ReadOnly.Has(document.Path{property})
	})
}

// ColumnCandidates lists a type's properties in the order in which they are
// likely to say something about a resource: choices, required ones, the rest.
func ColumnCandidates(t *schema.Type) []string {
	rank := func(name string) int {
		switch {
		case len(t.Root().Declared(name).Enum()) > 0:
			return 0
		case t.Root().Requires(name):
			return 1
		}
		return 2
	}
	identifier := identifierNames(t)
	names := slices.DeleteFunc(t.Root().Names(), func(name string) bool { return slices.Contains(identifier, name) })
	slices.SortStableFunc(names, func(a, b string) int { return rank(a) - rank(b) })
	return names
}

// pickProperty returns the first preferred property that can be shown in a cell, or
// else the first such property that fits.
func pickProperty(t *schema.Type, preferred []string, fits func(property string) bool) string {
	candidates := slices.DeleteFunc(t.Root().Names(), func(name string) bool {
		return !t.Root().Declared(name).Wants("string") || t.WriteOnly.Has(document.Path{name})
	})
	for _, want := range preferred {
		if i := slices.IndexFunc(candidates, func(name string) bool { return strings.EqualFold(name, want) }); i >= 0 {
			return candidates[i]
		}
	}
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		return candidates[i]
	}
	return ""
}

// Select returns the value at a PATH, or nil. A name that is applied to a list
// of tags picks that tag, and property names match in any letter case.
func Select(n *document.Node, selector document.Selector) *document.Node {
	for depth, step := range selector {
		switch {
		case step.Match:
			i := slices.IndexFunc(n.Elements(), func(item *document.Node) bool {
				return item.Get(step.Name).Scalar() == step.Value
			})
			n = n.Find(document.Path{}.Index(i))
		case n.Is(document.List) && !document.IsInteger(step.Name):
			tags := map[string]string{}
			collectTags(n, tags)
			n = nil
			if value, ok := tags[step.Name]; ok {
				n = document.NewString(value)
			}
		case depth == 0 && n.Get(step.Name) == nil:
			i := slices.IndexFunc(n.Keys(), func(key string) bool { return strings.EqualFold(key, step.Name) })
			if i < 0 {
				return nil
			}
			n = n.Fields[i].Value
		default:
			n = n.Find(document.Path{step.Name})
		}
	}
	return n
}
