package validate

import (
	"slices"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// reservedTag is a tag whose key starts with aws:, which no request may set.
type reservedTag struct {
	path document.Path
	key  string
	at   diag.Range
}

func isReservedKey(key string) bool {
	const prefix = "aws:"
	return len(key) >= len(prefix) && strings.EqualFold(key[:len(prefix)], prefix)
}

// reservedTagsIn lists those that the list or map at p holds, if it is one of tags.
func (s *subject) reservedTagsIn(p document.Path, n *document.Node) []reservedTag {
	if n.IsScalar() || !s.t.IsTags(p) {
		return nil
	}
	var tags []reservedTag
	member, _ := s.shape.At(p).TagMembers()
	for i, item := range n.Items {
		if key := item.Get(member); isReservedKey(key.Scalar()) {
			tags = append(tags, reservedTag{p.Key(strconv.Itoa(i)), key.Masked().Text, key.At})
		}
	}
	for _, f := range n.Fields {
		if isReservedKey(f.Key) {
			tags = append(tags, reservedTag{p.Key(f.Key), f.Key, f.At})
		}
	}
	return tags
}

// dropReservedTags takes AWS's own tags out of a whole request. An update's planner passes over them by itself.
func (s *subject) dropReservedTags(request *document.Node) {
	var tags []reservedTag
	request.Walk(func(p document.Path, n *document.Node) bool {
		tags = append(tags, s.reservedTagsIn(p, n)...)
		return true
	})
	if len(tags) == 0 {
		return
	}
	if !s.opts.CheckOnly {
		s.forgetFindingsIn(tags)
	}
	if s.opts.Partial {
		return
	}
	for _, tag := range slices.Backward(tags) {
		s.remove(request, tag.path)
		warning := diag.Warningf(tag.at, "the tag %s belongs to AWS, so it is left out of a create", shorten(tag.key))
		s.report(tag.path, warning.WithHint("remove it: only AWS can set a key that starts with aws:"))
	}
}

// forgetFindingsIn drops what the schema has against tags that are not sent.
func (s *subject) forgetFindingsIn(tags []reservedTag) {
	s.findings = slices.DeleteFunc(s.findings, func(f diag.Finding) bool {
		p, _ := document.ParsePointer(f.Path)
		return slices.ContainsFunc(tags, func(tag reservedTag) bool { return p.HasPrefix(tag.path) })
	})
}

// remove deletes a tag, and then its list or map if that is left empty and may be left out.
func (s *subject) remove(root *document.Node, p document.Path) {
	parentPath, last := p[:len(p)-1], p[len(p)-1]
	parent := root.Find(parentPath)
	if i, err := strconv.Atoi(last); err == nil {
		parent.Items = slices.Delete(parent.Items, i, i+1)
	} else {
		parent.Delete(last)
	}
	ownerPath, name := parentPath[:len(parentPath)-1], parentPath[len(parentPath)-1]
	if len(parent.Items)+len(parent.Fields) == 0 && !s.shape.At(ownerPath).Requires(name) {
		root.Find(ownerPath).Delete(name)
	}
}
