package deploy_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

func TestNotFoundIsConfirmedBeforeItIsBelieved(t *testing.T) {
	text := things("A: {}")
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(text, "A:create")
		setFault(w, "error,code=NotFound,op=get,count=3")
		w.Apply(text, "A:none")
		setFault(w, "error,code=NotFound,op=get")
		w.Fails(text, "it is listed, but a read does not find it")
		setFault(w, "failed,code=NotFound,op=delete")
		w.Args.AllowDelete = true
		w.Fails(things(), "the delete did not find")
		w.Server.SetFaults()
		w.Apply(things(), "A:delete")
	})
}

func TestAClockThatWasAheadLosesNothing(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		loseCreate(w, things("A: {}"), true)
		ahead := `"Started": "` + time.Now().Add(48*time.Hour).Format(time.RFC3339) + `"`
		w.File("stack.yaml.ccctl.json", regexp.MustCompile(`"Started": ".*"`).ReplaceAllString(w.RecordText(), ahead))
		w.Delete(things("A: {}"), "A:delete")
		if left := w.Resources(enginetest.Thing); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestNothingIsBuiltOnWhatAFailedCreateLeft(t *testing.T) {
	text := things("A: {Password: hunter22}", "B: {Parent: !Ref A}")
	for way, goOn := range map[string]func(*enginetest.World){
		"adopt": func(w *enginetest.World) {
			w.Args.Adopt = map[string]string{"A": ""}
			w.Apply(text, "A:update B:create")
		},
		"forget": func(w *enginetest.World) {
			w.Args.Forget = []string{"A"}
			w.Apply(text, "A:create B:create")
		},
		"delete": func(w *enginetest.World) {
			w.DeleteOutside(enginetest.Thing, w.Resources(enginetest.Thing)[0].Identifier)
			w.Apply(text, "A:create B:create")
		},
		"delete -f": func(w *enginetest.World) {
			w.Delete(text, "A:delete")
			w.Apply(text, "A:create B:create")
		},
	} {
		t.Run(way, func(t *testing.T) {
			inSandbox(t, func(w *enginetest.World) {
				setFault(w, "failed,code=NotStabilized,leave,count=1,message=no use for hunter22")
				w.Fails(text, "NotStabilized")
				w.Fails(text, "its create failed with NotStabilized: no use for ********")
				w.WantWrites()
				if strings.Contains(w.RecordText(), "hunter22") {
					t.Error(w.RecordText())
				}
				goOn(w)
				w.Args.Adopt, w.Args.Forget = nil, nil
				w.Apply(text, "A:none B:none")
			})
		})
	}
}

func TestSomeoneElsesResourceOfTheSameNameIsNeitherChangedNorDeleted(t *testing.T) {
	const text = "{Type: AWS::Logs::LogGroup, Properties: {LogGroupName: audit, RetentionInDays: 1}}"
	inSandbox(t, func(w *enginetest.World) {
		setFault(w, "failed,code=InvalidRequest,leave")
		w.Fails(text, "InvalidRequest")
		theirs := testenv.Doc(t, "{LogGroupName: audit, RetentionInDays: 3653}")
		w.Must(w.Server.Seed(enginetest.Region, sandbox.Resource{Type: "AWS::Logs::LogGroup", Identifier: "audit", Properties: theirs}))
		w.Fails(text, "someone else's")
		deleteFails(w, text, "may be someone else's")
		w.Args.Forget = []string{"Resource"}
		w.Fails(text, "already exists")
		w.WantWrites()
	})
}

func TestACreateOnlyNameSaysWhichResourceItIs(t *testing.T) {
	const queue = ": {Type: AWS::SQS::Queue, Properties: {QueueName: jobs}}"
	inSandbox(t, func(w *enginetest.World) {
		w.Fails("Resources: {A"+queue+", B"+queue+"}", "A and B are the same resource, AWS::SQS::Queue jobs")
		w.Apply("Resources: {Old"+queue+"}", "Old:create")
		w.Args.Adopt = map[string]string{"New": ""}
		w.Apply("Resources: {New"+queue+"}", "New:none")
		w.Args.Adopt, w.Args.AllowDelete = nil, true
		w.Apply("Resources: {Newer"+queue+"}", "Newer:create New:delete")
		w.WantWrites("DeleteResource", "CreateResource")
	})
	const zone = ": {Type: AWS::Route53::HostedZone, Properties: {Name: example.com}}"
	service := func(cluster string) string {
		return ": {Type: AWS::ECS::Service, Properties: {ServiceName: web, Cluster: " + cluster + "}}"
	}
	inSandbox(t, func(w *enginetest.World) {
		w.Args.Preview = true
		w.Apply("Resources: {A"+zone+", B"+zone+", C"+service("one")+", D"+service("two")+"}", "A:create B:create C:create D:create")
	})
}

func TestAFirstDeploymentThatLooksLikeALostRecord(t *testing.T) {
	const text = "Resources: {L: {Type: AWS::Logs::LogGroup, Properties: {LogGroupName: !Ref AWS::StackName}}}"
	inSandbox(t, func(w *enginetest.World) {
		use := func(name string) { w.Args.Location.File = filepath.Join(w.Dir, name) }
		use("app.prod.yaml")
		w.Apply(text, "L:create")
		w.WantNotSaid("warning")

		use("app.dev.yaml")
		w.Fails(text, "belongs to the deployment in")
		w.WantSaid("is also called app")
		w.WantNotSaid("--adopt")

		w.Must(os.Symlink("app.prod.yaml", filepath.Join(w.Dir, "link.yaml")))
		use("link.yaml")
		w.Apply(text, "L:create")
		w.WantSaid("is a link to")

		w.Must(os.Remove(filepath.Join(w.Dir, "app.prod.yaml")))
		use("renamed.yaml")
		w.Apply(text, "L:create")
		w.WantSaid("app.prod.yaml.ccctl.json belongs to no template")

		w.Must(os.Symlink("unmounted/record.json", filepath.Join(w.Dir, "other.yaml.ccctl.json")))
		use("other.yaml")
		w.Fails(text, "which cannot be found")
	})
}

func TestOneStaleReadDoesNotStopAnAdoption(t *testing.T) {
	inSandbox(t, func(w *enginetest.World) {
		w.Apply(things("Old: {}"), "Old:create")
		w.Args.Adopt = map[string]string{"New": w.Resources(enginetest.Thing)[0].Identifier}
		setFault(w, "error,code=ResourceNotFound,op=get,skip=1,count=1")
		w.Apply(things("New: {}"), "New:none")
	})
}
