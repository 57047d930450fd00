package inventory

import (
	"context"
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"ccctl/internal/guard"
)

// expandFunc turns one input into any number of outputs. It stops once emit returns false.
type expandFunc[In, Out any] func(ctx context.Context, in In, emit func(Out) bool)

// flatMap expands up to ahead inputs at once and yields what they emit in the
// order of the inputs. Each may be one output ahead of the reader, which bounds
// memory. Every goroutine has ended by the time the sequence has, and a panic in
// one is raised again in the reader's.
func flatMap[In, Out any](
	ctx context.Context, ahead int, inputs func(context.Context) iter.Seq[In], expand expandFunc[In, Out],
) iter.Seq[Out] {
	return func(yield func(Out) bool) {
		ctx, cancel := context.WithCancel(ctx)
		var running sync.WaitGroup
		var panicked atomic.Value
		defer func() {
			cancel()
			running.Wait()
			if cause := panicked.Load(); cause != nil {
				panic(cause)
			}
		}()
		start := func(work func()) {
			running.Go(func() {
				if err := guard.Run(func() error { work(); return nil }); err != nil {
					panicked.Store(err)
					cancel()
				}
			})
		}

		queue := make(chan chan Out, max(ahead-1, 0))
		start(func() {
			defer close(queue)
			for in := range inputs(ctx) {
				outputs := make(chan Out, 1)
				if !send(ctx, queue, outputs) {
					close(outputs) // the reader may have it all the same
					return
				}
				start(func() {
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

// flatMapSlice is flatMap over a slice. A single input is expanded in step with the
// reader, so that nothing is fetched that the reader turns out not to want.
func flatMapSlice[In, Out any](ctx context.Context, ahead int, inputs []In, expand expandFunc[In, Out]) iter.Seq[Out] {
	if len(inputs) == 1 {
		return func(yield func(Out) bool) { expand(ctx, inputs[0], yield) }
	}
	return flatMap(ctx, ahead, func(context.Context) iter.Seq[In] { return slices.Values(inputs) }, expand)
}

func send[T any](ctx context.Context, to chan<- T, v T) bool {
	select {
	case to <- v:
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}
