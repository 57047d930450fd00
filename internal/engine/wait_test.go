package engine_test

import (
	"testing"
	"time"

	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/fail"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/testenv"
)

const logGroup = "AWS::Logs::LogGroup"

func seedAudit(w *enginetest.World, properties string) {
	r := sandbox.Resource{Type: logGroup, Identifier: "audit", Properties: testenv.Doc(w, properties)}
	w.Must(w.Server.Seed(enginetest.Region, r))
}

// wantWait waits for the log group with a timeout of an hour, and checks how and when that ends.
func wantWait(w *enginetest.World, kind fail.Kind, after time.Duration, words ...string) {
	w.Helper()
	eng, _ := w.Command("")
	start := time.Now()
	goal, err := engine.ParseGoal(words)
	if err == nil {
		_, err = eng.WaitFor(w.Context(), []engine.Target{{Type: logGroup, Identifier: "audit"}}, goal, time.Hour)
	}
	if took := time.Since(start); fail.KindOf(err) != kind || took < after || took > after+11*time.Second {
		w.Errorf("%q ended after %s with %v", words, took, err)
	}
}

func TestWaitForAResource(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		wantWait(w, fail.NotFound, 0, "RetentionInDays=7")
		seedAudit(w, `{"RetentionInDays": 7}`)
		wantWait(w, fail.Invalid, 0, "RetentionDays=7")
		wantWait(w, fail.Invalid, 0, "RetentionInDays=7", "delete")
		wantWait(w, fail.TimedOut, time.Hour, "RetentionInDays=7", "Tags.env=prod")
		wantWait(w, fail.TimedOut, time.Hour, "delete")

		time.AfterFunc(time.Minute, func() { seedAudit(w, `{"Tags": [{"Key": "env", "Value": "prod"}]}`) })
		wantWait(w, fail.None, time.Minute, "Tags[Key=env].Value=prod")
		time.AfterFunc(time.Minute, func() { w.DeleteOutside(logGroup, "audit") })
		wantWait(w, fail.None, time.Minute, "delete")

		sandboxtest.Inject(w, w.Server, "error,code=AccessDenied,op=get")
		wantWait(w, fail.Denied, 0, "delete")
	})
}
