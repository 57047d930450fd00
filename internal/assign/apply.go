package assign

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Result is a document after its edits.
type Result struct {
	Document *document.Node
	Written  []document.Path // where values were set
	Copied   *document.Node  // what was taken from the live resource, before it was edited
}

// Apply makes the edits, in order, on a copy of doc, which may be nil.
//
// For a create, live is nil. For an update it holds the writable live values:
// a list, a set of tags or free-form JSON stands only as a whole, so an edit
// inside one that doc lacks starts from the live one, and --unset leaves a null
// for the planner. The error is a diag.List.
func Apply(t *schema.Type, doc, live *document.Node, edits []Edit) (Result, error) {
	a := applier{t: t, updating: live != nil, Result: Result{Document: doc.Clone(), Copied: document.NewObject()}}
	if doc == nil {
		a.Document = document.NewObject()
	}
	var problems diag.List
	for _, a.edit = range edits {
		_, err := a.enter(a.Document, live, t.Root(), nil, a.edit.Selector, false)
		var found diag.List
		if errors.As(err, &found) {
			problems = append(problems, found...)
		} else if err != nil {
			problems = append(problems, diag.Errorf(diag.Range{}, "%s: %v", a.edit.Label, err))
		}
	}
	return a.Result, problems.Err()
}

type applier struct {
	Result
	t        *schema.Type
	edit     Edit
	updating bool
}

// enter applies the rest of the selector to n and returns what takes its place.
// Under whole, an absent member is a removed one, so no null is needed.
func (a *applier) enter(n, live *document.Node, s *schema.Shape, at document.Path, rest document.Selector, whole bool) (*document.Node, error) {
	if len(rest) == 0 {
		a.Written = append(a.Written, at)
		if s == nil && a.t.IsTags(at[:len(at)-1]) {
			s = &schema.Shape{Types: []string{"string"}} // some schemas call their tags just an object
		}
		return a.edit.value(s, at)
	}
	tags := a.t.IsTags(at)
	opaque := len(at) > 0 && (s.IsFreeForm() || s.Wants("string"))
	if n == nil && live != nil && (tags || opaque || live.Is(document.List)) {
		n = live.Clone()
		a.Copied.SetAt(at, live)
	}
	if n == nil && a.edit.unset && (!a.updating || isList(s, rest[0]) || tags || opaque || whole) {
		return nil, nil
	}
	if n == nil || n.Is(document.Null) {
		if n = document.NewObject(); isList(s, rest[0]) {
			n = document.NewList()
		}
	}
	switch {
	case n.Is(document.List):
		return n, a.enterList(n, s, at, tagSteps(tags, s, n, rest, a.edit.unset), whole || tags || opaque)
	case n.Is(document.Object):
		return n, a.enterObject(n, live, s, at, rest, whole || tags || opaque)
	}
	inner, err := document.ParseJSON(n.Text)
	if err != nil || !n.Is(document.String) || !inner.Is(document.Object) && !inner.Is(document.List) {
		return nil, fmt.Errorf("%s is a %s, with nothing inside it", at, n.Kind)
	}
	inner, err = a.enter(inner, nil, nil, at, rest, true)
	return document.NewString(inner.JSON()), err
}

func isList(s *schema.Shape, next document.Step) bool {
	if len(s.TypeNames()) > 0 && !s.IsFreeForm() {
		return s.Wants("array")
	}
	return next.Match || next.Name == "0" || next.Name == "-"
}

func (a *applier) enterObject(n, live *document.Node, s *schema.Shape, at document.Path, rest document.Selector, whole bool) error {
	step := rest[0]
	if step.Match {
		return fmt.Errorf("%s is not a list, so [%s=%s] picks nothing", named(at), step.Name, step.Value)
	}
	if a.edit.unset && len(rest) == 1 {
		if n.Delete(step.Name); a.updating && !whole {
			n.Set(step.Name, &document.Node{Kind: document.Null})
		}
		return nil
	}
	child, err := a.enter(n.Get(step.Name), live.Get(step.Name), s.Member(step.Name), at.Key(step.Name), rest[1:], whole)
	if err == nil && child != nil {
		n.Set(step.Name, child)
	}
	return err
}

func (a *applier) enterList(n *document.Node, s *schema.Shape, at document.Path, rest document.Selector, whole bool) error {
	picked, err := a.pick(n, s, at, rest[0], len(rest) == 1)
	if err != nil {
		return err
	}
	for _, i := range slices.Backward(picked) {
		if a.edit.unset && len(rest) == 1 {
			n.Items = slices.Delete(n.Items, i, i+1)
			continue
		}
		item, err := a.enter(n.Items[i], nil, s.Item(), at.Index(i), rest[1:], whole)
		if err != nil {
			n.Items = slices.DeleteFunc(n.Items, func(item *document.Node) bool { return item == nil })
			return err
		}
		if step := rest[0]; step.Match && item.Is(document.Object) && n.Items[i].Get(step.Name) != nil && len(rest) == 1 && item.Get(step.Name) == nil {
			item.Set(step.Name, n.Items[i].Get(step.Name))
		}
		n.Items[i] = item
	}
	return nil
}

// pick finds the items that a step names, and appends one where the step asks for a new one.
func (a *applier) pick(n *document.Node, s *schema.Shape, at document.Path, step document.Step, last bool) ([]int, error) {
	picked, end := items(n, step), len(n.Items)
	switch {
	case len(picked) > 1 && step.Match:
		return nil, fmt.Errorf("%d items of %s have %s=%s; pick one by its index", len(picked), at, step.Name, step.Value)
	case len(picked) > 0 || step.Name == "*" || step.Match && a.edit.unset && last:
		return picked, nil
	case step.Match:
		// A mistyped key must not add a half-made item to a live list.
		if pair := len(s.Item().Names()) <= 2 || a.t.IsTags(at); a.edit.unset || a.updating && !pair && !last {
			return nil, fmt.Errorf("no item of %s has %s=%s", at, step.Name, step.Value)
		}
		key, problems := s.Item().Member(step.Name).Conform(document.NewString(step.Value), at.Index(end).Key(step.Name))
		n.Items = append(n.Items, document.NewObject(document.Field{Key: step.Name, Value: key}))
		return []int{end}, problems.Err()
	case !a.edit.unset && (step.Name == "-" || step.Name == strconv.Itoa(end)):
		n.Items = append(n.Items, nil)
		return []int{end}, nil
	case document.IsInteger(step.Name):
		return nil, fmt.Errorf("%s has no item %s: it has %d, counted from 0", at, step.Name, end)
	}
	return nil, fmt.Errorf("%s is a list: pick an item with [0] or [Member=value]", at)
}

// tagSteps reads Tags.env as Tags[Key=env].Value, or as the whole item when that is what is meant.
// Digits are a key too, as in Tags.2024, when they could not be a place in the list.
func tagSteps(tags bool, s *schema.Shape, list *document.Node, rest document.Selector, item bool) document.Selector {
	step := rest[0]
	place, err := strconv.Atoi(step.Name)
	index := step.Name == "-" || step.Name == "*" || err == nil && (len(rest) > 1 || place >= 0 && place <= len(list.Items))
	if !tags || step.Match || index || len(rest) > 1 && rest[1].Match {
		return rest
	}
	key, value := s.TagMembers()
	steps := append(document.Selector{{Name: key, Match: true, Value: step.Name}}, rest[1:]...)
	if len(rest) == 1 && !item {
		steps = append(steps, document.Step{Name: value})
	}
	return steps
}

func named(at document.Path) string {
	if len(at) == 0 {
		return "the resource"
	}
	return at.String()
}
