package inventory

import (
	"context"
	"iter"
	"slices"
	"sync"
)

// ordered expands up to ahead inputs at once and yields what they emit in the
// order of the inputs. Each may be one output ahead of the reader, which bounds
// memory. Every goroutine has ended by the time the sequence has.
func ordered[In, Out any](ctx context.Context, ahead int, inputs func(context.Context) iter.Seq[In], expand func(context.Context, In, func(Out) bool)) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()

		queue := make(chan chan Out, max(ahead-1, 0))
		running.Go(func() {
			defer close(queue)
			for in := range inputs(ctx) {
				outputs := make(chan Out, 1)
				if !send(ctx, queue, outputs) {
					return
				}
				running.Go(func() {
					defer close(outputs)
					expand(ctx, in, func(out Out) bool { return send(ctx, outputs, out) })
				})
			}
		})
		for outputs := range queue {
			for out := range outputs {
				if !yield(out) {
					return
				}
			}
		}
	}
}

// each is ordered over a slice. A single input is expanded in step with the
// reader, so that nothing is fetched that the reader turns out not to want.
func each[In, Out any](ctx context.Context, ahead int, inputs []In, expand func(context.Context, In, func(Out) bool)) iter.Seq[Out] {
	if len(inputs) == 1 {
		return func(yield func(Out) bool) { expand(ctx, inputs[0], yield) }
	}
	return ordered(ctx, ahead, func(context.Context) iter.Seq[In] { return slices.Values(inputs) }, expand)
}

func send[T any](ctx context.Context, to chan<- T, v T) bool {
	select {
	case to <- v:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
