package simulation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"testing/synctest"
	"time"

	"ccctl/internal/sandbox"
	"ccctl/internal/simulation/model"
)

const (
	// These are no calls of AWS's, but the moments at which the question is open, and at which the run begins.
	opAsk     = "Ask"
	opApprove = "Approve"
	// mostCalls is far more than a run needs, unless it goes round in circles.
	mostCalls = 5000
)

// call is a call that waits at the gate.
type call struct {
	model.Write
	RequestToken string

	process *process
	request *http.Request
	body    []byte
	answer  chan answer
}

type answer struct {
	response *http.Response
	err      error
}

func (c *call) isWrite() bool {
	return c.Operation == sandbox.OpCreate || c.Operation == sandbox.OpUpdate || c.Operation == sandbox.OpDelete
}

// describe leaves out all that is random, so it also serves to put calls in a fixed order.
func (w *world) describe(c *call) string {
	subject := c.Identifier + c.PatchDocument + c.DesiredState
	if c.TypeName == model.Policy {
		subject = steady(subject)
	}
	if c.RequestToken != "" {
		subject = fmt.Sprint("request ", w.service.numberOf(c.RequestToken))
	}
	return fmt.Sprintf("%d: %s %s %s", slices.Index(w.processes, c.process)+1, c.Operation, c.TypeName, subject)
}

// wait holds a call until drive has answered it.
func (w *world) wait(ctx context.Context, c *call) (*http.Response, error) {
	c.answer = make(chan answer, 1)
	w.mu.Lock()
	if c.process.dead {
		w.mu.Unlock()
		return nil, context.Canceled
	}
	w.waiting = append(w.waiting, c)
	w.wake()
	w.mu.Unlock()

	select {
	case a := <-c.answer:
		return a.response, a.err
	case <-ctx.Done():
		w.mu.Lock()
		defer w.mu.Unlock()
		w.waiting = slices.DeleteFunc(w.waiting, func(other *call) bool { return other == c })
		return nil, ctx.Err()
	}
}

func (w *world) wake() {
	select {
	case w.news <- struct{}{}:
	default:
	}
}

// drive lets calls through one at a time, whenever nothing else can move, until every process has ended.
func (w *world) drive() {
	for {
		synctest.Wait()
		c := w.nextCall()
		switch {
		case c != nil:
			w.pass(c)
			time.Sleep(time.Millisecond) // so that no two requests end at the same moment
		case w.allEnded():
			return
		default:
			<-w.news
		}
	}
}

func (w *world) allEnded() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return !slices.ContainsFunc(w.processes, func(p *process) bool { return !p.ended })
}

func (w *world) nextCall() *call {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.waiting) == 0 {
		return nil
	}
	slices.SortFunc(w.waiting, func(a, b *call) int { return cmp.Compare(w.describe(a), w.describe(b)) })
	i := w.random.IntN(len(w.waiting))
	c := w.waiting[i]
	w.waiting = slices.Delete(w.waiting, i, i+1)
	return c
}

// pass takes one call through the gate, with whatever trouble is due.
func (w *world) pass(c *call) {
	p := c.process
	if !p.dead {
		p.calls++
		w.trace(c)
		w.troubleBefore(p)
		synctest.Wait() // for what that has set off
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if p.calls > mostCalls {
		w.judged("a run", errors.New("it does not end"))
	}
	if w.violation != nil {
		p.kill()
	}
	var a answer
	switch {
	case p.dead:
	case c.Operation == opApprove:
		w.judged("approving", w.judge.Approve(p.run, p.plans, w.truth()))
	case c.Operation == opAsk:
		w.changeOutside()
	case c.isWrite():
		p.writes++
		w.judgeWrite(c)
		fallthrough
	default:
		a.response, a.err = w.serve(c) //nolint:bodyclose // the SDK closes it
		p.troubleAfter()
	}
	if p.dead {
		a = answer{err: context.Canceled}
	}
	c.answer <- a
}

func (w *world) judgeWrite(c *call) {
	truth := w.truth()
	if c.process.lostLock { // it may still send what it had saved by then
		truth.Record = c.process.recordAtLoss
	}
	w.judged(w.describe(c), w.judge.CheckWrite(c.process.run, c.Write, truth))
}
