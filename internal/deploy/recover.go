package deploy

import (
	"cmp"
	"context"
	"errors"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/lastapplied"
	"ccctl/internal/record"
	"ccctl/internal/resource"
)

const (
	// tokenLife is the service's 36 hours, less a margin for clocks and for the run itself.
	tokenLife = 35 * time.Hour
	// readLag is the longest that a read has been known to miss a new resource.
	readLag = 2 * time.Minute
)

// earlierRequest is a request of an earlier run. One that the service has forgotten has no status.
type earlierRequest struct {
	cloud.Request
	leftover cloud.Leftover
	// watched means that it was seen to end, so nobody has changed its result since.
	watched bool
}

// success is the outcome of a request that is known to have succeeded.
func (r earlierRequest) success() lastapplied.Outcome {
	if r.watched {
		return lastapplied.Succeeded
	}
	return lastapplied.SucceededEarlier
}

// await returns the end of an earlier run's request, or in a preview its present state. token may be "".
func (r *instance) await(ctx context.Context, token string) (earlierRequest, error) {
	if token == "" {
		return earlierRequest{}, nil
	}
	client := r.d.client
	request, err := client.Cloud.Status(ctx, token)
	running := !request.Status.Final()
	switch {
	case cloud.IsNotFound(err):
		return earlierRequest{}, nil
	case err != nil:
		return earlierRequest{}, err
	case running && r.d.opts.Preview:
		r.d.events.Warnf("%s: request %s of an earlier run is still running, so this plan may change", r, token)
		return earlierRequest{Request: request}, nil
	case running:
		r.d.events.Notef("%s: waiting for request %s of an earlier run", r, token)
	}
	limit := resource.HandlerTimeout(r.schema, cmp.Or(request.Operation, cloud.Create))
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(r.d.opts.Timeout, limit))
	defer cancel()
	request, err = client.Cloud.Wait(ctx, request, nil)
	ended := earlierRequest{Request: request, watched: running}
	if service, ok := errors.AsType[*cloud.Error](err); ok && request.Status.Final() {
		ended.leftover = service.Leftover
		return ended, nil
	}
	return ended, client.Explain(err)
}

func (rec recorder) recoverCreate(ctx context.Context) error {
	pending := rec.Entry.Pending
	r, err := rec.await(ctx, pending.RequestToken)
	id, adopting := rec.d.opts.Adopt[rec.name]
	switch {
	case err != nil:
		return err
	case r.Status == cloud.StatusSuccess || rec.Identifier != "":
		return rec.recoverCreated(ctx, r)
	case r.Status.Final():
		rec.createFailed(r.Request, r.leftover, failureOf(r.Request))
		if rec.Identifier == "" {
			return nil
		}
		return rec.read(ctx, rec.d.client.ReadConfirmed)
	case r.Status != "":
		return nil
	case adopting:
		return rec.adoptPending(ctx, id)
	case pending.RequestToken != "" || rec.d.since(pending.Started) > tokenLife:
		return rec.untraceable("its token has expired")
	}
	return nil
}

func (rec recorder) recoverCreated(ctx context.Context, r earlierRequest) error {
	pending := rec.Entry.Pending
	id := cmp.Or(rec.Identifier, r.Identifier, rec.pendingName())
	if id == "" {
		return rec.untraceable("the service did not say what it made")
	}
	if rec.reclaim(id) {
		return rec.read(ctx, rec.d.client.ReadConfirmed)
	}
	rec.setIdentifier(id)
	recent := rec.d.since(cmp.Or(r.Time, pending.Started)) < readLag
	read := rec.d.client.ReadConfirmed
	if recent {
		read = rec.d.client.ReadNew
	}
	if err := rec.read(ctx, read); err != nil {
		return err
	}
	switch {
	case rec.exists():
		rec.finish(ctx, finishedWrite{sent: pending.Sent, outcome: r.success()})
	case recent:
		return fail.Errorf(fail.Failed, "%s was just created as %s, but cannot be read yet", rec, rec.Identifier).
			WithHint("run again in two minutes, or with --forget %s if it has been deleted", rec.name)
	default:
		rec.clearPending()
	}
	return nil
}

// adoptPending takes the user's word for what a create that cannot be traced made.
func (r *instance) adoptPending(ctx context.Context, id string) error {
	r.Identifier = cmp.Or(id, r.pendingName())
	if r.Identifier == "" {
		return r.needsIdentifier()
	}
	if err := r.read(ctx, r.d.client.ReadConfirmed); err != nil {
		return err
	}
	if !r.exists() {
		return r.nothingToAdopt()
	}
	r.Entry = record.Entry{
		Type:       r.schema.Name,
		Holds:      r.Entry.Holds,
		Identifier: r.Identifier,
		Needs:      r.Entry.Needs,
		Retain:     r.Entry.Retain,
		Sent:       r.Entry.Pending.Sent,
	}
	return nil
}

func (r *instance) untraceable(why string) *fail.Error {
	pending := r.Entry.Pending
	look := r.d.client.Target.Command("list", r.schema.Name)
	if id := r.pendingName(); id != "" {
		look = r.d.client.Target.Command("get", r.schema.Name, id)
	}
	const message = "cannot tell whether an earlier run created %s: %s\nit was a create of %s at %s, with client token %s"
	const hint = "check whether it exists with: %s\n" +
		"if it does, run again with --adopt %s=ID, and if not, with --forget %[2]s"
	started := pending.Started.Format(time.RFC3339)
	return fail.Errorf(fail.Failed, message, r, why, r.schema.Name, started, pending.ClientToken).
		WithHint(hint, look, r.name)
}

// recoverChange needs no token: once nothing is running, a read says what an update or delete did.
func (rec recorder) recoverChange(ctx context.Context) error {
	pending := rec.Entry.Pending
	token := pending.RequestToken
	if token == "" {
		token = rec.runningRequest(ctx)
	}
	r, err := rec.await(ctx, token)
	if err != nil {
		return err
	}
	read := rec.d.client.ReadConfirmed
	if r.Operation == cloud.Delete && r.Status == cloud.StatusSuccess {
		read = rec.d.client.Read // it is expected to be gone
	}
	if err := rec.read(ctx, read); err != nil {
		return err
	}
	if !rec.exists() || pending.Operation == string(cloud.Delete) {
		rec.clearPending()
		return nil
	}
	outcome := lastapplied.Failed
	if r.Status == cloud.StatusSuccess && pending.RequestToken != "" {
		outcome = r.success()
	} else if r.Status == "" || r.Status == cloud.StatusSuccess {
		outcome = lastapplied.Unknown
	}
	rec.finish(ctx, finishedWrite{sent: pending.Sent, before: pending.Before, outcome: outcome})
	return nil
}

// runningRequest finds the token of a write to the resource that is in progress, or "".
func (r *instance) runningRequest(ctx context.Context) string {
	running, err := r.d.client.ListRequests(ctx, cloud.Running())
	for _, request := range running {
		if request.Type == r.schema.Name && request.Identifier == r.Identifier {
			return request.RequestToken
		}
	}
	if err != nil {
		r.d.events.Warnf("%s: could not check whether a write of an earlier run is still running\n%v", r, err)
	}
	return ""
}
