package cloud_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
)

const (
	logGroup = "AWS::Logs::LogGroup" // named by the caller
	vpc      = "AWS::EC2::VPC"       // named by the service, so a second create makes a second one
)

var (
	createLogs = cloud.Write{Operation: cloud.Create, Type: logGroup, Body: `{"LogGroupName":"audit","RetentionInDays":7}`}
	updateLogs = cloud.Write{Operation: cloud.Update, Type: logGroup, Identifier: "audit", Body: `[{"op":"add","path":"/RetentionInDays","value":14}]`}
	deleteLogs = cloud.Write{Operation: cloud.Delete, Type: logGroup, Identifier: "audit"}
	createVPC  = cloud.Write{Operation: cloud.Create, Type: vpc, Body: `{"CidrBlock":"10.0.0.0/16"}`}
)

// rig is a client and a sandbox, with what the sandbox was sent.
type rig struct {
	*cloud.Client
	tb     testing.TB
	server *sandbox.Server

	mu     sync.Mutex
	tokens []string    // of each write that arrived
	polls  []time.Time // of each status call
}

func newRig(tb testing.TB, delay time.Duration, faults ...string) *rig {
	r := &rig{tb: tb}
	r.server = sandbox.New(sandbox.Options{Delay: delay, OnCall: func(c sandbox.Call) {
		r.mu.Lock()
		defer r.mu.Unlock()
		if c.ClientToken != "" {
			r.tokens = append(r.tokens, c.ClientToken)
		} else if c.Operation == sandbox.OpStatus {
			r.polls = append(r.polls, time.Now())
		}
	}})
	r.Client = connect(tb, cloud.Options{Transport: r.server.Transport(), Region: sandbox.DefaultRegion})
	r.inject(faults...)
	return r
}

// sent returns the client token of each write so far. A call that hangs is
// still being served after the client has given up on it.
func (r *rig) sent() []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.tokens)
}

// withRig runs a test on a fake clock, with writes that take a second.
func withRig(t *testing.T, faults string, test func(*testing.T, *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) { test(t, newRig(t, time.Second, strings.Fields(faults)...)) })
}

func (r *rig) inject(faults ...string) { sandboxtest.Inject(r.tb, r.server, faults...) }

func (r *rig) must(w cloud.Write) cloud.Request {
	r.tb.Helper()
	request, err := r.Do(r.tb.Context(), w)
	if err != nil {
		r.tb.Fatal(err)
	}
	return request
}

// want checks how many resources of a type exist, and under how many client tokens writes arrived.
func (r *rig) want(typeName string, resources, tokens int) {
	r.tb.Helper()
	all, err := r.server.Resources(sandbox.DefaultRegion, typeName)
	distinct := slices.Compact(slices.Sorted(slices.Values(r.sent())))
	if err != nil || len(all) != resources || len(distinct) != tokens {
		r.tb.Errorf("%d resources under %d tokens, want %d under %d (%v)", len(all), len(distinct), resources, tokens, err)
	}
}

func withToken(token string, w cloud.Write) cloud.Write {
	w.ClientToken = token
	return w
}

func TestARetriedSubmissionKeepsItsToken(t *testing.T) {
	for _, fault := range []string{"lost-reply,count=3", "error,code=Throttling,count=6", "error,code=ServiceInternalError,count=2", "hang,count=1"} {
		withRig(t, fault, func(t *testing.T, r *rig) {
			r.must(createVPC)
			r.want(vpc, 1, 1)
			if len(r.sent()) < 2 {
				t.Errorf("%s: no retry", fault)
			}
		})
	}
}

func TestAnUnknownOutcomeGivesTheTokenThatSettlesIt(t *testing.T) {
	for _, faults := range []string{"lost-reply", "hang", "lost-reply,count=1 error,code=ExpiredToken,skip=1"} {
		withRig(t, faults, func(t *testing.T, r *rig) {
			start := time.Now()
			_, err := r.Do(t.Context(), createVPC)
			e := errorOf(t, err, fail.OutcomeUnknown, "--client-token "+r.sent()[0])
			if time.Since(start) > 71*time.Second { // two attempts of 35 s, and the pause between them
				t.Errorf("%s: gave up only after %v", faults, time.Since(start))
			}
			r.inject()
			r.must(withToken(e.ClientToken, createVPC))
			r.want(vpc, 1, 1)
		})
	}
}

func TestTimeoutBoundsASubmissionThatIsNeverAnswered(t *testing.T) {
	withRig(t, "hang", func(t *testing.T, r *rig) {
		w, start := createVPC, time.Now()
		w.Timeout = 3 * time.Second
		_, err := r.Do(t.Context(), w)
		wantError(t, err, fail.OutcomeUnknown)
		if time.Since(start) > 4*time.Second {
			t.Errorf("took %v", time.Since(start))
		}
	})
}

