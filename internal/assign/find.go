package assign

import (
	"fmt"
	"strconv"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Find returns the values of doc that a selector names. "*" stands for every item or member.
func Find(t *schema.Type, doc *document.Node, selector document.Selector) []*document.Node {
	return find(t, doc, nil, selector)
}

func find(t *schema.Type, n *document.Node, at document.Path, rest document.Selector) []*document.Node {
	if n == nil {
		return nil
	}
	if len(rest) == 0 {
		return []*document.Node{n}
	}
	var found []*document.Node
	if n.Is(document.List) {
		if t.IsTags(at) && startsWithTagKey(n, rest) {
			rest = matchTagKey(t.Root().At(at), rest)
		}
		for _, i := range matchingItems(n, rest[0]) {
			found = append(found, find(t, n.Items[i], at.Index(i), rest[1:])...)
		}
	}
	for _, f := range n.Fields {
		if step := rest[0]; !step.Match && (step.Name == f.Key || step.Name == "*") {
			found = append(found, find(t, f.Value, at.Key(f.Key), rest[1:])...)
		}
	}
	return found
}

// matchingItems lists the indexes of a list that a step names.
func matchingItems(list *document.Node, step document.Step) []int {
	var picked []int
	for i, item := range list.Items {
		if matches(step, i, item) {
			picked = append(picked, i)
		}
	}
	return picked
}

func matches(step document.Step, index int, item *document.Node) bool {
	if step.Match {
		member := item.Get(step.Name)
		return member.IsScalar() && member.Text == step.Value
	}
	return step.Name == "*" || step.Name == strconv.Itoa(index)
}

// startsWithTagKey reports whether the next step into a list of tags is a tag's key, as in
// Tags.env. Digits are a key too, as in Tags.2024, when they could not be an index.
func startsWithTagKey(list *document.Node, rest document.Selector) bool {
	step := rest[0]
	if step.Match || step.Name == "-" || step.Name == "*" {
		return false
	}
	index, err := strconv.Atoi(step.Name)
	if len(rest) > 1 {
		return err != nil && !rest[1].Match
	}
	return err != nil || index < 0 || index > len(list.Items)
}

// matchTagKey rewrites the env of Tags.env as [Key=env].
func matchTagKey(s *schema.Shape, rest document.Selector) document.Selector {
	key, _ := s.TagMembers()
	return append(document.Selector{{Name: key, Match: true, Value: rest[0].Name}}, rest[1:]...)
}

// Check refuses a selector that names a property which the type cannot have,
// and otherwise returns its path, with "*" for list items.
func Check(t *schema.Type, selector document.Selector) (document.Path, error) {
	s := t.Root()
	at := document.Path{}
	for _, step := range selector {
		picksItem := step.Match || step.Name == "*" || step.Name == "-" || document.IsInteger(step.Name)
		switch {
		case s.Wants("array") && (picksItem || t.IsTags(at)):
			s = s.Item()
			at = at.Key("*")
			if step.Match && len(s.Names()) > 0 && s.Member(step.Name) == nil {
				return nil, unknownProperty(t, s, at, step.Name)
			}
		case s.Wants("array") && !s.Wants("object"):
			return nil, fmt.Errorf("%s is a list: pick an item with [0], [*] or [Member=value]", at)
		case step.Name != "*" && len(s.Names()) > 0 && s.Member(step.Name) == nil:
			return nil, unknownProperty(t, s, at, step.Name)
		default:
			s = s.Member(step.Name)
			at = at.Key(step.Name)
		}
	}
	return at, nil
}

func unknownProperty(t *schema.Type, s *schema.Shape, at document.Path, name string) error {
	owner := t.Name
	if len(at) > 0 {
		owner = at.String()
	}
	if near, ok := diag.Nearest(name, s.Names()); ok {
		return fmt.Errorf("%s has no property %q; did you mean %q?", owner, name, near)
	}
	return fmt.Errorf("%s has no property %q", owner, name)
}
