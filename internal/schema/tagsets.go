package schema

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// IsTags reports whether p holds the tags of the resource or of a part of it,
// as a list or a map. Tags that select other resources do not count.
func (t *Type) IsTags(p document.Path) bool {
	if len(p) == 0 {
		return false
	}
	name, own := p[len(p)-1], t.TagPath()
	if name == "Items" {
		return t.namesTags(p[:len(p)-1], own)
	}
	return t.namesTags(p, own) && t.Root().At(p).Declared("Items") == nil
}

func (t *Type) namesTags(p, own document.Path) bool {
	if len(p) == 0 {
		return false
	}
	name := p[len(p)-1]
	if (PathSet{own}).Has(p) || own == nil && len(p) == 1 && strings.HasSuffix(name, "Tags") {
		return true
	}
	return name == "Tags" && !slices.ContainsFunc(p, func(step string) bool {
		return slices.ContainsFunc([]string{"Filter", "Condition", "Select", "Criteri", "Expression", "Specification"}, func(word string) bool {
			return step != "TagSpecifications" && strings.Contains(step, word)
		})
	})
}

// TagMembers names the members that hold the key and the value in the items of a list of tags.
func (s *Shape) TagMembers() (key, value string) {
	item := s.Item()
	for _, pair := range [][2]string{{"TagKey", "TagValue"}, {"key", "value"}} {
		if item.Declared(pair[0]) != nil {
			return pair[0], pair[1]
		}
	}
	return "Key", "Value"
}
