package apply

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/record"
)

const (
	// clockSkew is the most by which a signed request's clock may be off.
	clockSkew = 15 * time.Minute
	// arrival is how long a request gets to show up in the service's listing.
	arrival = time.Second

	suspectsShown = 5
)

// trace finds what a create in doubt made, for a resource that is no longer
// wanted. Only sending its token again proves whose a resource is, and that
// creates one if the first never arrived. So the listing is asked first, and
// nothing but the user's own values is ever sent.
func (s *Step) trace(ctx context.Context) error {
	pending := s.entry.Pending
	suspects, listed := s.suspects(ctx)
	if ctx.Err() != nil || listed && len(suspects) == 0 {
		return ctx.Err()
	}
	body := s.pendingBody()
	if body.HasUnknown() {
		err := s.untraceable("its request cannot be repeated, as the record does not hold its write-only or NoEcho values")
		for _, r := range suspects[:min(len(suspects), suspectsShown)] {
			err.Message += fmt.Sprintf("\nit may be request %s, for %s", r.RequestToken, cmp.Or(r.Identifier, "a resource with no identifier yet"))
		}
		return err
	}
	// With NoWait, a first request that failed is not submitted again.
	w := cloud.Write{Operation: cloud.Create, Body: body.JSON(), ClientToken: pending.ClientToken, Replay: true, NoWait: true}
	r, _, err := s.send(w, record.Sent{Properties: pending.Sent.Properties, Hashes: doubted(s.Type, pending.Sent.Hashes, nil)}, nil)
	if r.RequestToken == "" {
		return err
	}
	return s.traced(ctx, r.RequestToken)
}

// pendingBody is the pending create's desired state, with the secrets that the file still gives.
func (s *Step) pendingBody() *document.Node {
	body := unmasked(s.entry.Pending.Sent.Properties)
	body.Walk(func(p document.Path, n *document.Node) bool {
		if given := s.resolved.Properties.Find(p); n.Is(document.Unknown) && given != nil && s.resolved.Type.Name == s.Type.Name {
			*n = *given
			return false
		}
		return true
	})
	return body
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

// suspects lists the requests that could be the pending create. listed is false if the service would not say.
func (s *Step) suspects(ctx context.Context) (suspects []cloud.Request, listed bool) {
	started := s.entry.Pending.Started
	if !cloud.Sleep(ctx, min(time.Until(started.Add(arrival)), arrival)) {
		return nil, false
	}
	name := s.pendingName()
	for page, err := range s.d.opts.Client.ListRequests(ctx, cloud.RequestFilter{}) {
		if err != nil {
			return suspects, false
		}
		for _, r := range page {
			if r.Type == s.Type.Name && r.Operation != cloud.Update && r.Operation != cloud.Delete &&
				(r.Time.IsZero() || r.Time.After(started.Add(-clockSkew))) && (r.Identifier == name || !s.d.accountsFor(r)) && s.mayRemain(ctx, r) {
				suspects = append(suspects, r)
			}
		}
	}
	return suspects, true
}

// mayRemain is false for a create that is known to have left nothing.
func (s *Step) mayRemain(ctx context.Context, r cloud.Request) bool {
	switch {
	case !r.Status.Final():
		return true
	case r.Identifier == "" || r.ErrorCode == cloud.CodeAlreadyExists:
		return r.Status == cloud.StatusSuccess
	case r.Time.IsZero() || time.Since(r.Time) < readLag:
		return true
	}
	_, err := s.d.opts.Client.Get(ctx, r.Type, r.Identifier)
	return !cloud.IsNotFound(err)
}

// accountsFor reports whether a request made a resource that the record holds.
func (d *Deployment) accountsFor(r cloud.Request) bool {
	return r.Identifier != "" && slices.ContainsFunc(d.opts.Record.Names(), func(name string) bool {
		e := d.opts.Record.Entry(name)
		return e.Type == r.Type && e.Identifier == r.Identifier
	})
}
