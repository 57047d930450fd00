package engine

import (
	"context"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/schema"
)

// selectedTypes is the types that the arguments stand for.
type selectedTypes struct {
	all []*schema.Type
	// named holds the types that were asked for by name, not by a glob.
	named map[string]bool
	// unlistable are the types of a glob that have no list handler.
	unlistable []string
	glob       bool
}

func (s *selectedTypes) add(t *schema.Type) {
	if !slices.ContainsFunc(s.all, func(other *schema.Type) bool { return other.Name == t.Name }) {
		s.all = append(s.all, t)
	}
}

func (e Engine) selectTypes(ctx context.Context, args []string) (selectedTypes, error) {
	s := selectedTypes{named: map[string]bool{}}
	for _, arg := range args {
		var err error
		if catalog.IsGlob(arg) {
			err = e.selectGlob(&s, arg)
		} else {
			err = e.selectNamed(ctx, &s, arg)
		}
		if err != nil {
			return s, err
		}
	}
	return s, nil
}

func (e Engine) selectNamed(ctx context.Context, s *selectedTypes, name string) error {
	t, err := e.Loader.Types.Get(ctx, name, catalog.Available)
	if err != nil {
		return err
	}
	s.add(t)
	s.named[t.Name] = true
	return e.Loader.Events.Report(t.MissingHandlers(diag.Range{}, schema.List))
}

func (e Engine) selectGlob(s *selectedTypes, glob string) error {
	matches, err := e.Loader.Types.Matching(glob)
	if err != nil {
		return err
	}
	if len(matches) == 0 {
		return fail.Invalidf("no type matches %q", glob).WithHint("find types with ccctl types PATTERN")
	}
	s.glob = true
	for _, t := range e.withoutSpecOnly(matches) {
		if t.Lacks(schema.List) {
			s.unlistable = append(s.unlistable, t.Name)
		} else {
			s.add(t)
		}
	}
	return nil
}

func isSpecOnly(t *schema.Type) bool { return t.SpecOnly }

// withoutSpecOnly leaves out, with a note, the types for which nothing says
// whether they can be listed or what that needs. One would fail the whole glob.
func (e Engine) withoutSpecOnly(types []*schema.Type) []*schema.Type {
	var names []string
	for _, t := range types {
		if t.SpecOnly {
			names = append(names, t.Name)
		}
	}
	if len(names) > 0 {
		e.Loader.Events.Notef(
			"skipped, as only the service spec knows them: %s; list them by name, or run ccctl schema update",
			diag.Some(names, maxNames))
	}
	return slices.DeleteFunc(types, isSpecOnly)
}

// siblings loads a service's types when a parent is first looked for among them.
func (e Engine) siblings() inventory.Siblings {
	var services sync.Map
	return func(typeName string) []*schema.Type {
		glob := typeName[:strings.LastIndex(typeName, ":")+1] + "*"
		load, _ := services.LoadOrStore(glob, sync.OnceValue(func() []*schema.Type {
			types, err := e.Loader.Types.Matching(glob)
			if err != nil {
				e.Loader.Events.Warnf("cannot look for the parent of %s: %v", typeName, err)
			}
			return slices.DeleteFunc(types, isSpecOnly)
		}))
		return load.(func() []*schema.Type)()
	}
}
