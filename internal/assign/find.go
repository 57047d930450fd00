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
		rest = tagSteps(t.IsTags(at), t.Root().At(at), n, rest, true)
		for _, i := range items(n, rest[0]) {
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

// items lists the indexes of a list that a step names.
func items(list *document.Node, step document.Step) []int {
	var picked []int
	for i, item := range list.Items {
		member := item.Get(step.Name)
		if step.Match && member.IsScalar() && member.Text == step.Value || !step.Match && (step.Name == "*" || step.Name == strconv.Itoa(i)) {
			picked = append(picked, i)
		}
	}
	return picked
}

// Check refuses a selector that names a property which the type cannot have,
// and otherwise returns its path, with "*" for list items.
func Check(t *schema.Type, selector document.Selector) (document.Path, error) {
	s, at := t.Root(), document.Path{}
	for _, step := range selector {
		switch {
		case s.Wants("array") && (step.Match || step.Name == "*" || step.Name == "-" || document.IsInteger(step.Name) || t.IsTags(at)):
			s, at = s.Item(), at.Key("*")
			if step.Match && len(s.Names()) > 0 && s.Member(step.Name) == nil {
				return nil, unknown(t, s, at, step.Name)
			}
		case s.Wants("array") && !s.Wants("object"):
			return nil, fmt.Errorf("%s is a list: pick an item with [0], [*] or [Member=value]", at)
		case step.Name != "*" && len(s.Names()) > 0 && s.Member(step.Name) == nil:
			return nil, unknown(t, s, at, step.Name)
		default:
			s, at = s.Member(step.Name), at.Key(step.Name)
		}
	}
	return at, nil
}

func unknown(t *schema.Type, s *schema.Shape, at document.Path, name string) error {
	owner := t.Name
	if len(at) > 0 {
		owner = at.String()
	}
	if near, ok := diag.Nearest(name, s.Names()); ok {
		return fmt.Errorf("%s has no property %q; did you mean %q?", owner, name, near)
	}
	return fmt.Errorf("%s has no property %q", owner, name)
}
