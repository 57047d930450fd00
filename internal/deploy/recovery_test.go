package deploy_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

// loseCreate leaves a create in doubt, as a crash does.
func loseCreate(w *enginetest.World, text string, arrives bool) {
	w.Helper()
	kind := sandbox.Hang
	if arrives {
		kind = sandbox.LostReply
	}
	w.Server.SetFaults(sandbox.Fault{Kind: kind, Operations: []string{sandbox.OpCreate}})
	w.Fails(text, "outcome is unknown")
	w.Server.SetFaults()
}

func TestCreateInDoubt(t *testing.T) {
	first := things("A: {Note: a, Size: 1, Password: first, Seed: s}")
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, first, true)
		w.Apply(things("A: {Note: b, Password: second, Seed: s}"), "A:create")
		w.WantWrites("CreateResource", "second")
		if all := w.Resources(enginetest.Thing); len(all) != 1 || all[0].Properties.Get("Note").Text != "b" || all[0].Properties.Get("Size") != nil {
			t.Errorf("the things are %v", all)
		}
	})
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, first, true)
		w.Fails(things("A: {Seed: other}"), "needs a replacement")
		w.Apply(first, "A:update")
	})
	for _, arrives := range []bool{false, true} {
		enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
			loseCreate(w, things("A: {Note: a}"), arrives)
			w.Fails(things(), "no longer in the file")
			w.Args.AllowDelete = true
			if w.Apply(things(), "A:delete"); !arrives {
				w.WantWrites()
			}
			if w.Apply(things(), ""); len(w.Resources(enginetest.Thing)) != 0 {
				t.Errorf("left behind: %v", w.Resources(enginetest.Thing))
			}
		})
	}
}

func TestCreateInDoubtMayHaveChangedSince(t *testing.T) {
	enginetest.OnFakeClock(t, upperNote(), func(w *enginetest.World) {
		text := things("A: {Note: a, Size: 1, Password: p}")
		loseCreate(w, text, true)
		w.Drift("Size", document.NewInt(2))
		w.Apply(text, "A:create")
		w.WantWrites("CreateResource", `"/Size","value":1`)
		w.WantNotSaid("Size back as")
		w.Apply(text, "A:none")
	})
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		text := things("A: {}", "B: {Parent: !Ref A}")
		loseCreate(w, text, true)
		w.DeleteOutside(enginetest.Thing, w.Resources(enginetest.Thing)[0].Identifier)
		w.Fails(text, "may have been deleted since")
		w.WantWrites("CreateResource {}")
		time.Sleep(2 * time.Minute)
		w.Apply(text, "A:create B:create")
	})
}

func TestCreateInDoubtLeavesAStrangerAlone(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, things("A: {}"), false)
		stranger, err := w.Cloud.Do(context.Background(), cloud.Write{Operation: cloud.Create, Type: enginetest.Thing, Body: "{}"})
		w.Args.AllowDelete = true
		w.Apply(things(), "A:delete")
		if all := w.Resources(enginetest.Thing); err != nil || len(all) != 1 || all[0].Identifier != stranger.Identifier {
			t.Errorf("the things are %v (%v)", all, err)
		}
	})
}

func TestCreateInDoubtIsNeverRepeatedWithMadeUpSecrets(t *testing.T) {
	text := things("A: {Password: real-one, Note: !Ref Secret}")
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, text, true)
		id := w.Resources(enginetest.Thing)[0].Identifier
		w.Args.AllowDelete = true
		w.Fails(things(), "for "+id)
		w.WantWrites()
		w.Args.Adopt = map[string]string{"A": id}
		w.Apply(things(), "A:delete")
		w.WantWrites("DeleteResource " + id)
	})
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, text, true)
		w.Delete(text, "A:delete")
		w.WantWrites(`{"Password":"real-one","Note":"unset-secret"}`, "DeleteResource")
	})
}

func TestCreateInDoubtIsNotRepeatedForARequestThatLeftNothing(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.Apply(things("Gone: {}"), "Gone:create")
		w.Args.AllowDelete = true
		w.Apply(things(), "Gone:delete")
		loseCreate(w, things("A: {}"), false)
		time.Sleep(2 * time.Minute)
		w.Apply(things(), "A:delete")
		w.WantWrites()
	})
}

func TestCreateInDoubtThenRenamed(t *testing.T) {
	const group = ": {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit}}}"
	for want, adopt := range map[string]map[string]string{"New:none": {"New": ""}, "New:create Old:delete": nil} {
		enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
			loseCreate(w, "Resources: {Old"+group, true)
			w.Args.Adopt, w.Args.AllowDelete = adopt, true
			w.Apply("Resources: {New"+group, want)
			w.Apply("Resources: {New"+group, "New:none")
		})
	}
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		loseCreate(w, things("Old: {}"), true)
		w.Args.Adopt, w.Args.AllowDelete = map[string]string{"New": w.Resources(enginetest.Thing)[0].Identifier}, true
		w.Apply(things("New: {}"), "New:none Old:delete")
		w.Apply(things("New: {}"), "New:none")
	})
}

func TestExpiredTokenStops(t *testing.T) {
	for _, arrives := range []bool{false, true} {
		enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
			loseCreate(w, things("A: {Note: a}"), arrives)
			time.Sleep(37 * time.Hour)
			w.Fails(things("A: {Note: a}"), "its token has expired")
			if w.WantWrites(); arrives {
				w.Args.Adopt = map[string]string{"A": w.Resources(enginetest.Thing)[0].Identifier}
				w.Apply(things("A: {Note: a}"), "A:none")
			} else {
				w.Args.Forget = []string{"A"}
				w.Apply(things("A: {Note: a}"), "A:create")
			}
			w.Args.Adopt, w.Args.Forget = nil, nil
			w.Apply(things("A: {Note: a}"), "A:none")
		})
	}
}