func TestATokenConflictResumesOnlyTheSameWrite(t *testing.T) {
	respelt := func(w cloud.Write, old, new string) cloud.Write {
		w.Body, w.Identifier = strings.Replace(w.Body, old, new, 1), strings.Replace(w.Identifier, old, new, 1)
		return w
	}
	withMade := func(w cloud.Write, verdict error) cloud.Write {
		w.VerifyCreated = func(cloud.Resource) error { return verdict }
		return w
	}
	for _, tc := range []struct {
		name          string
		first, second cloud.Write
		same          bool
	}{
		{"a create that made the same", createLogs, withMade(respelt(createLogs, ",", ", "), nil), true},
		{"a create that made something else", createLogs, withMade(respelt(createLogs, "7", "30"), errors.New("it differs")), false},
		{"a create that nobody can judge", createLogs, respelt(createLogs, ",", ", "), false},
		{"another type", createLogs, createVPC, false},
		{"another operation", createLogs, deleteLogs, false},
		{"an update, spelt otherwise", updateLogs, respelt(updateLogs, "add", "replace"), true},
		{"another patch", updateLogs, respelt(updateLogs, "14", "30"), false},
		{"a delete of another resource", deleteLogs, respelt(deleteLogs, "audit", "other"), false},
	} {
		withRig(t, "", func(t *testing.T, r *rig) {
			if tc.first.Operation != cloud.Create {
				r.must(createLogs)
			}
			tc.first.NoWait = true
			first := r.must(withToken("job", tc.first))
			told := false
			tc.second.OnTokenConflict = func() { told = true }
			second, err := r.Do(t.Context(), withToken("job", tc.second))
			resumed := err == nil && second.RequestToken == first.RequestToken
			refused := cloud.CodeOf(err) == cloud.CodeTokenConflict
			if resumed != tc.same || told != tc.same || refused == tc.same {
				t.Errorf("%s: %+v, %v", tc.name, second, err)
			}
		})
	}
}

func TestAConflictOverAnotherResourceIsRefusedWithoutWaiting(t *testing.T) {
	withRig(t, "pending", func(t *testing.T, r *rig) {
		first, second := withToken("job", createLogs), withToken("job", createLogs)
		first.NoWait = true
		second.Body = `{"LogGroupName":"other"}`
		second.Expected = "other"
		r.must(first)
		_, err := r.Do(t.Context(), second)
		wantError(t, err, fail.Failed, "a different write")
	})
}

func TestAFailedPollIsRetriedAndTheWriteIsNot(t *testing.T) {
	for _, fault := range []string{"error,code=ServiceInternalError,count=20", "error,code=Throttling,count=20", "hang,count=3", "error,code=RequestTokenNotFound,count=3"} {
		withRig(t, fault+",op=status", func(t *testing.T, r *rig) {
			r.must(createVPC)
			if len(r.sent()) != 1 {
				t.Errorf("%s: the write was sent %d times", fault, len(r.sent()))
			}
		})
	}
}

func TestGivingUpLeavesARequestThatCanBeResumed(t *testing.T) {
	for _, tc := range []struct {
		fault              string
		timeout, interrupt time.Duration
		kind               fail.Kind
	}{
		{"slow,for=1m", 5 * time.Second, time.Hour, fail.TimedOut},
		{"slow,for=1m", 0, 5 * time.Second, fail.Interrupted},
		{"error,code=ExpiredToken,op=status", 0, time.Hour, fail.Denied},
		{"error,code=RequestTokenNotFound,op=status", 0, time.Hour, fail.Failed},
		{"hang,op=status", 0, time.Hour, fail.Failed},
	} {
		withRig(t, tc.fault, func(t *testing.T, r *rig) {
			ctx, cancel := context.WithCancel(t.Context())
			defer time.AfterFunc(tc.interrupt, cancel).Stop()
			w := createVPC
			w.Timeout = tc.timeout
			_, err := r.Do(ctx, w)
			e := errorOf(t, err, tc.kind)
			r.inject()
			if end, err := r.Wait(t.Context(), *e.Request, nil); err != nil || end.Identifier == "" {
				t.Errorf("%s: resuming gave %+v, %v", tc.fault, end, err)
			}
			r.want(vpc, 1, 1)
		})
	}
}

func TestAnInterruptedSubmissionStillLearnsItsRequest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := sandbox.New(sandbox.Options{Latency: time.Second, Delay: time.Minute})
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second/2, cancel)
		r, err := connect(t, cloud.Options{Transport: server.Transport()}).Do(ctx, createVPC)
		wantError(t, err, fail.Interrupted)
		if r.RequestToken == "" {
			t.Error("no request token")
		}
	})
}

