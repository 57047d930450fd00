package schema

import (
	"cmp"
	"slices"

	"ccctl/internal/document"
)

// OwnTagPath is the list or map in which a user can tag a resource of the type, or nil.
func (t *Type) OwnTagPath() document.Path {
	path := t.TagPath()
	tagging := t.Document.Get("tagging")
	untaggable := cmp.Or(tagging, t.Document).Get("taggable").Scalar() == "false" // older schemas have it at the top
	if path == nil || untaggable || slices.Contains(path, "*") || !t.IsInput(path) {
		return nil
	}
	if t.Root().At(path).Declared("Items") != nil {
		return path.Key("Items")
	}
	return path
}

// CanUpdateTags reports whether a resource's tags can change after it is made.
func (t *Type) CanUpdateTags() bool {
	fixed := t.Document.Get("tagging").Get("tagUpdatable").Scalar() == "false"
	return !fixed && !t.Lacks(Update) && !t.CreateOnly.Covers(t.OwnTagPath())
}
