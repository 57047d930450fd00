package apply

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

const (
	// clockSkew is the most by which a signed request's clock may be off.
	clockSkew = 15 * time.Minute
	// arrival is how long a request gets to show up in the service's listing.
	arrival = time.Second
)

// trace finds what a create in doubt made, for a resource that is no longer
// wanted. Only sending its token again proves whose a resource is, and that
// creates one if the first never arrived; so the listing is asked first.
func (s *Step) trace(ctx context.Context) error {
	pending := s.entry.Pending
	if possible, err := s.mayHaveArrived(ctx); err != nil || !possible {
		return err
	}
	sent := record.Sent{Properties: pending.Sent.Properties, Hashes: doubted(s.Type, pending.Sent.Hashes, nil)}
	for _, body := range standIns(s.Type, sent.Properties) {
		// With NoWait, a first request that failed is not submitted again.
		w := cloud.Write{Operation: cloud.Create, Body: body, ClientToken: pending.ClientToken, Replay: true, NoWait: true}
		r, _, err := s.send(w, sent, nil)
		if r.RequestToken != "" {
			return s.traced(ctx, r.RequestToken)
		}
		if cloud.CodeOf(err) != cloud.CodeValidation {
			return err
		}
	}
	return s.untraceable("its request cannot be repeated, as the record does not hold its secret values")
}

func (s *Step) traced(ctx context.Context, token string) error {
	r, leftover, err := s.await(ctx, token)
	switch {
	case err != nil:
		return err
	case r.Status.Final() && r.Status != cloud.StatusSuccess:
		s.createFailed(r, leftover)
	case r.Identifier == "":
		return s.untraceable("the service did not say what it made")
	case !s.d.accountsFor(r): // else it has since been adopted under another name
		s.Identifier = r.Identifier
	}
	return nil
}

// mayHaveArrived reports whether the service lists a request that could be the pending create.
func (s *Step) mayHaveArrived(ctx context.Context) (bool, error) {
	started := s.entry.Pending.Started
	if err := sleep(ctx, min(time.Until(started.Add(arrival)), arrival)); err != nil {
		return false, err
	}
	name := s.pendingName()
	for page, err := range s.d.opts.Client.ListRequests(ctx, cloud.RequestFilter{}) {
		if err != nil { // with no listing, anything is possible
			return true, ctx.Err()
		}
		if slices.ContainsFunc(page, func(r cloud.Request) bool {
			return r.Type == s.Type.Name && r.Operation != cloud.Update && r.Operation != cloud.Delete &&
				(r.Time.IsZero() || r.Time.After(started.Add(-clockSkew))) && (r.Identifier == name || !s.d.accountsFor(r))
		}) {
			return true, nil
		}
	}
	return false, nil
}

// accountsFor reports whether a request made a resource that the record holds.
func (d *Deployment) accountsFor(r cloud.Request) bool {
	return r.Identifier != "" && slices.ContainsFunc(d.opts.Record.Names(), func(name string) bool {
		e := d.opts.Record.Entry(name)
		return e.Type == r.Type && e.Identifier == r.Identifier
	})
}

// standIns gives desired states with which to repeat a create. Any that the service
// accepts draws out the first request, so secrets are made up, and then left out.
func standIns(t *schema.Type, sent *document.Node) []string {
	madeUp, without := sent.Clone(), sent.Clone()
	madeUp.Walk(func(p document.Path, n *document.Node) bool {
		if n.Scalar() == diag.Mask {
			*n = *standIn(t.Root().At(p))
		}
		return true
	})
	isMask := func(n *document.Node) bool { return n.Scalar() == diag.Mask }
	without.Walk(func(_ document.Path, n *document.Node) bool {
		n.Items = slices.DeleteFunc(n.Items, isMask)
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool { return isMask(f.Value) })
		return true
	})
	return slices.Compact([]string{madeUp.JSON(), without.JSON()})
}

func standIn(shape *schema.Shape) *document.Node {
	switch {
	case len(shape.Enum()) > 0:
		return shape.Enum()[0].Clone()
	case shape.Wants("string") || len(shape.TypeNames()) == 0:
		return document.NewString("Aa1" + rand.Text())
	case shape.Wants("boolean"):
		return document.NewBool(false)
	case shape.Wants("array"):
		return document.NewList()
	case shape.Wants("object"):
		return document.NewObject()
	}
	return document.NewInt(1)
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
