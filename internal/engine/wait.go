package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
)

// The pauses between the reads of a wait grow from the first to the longest.
const firstPause, longestPause = 250 * time.Millisecond, 10 * time.Second

// WaitFor reads each resource until it has reached the goal, and returns those that did
// and still exist. The timeout is for them all. A resource that is missing ends a wait for values.
func (e Engine) WaitFor(
	ctx context.Context, targets []Target, goal Goal, timeout time.Duration,
) ([]resource.Resource, error) {
	if err := e.checkGoal(ctx, targets, goal); err != nil {
		return nil, err
	}
	w := &waiter{
		Engine: e, goal: goal, deadline: time.Now().Add(cmp.Or(timeout, cloud.DefaultTimeout)),
		reads: make(chan struct{}, e.Loader.Concurrency),
	}
	// Only the reads take turns, so that no resource is held up by another's pauses.
	return e.eachTarget(targets, max(len(targets), 1), func(target Target) (resource.Resource, error) {
		return w.wait(ctx, target)
	})
}

// waiter is one command's wait for a goal.
type waiter struct {
	Engine
	goal     Goal
	deadline time.Time
	reads    chan struct{} // holds a value for each read in flight

	pointToByName sync.Once
}

func (w *waiter) read(ctx context.Context, target Target) (resource.Resource, error) {
	w.reads <- struct{}{}
	defer func() { <-w.reads }()
	return w.Get(ctx, target)
}

func (w *waiter) wait(ctx context.Context, target Target) (resource.Resource, error) {
	events := w.Loader.Events
	task := &event.Task{Action: "wait for " + target.Identifier}
	defer events.Start(task)()
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		live, err := w.read(ctx, target)
		if w.goal.Deleted && fail.KindOf(err) == fail.NotFound {
			events(event.Counted{Task: task, Text: target.Identifier + " does not exist"})
			if pause == firstPause && target.MayBeName { // it was never seen
				w.pointToByName.Do(func() { events.Notef(byNameHint) })
			}
			return resource.Resource{}, nil
		}
		if err != nil {
			return live, err
		}
		unmet := w.goal.unmet(live.Properties)
		if unmet == "" {
			return live, nil
		}
		left := time.Until(w.deadline)
		if left <= 0 {
			return live, fail.Errorf(fail.TimedOut, "timed out waiting for %s %s: %s",
				live.Type, live.Identifier, unmet)
		}
		events(event.Count{Task: task, Text: task.Action + ": " + unmet})
		if !cloud.Sleep(ctx, min(pause, left)) {
			return live, ctx.Err()
		}
	}
}
