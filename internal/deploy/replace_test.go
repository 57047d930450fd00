package deploy_test

import (
	"strings"
	"testing"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
)

func chain(parent string) string {
	return things("A: {Parent: "+parent+"}", "Child: {Parent: !Ref A}", "User: {Note: !Ref Child}", "Other: {}")
}

const chainCreated = "A:create Child:create User:create Other:create"

func wantThings(w *enginetest.World, n int) {
	w.Helper()
	if all := w.Resources(enginetest.Thing); len(all) != n {
		w.Fatalf("there are %d things, want %d\n%s", len(all), n, w.Said())
	}
}

func childOf(w *enginetest.World, parent string) string {
	w.Helper()
	for _, r := range w.Resources(enginetest.Thing) {
		if r.Properties.Get("Parent").Scalar() == parent {
			return r.Identifier
		}
	}
	w.Fatalf("no thing has the Parent %s", parent)
	return ""
}

func TestReplacementCascadesAndDeletesLast(t *testing.T) {
	const cascade = "A:replace Child:replace User:update Other:none"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(chain("one"), chainCreated)
		oldA := childOf(w, "one")
		oldChild := childOf(w, oldA)
		if planned, err := w.Run(chain("two"), nil); planned != cascade || err == nil {
			t.Fatalf("planned %q with the error %v", planned, err)
		}
		w.WantSaid("add --allow-replace")
		w.WantWrites()

		w.Args.AllowReplace = true
		w.Apply(chain("two"), cascade)
		w.WantWrites(`CreateResource {"Parent":"two"}`, "CreateResource", "UpdateResource", "DeleteResource "+oldChild, "DeleteResource "+oldA)
		w.WantSaid("1 updated, 2 replaced")
		w.Apply(chain("two"), "A:none Child:none User:none Other:none")
		wantThings(w, 4)
	})
}

func TestOneRefusalNamesEveryFlagThatIsMissing(t *testing.T) {
	const saved = "  Saved: {Type: Test::Shop::Thing, DeletionPolicy: Snapshot}\n"
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("A: {Parent: one}")+saved, "A:create Saved:create")
		_, _ = w.Run(things("A: {Parent: two}"), func(planned deploy.Planned) {
			merged := planned.Changes.MergedRefusals()
			if len(merged) != 1 || !strings.Contains(merged[0].Hint, "add --allow-replace --allow-delete --allow-data-loss") {
				t.Errorf("the refusals are %q", merged)
			}
		})
		w.WantSaid("Saved is no longer in the file, and would be deleted with no snapshot")
		w.Args.AllowReplace, w.Args.AllowDelete, w.Args.AllowDataLoss = true, true, true
		w.Apply(things("A: {Parent: two}"), "A:replace Saved:delete")
	})
}

func TestDriftShowsOnAResourceThatIsToBeReplaced(t *testing.T) {
	edited := things("A: {Parent: two}")
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(things("A: {Parent: one}"), "A:create")
		w.Drift("Size", document.NewInt(3))

		w.Args.Preview, w.Args.Drift = true, true
		w.Apply(edited, "A:replace")
		w.WantSaid("changed outside ccctl since the last apply:\n  + Size: 3")

		w.Args.Preview, w.Args.Drift = false, false
		w.Apply(edited, "A:replace")
		w.WantSaid("Size changed outside ccctl since the last apply; a new resource will not have that change")
	})
}

func TestOnlyTheUsersOwnEditReplaces(t *testing.T) {
	text := things("A: {Parent: one}")
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(text, "A:create")
		w.Drift("Parent", document.NewString("other"))
		w.Fails(things("A: {Parent: one, Size: 1}"), "the record does not show that the file changed")
		w.WantWrites()

		w.Args.Forget = []string{"A"}
		w.Args.Adopt = map[string]string{"A": childOf(w, "other")}
		w.Fails(text, "it was not made from this file")

		w.Args.Forget, w.Args.Adopt, w.Args.Replace = nil, nil, []string{"A"}
		w.Apply(text, "A:replace")
		w.WantWrites("CreateResource", "DeleteResource")
	})
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(things("A: {Seed: one}"), "A:create")
		w.Apply(things("A: {Seed: two}"), "A:replace")
		w.Apply("Resources: {A: {Type: AWS::SNS::Topic}}", "A:replace")
		wantThings(w, 0)
	})
}

func TestTheNextRunFinishesAReplacement(t *testing.T) {
	for fault, next := range map[string]string{
		"failed,op=create":                  "A:replace Child:replace User:update Other:none",
		"failed,op=create,skip=1":           "A:none Child:replace User:update Other:none A.old:delete",
		"lost-reply,op=create":              "A:create Child:replace User:update Other:none A.old:delete",
		"failed,op=update":                  "A:none Child:none User:update Other:none A.old:delete Child.old:delete",
		"failed,op=delete,skip=1":           "A:none Child:none User:none Other:none A.old:delete",
		"error,op=delete,code=AccessDenied": "A:none Child:none User:none Other:none A.old:delete Child.old:delete",
	} {
		t.Run(fault, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				w.Apply(chain("one"), chainCreated)
				oldA := childOf(w, "one")
				w.Args.AllowReplace = true
				setFault(w, fault)
				w.Fails(chain("two"), "stopped before the end")
				if !strings.Contains(w.RecordText(), `"Identifier": "`+oldA) {
					t.Fatalf("the record has lost %s:\n%s", oldA, w.RecordText())
				}
				w.Server.SetFaults()
				w.Apply(chain("two"), next)
				w.Apply(chain("two"), "A:none Child:none User:none Other:none")
				wantThings(w, 4)
			})
		})
	}
}