func TestResubmission(t *testing.T) {
	for _, tc := range []struct {
		fault             string
		write             cloud.Write
		resources, tokens int
		kind              fail.Kind
		leftover          cloud.Leftover
	}{
		{"code=Throttling,count=2", createLogs, 1, 3, 0, cloud.NothingLeft},
		{"code=ResourceConflict,count=1", createVPC, 1, 2, 0, cloud.NothingLeft},
		{"code=Throttling", createVPC, 0, 4, fail.Failed, cloud.NothingLeft},
		{"code=NetworkFailure,leave", createVPC, 1, 1, fail.Failed, cloud.Left},
		{"code=NetworkFailure,leave read-lag,reads=100", createVPC, 1, 1, fail.Failed, cloud.MaybeLeft},
		{"code=ServiceInternalError,leave read-lag,reads=2", createLogs, 1, 1, fail.Failed, cloud.Left},
		{"code=NotStabilized,leave", createLogs, 1, 1, fail.Failed, cloud.Left},
		{"code=InvalidRequest", createLogs, 0, 1, fail.Failed, cloud.NothingLeft},
		{"code=AccessDenied", createLogs, 0, 1, fail.Denied, cloud.NothingLeft},
	} {
		t.Run(tc.fault, func(t *testing.T) {
			withRig(t, "failed,"+tc.fault, func(t *testing.T, r *rig) {
				_, err := r.Do(t.Context(), tc.write)
				e, failed := errors.AsType[*cloud.Error](err)
				wrongLeftover := failed && e.Leftover != tc.leftover
				if cloud.KindOf(err) != tc.kind || wrongLeftover {
					t.Errorf("got %#v", err)
				}
				r.want(tc.write.Type, tc.resources, tc.tokens)
			})
		})
	}
}

func TestARerunFollowsTheSameResubmissions(t *testing.T) {
	withRig(t, "failed,code=Throttling,count=2", func(t *testing.T, r *rig) {
		token := strings.Repeat("t", 128) // no room for a suffix
		first, second := r.must(withToken(token, createVPC)), r.must(withToken(token, createVPC))
		r.want(vpc, 1, 3)
		if first.Identifier != second.Identifier {
			t.Errorf("%s, then %s", first.Identifier, second.Identifier)
		}
	})
}

func TestADeleteThatFailedButWorkedIsDone(t *testing.T) {
	withRig(t, "failed,code=NetworkFailure,leave,op=delete,count=1", func(t *testing.T, r *rig) {
		r.must(createLogs)
		r.must(deleteLogs)
		r.want(logGroup, 0, 3)
		_, err := r.Do(t.Context(), deleteLogs)
		wantError(t, err, fail.NotFound)
	})
}

func TestAlreadyExistsIsNotALeftover(t *testing.T) {
	withRig(t, "", func(t *testing.T, r *rig) {
		r.must(createLogs)
		_, err := r.Do(t.Context(), createLogs)
		if e := errorOf(t, err, fail.Failed, "AlreadyExists"); e.Leftover != cloud.NothingLeft || e.Request.Identifier != "audit" {
			t.Errorf("%#v", e)
		}
	})
}

func TestAWriteWaitsItsTurn(t *testing.T) {
	withRig(t, "slow,for=2m,op=update,count=1", func(t *testing.T, r *rig) {
		r.must(createLogs)
		slow, hasty := updateLogs, deleteLogs
		slow.NoWait = true
		hasty.Timeout = 10 * time.Second
		r.must(slow)
		_, err := r.Do(t.Context(), hasty)
		wantError(t, err, fail.TimedOut, "another operation")
		r.must(deleteLogs)
		r.want(logGroup, 0, 4)
	})
}

func TestACancelledRequestIsAFailure(t *testing.T) {
	withRig(t, "pending", func(t *testing.T, r *rig) {
		w := createLogs
		w.Accepted = func(accepted cloud.Request) {
			if _, err := r.Cancel(t.Context(), accepted.RequestToken); err != nil {
				t.Error(err)
			}
		}
		_, err := r.Do(t.Context(), w)
		wantError(t, err, fail.Failed, "cancelled")
	})
}

func TestHookResultsComeWithTheFailure(t *testing.T) {
	withRig(t, "failed,code=InvalidRequest,hook=Acme::Guard::Tags", func(t *testing.T, r *rig) {
		end, _ := r.Do(t.Context(), createLogs)
		if len(end.Hooks) != 1 || end.Hooks[0].Name != "Acme::Guard::Tags" || !end.Hooks[0].Failed() {
			t.Errorf("hooks: %+v", end.Hooks)
		}
	})
}

