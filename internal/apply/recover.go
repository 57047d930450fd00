package apply

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

const (
	// tokenLife is the service's 36 hours, less a margin for clocks and for the run itself.
	tokenLife = 35 * time.Hour
	// readLag is the longest that a read has been known to miss a new resource.
	readLag = 2 * time.Minute
)

// survey reads a recorded resource, after finding out what became of a write that an earlier run left.
func (s *Step) survey(ctx context.Context) (err error) {
	opts := s.d.opts
	if s.entry = opts.Record.Entry(s.Name); s.entry.Type == "" || slices.Contains(opts.Forget, s.Name) {
		s.entry = record.Entry{}
		return nil
	}
	if s.Type == nil || s.Type.Name != s.entry.Type {
		if s.Type, err = opts.Type(s.entry.Type); err != nil {
			return fmt.Errorf("the record's %s: %w", s.Name, err)
		}
	}
	s.Identifier = s.entry.Identifier
	switch pending := s.entry.Pending; {
	case pending == nil:
		return s.read(ctx, opts.Client.Get)
	case pending.Operation == string(cloud.Create):
		return s.recoverCreate(ctx)
	}
	return s.recoverChange(ctx)
}

// read sets live, which only NotFound leaves nil.
func (s *Step) read(ctx context.Context, get func(context.Context, string, string) (cloud.Resource, error)) error {
	r, err := get(ctx, s.Type.Name, s.Identifier)
	if cloud.IsNotFound(err) {
		s.live = nil
		return nil
	}
	if err != nil {
		return err
	}
	live, err := document.ParseJSON(r.Properties)
	if err != nil || !live.Is(document.Object) {
		return fmt.Errorf("the service's answer for %s %s is not a JSON object", r.Type, r.Identifier)
	}
	s.live, s.Identifier = live, r.Identifier
	s.markLive()
	return nil
}

// inDoubt reports whether an earlier run may have created the resource, under an identifier that is not known.
func (s *Step) inDoubt() bool { return s.entry.Pending != nil && s.entry.Identifier == "" }

// change edits the step's entry in the record.
func (s *Step) change(edit func(*record.Entry)) {
	s.entry.Type = s.Type.Name
	edit(&s.entry)
	s.d.opts.Record.Put(s.Name, s.entry)
}

// await returns the end of an earlier run's request, or in a preview its present
// state. One that the service has forgotten has no status.
func (s *Step) await(ctx context.Context, token string) (cloud.Request, cloud.Leftover, error) {
	opts := s.d.opts
	r, err := opts.Client.Status(ctx, token)
	switch {
	case cloud.IsNotFound(err):
		return cloud.Request{}, cloud.NothingLeft, nil
	case err != nil:
		return r, cloud.NothingLeft, err
	case !r.Status.Final() && opts.Preview:
		opts.Report.Warnf("%s: request %s of an earlier run is still running, so this plan may change", s, token)
		return r, cloud.NothingLeft, nil
	case !r.Status.Final():
		opts.Report.Notef("%s: waiting for request %s of an earlier run", s, token)
		s.watched = true
	}
	ctx, cancel := context.WithTimeout(ctx, s.timeout(cmp.Or(r.Operation, cloud.Create)))
	defer cancel()
	r, err = opts.Client.Wait(ctx, r, nil)
	if failure, ok := errors.AsType[*cloud.Error](err); ok && r.Status.Final() {
		return r, failure.Leftover, nil
	}
	return r, cloud.NothingLeft, err
}

func (s *Step) timeout(op cloud.Operation) time.Duration {
	return cmp.Or(s.d.opts.Timeout, s.Type.Timeout(schema.Operation(op.Verb())))
}

func (s *Step) recoverCreate(ctx context.Context) error {
	pending := s.entry.Pending
	var r cloud.Request
	var leftover cloud.Leftover
	if pending.RequestToken != "" {
		var err error
		if r, leftover, err = s.await(ctx, pending.RequestToken); err != nil {
			return err
		}
	}
	id, adopting := s.d.opts.Adopt[s.Name]
	switch {
	case r.Status == cloud.StatusSuccess || s.Identifier != "":
		return s.recoverCreated(ctx, r)
	case r.Status.Final():
		s.createFailed(r, leftover)
		if s.Identifier == "" {
			return nil
		}
		return s.read(ctx, s.d.opts.Client.Get)
	case r.Status != "":
		return nil
	case adopting:
		return s.adoptPending(ctx, id)
	case pending.RequestToken != "" || time.Since(pending.Started) > tokenLife:
		return s.untraceable("its token has expired")
	}
	return nil
}