func TestRequestSeenToEndIsNotSentAgainForARespelling(t *testing.T) {
	opts := upperNote()
	opts.Delay = time.Minute
	enginetest.OnFakeClock(t, opts, func(w *enginetest.World) {
		for _, text := range []string{things("A: {Note: a}"), things("A: {Note: b}")} {
			w.Args.Timeout = time.Second
			w.Fails(text, "timed out")
			w.Args.Timeout = 0
			w.Apply(text, "A:none")
			w.WantSaid("Note back as")
		}
	})
}

func TestTimedOutRequestIsFollowedByTheNextRun(t *testing.T) {
	for wait, want := range map[time.Duration]string{0: "", 8 * 24 * time.Hour: "its token has expired"} {
		enginetest.OnFakeClock(t, sandbox.Options{Delay: time.Minute}, func(w *enginetest.World) {
			w.Args.Timeout = time.Second
			w.Fails(things("A: {}"), "timed out")
			w.Args.Timeout = 0
			if time.Sleep(wait); want == "" {
				w.Apply(things("A: {}"), "A:none")
			} else {
				w.Fails(things("A: {}"), want)
			}
		})
	}
}

func TestAFailedUpdateDoesNotForgetWhatItWasToRemove(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443, 80)), "Web:create")
		setFault(w, "failed")
		w.Fails(webGroup(ingress(443)), "not finished: Web")
		addByHand(w, groupType, "SecurityGroupIngress", "{"+portRule(22)+"}")
		w.Server.SetFaults()
		w.Apply(webGroup(ingress(443)), "Web:update")
		w.WantWrites("22")
		if strings.Contains(w.Writes()[0], ":80,") {
			t.Errorf("port 80 stays open: %s", w.Writes()[0])
		}
	})
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("A: {Settings: [{Name: a}, {Name: b}]}"), "A:create")
		setFault(w, "failed")
		w.Fails(things("A: {}"), "not finished: A")
		w.Drift("Settings", testenv.Doc(w, "[{Name: b}, {Name: a}]"))
		w.Server.SetFaults()
		w.Apply(things("A: {}"), "A:update")
	})
}

func TestWhatAFailedCreateRanIntoIsNotDeleted(t *testing.T) {
	const group = "Resources: {Logs: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: app, RetentionInDays: 7}}}"
	stranger := sandbox.Resource{Type: "AWS::Logs::LogGroup", Properties: testenv.Doc(t, "{LogGroupName: app}")}
	for name, faults := range map[string][]sandbox.Fault{
		"its end was seen": {{Kind: sandbox.Failed}},
		"it is in doubt":   {{Kind: sandbox.Failed}, {Kind: sandbox.LostReply}},
	} {
		t.Run(name, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				w.Server.SetFaults(faults...)
				_, _ = w.Run(group, func(deploy.Planned) { w.Must(w.Server.Seed(enginetest.Region, stranger)) })
				w.WantSaid("not finished: Logs")
				w.Server.SetFaults()
				w.Args.AllowDelete = true
				w.Fails(things(), "may be someone else's")
				if len(w.Resources(stranger.Type)) != 1 {
					t.Error("the stranger is gone")
				}
			})
		})
	}
}

func TestARuleThatAnEarlierRunIsStillAddingSurvivesAnUpdate(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443)), "Web:create")
		w.Server.SetFaults(sandbox.Fault{Kind: sandbox.Siblings}, sandbox.Fault{Kind: sandbox.Slow, For: time.Minute})
		w.Args.Timeout = time.Second
		w.Fails(webGroup(ingress(443))+peers, "is still running")

		w.Args.Timeout = 0
		w.Apply(webGroup(ingress(80))+peers, "Web:update Peers:none")
		if len(w.Resources(groupType+"Ingress")) != 1 {
			t.Errorf("the update took the rule away: %s", w.Writes())
		}
	})
}

func TestALastReadThatFailsLeavesNoFalseDrift(t *testing.T) {
	withSiblings(t, func(w *enginetest.World) {
		w.Apply(webGroup(ingress(443))+peers, "Web:create Peers:create")
		denied := sandbox.Fault{Kind: sandbox.Exception, Code: "AccessDenied", Type: groupType, Skip: 1}
		denied.Operations = []string{sandbox.OpGet}
		w.Server.SetFaults(sandbox.Fault{Kind: sandbox.Siblings}, denied)
		w.Apply(webGroup(ingress(443)), "Web:none Peers:delete")

		setFault(w, "siblings")
		w.Args.Drift = true
		wantDiffers(w, webGroup(ingress(443)), "")
	})
}

func TestDriftCannotBeToldAfterAWriteThatWasNotReadBack(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, "error,code=AccessDenied,op=get")
		w.Apply(things("A: {}"), "A:create")
		w.Server.SetFaults()
		w.Args.Preview, w.Args.Drift = true, true
		w.Apply(things("A: {}"), "A:none")
		w.WantSaid("drift cannot be told for A")
	})
}

func TestAFailedCreateInDoubtDoesNotClaimItsNamesake(t *testing.T) {
	const group = ": {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: app}}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Server.SetFaults(sandbox.Fault{Kind: sandbox.Failed}, sandbox.Fault{Kind: sandbox.LostReply})
		w.Fails("Resources: {Old"+group, "outcome is unknown")
		w.Server.SetFaults()
		w.Args.AllowDelete = true
		w.Apply("Resources: {New"+group, "New:create Old:delete")
		w.Apply("Resources: {New"+group, "New:none")
	})
}
