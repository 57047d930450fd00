package assign

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
// a list, a set of tags or free-form JSON is replaced as a whole, so an edit
// inside one that doc lacks starts from the live one, and --unset leaves a null
// for the planner. The error is a diag.List.
func Apply(t *schema.Type, doc, live *document.Node, edits []Edit) (Result, error) {
	a := applier{t: t, updating: live != nil}
	a.Copied = document.NewObject()
	a.Document = doc.Clone()
	if doc == nil {
		a.Document = document.NewObject()
	}
	var problems diag.List
	for _, edit := range edits {
		a.edit = edit
		_, err := a.apply(a.Document, position{shape: t.Root(), live: live}, edit.Selector)
		if found, ok := errors.AsType[diag.List](err); ok {
			problems = append(problems, found...)
		} else if err != nil {
			problems = append(problems, diag.Errorf(diag.Range{}, "%s: %v", edit.Label, err))
		}
	}
	return a.Result, problems.Err()
}

// applier holds the result so far, and the edit that is being made.
type applier struct {
	Result
	t        *schema.Type
	edit     Edit
	updating bool
}

// position is how far an edit has descended into the document.
type position struct {
	path  document.Path
	shape *schema.Shape
	live  *document.Node // the live value here; nil inside a list
	// atomic is set inside a value that is replaced as a whole. There an absent
	// member is a removed one, so --unset needs no null.
	atomic bool
}

func (p position) member(name string) position {
	return position{path: p.path.Key(name), shape: p.shape.Member(name), live: p.live.Get(name), atomic: p.atomic}
}

func (p position) item(i int) position {
	return position{path: p.path.Index(i), shape: p.shape.Item(), atomic: p.atomic}
}

// apply applies the rest of the selector to n and returns what replaces it.
func (a *applier) apply(n *document.Node, at position, rest document.Selector) (*document.Node, error) {
	if len(rest) == 0 {
		a.Written = append(a.Written, at.path)
		if at.shape == nil && a.t.IsTags(at.path[:len(at.path)-1]) {
			at.shape = &schema.Shape{Types: []string{"string"}} // some schemas call their tags just an object
		}
		return a.edit.value(at.shape, at.path)
	}
	tags := a.t.IsTags(at.path)
	opaque := len(at.path) > 0 && (at.shape.IsFreeForm() || at.shape.Wants("string"))
	at.atomic = at.atomic || tags || opaque
	if n == nil && at.live != nil && (tags || opaque || at.live.Is(document.List)) {
		n = at.live.Clone()
		a.Copied.SetAt(at.path, at.live)
	}
	if n == nil && a.edit.unset && (!a.updating || at.atomic || isList(at.shape, rest[0])) {
		return nil, nil
	}
	if n == nil || n.Is(document.Null) {
		n = document.NewObject()
		if isList(at.shape, rest[0]) {
			n = document.NewList()
		}
	}
	switch {
	case n.Is(document.List):
		if tags && startsWithTagKey(n, rest) {
			rest = a.tagSelector(at.shape, rest)
		}
		return n, a.applyToList(n, at, rest)
	case n.Is(document.Object):
		return n, a.applyToObject(n, at, rest)
	}
	// A string may hold JSON, which is edited and written back.
	inner, err := document.ParseJSON(n.Text)
	isContainer := inner.Is(document.Object) || inner.Is(document.List)
	if err != nil || !n.Is(document.String) || !isContainer {
		return nil, fmt.Errorf("%s is a %s, with nothing inside it", at.path, n.Kind)
	}
	inner, err = a.apply(inner, position{path: at.path, atomic: true}, rest)
	return document.NewString(inner.JSON()), err
}

func isList(s *schema.Shape, next document.Step) bool {
	if len(s.TypeNames()) > 0 && !s.IsFreeForm() {
		return s.Wants("array")
	}
	return next.Match || next.Name == "0" || next.Name == "-"
}