func TestReadBackOutwaitsLag(t *testing.T) {
	for fault, want := range map[string]fail.Kind{"read-lag,reads=4": 0, "read-lag,reads=1000": fail.NotFound} {
		withRig(t, fault, func(t *testing.T, r *rig) {
			if _, err := r.ReadBack(t.Context(), logGroup, r.must(createLogs).Identifier); cloud.KindOf(err) != want {
				t.Errorf("%s: %v", fault, err)
			}
		})
	}
}

func TestTokensAreHandedOverBeforeTheyAreNeeded(t *testing.T) {
	withRig(t, "failed,code=Throttling,count=1", func(t *testing.T, r *rig) {
		full := errors.New("the disk is full")
		var saved cloud.Write
		w := createVPC
		w.BeforeSend = func(token string) error {
			if len(r.sent()) > 0 {
				return full
			}
			saved = withToken(token, createVPC)
			return nil
		}
		if _, err := r.Do(t.Context(), w); !errors.Is(err, full) {
			t.Fatal(err)
		}
		r.want(vpc, 0, 1)
		r.must(saved) // the token leads to the failed request, which is then resubmitted
		r.want(vpc, 1, 2)
		if len(r.sent()) != 3 {
			t.Errorf("writes: %v", r.sent())
		}
	})
}

func TestWritesThatMustNotBeSent(t *testing.T) {
	r := newRig(t, 0)
	empty, huge, nameless := updateLogs, createLogs, deleteLogs
	empty.Body = "[ ]"
	huge.Body = strings.Repeat("é", cloud.MaxDocument+1)
	nameless.Identifier = ""
	for _, w := range []cloud.Write{empty, huge, nameless, withToken("no_underscores", createLogs)} {
		_, err := r.Do(t.Context(), w)
		wantError(t, err, fail.Invalid)
	}
	if sandboxtest.TotalCalls(r.server) != 0 {
		t.Error(r.server.Calls())
	}
}

// The end can come at any moment between two polls, so each gap is the longest
// that noticing it can take.
func TestPollingSchedule(t *testing.T) {
	withRig(t, "slow,for=20m", func(t *testing.T, r *rig) {
		start := time.Now()
		r.must(createLogs)
		early, last := 0, start
		for _, poll := range r.polls {
			if gap := poll.Sub(last); gap > min(max(250*time.Millisecond, last.Sub(start)*15/100), 10*time.Second) {
				t.Errorf("a gap of %v after %v", gap, last.Sub(start))
			}
			last = poll
			if poll.Sub(start) <= 5*time.Minute {
				early++
			}
		}
		t.Logf("%d polls in five minutes", early)
		if early != 65 {
			t.Error("docs/figures.md says 65")
		}
	})
}

func TestRetryAfterIsFollowedUpToTheCap(t *testing.T) {
	for asked, want := range map[string]time.Duration{"3s": 3 * time.Second, "1h": 10 * time.Second, "1ms": 200 * time.Millisecond} {
		withRig(t, "slow,for=30s retry-after,for="+asked, func(t *testing.T, r *rig) {
			r.must(createLogs)
			if gap := r.polls[2].Sub(r.polls[1]); (gap - want).Abs() > 5*time.Millisecond {
				t.Errorf("RetryAfter %s: a gap of %v, want %v", asked, gap, want)
			}
		})
	}
}

// createThroughFaults makes n VPCs, 16 at a time, while one call in ten is
// throttled and one write in nine of the rest loses its reply: a fifth in all.
// It checks that exactly n exist, and returns the share of writes that had to be repeated.
func createThroughFaults(tb testing.TB, n int) (percent float64) {
	r := newRig(tb, 0, "error,code=Throttling,every=10", "lost-reply,every=9")
	var group errgroup.Group
	group.SetLimit(16)
	for i := range n {
		group.Go(func() error {
			body := fmt.Sprintf(`{"CidrBlock":"10.%d.%d.0/24"}`, i/256, i%256)
			_, err := r.Do(tb.Context(), cloud.Write{Operation: cloud.Create, Type: vpc, Body: body})
			return err
		})
	}
	if err := group.Wait(); err != nil {
		tb.Fatal(err)
	}
	r.want(vpc, n, n)
	sent := len(r.sent())
	return 100 * float64(sent-n) / float64(sent)
}

func TestManyWritesThroughFaults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		percent := createThroughFaults(t, 1000)
		t.Logf("%.1f%% of replies lost or throttled", percent)
		if percent < 19 { // it varies a little, as some of the throttles fall on polls
			t.Error("docs/figures.md says about 20%")
		}
	})
}

func BenchmarkWritesThroughFaults(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(createThroughFaults(b, 1000), "%replies-lost-or-throttled")
	}
}
