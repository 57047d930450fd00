// Package guard turns a panic into an error. One that nobody recovers in its own
// goroutine ends the process with a stack trace, and abandons every request.
package guard

import (
	"context"
	"fmt"
	"runtime/debug"
)

// Panic is a panic that was recovered.
type Panic struct {
	Cause any
	Stack string
}

func (p *Panic) Error() string { return fmt.Sprint("internal error: ", p.Cause) }

// Run returns work's error, or a *Panic. A *Panic that is raised again in
// another goroutine keeps its first stack.
func Run(work func() error) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Panic:
			err = cause
		default:
			err = &Panic{Cause: cause, Stack: string(debug.Stack())}
		}
	}()
	return work()
}

// Interruptibly runs a read that cannot be cancelled, and abandons it when ctx ends.
func Interruptibly[T any](ctx context.Context, read func() (T, error)) (T, error) {
	var value T
	done := make(chan error, 1)
	go func() {
		done <- Run(func() (err error) {
			value, err = read()
			return err
		})
	}()
	select {
	case err := <-done:
		return value, err
	case <-ctx.Done():
		var none T
		return none, ctx.Err()
	}
}
