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

// listAll yields the pages of every source, each source ending in a done event.
func (l *lister) listAll(ctx context.Context) iter.Seq[event] {
	indexes := make([]int, len(l.Sources))
	for i := range indexes {
		indexes[i] = i
	}
	listOne := func(ctx context.Context, i int, emit func(event) bool) {
		for ev := range l.listSource(ctx, l.Sources[i]) {
			ev.source = i
			if !emit(ev) {
				return
			}
		}
		emit(event{source: i, done: true})
	}
	return l.withoutRepeats(flatMapSlice(ctx, lookAhead*l.Concurrency, indexes, listOne))
}

// withoutRepeats lets each resource of the global sources through once.
func (l *lister) withoutRepeats(events iter.Seq[event]) iter.Seq[event] {
	return func(yield func(event) bool) {
		seen := map[[2]string]bool{}
		repeated := func(r cloud.Resource) bool {
			key := [2]string{r.Type, r.Identifier}
			was := seen[key]
			seen[key] = true
			return was
		}
		for ev := range events {
			if l.Sources[ev.source].Global {
				ev.page = slices.DeleteFunc(ev.page, repeated)
			}
			if !yield(ev) {
				return
			}
		}
	}
}

// listSource yields the pages of one source, under its parents if it needs them.
func (l *lister) listSource(ctx context.Context, s Source) iter.Seq[event] {
	return func(yield func(event) bool) {
		given := s.Model.Keys()
		parent, err := FindParent(s.Type, given, l.Siblings)
		if parent == nil && err == nil {
			required := l.listDirectly(ctx, s, yield)
			if required == nil {
				return
			}
			parent, err = findParent(s.Type, [][]string{required}, given, l.Siblings, nil)
		}
		if err != nil {
			yield(event{err: err})
			return
		}
		l.listUnderParents(ctx, s, parent, yield)
	}
}

// listDirectly lists a source as it stands. If the service refuses for want of keys
// that the schema did not mention, it yields nothing and returns them.
func (l *lister) listDirectly(ctx context.Context, s Source, yield func(event) bool) (required []string) {
	first := true
	for page, err := range l.pages(ctx, s.API, s.Type, s.Model) {
		if err != nil && first {
			keys := requiredKeysIn(err.Error())
			if len(keys) > 0 && !slices.ContainsFunc(keys, func(key string) bool { return s.Model.Get(key) != nil }) {
				return keys
			}
		}
		first = false
		if !yield(event{page: page, err: err}) {
			break
		}
	}
	return nil
}

// listUnderParents lists a source once for each parent.
func (l *lister) listUnderParents(ctx context.Context, s Source, parent *Parent, yield func(event) bool) {
	models, failures := l.listModels(ctx, s, s.Type, parent)
	for _, err := range failures {
		if !yield(event{err: fmt.Errorf("cannot find every parent of %s: %w", s.Type.Name, err)}) {
			return
		}
	}
	if len(models) == 0 && len(failures) > 0 {
		return
	}
	if !yield(event{parent: parent.Type, parents: len(models)}) {
		return
	}
	listUnder := func(ctx context.Context, model *document.Node, emit func(event) bool) {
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
	}
	seen := map[string]bool{} // a handler may ignore the model, and list everything each time
	for ev := range flatMapSlice(ctx, lookAhead*l.Concurrency, models, listUnder) {
		ev.page = slices.DeleteFunc(ev.page, func(r cloud.Resource) bool {
			duplicate := seen[r.Identifier]
			seen[r.Identifier] = true
			return duplicate
		})
		if !yield(ev) {
			return
		}
	}
}

// listedParent is a parent resource, with the model under which it was itself listed.
type listedParent struct {
	cloud.Resource
	under *document.Node
}

// listModels returns the distinct list models under which t, which is s's type or
// an ancestor of it, is to be listed.
func (l *lister) listModels(ctx context.Context, s Source, t *schema.Type, parent *Parent) ([]*document.Node, []error) {
	base := document.NewObject()
	for _, f := range s.Model.Members() {
		if t == s.Type || t.ListModel().Requires(f.Key) {
			base.Set(f.Key, f.Value)
		}
	}
	if parent == nil {
		return []*document.Node{base}, nil
	}
	var parents []listedParent
	above, failures := l.listModels(ctx, s, parent.Type, parent.Parent)
	for _, under := range above {
		for page, err := range l.pages(ctx, s.API, parent.Type, under) {
			grandparentGone := parent.Parent != nil && cloud.IsNotFound(err)
			if err != nil && !grandparentGone {
				failures = append(failures, err)
			}
			for _, r := range page {
				parents = append(parents, listedParent{r, under})
			}
		}
	}
	type result struct {
		model *document.Node
		err   error
	}
	modelFor := func(ctx context.Context, p listedParent, emit func(result) bool) {
		model := base.Clone()
		err := l.fillModel(ctx, s.API, model, t, parent, p)
		emit(result{model, err})
	}
	var models []*document.Node
	seen := map[string]bool{}
	for r := range flatMapSlice(ctx, lookAhead*l.Concurrency, parents, modelFor) {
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

// fillModel sets the keys that one parent resource gives to t's model. It reads the
// parent only if its identifier and its listing do not hold them.
func (l *lister) fillModel(
	ctx context.Context, api API, model *document.Node, t *schema.Type, parent *Parent, r listedParent,
) error {
	listed, _ := propertiesOf(r.Resource) // the identifier may be enough
	for _, key := range parent.Keys {
		part, _ := parent.Type.IdentifierPart(r.Identifier, strings.Split(key.From, "."))
		value := cmp.Or(part, listed.Get(key.From).Scalar(), r.under.Get(key.From).Scalar())
		if value == "" {
			full, err := l.read(ctx, api, r.Resource)
			if err != nil {
				return err
			}
			value = full.Get(key.From).Scalar()
			if value == "" {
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
func (l *lister) pages(
	ctx context.Context, api API, t *schema.Type, model *document.Node,
) iter.Seq2[[]cloud.Resource, error] {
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
			if !yield(page, err) {
				return
			}
			if l.lists.Acquire(ctx, 1) != nil {
				return
			}
		}
		l.lists.Release(1)
	}
}
