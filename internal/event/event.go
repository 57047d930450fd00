// Package event is what the engine tells whoever is watching. The engine prints
// nothing and asks nothing.
package event

import (
	"fmt"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Event is one of the types below.
type Event interface{ isEvent() }

type (
	// Note is something that --quiet silences.
	Note string
	// Warning is something that the user must hear.
	Warning string
	// Preface is a sentence that is shown only where a plan is.
	Preface string
	// Findings are warnings about the input.
	Findings diag.List
	// Failure is an error that did not end the command at once.
	Failure struct{ Err error }

	// Secrets are texts that no later message may quote.
	Secrets []string
	// HideSecrets overrides --show-secrets for the rest of the command.
	HideSecrets struct{}
	// Identifier names a resource, and so is no secret.
	Identifier string
	// Sending is a write that is about to be sent, with its secrets marked.
	Sending struct {
		Action string
		Body   *document.Node
	}

	// Started begins a task.
	Started struct{ Task *Task }
	// Progress is a new state of the task's request.
	Progress struct {
		Task    *Task
		Request cloud.Request
	}
	// Succeeded is the last state of a request that went well.
	Succeeded Progress
	// Count says how far a task has come, as in "read 12 resources".
	Count struct {
		Task *Task
		Text string
	}
	// Counted is the last count of a task that went well.
	Counted Count
	// Ended closes a task, however it went.
	Ended struct{ Task *Task }
)

func (Note) isEvent()        {}
func (Warning) isEvent()     {}
func (Preface) isEvent()     {}
func (Findings) isEvent()    {}
func (Failure) isEvent()     {}
func (Secrets) isEvent()     {}
func (HideSecrets) isEvent() {}
func (Identifier) isEvent()  {}
func (Sending) isEvent()     {}
func (Started) isEvent()     {}
func (Progress) isEvent()    {}
func (Succeeded) isEvent()   {}
func (Count) isEvent()       {}
func (Counted) isEvent()     {}
func (Ended) isEvent()       {}

// Task is work that takes a while, such as one request.
type Task struct {
	// Name is the resource's name in its template, or "".
	Name string
	// Action says what is being done, as in "create AWS::S3::Bucket logs".
	Action string
	// Holds is the type of the user's resource, if the request is for the stack that holds it.
	Holds string
}

// Shown is the task's request as a progress line names it.
func (t *Task) Shown(r cloud.Request) cloud.Request {
	if t.Holds != "" {
		r.Type = "the stack of " + t.Holds
	}
	return r
}

// Prefix is what starts a message about the resource of that name, which may be "".
func Prefix(name string) string {
	if name == "" {
		return ""
	}
	return name + ": "
}

// Sink receives events, from any goroutine.
type Sink func(Event)

// Notef sends a Note.
func (s Sink) Notef(format string, args ...any) { s(Note(fmt.Sprintf(format, args...))) }

// Warnf sends a Warning.
func (s Sink) Warnf(format string, args ...any) { s(Warning(fmt.Sprintf(format, args...))) }

// Fail sends a Failure, unless err is nil.
func (s Sink) Fail(err error) {
	if err != nil {
		s(Failure{err})
	}
}

// Report returns findings as an error if one of them is an error, and otherwise sends them.
func (s Sink) Report(findings diag.List) error {
	findings.Sort()
	if err := findings.Err(); err != nil {
		return err
	}
	s(Findings(findings))
	return nil
}

// WithoutNotes passes on all but the notes and the counts.
func (s Sink) WithoutNotes() Sink {
	return func(e Event) {
		switch e.(type) {
		case Note, Counted:
		default:
			s(e)
		}
	}
}

// Start begins a task, and returns what ends it.
func (s Sink) Start(task *Task) (end func()) {
	s(Started{task})
	return func() { s(Ended{task}) }
}
