package deploy_test

import (
	"cmp"
	"strings"
	"testing"
	"time"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

var things = enginetest.Things

// reading makes the service read a thing's property as change says.
func reading(key string, change func(stored *document.Node) *document.Node) sandbox.Options {
	return sandbox.Options{Read: func(_, _ string, stored *document.Node) *document.Node {
		if value := change(stored); value != nil {
			stored.Set(key, value)
		}
		return stored
	}}
}

func upperNote() sandbox.Options {
	return reading("Note", func(n *document.Node) *document.Node {
		return document.NewString(strings.ToUpper(n.Get("Note").Scalar()))
	})
}

func TestDeletedLineIsRemovedAndOthersAreKept(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {Note: a}"), "A:create")
		w.Drift("Size", document.NewInt(3))
		w.Apply(things("A: {}"), "A:update")
		w.WantWrites(`[{"op":"remove","path":"/Note"}]`)
		w.Drift("Note", document.NewString("not ours now"))
		w.Apply(things("A: {}"), "A:none")
		before := w.RecordText()
		if w.Apply(things("A: {}"), "A:none"); w.RecordText() != before {
			t.Error("a run with no change altered the record")
		}
	})
}

func TestWriteOnlyIsSentOnlyWhenChanged(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {Password: first-pw, Seed: one}"), "A:create")
		w.Apply(things("A: {Password: first-pw, Seed: one}"), "A:none")
		w.Args.IgnorePaths = []string{"Password"}
		w.Apply(things("A: {Password: second-pw, Seed: one}"), "A:none")
		w.Args.IgnorePaths = nil
		w.Apply(things("A: {Password: second-pw, Seed: one}"), "A:update")
		w.WantWrites(`[{"op":"add","path":"/Password","value":"second-pw"}]`)
		w.Apply(things("A: {Password: second-pw, Seed: one}"), "A:none")
		w.Fails(things("A: {Password: second-pw, Seed: two}"), "needs a replacement")
		if w.WantWrites(); strings.Contains(w.RecordText(), "-pw") {
			t.Error(w.RecordText())
		}
	})
}

func TestDroppedCreateOnlySecretIsRemembered(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {Seed: one}"), "A:create")
		w.Apply(things("A: {}"), "A:none")
		w.Apply(things("A: {Note: n}"), "A:update")
		w.Fails(things("A: {Note: n, Seed: two}"), "needs a replacement")
		w.Apply(things("A: {Note: n, Seed: one}"), "A:none")
	})
}

func TestDroppedWriteOnlyValueResendsTheRest(t *testing.T) {
	const function = "Resources: {F: {Type: AWS::Lambda::Function, Properties: {Role: 'arn:aws:iam::123456789012:role/r', Code: {S3Bucket: code, S3Key: k"
	w := enginetest.New(t, sandbox.Options{}) // on the real clock, which this type's patterns need
	w.Apply(function+", S3ObjectVersion: v1}}}}", "F:create")
	w.Apply(function+"}}}}", "F:update")
	if w.WantWrites("S3Key"); strings.Contains(w.Writes()[0], "S3ObjectVersion") {
		t.Errorf("sent %s", w.Writes()[0])
	}
	w.Apply(function+"}}}}", "F:none")
}

func TestRespellingSettlesAndDriftStillShows(t *testing.T) {
	enginetest.OnFakeClock(t, upperNote(), func(w *enginetest.World) {
		w.Apply(things("A: {Note: abc}"), "A:create")
		w.WantSaid(`Note back as "ABC"`)
		w.Apply(things("A: {Note: abc}"), "A:none")
		for _, size := range []string{"1", "2"} {
			w.Apply(things("A: {Note: abc, Size: "+size+"}"), "A:update")
			w.WantWrites(`[{"op":"add","path":"/Size","value":` + size + `}]`)
			w.WantNotSaid("Note")
		}
		w.Drift("Note", document.NewString("outside"))
		w.Apply(things("A: {Note: abc, Size: 2}"), "A:update")
		w.Apply(things("A: {Note: def, Size: 2}"), "A:update")
		w.Apply(things("A: {Note: def, Size: 2}"), "A:none")
	})
}

func TestWhatDidNotTakeStaysADifference(t *testing.T) {
	enginetest.OnFakeClock(t, reading("Size", func(*document.Node) *document.Node { return document.NewInt(1) }), func(w *enginetest.World) {
		w.Apply(things("A: {Size: 1}"), "A:create")
		for _, edited := range []string{"A: {Size: 2}", "A: {Size: 2}", "A: {}", "A: {}"} {
			w.Apply(things(edited), "A:update")
			if edited == "A: {}" {
				w.WantSaid("AWS did not apply the removal of Size")
			} else {
				w.WantSaid("AWS did not apply Size: sent 2, but it still reads 1")
			}
		}
		w.Apply(things("A: {Size: 1}"), "A:none")
	})
}

