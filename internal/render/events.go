package render

import (
	"context"
	"errors"
	"fmt"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/resource"
)

// Handle shows one of the engine's events. It is an event.Sink.
func (p *Printer) Handle(e event.Event) {
	switch e := e.(type) {
	case event.Note:
		p.Notef("%s", e)
	case event.Warning:
		p.Warnf("%s", e)
	case event.Preface:
		if p.ShowsPlans() {
			width, _ := p.stderr.size()
			p.Message(fitLine(Escape(string(e)), "", width))
		}
	case event.Findings:
		p.Findings(diag.List(e))
	case event.Failure:
		p.Report(e.Err)
	case event.Secrets:
		p.redactor.Add(e...)
	case event.HideSecrets:
		p.hideSecrets.Store(true)
	case event.Identifier:
		p.redactor.AddIdentifier(string(e))
	case event.Sending:
		p.redactor.Add(e.Body.Secrets()...)
		if p.opts.Debug {
			p.Debug(e.Action + " with " + p.mask(e.Body).JSON())
		}
	case event.Started:
		p.tasks.Store(e.Task, p.Activity(event.Prefix(e.Task.Name)+e.Task.Action))
	case event.Progress:
		p.showProgress(e.Task, e.Request)
	case event.Succeeded:
		p.lineOf(e.Task).Done(event.Prefix(e.Task.Name) + resource.DoneText(e.Task.Shown(e.Request)))
	case event.Count:
		p.lineOf(e.Task).Update(e.Text)
	case event.Counted:
		p.lineOf(e.Task).Done(e.Text)
	case event.Ended:
		p.lineOf(e.Task).Clear()
		p.tasks.Delete(e.Task)
	}
}

func (p *Printer) lineOf(task *event.Task) *Line {
	line, _ := p.tasks.Load(task)
	return line.(*Line)
}

// showProgress puts a running request's state on its line. Off a terminal the
// line is all that a log has after kill -9, so there it holds the token.
func (p *Printer) showProgress(task *event.Task, r cloud.Request) {
	p.redactor.AddIdentifier(r.Identifier)
	if r.Status.Final() {
		return
	}
	text := event.Prefix(task.Name) + task.Shown(r).Action()
	if !p.stderr.terminal {
		text += fmt.Sprintf(": %s (request %s)", r.Status, r.RequestToken)
	} else if r.Status != cloud.StatusInProgress {
		text += ": " + string(r.Status)
	}
	p.lineOf(task).Set(text)
}

// Report prints an error with its next step, unless the user has already been told.
func (p *Printer) Report(err error) {
	if err == nil || errors.Is(err, ErrClosedPipe) {
		return
	}
	if findings, ok := errors.AsType[diag.List](err); ok {
		p.Findings(findings)
		return
	}
	message := err.Error()
	hint := fail.HintOf(err)
	if cloud.KindOf(err) == fail.None && errors.Is(err, context.Canceled) {
		message = "interrupted"
	}
	if bug, ok := errors.AsType[*guard.Panic](err); ok {
		hint = "this is a bug in ccctl; ccctl requests shows any write that was sent, " +
			"and --debug says where it happened"
		p.Debug(bug.Stack)
	}
	if message != "" {
		p.Error(message, hint)
	}
}
