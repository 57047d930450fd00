package deploy

import (
	"context"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/lastapplied"
	"ccctl/internal/record"
)

// recorder is an instance that keeps its entry in the record up to date. Refresh and Run have one; Plan does not.
type recorder struct{ *instance }

// edit changes the entry in memory. The record's Save puts it in the store.
func (rec recorder) edit(change func(*record.Entry)) {
	rec.Entry.Type, rec.Entry.Holds = rec.schema.Name, keyOfType(rec.schema).holds
	change(&rec.Entry)
	rec.d.record.Put(rec.name, rec.Entry)
}

func (rec recorder) clearPending() {
	rec.edit(func(e *record.Entry) { e.Pending = nil })
}

// setIdentifier records what a create made.
func (rec recorder) setIdentifier(id string) {
	rec.Identifier = id
	rec.edit(func(e *record.Entry) { e.Identifier = id })
}

// createFailed keeps what a failed create left, so that it is not lost, and marks it so that it is not trusted.
func (rec recorder) createFailed(r cloud.Request, leftover cloud.Leftover, failure *record.Failure) {
	rec.edit(func(e *record.Entry) {
		e.Sent = lastapplied.Doubt(rec.schema, e.Pending.Sent, record.Sent{})
		e.Pending = nil
		if leftover != cloud.NothingLeft {
			e.Identifier = r.Identifier
			e.Failure = failure
		}
	})
	rec.Identifier = rec.Entry.Identifier
	if rec.Identifier == "" {
		rec.Entry = record.Entry{}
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
func (rec recorder) finish(ctx context.Context, w finishedWrite) {
	in := rec.input(ctx)
	in.Live, in.Desired = w.before, w.desired
	if w.desired == nil {
		in.Desired = lastapplied.Unmask(w.sent.Properties)
	}
	read := rec.liveAsSent(w.sent)
	if w.outcome == lastapplied.Failed || w.outcome == lastapplied.Unknown {
		read = rec.liveAsSent(rec.Entry.Sent)
	}
	entry, lesson := rec.history().AfterWrite(lastapplied.Write{Input: in, Sent: w.sent, Outcome: w.outcome, Read: read})
	if rec.schema.Holds != nil { // its template reads as it was sent, and all else is the stack's own
		entry.Respelled, lesson = nil, lastapplied.Lesson{}
	}
	if rec.request != nil {
		entry.Needs = rec.desired.Needs
		rec.rememberOutside(&entry, written)
	}
	entry.Read = rec.storedRead()
	if rec.d.opts.Preview { // which would look for drift between this read and itself
		entry.Read = nil
	}
	rec.edit(func(e *record.Entry) { *e = entry })

	for _, r := range lesson.Respelled {
		rec.d.events.Warnf("%s: %s; from now on that counts as the same", rec, rec.d.client.Respelled(r))
	}
	for _, r := range lesson.NotApplied {
		advice := ""
		if r.Sent == nil {
			advice = "\nAWS ignores the removal, or this is its default; write the value in the file to settle it"
		}
		rec.d.events.Warnf("%s: %s, and stays a difference%s", rec, rec.d.client.NotApplied(r), advice)
	}
}