func TestDeletedLineMayFallBackToADefault(t *testing.T) {
	enginetest.OnFakeClock(t, reading("Size", func(n *document.Node) *document.Node { return cmp.Or(n.Get("Size"), document.NewInt(5)) }), func(w *enginetest.World) {
		w.Apply(things("A: {Size: 7}"), "A:create")
		w.Apply(things("A: {}"), "A:update")
		w.WantSaid("AWS fills in Size as 5")
		w.Apply(things("A: {}"), "A:none")
	})
}

func TestStaleReadIsWaitedOut(t *testing.T) {
	var fresh time.Time
	enginetest.OnFakeClock(t, reading("Note", func(n *document.Node) *document.Node {
		if time.Now().Before(fresh) {
			return document.NewString("A")
		}
		return document.NewString(strings.ToUpper(n.Get("Note").Scalar()))
	}), func(w *enginetest.World) {
		w.Apply(things("A: {Note: a}"), "A:create")
		fresh = time.Now().Add(3 * time.Second)
		w.Apply(things("A: {Note: b}"), "A:update")
		w.WantNotSaid("did not apply")
		w.Apply(things("A: {Note: b}"), "A:none")
	})
}

func TestNoEchoStaysOutOfTheRecordAndThePlan(t *testing.T) {
	enginetest.OnFakeClock(t, upperNote(), func(w *enginetest.World) {
		text := things(`A: {Note: !Sub "is ${Secret}", Settings: [{Name: open, Value: visible}, {Name: key, Value: !Base64 {Ref: Secret}}]}`, `B: {Note: !GetAtt A.Note}`)
		check := func() {
			t.Helper()
			all := strings.ToLower(w.RecordText() + w.Said())
			if strings.Contains(all, "hunter") || strings.Contains(all, "ahvudg") || !strings.Contains(all, "visible") {
				t.Fatal(all)
			}
		}
		for _, run := range [][3]string{
			{"hunter1", text, "A:create B:create"}, {"hunter1", text, "A:none B:none"},
			{"hunter2", text, "A:update B:update"}, {"hunter2", text, "A:none B:none"},
			{"other", things("A: {Note: open, Settings: [{Name: open, Value: visible}]}", "B: {Note: OPEN}"), "A:update B:update"},
		} {
			w.Args.Parameters.Values = []string{"Secret=" + run[0]}
			w.Apply(run[1], run[2])
			check()
		}
	})
}

func TestValueIsValidatedWhenItBecomesKnown(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Fails(things("A: {}", `B: {Note: !Sub "${A}`+strings.Repeat("x", 60)+`"}`), "60")
		w.WantWrites("CreateResource {}")
	})
}

func TestStopsBeyondWhatWasApproved(t *testing.T) {
	// An update moves Size, which the plan could not foresee.
	enginetest.OnFakeClock(t, reading("Size", func(n *document.Node) *document.Node { return document.NewInt(int64(len(n.Get("Note").Scalar()))) }), func(w *enginetest.World) {
		w.Apply(things("A: {Note: a}", "B: {Password: !GetAtt A.Size}"), "A:create B:create")
		text := things("A: {Note: abc}", "B: {Password: !GetAtt A.Size}")
		w.Fails(text, "B: the plan now goes beyond what was approved")
		w.WantWrites("abc")
		w.Apply(text, "A:none B:update")
	})
}

func TestVersionOfAnUpdatedResourceIsNotKnown(t *testing.T) {
	enginetest.OnFakeClock(t, reading("LatestVersion", func(n *document.Node) *document.Node { return n.Get("Note") }), func(w *enginetest.World) {
		others := []string{"B: {Note: !GetAtt A.LatestVersion}", "C: {Parent: !Ref A}", "D: {Parent: !GetAtt A.LatestVersion}"}
		w.Apply(things("A: {Note: v1}", others[0], others[1], others[2]), "A:create B:create C:create D:create")
		w.Apply(things("A: {Note: v1, Size: 1}", others[0], others[1], others[2]), "A:update B:update C:none D:update")
		w.WantWrites("/Size")
		w.Fails(things("A: {Note: v2, Size: 1}", others[0], others[1], others[2]), "D: the plan now goes beyond")
	})
}

