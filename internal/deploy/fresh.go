package deploy

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/guard"
	"ccctl/internal/plan"
	"ccctl/internal/quirks"
	"ccctl/internal/resource"
	"ccctl/internal/template"
)

// attributes is a finished worker's resource, for those that refer to it. A later
// write to another resource can fill in one of its attributes, so it is read again.
type attributes struct {
	mu guard.Mutex
	// asOf is how many writes the run had finished when live was read.
	asOf int64
	live *document.Node
}

// states gives each resource as it is now. A read that fails goes to failed, and leaves the older one in its place.
func (r *run) states(ctx context.Context, failed func(error)) template.States {
	return func(name string) template.State {
		w := r.byName[name]
		state := w.actual()
		state.Reread = func() *document.Node {
			live, err := w.currentAttributes(ctx)
			if err != nil {
				failed(err)
			}
			return live
		}
		return state
	}
}

func (w *worker) currentAttributes(ctx context.Context) (*document.Node, error) {
	cached := &w.attributes
	cached.mu.Lock()
	defer cached.mu.Unlock()
	now := w.run.writes.Load()
	if cached.asOf == now {
		return cached.live, nil
	}
	current := *w.instance
	err := current.read(ctx, w.d.client.ReadNew)
	if err == nil && current.exists() {
		cached.asOf, cached.live = now, current.Live
	}
	return cached.live, err
}

// dependsOnAny reports whether the operation comes after one that passes the test, directly or not.
func (w *worker) dependsOnAny(test func(*worker) bool) bool {
	seen := map[*worker]bool{}
	for todo := slices.Clone(w.after); len(todo) > 0; todo = todo[1:] {
		other := todo[0]
		if seen[other] {
			continue
		}
		seen[other] = true
		if test(other) {
			return true
		}
		todo = append(todo, other.after...)
	}
	return false
}

// waitsFor says what a failed write of this operation should wait for, given what the run has done before it.
func (w *worker) waitsFor(code, message string) string {
	wroteRole := func(other *worker) bool {
		return strings.HasPrefix(keyOfType(other.schema).String(), "AWS::IAM::") && other.last.RequestToken != ""
	}
	deletedNamesake := func(other *worker) bool { return other.op.Plan.Action == plan.ActionDelete }
	switch {
	case w.op.Plan.Action == plan.ActionDelete:
	case saysNameTaken(code, message) && slices.ContainsFunc(w.after, deletedNamesake):
		return resource.NameToComeFree
	case quirks.RoleNotReady.Explains(message) && w.dependsOnAny(wroteRole):
		return "IAM to catch up with this run's changes"
	}
	return ""
}
