package apply

import (
	"context"
	"slices"

	"ccctl/internal/guard"
)

// schedule runs work for each step as soon as the steps that it comes after are
// done, limit at a time. After an error, or once ctx ends, it starts nothing new
// and waits for what is running. ended gets the result of each step that was started.
func schedule(ctx context.Context, steps []*Step, limit int, work func(*Step, context.Context) error, ended func(*Step, error)) {
	type result struct {
		step *Step
		err  error
	}
	results := make(chan result)
	done := map[*Step]bool{}
	ready := func(s *Step) bool {
		return !slices.ContainsFunc(s.after, func(other *Step) bool { return !done[other] })
	}
	waiting, running, failed := slices.Clone(steps), 0, false
	for {
		for !failed && ctx.Err() == nil && running < max(limit, 1) && len(waiting) > 0 {
			i := slices.IndexFunc(waiting, ready)
			if i < 0 && running > 0 {
				break
			}
			// Nothing is ready only when half-applied edits left a cycle in the record.
			s := waiting[max(i, 0)]
			waiting = slices.Delete(waiting, max(i, 0), max(i, 0)+1)
			running++
			go func() { results <- result{s, guard.Run(func() error { return work(s, ctx) })} }()
		}
		if running == 0 {
			return
		}
		r := <-results
		running--
		done[r.step], failed = true, failed || r.err != nil
		ended(r.step, r.err)
	}
}