func TestUpdateThatMayNeedAReplacementShowsItsPatch(t *testing.T) {
	enginetest.OnFakeClock(t, reading("LatestVersion", func(n *document.Node) *document.Node { return n.Get("Note") }), func(w *enginetest.World) {
		w.Apply(things("A: {Note: v1}", "B: {Parent: !GetAtt A.LatestVersion, Size: 1}"), "A:create B:create")
		edited := things("A: {Note: v1, Size: 1}", "B: {Parent: !GetAtt A.LatestVersion, Size: 2}")
		_, err := w.Run(edited, func(planned deploy.Planned) {
			if p := planned.Changes.Plans()[1]; len(p.Patch) != 1 || p.Patch[0].Path != "/Size" {
				t.Errorf("the plan has the patch %v", p.Patch)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		w.WantWrites(`"/Size","value":1`, `"/Size","value":2`)
	})
}

func TestDeletedOutside(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {}"), "A:create")
		id := w.Resources(enginetest.Thing)[0].Identifier
		w.Apply(things("A: {}", "B: {Parent: !Ref A}"), "A:none B:create")
		w.DeleteOutside(enginetest.Thing, id)
		w.Fails(things("A: {}", "B: {Parent: !Ref A}"), "B needs a replacement")
		w.WantWrites()
	})
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		text := things("B: {Parent: !GetAtt Logs.Arn, Seed: !Ref Logs}") + "  Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}"
		w.Apply(text, "B:create Logs:create")
		w.DeleteOutside("AWS::Logs::LogGroup", "audit")
		w.Apply(text, "B:update Logs:create")
		w.WantWrites("audit")
	})
}

func TestFailureStartsNothingNewAndARerunContinues(t *testing.T) {
	faults := []sandbox.Fault{{Kind: sandbox.Failed, Type: "Test::*", Code: "NotStabilized", Leave: true, Count: 1}, {Kind: sandbox.Slow, Type: "AWS::*", For: time.Minute}}
	enginetest.OnFakeClock(t, sandbox.Options{Faults: faults}, func(w *enginetest.World) {
		text := things("A: {Password: secret}", "B: {Parent: !Ref A}", "C: {Parent: !Ref Logs}") + "  Logs: {Type: AWS::Logs::LogGroup}"
		w.Fails(text, "NotStabilized")
		w.Args.Adopt = map[string]string{"A": ""}
		w.Apply(text, "A:update B:create C:create Logs:none")
		if len(w.Resources(enginetest.Thing)) != 3 {
			t.Errorf("there are %d things", len(w.Resources(enginetest.Thing)))
		}
	})
}

func TestFailedUpdateIsSentAgain(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("A: {Password: a, Note: n}"), "A:create")
		w.Server.SetFaults(sandbox.Fault{Kind: sandbox.Failed, Code: "InvalidRequest", Count: 1})
		w.Fails(things("A: {Password: b}"), "InvalidRequest")
		w.Apply(things("A: {Password: b}"), "A:update")
		w.WantSaid(`- Note: "n"`)
		w.WantSaid("~ Password")
		w.Apply(things("A: {Password: b}"), "A:none")
	})
}

func TestDeletesComeLastAndDependentsFirst(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{Delay: time.Second}, func(w *enginetest.World) {
		w.Apply(things("A: {Note: a}", "B: {Note: b, Parent: !Ref A}", "C: {Note: !Ref B}"), "A:create B:create C:create")
		ids := map[string]string{}
		for _, r := range w.Resources(enginetest.Thing) {
			ids[r.Properties.Get("Note").Text] = r.Identifier
		}
		w.Fails(things("C: {Note: c}"), "no longer in the file")
		w.WantWrites()
		w.Args.AllowDelete = true
		w.Apply(things("C: {Note: c}"), "C:update A:delete B:delete")
		w.WantWrites("UpdateResource", "DeleteResource "+ids["b"], "DeleteResource "+ids["a"])
	})
}

func TestUnreadableCreateIsNotRepeated(t *testing.T) {
	opts := upperNote()
	opts.Faults = []sandbox.Fault{{Kind: sandbox.Exception, Code: "ResourceNotFound", Operations: []string{sandbox.OpGet}}}
	enginetest.OnFakeClock(t, opts, func(w *enginetest.World) {
		w.Apply(things("A: {Note: a}"), "A:create")
		w.Fails(things("A: {Note: a}"), "cannot be read yet")
		w.Server.SetFaults()
		w.Apply(things("A: {Note: a}"), "A:update") // by now the respelling could be drift
		w.WantSaid(`Note back as "A"`)
		w.Apply(things("A: {Note: a}"), "A:none")
	})
}

func TestOutsideChangeIsNotTakenForARespelling(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{Delay: time.Minute}, func(w *enginetest.World) {
		w.Args.Timeout = time.Second
		w.Fails(things("A: {Note: a}"), "timed out")
		time.Sleep(time.Hour)
		w.Args.Timeout = 0
		w.Drift("Note", document.NewString("outside"))
		w.Apply(things("A: {Note: a}"), "A:update")

		// And one that is made between the plan and the write.
		_, err := w.Run(things("A: {Note: a, Size: 1}"), func(deploy.Planned) {
			w.Drift("Note", document.NewString("outside"))
		})
		if err != nil {
			t.Fatal(err)
		}
		w.Apply(things("A: {Note: a, Size: 1}"), "A:update")
		w.WantWrites("/Note")
	})
}
