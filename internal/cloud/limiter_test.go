package cloud

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/time/rate"
)

// drive gets n calls past a server with 16 workers, and returns how many
// attempts that took, and how long.
func drive(t *testing.T, n int64, latency time.Duration, allow func() bool) (attempts int64, took time.Duration) {
	l, start := newLimiter(), time.Now()
	var begun, sent atomic.Int64
	var server sync.Mutex
	var workers sync.WaitGroup
	for range 16 {
		workers.Go(func() {
			for begun.Add(1) <= n {
				for failures := 1; l.wait(t.Context()); failures++ {
					at := time.Now()
					sent.Add(1)
					server.Lock()
					ok := allow()
					server.Unlock()
					time.Sleep(latency)
					if ok {
						l.record(at, nil)
						break
					}
					l.record(at, &Error{class: throttled})
					time.Sleep(Options{}.backoff(failures))
				}
			}
		})
	}
	workers.Wait()
	return sent.Load(), time.Since(start)
}

// perSecond allows a number of calls in each second of a clock that is ahead of ours.
func perSecond(limit int, ahead time.Duration) func() bool {
	used := map[int64]int{}
	return func() bool {
		second := time.Now().Add(ahead).Unix()
		used[second]++
		return used[second] <= limit
	}
}

// sliding allows a number of calls in any one second.
func sliding(limit int) func() bool {
	var times []time.Time
	return func() bool {
		if n := len(times); n >= limit && time.Since(times[n-limit]) < time.Second {
			return false
		}
		times = append(times, time.Now())
		return true
	}
}

func TestLimiterFindsTheLimitHoweverItIsKept(t *testing.T) {
	servers := map[string]func(limit int) func() bool{
		"bucket":       func(limit int) func() bool { return rate.NewLimiter(rate.Limit(limit), limit).Allow },
		"small bucket": func(limit int) func() bool { return rate.NewLimiter(rate.Limit(limit), 3).Allow },
		"sliding":      sliding,
	}
	for ahead := time.Duration(0); ahead < time.Second; ahead += time.Second / 8 {
		servers[fmt.Sprint("window ahead by ", ahead)] = func(limit int) func() bool { return perSecond(limit, ahead) }
	}
	for name, server := range servers {
		for _, tc := range []struct{ limit, calls, extra int }{{5, 600, 40}, {30, 300, 30}, {30, 1000, 30}, {100, 3000, 30}} {
			for _, latency := range []time.Duration{time.Millisecond, 50 * time.Millisecond, 100 * time.Millisecond} {
				t.Run(fmt.Sprintf("%s/%d a second/%d calls/%v", name, tc.limit, tc.calls, latency), func(t *testing.T) {
					synctest.Test(t, func(t *testing.T) {
						attempts, took := drive(t, int64(tc.calls), latency, server(tc.limit))
						used, extra := float64(tc.calls)/took.Seconds()/float64(tc.limit), float64(attempts)/float64(tc.calls)-1
						t.Logf("%.0f%% of the limit used, %.0f%% extra calls", 100*used, 100*extra)
						if used < 0.75 || 100*extra > float64(tc.extra) {
							t.Fail()
						}
					})
				})
			}
		}
	}
}

func TestThrottlingAtRandomDoesNotStallTheLimiter(t *testing.T) {
	for seed := range uint64(5) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			_, took := drive(t, 3000, 10*time.Millisecond, func() bool { return random.IntN(5) > 0 })
			t.Logf("took %v", took)
			if took > time.Minute {
				t.Fail()
			}
		})
	}
}

func TestLimiterRecoversAfterAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start, limit := time.Now(), rate.NewLimiter(30, 30)
		_, took := drive(t, 1000, 10*time.Millisecond, func() bool {
			since := time.Since(start)
			return (since < 5*time.Second || since > 10*time.Second) && limit.Allow()
		})
		t.Logf("took %v", took)
		if took > time.Minute {
			t.Fail()
		}
	})
}
