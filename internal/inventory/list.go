package inventory

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// listings yields the pages of every source, each source ending in a done event.
func (l *lister) listings(ctx context.Context) iter.Seq[event] {
	indexes := make([]int, len(l.Sources))
	for i := range indexes {
		indexes[i] = i
	}
	return each(ctx, lookAhead*l.Concurrency, indexes, func(ctx context.Context, i int, emit func(event) bool) {
		for ev := range l.source(ctx, l.Sources[i]) {
			if ev.source = i; !emit(ev) {
				return
			}
		}
		emit(event{source: i, done: true})
	})
}

func (l *lister) source(ctx context.Context, s Source) iter.Seq[event] {
	return func(yield func(event) bool) {
		given := s.Model.Keys()
		parent, err := FindParent(s.Type, given, l.Siblings)
		if parent == nil && err == nil {
			demanded := l.plain(ctx, s, yield)
			if demanded == nil {
				return
			}
			parent, err = findParent(s.Type, [][]string{demanded}, given, l.Siblings, nil)
		}
		if err != nil {
			yield(event{err: err})
			return
		}
		l.underParents(ctx, s, parent, yield)
	}
}

// plain lists a source as it stands. If the service refuses for want of keys
// that the schema did not mention, it yields nothing and returns them.
func (l *lister) plain(ctx context.Context, s Source, yield func(event) bool) (demanded []string) {
	first := true
	for page, err := range l.pages(ctx, s.API, s.Type, s.Model) {
		if err != nil && first {
			keys := keysDemanded(err.Error())
			if len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return s.Model.Get(key) != nil }) {
				return keys
			}
		}
		if first = false; !yield(event{page: page, err: err}) {
			break
		}
	}
	return nil
}

// underParents lists a source once for each parent.
func (l *lister) underParents(ctx context.Context, s Source, parent *Parent, yield func(event) bool) {
	models, failures := l.models(ctx, s, s.Type, parent)
	for _, err := range failures {
		if !yield(event{err: fmt.Errorf("cannot find every parent of %s: %w", s.Type.Name, err)}) {
			return
		}
	}
	if (len(models) > 0 || len(failures) == 0) && !yield(event{parent: parent.Type, parents: len(models)}) {
		return
	}
	seen := map[string]bool{} // a handler may ignore the model, and list everything each time
	for ev := range each(ctx, lookAhead*l.Concurrency, models, func(ctx context.Context, model *document.Node, emit func(event) bool) {
		for page, err := range l.pages(ctx, s.API, s.Type, model) {
			if cloud.IsNotFound(err) { // the parent was deleted meanwhile
				return
			}
			if err != nil {
				err = fmt.Errorf("under %s: %w", model.JSON(), err)
			}
			if !emit(event{page: page, err: err}) {
				return
			}
		}
	}) {
		ev.page = slices.DeleteFunc(ev.page, func(r cloud.Resource) bool {
			again := seen[r.Identifier]
			seen[r.Identifier] = true
			return again
		})
		if !yield(ev) {
			return
		}
	}
}

// models returns the distinct list models under which t, which is s's type or
// an ancestor of it, is to be listed.
func (l *lister) models(ctx context.Context, s Source, t *schema.Type, parent *Parent) (models []*document.Node, failures []error) {
	base := document.NewObject()
	for _, f := range s.Model.Members() {
		if t == s.Type || t.ListModel().Requires(f.Key) {
			base.Set(f.Key, f.Value)
		}
	}
	if parent == nil {
		return []*document.Node{base}, nil
	}
	type listed struct {
		resource cloud.Resource
		under    *document.Node
	}
	var parents []listed
	above, failures := l.models(ctx, s, parent.Type, parent.Parent)
	for _, under := range above {
		for page, err := range l.pages(ctx, s.API, parent.Type, under) {
			if err != nil && (parent.Parent == nil || !cloud.IsNotFound(err)) {
				failures = append(failures, err)
			}
			for _, r := range page {
				parents = append(parents, listed{r, under})
			}
		}
	}
	type result struct {
		model *document.Node
		err   error
	}
	seen := map[string]bool{}
	for r := range each(ctx, lookAhead*l.Concurrency, parents, func(ctx context.Context, p listed, emit func(result) bool) {
		model := base.Clone()
		emit(result{model, l.fill(ctx, s.API, model, t, parent, p.resource, p.under)})
	}) {
		switch text := r.model.JSON(); {
		case r.err != nil && !cloud.IsNotFound(r.err):
			failures = append(failures, r.err)
		case r.err == nil && !seen[text]:
			seen[text] = true
			models = append(models, r.model)
		}
	}
	return models, failures
}

// fill sets the keys that one parent resource gives to t's model. It reads the
// parent only if its identifier and its listing do not hold them.
func (l *lister) fill(ctx context.Context, api API, model *document.Node, t *schema.Type, parent *Parent, r cloud.Resource, under *document.Node) error {
	listed, _ := parse(r) // the identifier may be enough
	for _, key := range parent.Keys {
		part, _ := parent.Type.IdentifierPart(r.Identifier, strings.Split(key.From, "."))
		value := cmp.Or(part, listed.Get(key.From).Scalar(), under.Get(key.From).Scalar())
		if value == "" {
			full, err := l.read(ctx, api, r)
			if err != nil {
				return err
			}
			if value = full.Get(key.From).Scalar(); value == "" {
				return fmt.Errorf("%s %s has no %s", r.Type, r.Identifier, key.From)
			}
		}
		typed, _ := t.ListModel().Member(key.Name).Conform(document.NewString(value), nil)
		model.Set(key.Name, typed)
	}
	return nil
}

// pages is API.List within the bound on list calls. The slot is given up while
// a page waits for its reader.
func (l *lister) pages(ctx context.Context, api API, t *schema.Type, model *document.Node) iter.Seq2[[]cloud.Resource, error] {
	return func(yield func([]cloud.Resource, error) bool) {
		text := ""
		if len(model.Members()) > 0 {
			text = model.JSON()
		}
		if l.lists.Acquire(ctx, 1) != nil {
			return
		}
		for page, err := range api.List(ctx, t.Name, text) {
			l.lists.Release(1)
			if !yield(page, err) || l.lists.Acquire(ctx, 1) != nil {
				return
			}
		}
		l.lists.Release(1)
	}
}