func (a *applier) applyToObject(n *document.Node, at position, rest document.Selector) error {
	step := rest[0]
	if step.Match {
		return fmt.Errorf("%s is not a list, so [%s=%s] picks nothing", pathName(at.path), step.Name, step.Value)
	}
	if name, ok := slippedAssignment(at.shape, step.Name); ok {
		// As findings, since any other error gets the edit's label, which here holds the value.
		return diag.List{diag.Errorf(diag.Range{}, "%s must be followed by = and its value", at.path.Key(name))}
	}
	if a.edit.unset && len(rest) == 1 {
		n.Delete(step.Name)
		if a.updating && !at.atomic {
			n.Set(step.Name, &document.Node{Kind: document.Null})
		}
		return nil
	}
	child, err := a.apply(n.Get(step.Name), at.member(step.Name), rest[1:])
	if err == nil && child != nil {
		n.Set(step.Name, child)
	}
	return err
}

// slippedAssignment finds the property in a step such as Password:abc, which is left of Password:abc==.
func slippedAssignment(s *schema.Shape, step string) (name string, ok bool) {
	end := strings.IndexAny(step, ": ")
	if end < 0 || s.Member(step) != nil || len(s.Names()) == 0 {
		return "", false
	}
	return step[:end], true
}

func (a *applier) applyToList(n *document.Node, at position, rest document.Selector) error {
	picked, err := a.pick(n, at, rest)
	if err != nil {
		return err
	}
	step := rest[0]
	last := len(rest) == 1
	for _, i := range slices.Backward(picked) {
		if a.edit.unset && last {
			n.Items = slices.Delete(n.Items, i, i+1)
			continue
		}
		item, err := a.apply(n.Items[i], at.item(i), rest[1:])
		if err != nil {
			n.Items = slices.DeleteFunc(n.Items, func(item *document.Node) bool { return item == nil })
			return err
		}
		// An item that is replaced whole keeps the member that it was picked by.
		key := n.Items[i].Get(step.Name)
		if step.Match && last && key != nil && item.Is(document.Object) && item.Get(step.Name) == nil {
			item.Set(step.Name, key)
		}
		n.Items[i] = item
	}
	return nil
}

// pick finds the items that the next step names, and appends one where the step asks for a new one.
func (a *applier) pick(n *document.Node, at position, rest document.Selector) ([]int, error) {
	step := rest[0]
	last := len(rest) == 1
	picked := matchingItems(n, step)
	end := len(n.Items)
	switch {
	case len(picked) > 1 && step.Match:
		return nil, fmt.Errorf("%d items of %s have %s=%s; pick one by its index",
			len(picked), at.path, step.Name, step.Value)
	case len(picked) > 0, step.Name == "*":
		return picked, nil
	case step.Match && a.edit.unset && last:
		return nil, nil // it is already gone
	case step.Match:
		// A mistyped key must not add a half-made item to a live list.
		isPair := len(at.shape.Item().Names()) <= 2 || a.t.IsTags(at.path)
		incomplete := a.updating && !isPair && !last
		if a.edit.unset || incomplete {
			return nil, fmt.Errorf("no item of %s has %s=%s", at.path, step.Name, step.Value)
		}
		keyAt := at.item(end).member(step.Name)
		key, problems := keyAt.shape.Conform(document.NewString(step.Value), keyAt.path)
		n.Items = append(n.Items, document.NewObject(document.Field{Key: step.Name, Value: key}))
		return []int{end}, problems.Err()
	case !a.edit.unset && (step.Name == "-" || step.Name == strconv.Itoa(end)):
		n.Items = append(n.Items, nil)
		return []int{end}, nil
	case document.IsInteger(step.Name):
		return nil, fmt.Errorf("%s has no item %s: it has %d, counted from 0", at.path, step.Name, end)
	}
	return nil, fmt.Errorf("%s is a list: pick an item with [0] or [Member=value]", at.path)
}

// tagSelector reads Tags.env as Tags[Key=env].Value, or for --unset as the whole item.
func (a *applier) tagSelector(s *schema.Shape, rest document.Selector) document.Selector {
	steps := matchTagKey(s, rest)
	if len(rest) == 1 && !a.edit.unset {
		_, value := s.TagMembers()
		steps = append(steps, document.Step{Name: value})
	}
	return steps
}

func pathName(at document.Path) string {
	if len(at) == 0 {
		return "the resource"
	}
	return at.String()
}
