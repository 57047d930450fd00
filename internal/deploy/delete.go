package deploy

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/lastapplied"
	"ccctl/internal/record"
)

// listingLag is how long a request gets to show up in the service's listing.
const listingLag = time.Second

func (w *worker) delete(ctx context.Context) error {
	if w.Status() == OutcomeUnknown {
		if err := w.trace(ctx); err != nil {
			return err
		}
	}
	if reclaimed := w.d.record.Entry(w.name).Type == ""; reclaimed && w.Entry.Replaced != nil {
		return nil
	}
	if w.Identifier == "" {
		w.last = cloud.Request{}
		w.d.events.Notef("%s left nothing to delete", w)
		w.d.record.Remove(w.name)
		return nil
	}
	// An update may not have let go of the resource as planned, and a create may have answered with its identifier.
	if w.op.Cleanup {
		if refusal := w.checkUnreferenced(w.run.references()); refusal != nil {
			return refusal
		}
	}
	_, err := w.send(ctx, cloud.Write{Operation: cloud.Delete, Identifier: w.Identifier}, record.Pending{})
	if cloud.IsNotFound(err) {
		err = w.confirmGone(ctx)
	}
	if err == nil {
		w.d.record.Remove(w.name)
	}
	return err
}

// confirmGone checks a delete that answered NotFound, which may come from a stale read of the handler's own.
func (w *worker) confirmGone(ctx context.Context) error {
	if err := w.read(ctx, w.d.client.ReadConfirmed); err != nil || !w.exists() {
		return err
	}
	return fail.Errorf(fail.Failed, "%s: the delete did not find %s %s, but a read does", w, w.schema.Name, w.Identifier).
		WithHint("run the same command again")
}

// trace finds what a create of unknown outcome made, for a resource that is no
// longer wanted. Only sending its token again proves whose a resource is, and
// that creates one if the first never arrived. So the listing is asked first,
// and nothing but the user's own values is ever sent.
func (w *worker) trace(ctx context.Context) error {
	pending := w.Entry.Pending
	candidates, listErr := w.candidateRequests(ctx)
	if err := ctx.Err(); err != nil {
		return err
	}
	if listErr == nil && len(candidates) == 0 {
		return nil
	}
	body := w.pendingBody()
	if body.HasUnknown() {
		return w.cannotRepeat(candidates)
	}
	// With NoWait, a first request that failed is not submitted again.
	write := cloud.Write{
		Operation:   cloud.Create,
		Body:        body.JSON(),
		ClientToken: pending.ClientToken,
		Replay:      true,
		NoWait:      true,
	}
	sent, err := w.send(ctx, write, record.Pending{Sent: lastapplied.Doubt(w.schema, pending.Sent, record.Sent{})})
	if sent.RequestToken == "" {
		return err
	}
	r, err := w.await(ctx, sent.RequestToken)
	switch {
	case err != nil:
		return err
	case r.Status.Final() && w.d.accountsFor(r.Request): // it has since been adopted, or made, under another name
	case r.Status.Final() && r.Status != cloud.StatusSuccess:
		w.createFailed(r.Request, r.leftover, failureOf(r.Request))
		return w.checkLeftover(ctx)
	case r.Identifier == "":
		return w.untraceable("the service did not say what it made")
	default:
		w.Identifier = r.Identifier
	}
	return nil
}

// checkLeftover asks of what a traced create left what the plan could not: whether it is ours to delete.
func (w *worker) checkLeftover(ctx context.Context) error {
	if w.Identifier == "" {
		return nil
	}
	if err := w.read(ctx, w.d.client.ReadConfirmed); err != nil {
		return err
	}
	if refusal := w.checkOurs(ctx, w.name); refusal != nil {
		return refusal
	}
	return nil
}

func (w *worker) cannotRepeat(candidates []cloud.Request) error {
	const mostShown = 5
	err := w.untraceable("its request cannot be repeated, as the record does not hold its write-only or NoEcho values")
	for _, r := range candidates[:min(len(candidates), mostShown)] {
		err.Message += fmt.Sprintf(
			"\nit may be request %s, for %s",
			r.RequestToken,
			cmp.Or(r.Identifier, "a resource with no identifier yet"),
		)
	}
	return err
}

// pendingBody is the pending create's desired state, with the secrets that the file still gives.
func (w *worker) pendingBody() *document.Node {
	body := lastapplied.Unmask(w.Entry.Pending.Sent.Properties)
	body.Walk(func(p document.Path, n *document.Node) bool {
		if given := w.op.Properties.Find(p); n.Is(document.Unknown) && given != nil {
			*n = *given
			return false
		}
		return true
	})
	return body
}

// candidateRequests lists the requests that could be the pending create. With an error, there may be more.
// Their times rule none out, since the clock that wrote the record may have been wrong.
func (w *worker) candidateRequests(ctx context.Context) ([]cloud.Request, error) {
	if !cloud.Sleep(ctx, listingLag) {
		return nil, ctx.Err()
	}
	requests, err := w.d.client.ListRequests(ctx, cloud.RequestFilter{})
	name := w.pendingName()
	return slices.DeleteFunc(requests, func(r cloud.Request) bool {
		if r.Type != w.schema.Name || r.Operation == cloud.Update || r.Operation == cloud.Delete {
			return true
		}
		anothers := r.Identifier != name && w.d.accountsFor(r)
		return anothers || w.leftNothing(ctx, r)
	}), err
}

// leftNothing reports whether a create is known to have left no resource.
func (w *worker) leftNothing(ctx context.Context, r cloud.Request) bool {
	switch {
	case !r.Status.Final():
		return false
	case r.Identifier == "" || r.ErrorCode == cloud.CodeAlreadyExists:
		return r.Status != cloud.StatusSuccess
	case r.Time.IsZero() || w.d.since(r.Time) < readLag:
		return false
	}
	_, err := w.d.client.ReadConfirmed(ctx, w.schema, r.Identifier)
	return cloud.IsNotFound(err)
}

// accountsFor reports whether a request made a resource that the record holds.
func (d *Deployment) accountsFor(r cloud.Request) bool {
	return len(d.record.NamesOf(r.Type, r.Identifier)) > 0
}
