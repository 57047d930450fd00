package deploy_test

import (
	"compress/gzip"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"ccctl/internal/deploy"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/record"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

const version1 = "testdata/version1/"

// version1State unpacks the sandbox that the records were made in, and returns its folder.
func version1State(t *testing.T) string {
	t.Helper()
	unpacked, err := gzip.NewReader(strings.NewReader(testenv.File(t, version1+"us-east-1.sandbox.gz")))
	if err != nil {
		t.Fatal(err)
	}
	state, err := io.ReadAll(unpacked)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "us-east-1.sandbox"), state, 0o600); err != nil {
		t.Fatal(err)
	}
	return dir
}

// The records were made by the released binary, with make.sh.
func TestRecordsOfTheFirstRelease(t *testing.T) {
	const none, create = "Secret:none Queue:none", "Secret:create Queue:create"
	text := testenv.File(t, version1+"stack.yaml")
	creating, err := record.Read(record.File(version1 + "creating.record.json"))
	if err != nil {
		t.Fatal(err)
	}
	soonAfter := creating.Entry("Queue").Pending.Started.Add(10 * time.Minute)

	for _, c := range []struct {
		name, diff string
		// made is how many queues the next apply adds to the account.
		made int
	}{
		{"settled", none, 0},
		{"creating", none, 0},
		{"updating", none, 0},
		{"deleting", create, 1},
		// With no request token, only sending a create or a secret again shows that it arrived.
		{"create-unanswered", create, 0},
		{"update-unanswered", "Secret:update Queue:none", 0},
		{"delete-unanswered", create, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			enginetest.OnFakeClock(t, sandbox.Options{Dir: version1State(t)}, func(w *enginetest.World) {
				time.Sleep(time.Until(soonAfter))
				stored := testenv.File(t, version1+c.name+".record.json")
				w.Args.Location.State = w.File("record.json", stored)
				w.Args.Parameters.Values = []string{"Password=correct-horse"}
				queues := len(w.Resources("AWS::SQS::Queue"))

				w.Args.Preview = true
				w.Apply(text, c.diff)
				if w.RecordText() != stored {
					t.Error("a preview changed the record")
				}
				w.Args.Preview = false
				w.Apply(text, c.diff)
				w.Apply(text, none)
				if made := len(w.Resources("AWS::SQS::Queue")) - queues; made != c.made {
					t.Errorf("%d queues were made, want %d", made, c.made)
				}

				w.Args.Parameters.Values = []string{"Password=battery-staple"}
				w.Apply(text, "Secret:update Queue:update")
			})
		})
	}
}

func TestWhatTheFirstReleaseDidNotKeepIsTold(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{Dir: version1State(t)}, func(w *enginetest.World) {
		w.Args.Location.State = w.File("record.json", testenv.File(t, version1+"settled.record.json"))
		w.Args.Parameters.Values = []string{"Password=correct-horse"}
		w.Args.KeepParameters = true
		outputsUnknown := func() bool {
			deployed, err := deploy.ReadDeployed(w.Args.Location)
			return err != nil || deployed.OutputsUnknown
		}
		if !outputsUnknown() {
			t.Error("a record of version 1 is taken to have no outputs")
		}
		w.Apply(testenv.File(t, version1+"stack.yaml"), "Secret:none Queue:none")
		w.WantSaid("--keep-params keeps nothing")
		if outputsUnknown() {
			t.Error("an apply did not add the outputs")
		}
	})
}
