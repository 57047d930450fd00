package apply

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/sandbox"
)

// inWorld runs a test on a fake clock.
func inWorld(t *testing.T, opts sandbox.Options, test func(*world)) {
	synctest.Test(t, func(t *testing.T) { test(newWorld(t, opts)) })
}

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

func (w *world) deleteOutside(typeName, id string) {
	w.Helper()
	if _, err := w.client.Do(context.Background(), cloud.Write{Operation: cloud.Delete, Type: typeName, Identifier: id}); err != nil {
		w.Fatal(err)
	}
}

func TestDeletedLineIsRemovedAndOthersAreKept(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("A: {Note: a}"), "A:create")
		w.drift("Size", document.NewInt(3))
		w.apply(things("A: {}"), "A:update")
		w.wantWrites(`[{"op":"remove","path":"/Note"}]`)
		w.drift("Note", document.NewString("not ours now"))
		before := w.recordText()
		if w.apply(things("A: {}"), "A:none"); w.recordText() != before {
			t.Error("a run with no change altered the record")
		}
	})
}

func TestWriteOnlyIsSentOnlyWhenChanged(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("A: {Password: first-pw, Seed: one}"), "A:create")
		w.apply(things("A: {Password: first-pw, Seed: one}"), "A:none")
		w.opts.Ignore = []document.Selector{{{Name: "Password"}}}
		w.apply(things("A: {Password: second-pw, Seed: one}"), "A:none")
		w.opts.Ignore = nil
		w.apply(things("A: {Password: second-pw, Seed: one}"), "A:update")
		w.wantWrites(`[{"op":"add","path":"/Password","value":"second-pw"}]`)
		w.apply(things("A: {Password: second-pw, Seed: one}"), "A:none")
		w.fail(things("A: {Password: second-pw, Seed: two}"), "needs a replacement")
		if w.wantWrites(); strings.Contains(w.recordText(), "-pw") {
			t.Error(w.recordText())
		}
	})
}

func TestDroppedCreateOnlySecretIsRemembered(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("A: {Seed: one}"), "A:create")
		w.apply(things("A: {}"), "A:none")
		w.apply(things("A: {Note: n}"), "A:update")
		w.fail(things("A: {Note: n, Seed: two}"), "needs a replacement")
		w.apply(things("A: {Note: n, Seed: one}"), "A:none")
	})
}

func TestDroppedWriteOnlyValueResendsTheRest(t *testing.T) {
	const function = "Resources: {F: {Type: AWS::Lambda::Function, Properties: {Role: 'arn:aws:iam::123456789012:role/r', Code: {S3Bucket: code, S3Key: k"
	w := newWorld(t, sandbox.Options{}) // on the real clock, which this type's patterns need
	w.apply(function+", S3ObjectVersion: v1}}}}", "F:create")
	w.apply(function+"}}}}", "F:update")
	if w.wantWrites("S3Key"); strings.Contains(w.writes[0], "S3ObjectVersion") {
		t.Errorf("sent %s", w.writes[0])
	}
	w.apply(function+"}}}}", "F:none")
}

func TestRespellingSettlesAndDriftStillShows(t *testing.T) {
	inWorld(t, upperNote(), func(w *world) {
		w.apply(things("A: {Note: abc}"), "A:create")
		w.wantSaid(`Note back as "ABC"`, true)
		w.apply(things("A: {Note: abc}"), "A:none")
		for _, size := range []string{"1", "2"} {
			w.apply(things("A: {Note: abc, Size: "+size+"}"), "A:update")
			w.wantWrites(`[{"op":"add","path":"/Size","value":` + size + `}]`)
			w.wantSaid("Note", false)
		}
		w.drift("Note", document.NewString("outside"))
		w.apply(things("A: {Note: abc, Size: 2}"), "A:update")
		w.apply(things("A: {Note: def, Size: 2}"), "A:update")
		w.apply(things("A: {Note: def, Size: 2}"), "A:none")
	})
}

