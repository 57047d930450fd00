package schema

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/spec"
)

// IsTags reports whether p holds the tags of the resource or of a part of it,
// as a list or a map. Tags that select other resources do not count.
func (t *Type) IsTags(p document.Path) bool {
	if len(p) == 0 {
		return false
	}
	tagPath := t.TagPath()
	if p[len(p)-1] == "Items" {
		return t.isTagProperty(p[:len(p)-1], tagPath)
	}
	return t.isTagProperty(p, tagPath) && t.Root().At(p).Declared("Items") == nil
}

func (t *Type) isTagProperty(p, tagPath document.Path) bool {
	if len(p) == 0 {
		return false
	}
	name := p[len(p)-1]
	if (PathSet{tagPath}).Has(p) {
		return true
	}
	if tagPath == nil && len(p) == 1 {
		// Neither the schema nor the spec marks the tags that a resource hands on, as a repository template does.
		return strings.HasSuffix(name, "Tags")
	}
	return name == "Tags" && !slices.ContainsFunc(p, selectsResources)
}

// selectsResources reports whether a property's name says that the tags under it pick other resources.
func selectsResources(name string) bool {
	words := []string{"Filter", "Condition", "Select", "Criteri", "Expression", "Specification"}
	inName := func(word string) bool { return strings.Contains(name, word) }
	return name != "TagSpecifications" && slices.ContainsFunc(words, inName)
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

// tagPathInSpec is the tag property that the service spec names, or nil.
func (t *Type) tagPathInSpec() document.Path {
	// Asking the spec means decompressing it, which most types without tags are spared.
	candidates := slices.DeleteFunc(t.Document.Get("properties").Keys(), func(name string) bool {
		return !strings.Contains(name, "Tags")
	})
	if len(candidates) == 0 {
		return nil
	}
	if name := spec.For(t.Name).Tags().Property; slices.Contains(candidates, name) {
		return document.Path{name}
	}
	return nil
}
