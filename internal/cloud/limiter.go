package cloud

import (
	"context"
	"sync"
	"time"
)

const (
	window          = time.Second // the rate is adjusted this often,
	minWindowCalls  = 10          // and on at least this many answers
	initialRate     = 20.0        // calls a second, when throttled before anything was learnt
	minRate         = 1.0
	growth          = 1.25
	cooldownWindows = 3 // after a cut, before a higher rate is tried
	streakToPace    = 4 // this many throttles in a row end the unpaced start
)

// limiter paces a region's calls. It does nothing until calls are throttled.
// Then it keeps raising the rate while that gets more calls through, and drops
// back to the rate that got through once it does not. Judging by successes, not
// by throttles, keeps throttling that has nothing to do with our own rate from
// slowing us to a crawl.
type limiter struct {
	turn chan struct{} // held by the one caller that is waiting for the next slot

	mu                   sync.Mutex
	rate                 float64   // calls a second; 0 is unpaced
	nextSlot             time.Time // the earliest moment for the next call
	windowStart          time.Time // of the current window, or the end of the pause before it
	successes, throttles int       // calls in this window
	streak               int       // throttles in a row
	queued               bool      // whether the rate held a call back in this window
	lastGoodput          float64   // successes a second in the last window; 0 after a cut
	bestGoodput          float64   // the most successes a second so far
	cooldown             int       // windows to go before trying a higher rate
}

func newLimiter() *limiter { return &limiter{turn: make(chan struct{}, 1), windowStart: time.Now()} }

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

// reserve takes the next slot, and returns how long it is until then.
func (l *limiter) reserve() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rate == 0 {
		return 0
	}
	now := time.Now()
	gap := time.Duration(float64(time.Second) / l.rate)
	// One gap of credit makes up for timers that fire late.
	if earliest := now.Add(-gap); l.nextSlot.Before(earliest) {
		l.nextSlot = earliest
	}
	delay := l.nextSlot.Sub(now)
	l.nextSlot = l.nextSlot.Add(gap)
	l.queued = l.queued || delay > 0
	return delay
}

// record notes how the call that began at sent ended; e is nil for a success.
func (l *limiter) record(sent time.Time, e *Error) {
	wasThrottled := e != nil && e.class == throttled
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.rate > 0 && wasThrottled && sent.Before(l.windowStart) {
		return // it was sent at an earlier rate
	}
	if wasThrottled {
		l.throttles++
		l.streak++
	} else {
		l.successes++
		l.streak = 0
	}
	now := time.Now()
	elapsed := now.Sub(l.windowStart)
	switch {
	case l.rate == 0 && l.streak >= streakToPace:
		l.startPacing(now, elapsed)
	case elapsed >= window && l.successes+l.throttles >= minWindowCalls:
		pause := l.adjust(float64(l.successes) / elapsed.Seconds())
		if pause > 0 {
			now = now.Add(pause)
			l.nextSlot = now
		}
		l.startWindow(now)
	}
}

// startPacing sets the first rate. The successes so far are taken as one second's
// allowance, and if they came as a burst no call goes out for the rest of that second.
func (l *limiter) startPacing(now time.Time, elapsed time.Duration) {
	l.rate = max(float64(l.successes)/max(elapsed, window).Seconds(), l.bestGoodput, initialRate)
	l.nextSlot = now
	if l.successes >= minWindowCalls && elapsed < window {
		l.nextSlot = l.windowStart.Add(window)
	}
	l.lastGoodput = l.rate
	l.startWindow(l.nextSlot)
}

// adjust sets the rate for the next window. After a cut it asks for a pause: the
// service's own second is already overdrawn, so the lower rate would seem to fail too.
func (l *limiter) adjust(goodput float64) (pause time.Duration) {
	loss := float64(l.throttles) / float64(l.successes+l.throttles)
	l.bestGoodput = max(l.bestGoodput, goodput)
	paced := l.rate > 0
	fewThrottles := l.throttles < streakToPace || loss < 0.1
	improving := loss < 0.4 && goodput > 1.1*l.lastGoodput
	switch {
	case !paced && fewThrottles, paced && !l.queued && loss < 0.5:
		// The rate is not what holds calls back.
	case paced && l.throttles == 0 && l.rate < l.bestGoodput/2:
		l.rate *= 2
	case l.cooldown > 0 && loss < 0.1:
		l.cooldown-- // the cut worked, so the limit is real: do not probe it at once
	case paced && (l.throttles == 0 || improving):
		l.rate *= growth
		l.cooldown = 0
	default:
		l.rate = max(goodput, l.rate/2, minRate)
		l.cooldown = cooldownWindows
		goodput = 0 // whatever the lower rate brings, try a higher one after it
		pause = time.Duration(min(1.5*loss, 0.5) * float64(window))
	}
	l.lastGoodput = goodput
	return pause
}

func (l *limiter) startWindow(at time.Time) {
	l.windowStart = at
	l.successes, l.throttles = 0, 0
	l.queued = false
}
