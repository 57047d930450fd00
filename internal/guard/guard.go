// Package guard turns a panic into an error. One that nobody recovers in its own
// goroutine ends the process with a stack trace, and abandons every request.
package guard

import (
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

// Func is Run for a function that another goroutine will call.
func Func(work func() error) func() error {
	return func() error { return Run(work) }
}
