package cmd

import (
	"slices"
	"strings"
	"sync"

	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/schema"
)

// selection is the types that the arguments stand for.
type selection struct {
	types []*schema.Type
	// named holds the types that were asked for by name, not by a glob.
	named map[string]bool
	// unlistable are the types of a glob that have no list handler.
	unlistable []string
	glob       bool
}

func (e *env) selectTypes(args []string) (selection, error) {
	s := selection{named: map[string]bool{}}
	add := func(t *schema.Type) {
		if !slices.ContainsFunc(s.types, func(other *schema.Type) bool { return other.Name == t.Name }) {
			s.types = append(s.types, t)
		}
	}
	for _, arg := range args {
		if !catalog.IsGlob(arg) {
			t, err := e.schema(arg, catalog.Available)
			if err == nil {
				err = e.events().Report(t.MissingHandlers(diag.Range{}, schema.List))
			}
			if err != nil {
				return s, err
			}
			add(t)
			s.named[t.Name] = true
			continue
		}
		matches, err := e.typesMatching(arg)
		if err != nil {
			return s, err
		}
		if s.glob = true; len(matches) == 0 {
			return s, fail.Invalidf("no type matches %q", arg).WithHint("find types with ccctl types PATTERN")
		}
		for _, t := range e.withoutSpecOnly(matches) {
			if t.Lacks(schema.List) {
				s.unlistable = append(s.unlistable, t.Name)
			} else {
				add(t)
			}
		}
	}
	return s, nil
}

func isSpecOnly(t *schema.Type) bool { return t.SpecOnly }

// withoutSpecOnly leaves out, with a note, the types for which nothing says
// whether they can be listed or what that needs. One would fail the whole glob.
func (e *env) withoutSpecOnly(types []*schema.Type) []*schema.Type {
	const maxNames = 3
	var names []string
	for _, t := range types {
		if t.SpecOnly {
			names = append(names, t.Name)
		}
	}
	if len(names) > 0 {
		e.out.Notef("skipped, as only the service spec knows them: %s; list them by name, or run ccctl schema update",
			diag.Some(names, maxNames))
	}
	return slices.DeleteFunc(types, isSpecOnly)
}

// typesMatching loads the types at hand that a glob covers, in name order.
func (e *env) typesMatching(glob string) ([]*schema.Type, error) {
	c, err := e.catalog()
	if err != nil {
		return nil, err
	}
	var types []*schema.Type
	for _, name := range slices.Sorted(slices.Values(c.Names())) {
		if catalog.Match(glob, name) {
			t, err := e.schema(name, catalog.Cached)
			if err != nil {
				return nil, err
			}
			types = append(types, t)
		}
	}
	return types, nil
}

// siblings loads a service's types when a parent is first looked for among them.
func (e *env) siblings() inventory.Siblings {
	var services sync.Map
	return func(typeName string) []*schema.Type {
		glob := typeName[:strings.LastIndex(typeName, ":")+1] + "*"
		load, _ := services.LoadOrStore(glob, sync.OnceValue(func() []*schema.Type {
			types, err := e.typesMatching(glob)
			if err != nil {
				e.out.Warnf("cannot look for the parent of %s: %v", typeName, err)
			}
			return slices.DeleteFunc(types, isSpecOnly)
		}))
		return load.(func() []*schema.Type)()
	}
}
