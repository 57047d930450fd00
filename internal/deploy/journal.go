package deploy

import (
	"context"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/record"
)

// journal is an instance that keeps its entry in the record up to date. Refresh and Run have one; Plan does not.
type journal struct{ *instance }

// edit changes the entry in memory. The record's Save puts it in the store.
func (j journal) edit(change func(*record.Entry)) {
	j.Entry.Type = j.schema.Name
	change(&j.Entry)
	j.d.record.Put(j.name, j.Entry)
}

func (j journal) clearPending() {
	j.edit(func(e *record.Entry) { e.Pending = nil })
}

// setIdentifier records what a create made.
func (j journal) setIdentifier(id string) {
	j.Identifier = id
	j.edit(func(e *record.Entry) { e.Identifier = id })
}

// createFailed keeps what a failed create left, so that it is not lost, and marks it so that it is not trusted.
func (j journal) createFailed(r cloud.Request, leftover cloud.Leftover, failure *record.Failure) {
	j.edit(func(e *record.Entry) {
		e.Sent = lastapplied.Doubt(j.schema, e.Pending.Sent, record.Sent{})
		e.Pending = nil
		if leftover != cloud.NothingLeft {
			e.Identifier = r.Identifier
			e.Failure = failure
		}
	})
	j.Identifier = j.Entry.Identifier
	if j.Identifier == "" {
		j.Entry = record.Entry{}
	}
}

// finishedWrite is a write that has ended, and whose result has been read.
type finishedWrite struct {
	sent record.Sent
	// desired is sent with its real values. It is nil for an earlier run's write, whose secrets are not known.
	desired *document.Node
	// before is nil for a create.
	before  *document.Node
	outcome lastapplied.Outcome
}

// finish records what AWS made of a write, and tells the user what was not as sent.
func (j journal) finish(ctx context.Context, w finishedWrite) {
	in := j.input(ctx)
	in.Live, in.Desired = w.before, w.desired
	if w.desired == nil {
		in.Desired = lastapplied.Unmask(w.sent.Properties)
	}
	entry, lesson := j.history().AfterWrite(lastapplied.Write{Input: in, Sent: w.sent, Outcome: w.outcome, Read: j.Live})
	if j.request != nil {
		entry.Needs = j.desired.Needs
	}
	j.edit(func(e *record.Entry) { *e = entry })

	for _, r := range lesson.Respelled {
		j.d.events.Warnf("%s: %s; from now on that counts as the same", j, j.d.client.Respelled(r))
	}
	for _, r := range lesson.NotApplied {
		advice := ""
		if r.Sent == nil {
			advice = "\nAWS ignores the removal, or this is its default; write the value in the file to settle it"
		}
		j.d.events.Warnf("%s: %s, and stays a difference%s", j, j.d.client.NotApplied(r), advice)
	}
}