func TestWhatDidNotTakeStaysADifference(t *testing.T) {
	inWorld(t, reading("Size", func(*document.Node) *document.Node { return document.NewInt(1) }), func(w *world) {
		w.apply(things("A: {Size: 1}"), "A:create")
		for _, edited := range []string{"A: {Size: 2}", "A: {Size: 2}", "A: {}", "A: {}"} {
			w.apply(things(edited), "A:update")
			w.wantSaid("Size did not take", true)
			w.wantSaid("write the value in the file", edited == "A: {}")
		}
		w.apply(things("A: {Size: 1}"), "A:none")
	})
}

func TestDeletedLineMayFallBackToADefault(t *testing.T) {
	inWorld(t, reading("Size", func(n *document.Node) *document.Node { return cmp.Or(n.Get("Size"), document.NewInt(5)) }), func(w *world) {
		w.apply(things("A: {Size: 7}"), "A:create")
		w.apply(things("A: {}"), "A:update")
		w.wantSaid("AWS fills in Size as 5", true)
		w.apply(things("A: {}"), "A:none")
	})
}

func TestStaleReadIsWaitedOut(t *testing.T) {
	var fresh time.Time
	inWorld(t, reading("Note", func(n *document.Node) *document.Node {
		if time.Now().Before(fresh) {
			return document.NewString("A")
		}
		return document.NewString(strings.ToUpper(n.Get("Note").Scalar()))
	}), func(w *world) {
		w.apply(things("A: {Note: a}"), "A:create")
		fresh = time.Now().Add(3 * time.Second)
		w.apply(things("A: {Note: b}"), "A:update")
		w.wantSaid("did not take", false)
		w.apply(things("A: {Note: b}"), "A:none")
	})
}

func TestNoEchoStaysOutOfTheRecordAndThePlan(t *testing.T) {
	inWorld(t, upperNote(), func(w *world) {
		text := things(`A: {Note: !Sub "is ${Secret}", Settings: [{Name: open, Value: visible}, {Name: key, Value: !Base64 {Ref: Secret}}]}`, `B: {Note: !GetAtt A.Note}`)
		check := func() {
			t.Helper()
			all := strings.ToLower(w.recordText() + strings.Join(w.said, "\n"))
			if strings.Contains(all, "hunter") || strings.Contains(all, "ahvudg") || !strings.Contains(all, "visible") {
				t.Fatal(all)
			}
		}
		for _, run := range [][3]string{
			{"hunter1", text, "A:create B:create"}, {"hunter1", text, "A:none B:none"},
			{"hunter2", text, "A:update B:update"}, {"hunter2", text, "A:none B:none"},
			{"other", things("A: {Note: open, Settings: [{Name: open, Value: visible}]}", "B: {Note: OPEN}"), "A:update B:update"},
		} {
			w.params = map[string]string{"Secret": run[0]}
			w.apply(run[1], run[2])
			check()
		}
	})
}

func TestValueIsValidatedWhenItBecomesKnown(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.fail(things("A: {}", `B: {Note: !Sub "${A}`+strings.Repeat("x", 60)+`"}`), "60")
		w.wantWrites("CreateResource {}")
	})
}

func TestStopsBeyondWhatWasApproved(t *testing.T) {
	// An update moves Size, which the plan could not foresee.
	inWorld(t, reading("Size", func(n *document.Node) *document.Node { return document.NewInt(int64(len(n.Get("Note").Scalar()))) }), func(w *world) {
		w.apply(things("A: {Note: a}", "B: {Password: !GetAtt A.Size}"), "A:create B:create")
		text := things("A: {Note: abc}", "B: {Password: !GetAtt A.Size}")
		w.fail(text, "B: the plan now goes beyond what was approved")
		w.wantWrites("abc")
		w.apply(text, "A:none B:update")
	})
}

func TestVersionOfAnUpdatedResourceIsNotKnown(t *testing.T) {
	inWorld(t, reading("LatestVersion", func(n *document.Node) *document.Node { return n.Get("Note") }), func(w *world) {
		others := []string{"B: {Note: !GetAtt A.LatestVersion}", "C: {Parent: !Ref A}", "D: {Parent: !GetAtt A.LatestVersion}"}
		w.apply(things("A: {Note: v1}", others[0], others[1], others[2]), "A:create B:create C:create D:create")
		w.apply(things("A: {Note: v1, Size: 1}", others[0], others[1], others[2]), "A:update B:update C:none D:update")
		w.wantWrites("/Size")
		w.fail(things("A: {Note: v2, Size: 1}", others[0], others[1], others[2]), "D: the plan now goes beyond")
	})
}

