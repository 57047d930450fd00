package deploy_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/plan"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

// dump writes out all that a value reaches, unexported fields too, and fails the test on anything but data.
func dump(tb testing.TB, b *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Func, reflect.Chan, reflect.UnsafePointer:
		tb.Errorf("the ChangeSet holds a %s", v.Type())
	case reflect.Pointer, reflect.Interface:
		isFileText := v.Type() == reflect.TypeFor[*diag.Source]() // which caches its lines
		if !v.IsNil() && !isFileText {
			dump(tb, b, v.Elem())
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[deploy.Deployment]() {
			tb.Fatal("the ChangeSet points to its maker")
		}
		for i := range v.NumField() {
			dump(tb, b, v.Field(i))
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			dump(tb, b, v.Index(i))
		}
	default: // fmt sorts a map's keys
		fmt.Fprintf(b, "%v,", v)
	}
}

func dumped(tb testing.TB, changes *deploy.ChangeSet) string {
	var b strings.Builder
	dump(tb, &b, reflect.ValueOf(changes))
	return b.String()
}

func TestAChangeSetIsPlainDataThatPlanAndRunLeaveAlone(t *testing.T) {
	enginetest.OnFakeClock(t, upperNote(), func(w *enginetest.World) {
		w.Apply(things("Kept: {Note: a}", "Changed: {Password: a}", "Dropped: {}"), "Kept:create Changed:create Dropped:create")
		record := w.RecordText()
		w.Args.AllowDelete = true
		var changes *deploy.ChangeSet
		var before string
		_, err := w.Run(things("Kept: {Note: a}", "Changed: {Password: b, Note: !Ref New}", "New: {}"), func(planned deploy.Planned) {
			changes, before = planned.Changes, dumped(t, planned.Changes)
			w.WantWrites()
			if w.RecordText() != record {
				t.Error("planning changed the record")
			}
		})
		w.Must(err)
		w.WantWrites("CreateResource", "UpdateResource", "DeleteResource")
		if dumped(t, changes) != before {
			t.Error("the run changed its ChangeSet")
		}
	})
}

// The ChangeSet is swapped for one that the file does not ask for, so nothing but it can be the source.
func TestWhatIsShownPrintedAndSentComesFromTheChangeSet(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {Size: 1}", "B: {}"), "A:create B:create")
		w.Args.AllowDelete = true
		var shown, printed string
		_, err := w.Run(things("A: {Size: 2}"), func(planned deploy.Planned) {
			changes := planned.Changes
			changes.Operations = changes.Operations[:1] // without the delete
			update := &changes.Operations[0]
			update.Request = document.NewObject(document.Field{Key: "Size", Value: document.NewInt(777)})
			thing := testenv.Schema(t, testenv.File(t, w.Dir+"/schemas/test-shop-thing.json"), "")
			update.Plan = plan.Compute(plan.Input{Type: thing, Live: update.Prior.Live, Desired: update.Request})

			_, out := w.Command("")
			out.Preview(changes.Plans())
			shown = w.Said()
			text, _ := json.Marshal(changes.Plans())
			printed = string(text)
		})
		w.Must(err)
		const patch = `[{"op":"add","path":"/Size","value":777}]`
		w.WantWrites(patch)
		if !strings.Contains(shown, "Size: 1 → 777") || !strings.Contains(printed, patch) || strings.Contains(shown+printed, "delete") {
			t.Errorf("shown:\n%s\nprinted:\n%s", shown, printed)
		}
	})
}
