package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine/enginetest"
)

func TestARetainThatComesAfterTheReplacementKeepsTheOldOne(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(things("A: {Parent: one}"), "A:create")
		setFault(w, "failed,op=delete")
		edited := things("A: {Parent: two}")
		w.Fails(edited, "not finished: A.old")

		w.Server.SetFaults()
		w.Apply(strings.Replace(edited, "Properties", "UpdateReplacePolicy: Retain, Properties", 1), "A:none")
		w.WantSaid(childOf(w, "one") + " is retained")
		wantThings(w, 2)
	})
}

func TestTheHintNamesWhatForgetTakes(t *testing.T) {
	text := things("A: {}")
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, "failed,leave")
		w.Fails(text, "may be half made")
		setFault(w, "failed")
		w.Args.Replace = []string{"A"}
		w.Fails(text, "not finished: A")

		w.Server.SetFaults()
		w.Args.Replace = nil
		w.Fails(text, "leave it with --forget A.old")
		w.Args.Forget = []string{"A.old"}
		w.Apply(text, "A:create")
	})
}

func TestARetainThatComesWithAFailedReplacementIsRemembered(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace, w.Args.AllowDelete = true, true
		w.Apply(things("A: {Parent: one}"), "A:create")
		setFault(w, "failed")
		edited := strings.Replace(things("A: {Parent: two}"), "Properties", "DeletionPolicy: Retain, Properties", 1)
		w.Fails(edited, "not finished: A")

		w.Server.SetFaults()
		w.Apply(things(), "")
		wantThings(w, 1)
	})
}

func TestAnEditTakenBackHalfWayShowsTheWayToTheFirstResource(t *testing.T) {
	group := func(name string) string {
		return "Resources: {Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: " + name + "}}}"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace, w.Args.AllowDataLoss = true, true
		w.Apply(group("first"), "Logs:create")
		setFault(w, "error,op=delete,code=AccessDenied")
		w.Fails(group("second"), "AccessDenied")
		w.Args.Preview = true
		w.Apply(group("first"), "Logs:replace Logs.old:delete")
		w.WantSaid("--forget Logs --adopt Logs=first")

		w.Args.Preview = false
		w.Args.Forget, w.Args.Adopt = []string{"Logs"}, map[string]string{"Logs": "first"}
		w.Apply(group("first"), "Logs:none")
		w.WantWrites()
	})
}
