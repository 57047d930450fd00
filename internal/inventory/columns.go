package inventory

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// NameProperty is the property that best names a resource of the type to people, or "".
func NameProperty(t *schema.Type) string {
	noun := t.Noun()
	return pickProperty(t, []string{"Name", noun + "Name", "DisplayName", "Title"}, func(property string) bool {
		stem, ok := strings.CutSuffix(property, "Name") // GroupName, for a SecurityGroup
		return ok && strings.HasSuffix(noun, stem)
	})
}

// NameReader returns what lists the names that people may call a resource of the type by, the best
// first: its name property, its Name tag, and its identifier if the user chose that.
func NameReader(t *schema.Type) func(resource.Resource) []string {
	property, tags := NameProperty(t), tagPath(t)
	chosenByUser := len(t.Identifier) == 1 && t.IsInput(t.Identifier[0])
	return func(r resource.Resource) []string {
		names := []string{r.Properties.Get(property).Scalar(), tagsAt(tags, r.Properties)["Name"]}
		if chosenByUser {
			names = append(names, r.Identifier)
		}
		return slices.DeleteFunc(names, func(name string) bool { return name == "" })
	}
}

// StatusProperty is the property that holds a resource's status, or "".
func StatusProperty(t *schema.Type) string {
	noun := t.Noun()
	return pickProperty(t, []string{"Status", "State", noun + "Status", noun + "State"}, func(property string) bool {
		statusLike := strings.HasSuffix(property, "Status") || strings.HasSuffix(property, "State")
		return statusLike && t.ReadOnly.Has(document.Path{property})
	})
}

// TellingFields picks a few short properties that say something about these resources,
// besides their name and status: those that users set, and if there is room some that AWS did.
func TellingFields(t *schema.Type, resources []resource.Resource) (set, generated []Field) {
	const mostSet, leastInAll = 4, 3
	shown := append(identifierNames(t), NameProperty(t), StatusProperty(t))
	ranks := map[string]int{}
	var names []string
	for _, name := range t.Root().Names() {
		if rank, ok := rankProperty(t, name, resources); ok && !slices.Contains(shown, name) {
			ranks[name] = rank
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return ranks[a] - ranks[b] })
	for _, name := range names {
		of := func(r resource.Resource) *document.Node { return r.Properties.Get(name) }
		field := Field{Name: name, Of: of, NeedsRead: true}
		if t.IsInput(document.Path{name}) {
			set = append(set, field)
		} else {
			generated = append(generated, field)
		}
	}
	room := max(leastInAll-len(set), 0)
	return set[:min(len(set), mostSet)], generated[:min(len(generated), room)]
}

// rankProperty is lower for a property that is likelier to be the user's own choice, since a read does not
// tell that from what AWS filled in. It is not ok for one that has only defaults, or is too long for a cell.
func rankProperty(t *schema.Type, name string, resources []resource.Resource) (rank int, ok bool) {
	const longest = 40
	const required, varies, same, flag = 0, 1, 2, 3
	path := document.Path{name}
	rank = same
	for _, r := range resources {
		value := r.Properties.Get(name)
		text := value.Scalar()
		if len(text) > longest {
			return 0, false
		}
		isBlank := slices.Contains([]string{"", "false", "0", r.Identifier}, text)
		ok = ok || !isBlank && !t.IsDefault(path, value)
		if text != resources[0].Properties.Get(name).Scalar() {
			rank = varies
		}
	}
	switch {
	case t.Root().Requires(name):
		rank = required
	case rank == same && t.Root().Declared(name).Wants("boolean"):
		rank = flag
	}
	return rank, ok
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
