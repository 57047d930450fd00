package deploy

import (
	"context"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/record"
)

// sentRequest is the last state of a write's request.
type sentRequest struct {
	cloud.Request
	// otherBody means that the client token led to an earlier run's request, which had another body.
	otherBody bool
}

// send carries out one write, which is in the record before it is on the wire.
// pending holds what the record is to remember of it, apart from its tokens.
func (w *worker) send(ctx context.Context, write cloud.Write, pending record.Pending) (sentRequest, error) {
	var sent sentRequest
	reusedToken := write.ClientToken
	write.Timeout = w.d.opts.Timeout
	write.WaitsFor = w.waitsFor
	write.BeforeSend = func(token string) error {
		if token != reusedToken {
			sent.otherBody = false
			pending.Operation = string(write.Operation)
			pending.ClientToken = token
			pending.Started = w.d.client.Cloud.Now().UTC()
			w.begin(pending)
		}
		return w.d.record.Save()
	}
	write.OnTokenConflict = func() { sent.otherBody = true }
	write.Accepted = func(r cloud.Request) {
		w.amend(func(p *record.Pending) {
			p.RequestToken = r.RequestToken
			if !sent.otherBody {
				p.Sent = pending.Sent
			}
		})
		ownCreate := write.Operation == cloud.Create && w.request != nil && !sent.otherBody
		if ownCreate && len(pending.Sent.Hashes) > 0 {
			hashed := w.history().Sent(w.input(ctx)) // while the request runs
			w.amend(func(p *record.Pending) { p.Sent = hashed })
		}
	}

	var err error
	sent.Request, err = w.d.client.Write(ctx, w.schema, w.labelOrFile(), write)
	if sent.RequestToken != "" {
		w.last = sent.Request
		w.run.writes.Add(1)
	}
	refused := err != nil && batch.UnansweredToken(err) == ""
	if p := w.Entry.Pending; refused && p != nil && p.RequestToken == "" && p.ClientToken != reusedToken {
		w.clearPending()
	}
	return sent, w.hintForStack(sent.Request, err)
}

func (w *worker) begin(pending record.Pending) {
	w.edit(func(e *record.Entry) {
		if pending.Operation == string(cloud.Create) {
			*e = record.Entry{Type: e.Type, Holds: e.Holds, Replaced: e.Replaced}
		}
		// Until the write has ended, the resource may refer to what it did before, or to what it will.
		needs := slices.Concat(e.Needs, w.op.Needs)
		slices.Sort(needs)
		e.Needs = slices.Compact(needs)
		e.Identifier = w.Identifier
		e.Retain, e.Snapshot = w.op.Retain, w.op.Snapshot
		e.Pending = &pending
	})
}

// amend saves more of a pending write. The request is running, so a failure to save must wait for the operation's end.
func (w *worker) amend(change func(*record.Pending)) {
	w.edit(func(e *record.Entry) {
		e.Pending = new(*e.Pending)
		change(e.Pending)
	})
	_ = w.d.record.Save()
}