func TestUpdateThatMayNeedAReplacementShowsItsPatch(t *testing.T) {
	inWorld(t, reading("LatestVersion", func(n *document.Node) *document.Node { return n.Get("Note") }), func(w *world) {
		w.apply(things("A: {Note: v1}", "B: {Parent: !GetAtt A.LatestVersion, Size: 1}"), "A:create B:create")
		edited := things("A: {Note: v1, Size: 1}", "B: {Parent: !GetAtt A.LatestVersion, Size: 2}")
		_, err := w.run(w.desired(edited), func(ctx context.Context, desired Desired, opts Options) (*Deployment, error) {
			d, err := Prepare(ctx, desired, opts)
			if p := d.Plans()[1]; len(p.Patch) != 1 || p.Patch[0].Path != "/Size" || len(p.MayReset) != 1 {
				t.Errorf("the plan has the patch %v, and may reset %v", p.Patch, p.MayReset)
			}
			return d, err
		})
		if err != nil {
			t.Fatal(err)
		}
		w.wantWrites(`"/Size","value":1`, `"/Size","value":2`)
	})
}

func TestDeletedOutside(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("A: {}"), "A:create")
		id := w.things()[0].Identifier
		w.apply(things("A: {}", "B: {Parent: !Ref A}"), "A:none B:create")
		w.deleteOutside("Test::Shop::Thing", id)
		w.fail(things("A: {}", "B: {Parent: !Ref A}"), "B needs a replacement")
		w.wantWrites()
	})
	inWorld(t, sandbox.Options{}, func(w *world) {
		text := things("B: {Parent: !GetAtt Logs.Arn, Seed: !Ref Logs}") + "  Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}"
		w.apply(text, "B:create Logs:create")
		w.deleteOutside("AWS::Logs::LogGroup", "audit")
		w.apply(text, "B:update Logs:create")
		w.wantWrites("audit")
	})
}

func TestFailureStartsNothingNewAndARerunContinues(t *testing.T) {
	faults := []sandbox.Fault{{Kind: sandbox.Failed, Type: "Test::*", Code: "NotStabilized", Leave: true, Count: 1}, {Kind: sandbox.Slow, Type: "AWS::*", For: time.Minute}}
	inWorld(t, sandbox.Options{Faults: faults}, func(w *world) {
		text := things("A: {Password: secret}", "B: {Parent: !Ref A}", "C: {Parent: !Ref Logs}") + "  Logs: {Type: AWS::Logs::LogGroup}"
		w.fail(text, "NotStabilized")
		w.apply(text, "A:update B:create C:create Logs:none")
		if len(w.things()) != 3 {
			t.Errorf("there are %d things", len(w.things()))
		}
	})
}

func TestFailedUpdateIsSentAgain(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("A: {Password: a, Note: n}"), "A:create")
		w.server.SetFaults(sandbox.Fault{Kind: sandbox.Failed, Code: "InvalidRequest", Count: 1})
		w.fail(things("A: {Password: b}"), "InvalidRequest")
		w.apply(things("A: {Password: b}"), "A:update")
		w.wantSaid(`A.Note "n" -> `, true)
		w.wantSaid("A.Password", true)
		w.apply(things("A: {Password: b}"), "A:none")
	})
}

func TestDeletesComeLastAndDependentsFirst(t *testing.T) {
	inWorld(t, sandbox.Options{Delay: time.Second}, func(w *world) {
		w.apply(things("A: {Note: a}", "B: {Note: b, Parent: !Ref A}", "C: {Note: !Ref B}"), "A:create B:create C:create")
		ids := map[string]string{}
		for _, r := range w.things() {
			ids[r.Properties.Get("Note").Text] = r.Identifier
		}
		w.fail(things("C: {Note: c}"), "no longer in the file")
		w.wantWrites()
		w.opts.AllowDelete = true
		w.apply(things("C: {Note: c}"), "C:update A:delete B:delete")
		w.wantWrites("UpdateResource", "DeleteResource "+ids["b"], "DeleteResource "+ids["a"])
	})
}