func (s *Step) recoverCreated(ctx context.Context, r cloud.Request) error {
	pending := s.entry.Pending
	if s.Identifier = cmp.Or(s.Identifier, r.Identifier, s.pendingName()); s.Identifier == "" {
		return s.untraceable("the service did not say what it made")
	}
	s.change(func(e *record.Entry) { e.Identifier = s.Identifier })
	recent := min(time.Since(pending.Started), time.Since(r.Time)) < readLag
	get := s.d.opts.Client.Get
	if recent {
		get = s.d.opts.Client.ReadBack
	}
	switch err := s.read(ctx, get); {
	case err != nil:
		return err
	case s.live != nil:
		s.settle(pending.Sent, unmasked(pending.Sent.Properties), nil, s.earlierSuccess())
	case recent:
		return fail.Errorf(fail.Failed, "%s was just created as %s, but cannot be read yet", s, s.Identifier).
			WithHint("run again in two minutes, or with --forget %s if it has been deleted", s.Name)
	default:
		s.change(func(e *record.Entry) { e.Pending = nil })
	}
	return nil
}

func (s *Step) earlierSuccess() ending {
	if s.watched {
		return succeeded
	}
	return succeededEarlier
}

// pendingName is the identifier that the pending create chose, if it did.
func (s *Step) pendingName() string {
	id, _ := s.Type.IdentifierOf(unmasked(s.entry.Pending.Sent.Properties))
	return id
}

// adoptPending takes the user's word for what a create that cannot be traced made.
func (s *Step) adoptPending(ctx context.Context, id string) error {
	if s.Identifier = cmp.Or(id, s.pendingName()); s.Identifier == "" {
		return s.needsIdentifier()
	}
	if err := s.read(ctx, s.d.opts.Client.Get); err != nil {
		return err
	}
	if s.live == nil {
		return s.nothingToAdopt()
	}
	s.entry = record.Entry{Type: s.Type.Name, Identifier: s.Identifier, Needs: s.entry.Needs, Retain: s.entry.Retain, Sent: s.entry.Pending.Sent}
	return nil
}

func (s *Step) untraceable(why string) *fail.Error {
	pending := s.entry.Pending
	look := s.d.opts.Command("list", s.Type.Name)
	if id := s.pendingName(); id != "" {
		look = s.d.opts.Command("get", s.Type.Name, id)
	}
	return fail.Errorf(fail.Failed, "cannot tell whether an earlier run created %s: %s\nit was a create of %s at %s, with client token %s",
		s, why, s.Type.Name, pending.Started.Format(time.RFC3339), pending.ClientToken).
		WithHint("check whether it exists with: %s\nif it does, run again with --adopt %s=ID\nif it does not, run again with --forget %s", look, s.Name, s.Name)
}

// createFailed keeps what a failed create left, so that the next run updates or deletes it.
func (s *Step) createFailed(r cloud.Request, leftover cloud.Leftover) {
	s.change(func(e *record.Entry) {
		e.Sent, e.Pending = record.Sent{Properties: e.Pending.Sent.Properties, Hashes: doubted(s.Type, e.Pending.Sent.Hashes, nil)}, nil
		if leftover != cloud.NothingLeft {
			e.Identifier = r.Identifier
		}
	})
	if s.Identifier = s.entry.Identifier; s.Identifier == "" {
		s.entry = record.Entry{}
	}
}

// recoverChange needs no token: once nothing is running, a read says what an update or delete did.
func (s *Step) recoverChange(ctx context.Context) error {
	pending := s.entry.Pending
	var r cloud.Request
	if token := cmp.Or(pending.RequestToken, s.runningRequest(ctx)); token != "" {
		var err error
		if r, _, err = s.await(ctx, token); err != nil {
			return err
		}
	}
	if err := s.read(ctx, s.d.opts.Client.Get); err != nil {
		return err
	}
	if s.live == nil || pending.Operation == string(cloud.Delete) {
		s.change(func(e *record.Entry) { e.Pending = nil })
		return nil
	}
	how := failed
	if r.Status == cloud.StatusSuccess && pending.RequestToken != "" {
		how = s.earlierSuccess()
	} else if r.Status == "" || r.Status == cloud.StatusSuccess {
		how = unsure
	}
	s.settle(pending.Sent, unmasked(pending.Sent.Properties), pending.Before, how)
	return nil
}

// runningRequest finds the token of a write in progress, when the record lacks it.
func (s *Step) runningRequest(ctx context.Context) string {
	if s.entry.Pending.RequestToken != "" {
		return ""
	}
	for page, err := range s.d.opts.Client.ListRequests(ctx, cloud.Running()) {
		if err != nil {
			s.d.opts.Report.Warnf("%s: could not check whether a write of an earlier run is still running\n%v", s, err)
		}
		for _, r := range page {
			if r.Type == s.Type.Name && r.Identifier == s.Identifier {
				return r.RequestToken
			}
		}
	}
	return ""
}
