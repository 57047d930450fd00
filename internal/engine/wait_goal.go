package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/schema"
)

// Goal is what wait --for waits for: that a resource is gone, or has some values.
type Goal struct {
	Deleted bool
	values  []wantedValue
}

type wantedValue struct {
	path     string // as it was written
	selector document.Selector
	text     string
}

// ParseGoal reads the words of --for.
func ParseGoal(words []string) (Goal, error) {
	var goal Goal
	for _, word := range words {
		if strings.EqualFold(word, "delete") {
			goal.Deleted = true
			continue
		}
		selector, text, err := document.ParseAssignment(strings.TrimPrefix(word, "."))
		if err != nil {
			return goal, fail.Invalidf("--for takes delete or PATH=VALUE: %w", err)
		}
		path := strings.TrimSuffix(word, "="+text)
		if len(selector) > 1 && selector[0].Name == "Properties" {
			selector = selector[1:]
		}
		goal.values = append(goal.values, wantedValue{path, selector, text})
	}
	if goal.Deleted && len(goal.values) > 0 {
		return goal, fail.Invalidf("--for delete cannot go with --for PATH=VALUE")
	}
	return goal, nil
}

// unmet says how a resource that exists falls short of the goal, or is "".
func (g Goal) unmet(properties *document.Node) string {
	if g.Deleted {
		return "it still exists"
	}
	for _, want := range g.values {
		have := inventory.Select(properties, want.selector)
		switch {
		case have == nil:
			return want.path + " is not set"
		case !want.isMetBy(have):
			return fmt.Sprintf("%s is %s, not %s", want.path, diag.Shorten(have.JSON(), 80), want.text)
		}
	}
	return ""
}

func (w wantedValue) isMetBy(have *document.Node) bool {
	if have.Is(document.String) {
		return have.Text == w.text
	}
	wanted, err := document.ParseJSON(w.text)
	return err == nil && document.Equal(have, wanted)
}

// checkGoal refuses a wait that could only end in its timeout.
func (e Engine) checkGoal(ctx context.Context, targets []Target, goal Goal) error {
	checked := map[string]bool{}
	for _, target := range targets {
		if target.Type == "" || checked[target.Type] {
			continue
		}
		checked[target.Type] = true
		t, err := e.Loader.Types.Get(ctx, target.Type, catalog.Available)
		if err != nil {
			return err
		}
		for _, want := range goal.values {
			if err := want.check(t, e.Loader.Events); err != nil {
				return err
			}
		}
	}
	return nil
}

// check follows the path through the schema, as far as that names its members.
func (w wantedValue) check(t *schema.Type, events event.Sink) error {
	shape := t.Root()
	var at document.Path
	for depth, step := range w.selector {
		names := shape.Names()
		if len(names) == 0 || shape.MapValue() != nil {
			return nil
		}
		i := slices.IndexFunc(names, func(name string) bool {
			return name == step.Name || depth == 0 && strings.EqualFold(name, step.Name)
		})
		if i < 0 {
			err := fail.Invalidf("--for: %s has no property %q", t.Name, append(at, step.Name).String())
			if near, ok := diag.Nearest(step.Name, names); ok {
				return err.WithHint("did you mean %q?", near)
			}
			return err.WithHint("ccctl explain %s shows its properties", t.Name)
		}
		at = append(at, names[i])
		if t.WriteOnly.Has(at) {
			return fail.Invalidf("--for: %s is write-only, so no read shows it", at)
		}
		shape = shape.Declared(names[i])
	}
	if choices := shape.Enum(); len(choices) > 0 && !slices.ContainsFunc(choices, w.isMetBy) {
		events.Warnf("the schema does not list %q among the values of %s: %s",
			w.text, at, document.NewList(choices...).JSON())
	}
	return nil
}