func TestUnreadableCreateIsNotRepeated(t *testing.T) {
	opts := upperNote()
	opts.Faults = []sandbox.Fault{{Kind: sandbox.Exception, Code: "ResourceNotFound", Operations: []string{sandbox.OpGet}}}
	inWorld(t, opts, func(w *world) {
		w.apply(things("A: {Note: a}"), "A:create")
		w.fail(things("A: {Note: a}"), "cannot be read yet")
		w.server.SetFaults()
		w.apply(things("A: {Note: a}"), "A:update") // by now the respelling could be drift
		w.wantSaid(`Note back as "A"`, true)
		w.apply(things("A: {Note: a}"), "A:none")
	})
}

func TestOutsideChangeIsNotTakenForARespelling(t *testing.T) {
	inWorld(t, sandbox.Options{Delay: time.Minute}, func(w *world) {
		w.opts.Timeout = time.Second
		w.fail(things("A: {Note: a}"), "timed out")
		time.Sleep(time.Hour)
		w.opts.Timeout = 0
		w.drift("Note", document.NewString("outside"))
		w.apply(things("A: {Note: a}"), "A:update")

		// And one that is made between the plan and the write.
		_, err := w.run(w.desired(things("A: {Note: a, Size: 1}")), func(ctx context.Context, desired Desired, opts Options) (*Deployment, error) {
			defer w.drift("Note", document.NewString("outside"))
			return Prepare(ctx, desired, opts)
		})
		if err != nil {
			t.Fatal(err)
		}
		w.apply(things("A: {Note: a, Size: 1}"), "A:update")
		w.wantWrites("/Note")
	})
}

// loseCreate leaves a create in doubt, as a crash does.
func (w *world) loseCreate(text string, arrives bool) {
	w.Helper()
	kind := sandbox.Hang
	if arrives {
		kind = sandbox.LostReply
	}
	w.server.SetFaults(sandbox.Fault{Kind: kind, Operations: []string{sandbox.OpCreate}})
	w.fail(text, "outcome is unknown")
	w.server.SetFaults()
}

func TestCreateInDoubt(t *testing.T) {
	first := things("A: {Note: a, Size: 1, Password: first, Seed: s}")
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(first, true)
		w.apply(things("A: {Note: b, Password: second, Seed: s}"), "A:create")
		w.wantWrites("CreateResource", "second")
		if all := w.things(); len(all) != 1 || all[0].Properties.Get("Note").Text != "b" || all[0].Properties.Get("Size") != nil {
			t.Errorf("the things are %v", all)
		}
	})
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(first, true)
		w.fail(things("A: {Seed: other}"), "needs a replacement")
		w.apply(first, "A:update")
	})
	for _, arrives := range []bool{false, true} {
		inWorld(t, sandbox.Options{}, func(w *world) {
			w.loseCreate(things("A: {Note: a}"), arrives)
			w.fail(things(), "no longer in the file")
			w.opts.AllowDelete = true
			if w.apply(things(), "A:delete"); !arrives {
				w.wantWrites()
			}
			if w.apply(things(), ""); len(w.things()) != 0 {
				t.Errorf("left behind: %v", w.things())
			}
		})
	}
}

func TestCreateInDoubtMayHaveChangedSince(t *testing.T) {
	inWorld(t, upperNote(), func(w *world) {
		text := things("A: {Note: a, Size: 1, Password: p}")
		w.loseCreate(text, true)
		w.drift("Size", document.NewInt(2))
		w.apply(text, "A:create")
		w.wantWrites("CreateResource", `"/Size","value":1`)
		w.wantSaid("Size back as", false)
		w.apply(text, "A:none")
	})
	inWorld(t, sandbox.Options{}, func(w *world) {
		text := things("A: {}", "B: {Parent: !Ref A}")
		w.loseCreate(text, true)
		w.deleteOutside("Test::Shop::Thing", w.things()[0].Identifier)
		w.fail(text, "may have been deleted since")
		w.wantWrites("CreateResource {}")
		time.Sleep(readLag)
		w.apply(text, "A:create B:create")
	})
}

