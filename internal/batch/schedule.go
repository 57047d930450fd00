// Package batch runs many pieces of work at once, and sums up how they ended.
package batch

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/guard"
)

// Order says when each of a batch's items, which are known by their index, may start.
type Order struct {
	// Limit is the most items that run at once.
	Limit int
	// After lists, for each item, those that must be done first. It may be nil.
	After [][]int
	// Last lists the items that wait for all the others.
	Last []int
}

// Each calls work for n items, and starts no more after the first error, which it returns.
func Each(ctx context.Context, n int, order Order, work func(i int) error) error {
	var first error
	schedule(ctx, n, order, work, func(_ int, err error) bool {
		first = cmp.Or(first, err)
		return first == nil
	})
	return cmp.Or(first, ctx.Err())
}

// All calls work for n items, whatever becomes of any of them or of a context,
// and returns the error of each.
func All(n, limit int, work func(i int) error) []error {
	errs := make([]error, n)
	schedule(context.Background(), n, Order{Limit: limit}, work, func(i int, err error) bool {
		errs[i] = err
		return true
	})
	return errs
}

// schedule starts each item as soon as it is ready, lowest index first. A panic
// is that item's error. Once ended returns false or ctx ends, it starts nothing
// new and waits for what is running.
func schedule(ctx context.Context, n int, order Order, work func(int) error, ended func(int, error) (goOn bool)) {
	type result struct {
		item int
		err  error
	}
	results := make(chan result)
	// Workers are reused, since growing a new goroutine's stack for each item costs a tenth of a plan.
	items := make(chan int)
	defer close(items)
	worker := func() {
		for i := range items {
			results <- result{i, guard.Run(func() error { return work(i) })}
		}
	}
	q := newQueue(n, order)
	running, workers, stopped := 0, 0, false
	for {
		for !stopped && ctx.Err() == nil && running < max(order.Limit, 1) {
			if running == 0 {
				q.breakCycle()
			}
			i, ok := q.next()
			if !ok {
				break
			}
			running++
			if running > workers {
				workers++
				go worker()
			}
			items <- i
		}
		if running == 0 {
			return
		}
		r := <-results
		running--
		q.done(r.item)
		if !ended(r.item, r.err) {
			stopped = true
		}
	}
}

// queue hands out the items whose turn has come. Its node n is a gate between the Last items and the rest.
type queue struct {
	blockers   []int   // how many nodes each still waits for
	dependents [][]int // the nodes that wait for each
	ready      []int   // sorted
}

func newQueue(n int, order Order) *queue {
	q := &queue{blockers: make([]int, n+1), dependents: make([][]int, n+1)}
	for i, after := range order.After {
		for _, before := range after {
			q.link(before, i)
		}
	}
	last := make([]bool, n)
	for _, i := range order.Last {
		last[i] = true
	}
	gated := len(order.Last) < n
	for i := range n {
		if !last[i] {
			q.link(i, q.gate())
		} else if gated {
			q.link(q.gate(), i)
		}
		if q.blockers[i] == 0 {
			q.ready = append(q.ready, i)
		}
	}
	return q
}

func (q *queue) gate() int { return len(q.blockers) - 1 }

func (q *queue) link(before, after int) {
	q.blockers[after]++
	q.dependents[before] = append(q.dependents[before], after)
}

func (q *queue) next() (item int, ok bool) {
	if len(q.ready) == 0 {
		return 0, false
	}
	item = q.ready[0]
	q.ready = q.ready[1:]
	return item, true
}

func (q *queue) done(node int) {
	for _, dependent := range q.dependents[node] {
		q.blockers[dependent]--
		switch {
		case q.blockers[dependent] != 0:
		case dependent == q.gate():
			q.done(dependent)
		default:
			at, _ := slices.BinarySearch(q.ready, dependent)
			q.ready = slices.Insert(q.ready, at, dependent)
		}
	}
}

// breakCycle frees the first waiting item if none is ready. Half-applied edits can leave a cycle in a record.
func (q *queue) breakCycle() {
	if len(q.ready) > 0 {
		return
	}
	if i := slices.IndexFunc(q.blockers[:q.gate()], func(count int) bool { return count > 0 }); i >= 0 {
		q.blockers[i] = 0
		q.ready = append(q.ready, i)
	}
}