func TestTakingTheEditBackAfterAFailedCreateReplacesNothing(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(chain("one"), chainCreated)
		w.Args.AllowReplace = true
		setFault(w, "error,op=create,code=AccessDenied")
		w.Fails(chain("two"), "AccessDenied")
		w.Fails(things("Other: {}"), "A.old is no longer in the file")
		w.Apply(chain("one"), "A:none Child:none User:none Other:none")
		if strings.Contains(w.RecordText(), "A.old") {
			t.Error(w.RecordText())
		}
	})
}

func TestReplaceIsTheWayOutForWhatAFailedCreateLeft(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, "failed,code=NotStabilized,leave,count=1")
		w.Fails(things("A: {}"), "NotStabilized")
		w.Args.Replace = []string{"A"}
		setFault(w, "failed,op=delete,count=1")
		w.Fails(things("A: {}"), "stopped before the end")
		w.Apply(things("A: {}"), "A:none A.old:delete") // the same command only finishes the job
		wantThings(w, 1)
	})
}

func queue(attributes, properties string) string {
	return "Resources: {Q: {Type: AWS::SQS::Queue, " + attributes + "Properties: {" + properties + "}}}"
}

func TestAResourceThatKeepsItsNameIsDeletedFirst(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(queue("", "QueueName: jobs"), "Q:create")
		w.Args.Replace = []string{"Q"}
		w.Fails(queue("", "QueueName: jobs"), "--allow-data-loss")
		w.Fails(queue("UpdateReplacePolicy: Retain, ", "QueueName: jobs"), "has the same name")
		w.Args.AllowDataLoss = true
		setFault(w, "failed,op=create,count=2,code=AlreadyExists")
		w.Apply(queue("", "QueueName: jobs"), "Q:replace")
		w.WantSaid("the old one is deleted first")
		w.WantWrites("DeleteResource", "CreateResource", "CreateResource", "CreateResource")
	})
}

func TestTheSchemaCanAskForTheDeleteFirst(t *testing.T) {
	association := func(table string) string {
		return things("Table: {Parent: "+table+"}") +
			"  Link: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {SubnetId: subnet-1, RouteTableId: !Ref Table}}"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(association("one"), "Table:create Link:create")
		w.Args.AllowReplace = true
		w.Apply(association("two"), "Table:replace Link:replace")
		w.WantWrites(`"two"`, "DeleteResource rtbassoc", "RouteTableId", "DeleteResource")
	})
}

func TestPoliciesOfAReplacement(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Apply(queue("DeletionPolicy: Retain, ", "QueueName: one"), "Q:create")
		w.Fails(queue("DeletionPolicy: Retain, ", "QueueName: two"), "replacing Q may lose data")
		w.Apply(queue("UpdateReplacePolicy: Retain, ", "QueueName: two"), "Q:replace")
		w.WantSaid("123456789012/one is retained")
		if strings.Contains(w.RecordText(), "/one") || len(w.Resources("AWS::SQS::Queue")) != 2 {
			t.Error(w.RecordText())
		}
	})
	const snapshot = "Resources: {A: {Type: Test::Shop::Thing, DeletionPolicy: Snapshot, Properties: {Parent: one}}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace, w.Args.AllowDelete = true, true
		w.Apply(snapshot, "A:create")
		w.Fails(strings.Replace(snapshot, "one", "two", 1), "asks for a snapshot")
		w.Fails(things(), "deleting A may lose data")
		deleteFails(w, snapshot, "--allow-data-loss")
		w.Args.AllowDataLoss = true
		w.Delete(snapshot, "A:delete")
	})
}

func TestAReplacementIsCalledOffWhenTheValueTurnsOutTheSame(t *testing.T) {
	text := func(parent string) string {
		return things("A: {Parent: "+parent+", Note: same}", "B: {Parent: !GetAtt A.Note}")
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text("one"), "A:create B:create")
		w.Args.AllowReplace = true
		w.Apply(text("two"), "A:replace B:replace")
		w.WantSaid("B needs no replacement after all")
		w.WantWrites("CreateResource", "DeleteResource")
		w.Apply(text("two"), "A:none B:none")
	})
}

func TestACreateThatAnswersWithTheOldIdentifierDeletesNothing(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("A: {Parent: one}"), "A:create")
		old := childOf(w, "one")
		w.Args.AllowReplace = true
		w.RewriteAnswers(func(answer string) string {
			for _, r := range w.Resources(enginetest.Thing) {
				answer = strings.ReplaceAll(answer, r.Identifier, old)
			}
			return answer
		})
		w.Fails(things("A: {Parent: two}"), "A was not replaced")
		w.WantWrites("CreateResource")
		w.Apply(things("A: {Parent: one}"), "A:none")
	})
}

func TestANewNoEchoValueIsTheUsersOwnEdit(t *testing.T) {
	text := things("A: {Parent: !Ref Secret}")
	inSandbox(t, func(w *enginetest.World) {
		w.Args.AllowReplace = true
		w.Args.Parameters.Values = []string{"Secret=correct-horse"}
		w.Apply(text, "A:create")
		w.Args.Parameters.Values = []string{"Secret=battery-staple"}
		w.Apply(text, "A:replace")
		w.Apply(text, "A:none")
		if strings.Contains(w.RecordText(), "battery") {
			t.Error("the record has the secret")
		}
		w.Drift("Parent", document.NewString("other"))
		w.Fails(text, "the record does not show that the file changed")
	})
}