func TestCreateInDoubtLeavesAStrangerAlone(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(things("A: {}"), false)
		stranger, err := w.client.Do(context.Background(), cloud.Write{Operation: cloud.Create, Type: "Test::Shop::Thing", Body: "{}"})
		w.opts.AllowDelete = true
		w.apply(things(), "A:delete")
		if all := w.things(); err != nil || len(all) != 1 || all[0].Identifier != stranger.Identifier {
			t.Errorf("the things are %v (%v)", all, err)
		}
	})
}

func TestCreateInDoubtIsNeverRepeatedWithMadeUpSecrets(t *testing.T) {
	text := things("A: {Password: real-one, Note: !Ref Secret}")
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(text, true)
		id := w.things()[0].Identifier
		w.opts.AllowDelete = true
		w.fail(things(), "for "+id)
		w.wantWrites()
		w.opts.Adopt = map[string]string{"A": id}
		w.apply(things(), "A:delete")
		w.wantWrites("DeleteResource " + id)
	})
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(text, true)
		if _, err := w.run(w.desired(text), PrepareDelete); err != nil {
			t.Fatal(err)
		}
		w.wantWrites(`{"Password":"real-one","Note":"unset-secret"}`, "DeleteResource")
	})
}

func TestCreateInDoubtIsNotRepeatedForARequestThatLeftNothing(t *testing.T) {
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.apply(things("Gone: {}"), "Gone:create")
		w.opts.AllowDelete = true
		w.apply(things(), "Gone:delete")
		w.loseCreate(things("A: {}"), false)
		time.Sleep(readLag)
		w.apply(things(), "A:delete")
		w.wantWrites()
	})
}

func TestCreateInDoubtThenRenamed(t *testing.T) {
	const group = ": {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}}"
	for want, adopt := range map[string]map[string]string{"New:none": {"New": ""}, "New:create Old:delete": nil} {
		inWorld(t, sandbox.Options{}, func(w *world) {
			w.loseCreate("Resources: {Old"+group, true)
			w.opts.Adopt, w.opts.AllowDelete = adopt, true
			w.apply("Resources: {New"+group, want)
			w.apply("Resources: {New"+group, "New:none")
		})
	}
	inWorld(t, sandbox.Options{}, func(w *world) {
		w.loseCreate(things("Old: {}"), true)
		w.opts.Adopt, w.opts.AllowDelete = map[string]string{"New": w.things()[0].Identifier}, true
		w.apply(things("New: {}"), "New:none Old:delete")
		w.apply(things("New: {}"), "New:none")
	})
}

func TestExpiredTokenStops(t *testing.T) {
	for _, arrives := range []bool{false, true} {
		inWorld(t, sandbox.Options{}, func(w *world) {
			w.loseCreate(things("A: {Note: a}"), arrives)
			time.Sleep(37 * time.Hour)
			w.fail(things("A: {Note: a}"), "its token has expired")
			if w.wantWrites(); arrives {
				w.opts.Adopt = map[string]string{"A": w.things()[0].Identifier}
				w.apply(things("A: {Note: a}"), "A:none")
			} else {
				w.opts.Forget = []string{"A"}
				w.apply(things("A: {Note: a}"), "A:create")
			}
			w.opts.Adopt, w.opts.Forget = nil, nil
			w.apply(things("A: {Note: a}"), "A:none")
		})
	}
}

func TestRequestSeenToEndIsNotSentAgainForARespelling(t *testing.T) {
	opts := upperNote()
	opts.Delay = time.Minute
	inWorld(t, opts, func(w *world) {
		for _, text := range []string{things("A: {Note: a}"), things("A: {Note: b}")} {
			w.opts.Timeout = time.Second
			w.fail(text, "timed out")
			w.opts.Timeout = 0
			w.apply(text, "A:none")
			w.wantSaid("Note back as", true)
		}
	})
}

func TestTimedOutRequestIsFollowedByTheNextRun(t *testing.T) {
	for wait, want := range map[time.Duration]string{0: "", 8 * 24 * time.Hour: "its token has expired"} {
		inWorld(t, sandbox.Options{Delay: time.Minute}, func(w *world) {
			w.opts.Timeout = time.Second
			w.fail(things("A: {}"), "timed out")
			w.opts.Timeout = 0
			if time.Sleep(wait); want == "" {
				w.apply(things("A: {}"), "A:none")
			} else {
				w.fail(things("A: {}"), want)
			}
		})
	}
}
