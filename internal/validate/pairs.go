package validate

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// warnRepeatedNames looks for one name twice in a list of names and values, which uniqueItems lets pass.
func (s *subject) warnRepeatedNames(p document.Path, list *document.Node) {
	if len(list.Items) < 2 || list.Items[0].IsScalar() {
		return
	}
	members := s.namingMembers(p)
	if len(members) == 0 {
		return
	}
	first := map[string]int{}
	for i, item := range list.Items {
		name := document.NewList()
		for _, member := range members {
			name.Items = append(name.Items, item.Get(member))
		}
		shown := slices.IndexFunc(name.Items, (*document.Node).IsScalar)
		if shown < 0 || name.HasUnknown() {
			continue
		}
		earlier, repeated := first[name.JSON()]
		if !repeated {
			first[name.JSON()] = i
			continue
		}
		if s.isReported(p) && document.Equal(item, list.Items[earlier]) {
			continue // as a duplicate item
		}
		key := name.Items[shown]
		text := quote(key)
		if key.HasMark() && !s.opts.ShowSecrets {
			text = diag.Mask
		}
		const format = "%s has the %s %s twice, in items [%d] and [%d]"
		s.report(p, diag.Warningf(key.At, format, p, members[shown], text, earlier, i).
			WithHint("keep one: the service may refuse both, or drop either"))
	}
}

func (s *subject) isReported(p document.Path) bool {
	pointer := p.Pointer()
	return slices.ContainsFunc(s.findings, func(f diag.Finding) bool {
		return f.Path == pointer && f.Severity == diag.Error
	})
}

// namingMembers gives the members that name an item of the list at p, if its items are names and values.
func (s *subject) namingMembers(p document.Path) []string {
	const mostMembers = 4 // a larger item is a thing of its own, which merely has a name and a value
	shape := s.shape.At(p)
	if s.t.IsTags(p) {
		key, _ := shape.TagMembers()
		return []string{key}
	}
	members := shape.Item().Names()
	names := endingIn(members, "key", "name")
	if len(members) > mostMembers || len(names) == 0 || len(endingIn(members, "value", "valuefrom")) == 0 {
		return nil
	}
	if quirks.NamesMayRepeat(ownName(p), members) {
		return nil
	}
	for _, member := range members {
		if quirks.IsPartOfName(member) {
			names = append(names, member)
		}
	}
	return names
}

func endingIn(names []string, suffixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		ends := func(suffix string) bool { return strings.HasSuffix(strings.ToLower(name), suffix) }
		return !slices.ContainsFunc(suffixes, ends)
	})
}

// ownName is the key of the value at p, or of the list that holds it.
func ownName(p document.Path) string { return strings.Join(lastNames(p, 1), "") }

// lastNames gives up to count keys from the end of a path, without its indexes.
func lastNames(p document.Path, count int) []string {
	names := slices.DeleteFunc(slices.Clone(p), document.IsInteger)
	return names[max(len(names)-count, 0):]
}
