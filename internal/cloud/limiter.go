package cloud

import (
	"context"
	"sync"
	"time"
)

const (
	window       = time.Second // the rate is judged this often,
	windowCalls  = 10          // and on at least this many answers
	openingRate  = 20.0        // calls a second, when throttled before anything was learnt
	lowestRate   = 1.0
	growth       = 1.25
	restWindows  = 3
	throttledRun = 4 // this many throttles in a row end the unpaced start
)

// limiter paces a region's calls. It does nothing until calls are throttled.
// Then it keeps raising the rate while that gets more calls through, and drops
// back to the rate that got through once it does not. Judging by successes, not
// by throttles, keeps throttling that has nothing to do with our own rate from
// slowing us to a crawl.
type limiter struct {
	turn chan struct{} // held by the one caller that is waiting for the next slot

	mu       sync.Mutex
	rate     float64 // calls a second; 0 is unpaced
	next     time.Time
	start    time.Time // of this window
	ok, lost int
	run      int     // throttles in a row
	queued   bool    // whether the rate held a call back in this window
	previous float64 // successes a second in the last window; 0 after a cut
	best     float64 // the most successes a second so far
	rest     int     // windows to go before trying a higher rate
}

func newLimiter() *limiter { return &limiter{turn: make(chan struct{}, 1), start: time.Now()} }

// wait reports whether the caller's turn came before ctx ended.
func (l *limiter) wait(ctx context.Context) bool {
	select {
	case l.turn <- struct{}{}:
		defer func() { <-l.turn }()
		return Sleep(ctx, l.reserve())
	case <-ctx.Done():
		return false
	}
}

func (l *limiter) reserve() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rate == 0 {
		return 0
	}
	now, gap := time.Now(), time.Duration(float64(time.Second)/l.rate)
	// One gap of credit makes up for timers that fire late.
	if earliest := now.Add(-gap); l.next.Before(earliest) {
		l.next = earliest
	}
	delay := l.next.Sub(now)
	l.next = l.next.Add(gap)
	l.queued = l.queued || delay > 0
	return delay
}

// record notes how the call that began at sent ended.
func (l *limiter) record(sent time.Time, wasThrottled bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rate > 0 && wasThrottled && sent.Before(l.start) {
		return // it was sent at an earlier rate
	}
	if wasThrottled {
		l.lost++
		l.run++
	} else {
		l.ok++
		l.run = 0
	}
	now := time.Now()
	elapsed := now.Sub(l.start)
	switch {
	case l.rate == 0 && l.run >= throttledRun:
		l.engage(now, elapsed)
	case elapsed >= window && l.ok+l.lost >= windowCalls:
		if sitOut := l.adjust(float64(l.ok) / elapsed.Seconds()); sitOut > 0 {
			now = now.Add(sitOut)
			l.next = now
		}
		l.begin(now)
	}
}

// engage starts pacing. The successes so far are taken as one second's
// allowance, and if they came as a burst the rest of that second is sat out.
func (l *limiter) engage(now time.Time, elapsed time.Duration) {
	l.rate = max(float64(l.ok)/max(elapsed, window).Seconds(), l.best, openingRate)
	l.next = now
	if l.ok >= windowCalls && elapsed < window {
		l.next = l.start.Add(window)
	}
	l.previous = l.rate
	l.begin(l.next)
}

// adjust sets the rate for the next window. After a cut it asks for a pause: the
// service's own second is already overdrawn, so the lower rate would seem to fail too.
func (l *limiter) adjust(goodput float64) (sitOut time.Duration) {
	loss := float64(l.lost) / float64(l.ok+l.lost)
	l.best = max(l.best, goodput)
	switch {
	case l.rate == 0 && (l.lost < throttledRun || loss < 0.1), l.rate > 0 && !l.queued && loss < 0.5:
		// The rate is not what holds calls back.
	case l.rate > 0 && l.lost == 0 && l.rate < l.best/2:
		l.rate *= 2
	case l.rest > 0 && loss < 0.1:
		l.rest-- // the cut worked, so the limit is real: do not probe it at once
	case l.rate > 0 && (l.lost == 0 || loss < 0.4 && goodput > 1.1*l.previous):
		l.rate, l.rest = l.rate*growth, 0
	default:
		l.rate, l.rest = max(goodput, l.rate/2, lowestRate), restWindows
		goodput = 0 // whatever the lower rate brings, try a higher one after it
		sitOut = time.Duration(min(1.5*loss, 0.5) * float64(window))
	}
	l.previous = goodput
	return sitOut
}

func (l *limiter) begin(at time.Time) {
	l.start, l.ok, l.lost, l.queued = at, 0, 0, false
}
