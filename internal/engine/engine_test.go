package engine_test

import (
	"testing"
	"time"

	"ccctl/internal/assign"
	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

func sets(w *enginetest.World, args ...string) []assign.Edit {
	var edits []assign.Edit
	for _, arg := range args {
		edit, err := assign.Set(arg)
		w.Must(err)
		edits = append(edits, edit)
	}
	return edits
}

// create makes a Thing, and returns its identifier.
func create(w *enginetest.World, args ...string) string {
	eng, _ := w.Command(enginetest.Thing)
	creation, err := eng.PlanCreate(w.Context(), engine.Create{Edits: sets(w, args...)})
	change := creation.Change
	w.Must(err)
	written, err := eng.Send(w.Context(), change, resource.WriteOptions{})
	w.Must(err)
	return written.Resource.Identifier
}

func planUpdate(w *enginetest.World, id string, args ...string) (engine.Engine, engine.Change, error) {
	eng, _ := w.Command(enginetest.Thing)
	change, err := eng.PlanUpdate(w.Context(), engine.Update{Identifier: id, Edits: sets(w, args...)})
	return eng, change, err
}

func wantKind(w *enginetest.World, err error, want fail.Kind) {
	w.Helper()
	if fail.KindOf(err) != want {
		w.Fatalf("the error %v is of kind %d, want %d", err, fail.KindOf(err), want)
	}
}

func TestUpdateNeverCreatesOrReplaces(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		_, _, err := planUpdate(w, "nobody", "Size=1")
		wantKind(w, err, fail.NotFound)
		_, change, err := planUpdate(w, create(w, "Parent=a"), "Parent=b")
		w.Must(err)
		wantKind(w, change.Refusal(), fail.NotAllowed)
	})
}

func TestAFaultInTheInputIsToldBeforeTheServicesError(t *testing.T) {
	denied := sandbox.Options{Faults: []sandbox.Fault{{Kind: sandbox.Exception, Code: "AccessDenied"}}}
	enginetest.OnFakeClock(t, denied, func(w *enginetest.World) {
		_, _, err := planUpdate(w, "any", "Size=large")
		wantKind(w, err, fail.Invalid)
		_, _, err = planUpdate(w, "any", "Size=1")
		wantKind(w, err, fail.Denied)
	})
}

func TestUpdateAndApplyBothRefuseWhatChangedSinceThePlan(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(enginetest.Things("A: {}"), "A:create")
		eng, change, err := planUpdate(w, w.Resources(enginetest.Thing)[0].Identifier, "Size=1")
		w.Must(err)
		w.Must(eng.CheckUnchanged(w.Context(), change, resource.DuringQuestion))
		w.Drift("Note", document.NewString("theirs"))
		wantKind(w, eng.CheckUnchanged(w.Context(), change, resource.DuringQuestion), fail.Failed)

		_, err = w.Run(enginetest.Things("A: {Size: 1}"), func(planned deploy.Planned) {
			w.Must(deploy.Join(planned).CheckUnchanged(w.Context()))
			w.Drift("Note", document.NewString("theirs again"))
			wantKind(w, deploy.Join(planned).CheckUnchanged(w.Context()), fail.Failed)
		})
		w.Must(err)
	})
}

func TestUpdateWaitsOutAStaleRead(t *testing.T) {
	var freshAt time.Time
	stale := sandbox.Options{Read: func(_, _ string, stored *document.Node) *document.Node {
		if time.Now().Before(freshAt) {
			stored.Set("Size", document.NewInt(1))
		}
		return stored
	}}
	enginetest.OnFakeClock(t, stale, func(w *enginetest.World) {
		eng, change, err := planUpdate(w, create(w, "Size=1"), "Size=2")
		w.Must(err)
		freshAt = time.Now().Add(3 * time.Second)
		written, err := eng.Send(w.Context(), change, resource.WriteOptions{})
		w.Must(err)
		w.WantNotSaid("did not apply")
		if size := written.Resource.Properties.Get("Size").Text; size != "2" {
			t.Errorf("Size reads %s", size)
		}
	})
}

func TestDiffGoesByTheRecordOnlyWhereThereIsOne(t *testing.T) {
	const thing = "{Type: " + enginetest.Thing + ", Properties: {Size: 1}}"
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(thing, ":create")
		paths := []string{w.Args.Location.File, w.File("other.yaml", thing)}
		eng, _ := w.Command("")
		plans, err := eng.Diff(w.Context(), engine.Diff{Paths: paths})
		wantKind(w, err, fail.Different)
		if len(plans) != 2 || plans[0].Action != plan.ActionNone || plans[1].Action != plan.ActionCreate {
			t.Errorf("the plans are %+v", plans)
		}
		w.WantWrites()
	})
}
