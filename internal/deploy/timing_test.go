package deploy_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

const role = "  Role: {Type: AWS::IAM::Role, Properties: {AssumeRolePolicyDocument: {}}}"

func TestAWriteWaitsForARoleOfTheSameRun(t *testing.T) {
	const lag = "failed,type=Test::*,code=InvalidRequest,count=5,message=The role cannot be assumed by Lambda"
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, lag)
		w.Apply(things("A: {Note: !Ref Role}")+role, "A:create Role:create")
		w.WantSaid("waiting up to a minute for IAM")

		// With no write to IAM the same words mean a real fault.
		setFault(w, lag)
		w.Fails(things("A: {Note: !Ref Role, Size: 1}")+role, "cannot be assumed")
		w.WantWrites("UpdateResource")
	})
}

func TestWaitingForAFailureToPassEnds(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("A: {}"), "A:create")
		w.Args.AllowDelete = true
		setFault(w, "failed,op=delete,code=InvalidRequest,message=DependencyViolation")
		start := time.Now()
		w.Fails(things(), "DependencyViolation")
		if took := time.Since(start); took < time.Minute || took > 90*time.Second {
			t.Errorf("gave up after %v on a fake clock", took)
		}
		setFault(w, "failed,op=delete,code=InvalidRequest,count=5,message=has dependencies and cannot be deleted")
		w.Apply(things(), "A:delete")
		setFault(w, "error,op=create,code=InvalidRequest,count=5,message=A conflicting conditional operation is in progress")
		w.Apply(things("A: {}"), "A:create")
	})
}

func TestAnAttributeIsReadAfreshWhenItsDependentStarts(t *testing.T) {
	var w *enginetest.World
	filledByBlock := reading("LatestVersion", func(stored *document.Node) *document.Node {
		made := func(write string) bool { return strings.Contains(write, `"Size":6`) }
		if slices.ContainsFunc(w.Writes(), made) {
			return document.NewString("filled")
		}
		stored.Delete("LatestVersion")
		return nil
	})
	const subnet = "  Subnet: {Type: Test::Shop::Thing, DependsOn: Block, Properties: {Note: !GetAtt Vpc.LatestVersion}}"
	for _, exists := range []bool{false, true} {
		enginetest.OnFakeClock(t, filledByBlock, func(world *enginetest.World) {
			w = world
			want := "Vpc:create Block:create Subnet:create"
			if exists {
				w.Apply(things("Vpc: {}"), "Vpc:create")
				want = "Vpc:none Block:create Subnet:create"
			}
			w.Apply(things("Vpc: {}", "Block: {Parent: !Ref Vpc, Size: 6}")+subnet, want)
			if writes := w.Writes(); writes[len(writes)-1] != `CreateResource {"Note":"filled"}` {
				t.Errorf("the writes were %q", writes)
			}
		})
	}
}

func TestAnUpdateThatWaitedDoesNotUndoWhatChangedMeanwhile(t *testing.T) {
	settings := func(value string) string { return "{Settings: [{Name: ours, Value: " + value + "}]}" }
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: "+settings("one")), "A:create")
		edited := things("First: {}") + "  A: {Type: Test::Shop::Thing, DependsOn: First, Properties: " + settings("two") + "}"
		_, err := w.Run(edited, func(deploy.Planned) {
			w.Drift("Settings", testenv.Doc(t, "[{Name: ours, Value: one}, {Name: theirs, Value: x}]"))
		})
		if err == nil {
			t.Error("the apply went on")
		}
		w.WantSaid("beyond what was approved")
		w.WantWrites("CreateResource")
	})
}
