package apply

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// When an update seems not to have taken, the read may be stale. It is repeated
// after staleRead, and then after twice as long each time.
const (
	staleRead  = 500 * time.Millisecond
	staleReads = 3
)

// Run carries out the plan, which must have no refusals. failed hears of each
// step that fails, as it happens. The error is only that of saving the record.
func (d *Deployment) Run(ctx context.Context, failed func(*Step, error)) error {
	for _, name := range d.opts.Forget {
		d.steps[name].forget()
	}
	for _, s := range d.Steps {
		if s.dropped && !s.Writes() {
			s.forget()
		} else if s.entry.Type != "" {
			s.change(func(e *record.Entry) { e.Needs, e.Retain = s.needs(), s.retainFlag() })
		}
	}
	if err := d.opts.Record.Save(); err != nil {
		return err
	}
	schedule(ctx, d.Steps, d.opts.Concurrency, (*Step).run, func(s *Step, err error) {
		if s.Started, s.Err = true, err; err != nil {
			failed(s, err)
		}
	})
	return d.opts.Record.Save()
}

func (s *Step) retainFlag() bool {
	return s.dropped && s.entry.Retain || !s.dropped && s.resolved.Retain
}

func (s *Step) run(ctx context.Context) error {
	var err error
	switch {
	case !s.dropped:
		err = s.bringAbout(ctx)
	case s.Writes():
		err = s.delete(ctx)
	}
	if s.Request.RequestToken == "" {
		return err
	}
	return cmp.Or(err, s.d.opts.Record.Save())
}

func (s *Step) bringAbout(ctx context.Context) error {
	if err := s.replan(ctx); err != nil {
		return err
	}
	if s.Plan.Action == plan.ActionCreate {
		return s.create(ctx)
	}
	return s.update(ctx)
}

// replan validates and plans again if the steps before have changed what this one stands on.
func (s *Step) replan(ctx context.Context) error {
	resolved, findings := s.d.desired.resolve(s.Name, func(name string) template.State { return s.d.steps[name].actual() })
	if document.Equal(resolved.Properties, s.resolved.Properties) && !slices.ContainsFunc(s.after, func(other *Step) bool { return other.created }) {
		return nil
	}
	approved := s.Plan
	s.resolved = resolved
	if err := append(findings, s.validate()...).Err(); err != nil {
		return err
	}
	if s.request.HasUnknown() {
		return fail.Errorf(fail.Failed, "%s needs a value that AWS has not given", s).WithHint("run apply again")
	}
	if err := s.reread(ctx); err != nil {
		return err
	}
	p := s.compute()
	if beyond := p.Beyond(approved); len(beyond) > 0 {
		return fail.Errorf(fail.Failed, "%s: the plan now goes beyond what was approved: %s", s, strings.Join(beyond, ", ")).
			WithHint("run apply again to see the new plan")
	}
	s.Plan = p
	return p.Err()
}

// reread refreshes live. Before a create under a name that has only now become known, it makes sure that the name is free.
func (s *Step) reread(ctx context.Context) error {
	get, was := s.d.opts.Client.Get, s.named
	if s.named = s.identifierInFile(); s.live != nil {
		if err := s.read(ctx, get); err != nil || s.live != nil {
			return err
		}
		return fail.Errorf(fail.Failed, "%s: %s no longer exists, and creating it goes beyond what was approved", s, s.Identifier).WithHint("run apply again to see the new plan")
	}
	if s.named == was || s.inDoubt() {
		return nil
	}
	if _, err := get(ctx, s.Type.Name, s.named); err == nil {
		s.Identifier = s.named
		s.unowned(nil)
		return s.refusal
	}
	return nil // the create itself says what else is wrong
}

func (s *Step) create(ctx context.Context) error {
	w := cloud.Write{Operation: cloud.Create, Body: s.Plan.Body()}
	inDoubt := s.inDoubt()
	if inDoubt {
		w.ClientToken, w.Replay = s.entry.Pending.ClientToken, true
	}
	// Other hashes can wait until the request is running: a lost one only means a value sent twice.
	r, earlier, err := s.send(w, s.sealed(s.Type.CreateOnly.Covers), nil)
	if err != nil {
		if !r.Status.Final() {
			return err
		}
		if s.createFailed(r, leftoverOf(err)); inDoubt && s.Identifier == "" && ctx.Err() == nil {
			return s.create(ctx) // the failure may have been the earlier run's
		}
		return err
	}
	if s.Identifier, s.created = cmp.Or(r.Identifier, s.pendingName()), true; s.Identifier == "" {
		return s.untraceable("the service did not say what it made")
	}
	s.change(func(e *record.Entry) { e.Identifier = s.Identifier })
	sent := s.entry.Pending.Sent
	switch read := s.readBack(ctx); {
	case inDoubt && !read:
		return fail.Errorf(fail.Failed, "%s cannot be read; if an earlier run created it, it may have been deleted since", s).WithHint("run apply again")
	case earlier:
		s.settle(sent, unmasked(sent.Properties), nil, succeededEarlier)
		return s.catchUp(ctx)
	case inDoubt: // the answer does not say whether the request is new
		s.settle(sent, s.request, nil, succeededEarlier)
		return s.catchUp(ctx)
	case read:
		s.settle(sent, s.request, nil, succeeded)
	}
	return nil
}

// catchUp takes a resource that an earlier run created to the state that this one's create was approved with.
func (s *Step) catchUp(ctx context.Context) error {
	approved := s.Plan
	defer func() { s.Plan = approved }()
	if err := s.validate().Err(); err != nil {
		return err
	}
	if s.Plan = s.compute(); s.Plan.Action == plan.ActionReplace {
		return s.replacement("an earlier run created it with another " + strings.Join(s.Plan.Replacing(), ", "))
	}
	if err := s.Plan.Err(); err != nil {
		return err
	}
	return s.update(ctx)
}

func (s *Step) update(ctx context.Context) error {
	if !s.Writes() {
		s.settleUnchanged()
		return nil
	}
	before, sent := s.live, s.sealed(everyValue)
	w := cloud.Write{Operation: cloud.Update, Identifier: s.Identifier, Body: s.Plan.Body()}
	if _, _, err := s.send(w, sent, s.Type.Masked(s.relevant(before), nil)); err != nil {
		return err // what a failed request did is read by the next run
	}
	for n := 0; s.readBack(ctx); n++ {
		if _, notTaken := plan.CompareAfterWrite(s.afterWrite(s.request, before), s.live); len(notTaken) == 0 || n == staleReads {
			s.settle(sent, s.request, before, succeeded)
			break
		}
		cloud.Sleep(ctx, staleRead<<n) // an interrupt fails the next read
	}
	return nil
}

// readBack reads what a write made. If it cannot, the write still counts, and stays pending for the next run to settle.
func (s *Step) readBack(ctx context.Context) bool {
	before := s.live
	err := s.read(ctx, s.d.opts.Client.ReadBack)
	if err == nil && s.live != nil {
		return true
	}
	s.d.opts.Report.Warnf("%s: %s was written, but could not be read back\n%v", s, s.Identifier, cmp.Or(err, errors.New("it was not found")))
	s.live = document.NewObject()
	for _, f := range before.Members() {
		if p := (document.Path{f.Key}); !s.unsettled(p) {
			s.live.Set(f.Key, f.Value)
		}
	}
	return false
}

// send carries out one write, which is in the record before it is on the wire.
// earlier means that the client token led to an earlier run's request, with another body.
func (s *Step) send(w cloud.Write, sent record.Sent, before *document.Node) (r cloud.Request, earlier bool, err error) {
	opts, reused := s.d.opts, w.ClientToken
	w.Type, w.Timeout = s.Type.Name, s.timeout(w.Operation)
	w.BeforeSend = func(token string) error {
		if token != reused {
			earlier = false
			s.begin(record.Pending{Operation: string(w.Operation), ClientToken: token, Started: time.Now().UTC(), Sent: sent, Before: before})
		}
		return opts.Record.Save()
	}
	w.Conflicted = func() { earlier = true }
	w.Accepted = func(r cloud.Request) {
		s.amend(func(p *record.Pending) {
			if p.RequestToken = r.RequestToken; !earlier {
				p.Sent = sent
			}
		})
		if !earlier && w.Operation == cloud.Create && !s.dropped && len(sent.Hashes) > 0 {
			hashed := s.sealed(everyValue)
			s.amend(func(p *record.Pending) { p.Sent = hashed })
		}
	}
	if r, err = opts.Send(s.Label(), s.Type, w); r.RequestToken != "" {
		s.Request = r
	}
	failure, _ := errors.AsType[*cloud.Error](err)
	s.Unanswered = failure != nil && failure.ClientToken != ""
	if p := s.entry.Pending; err != nil && !s.Unanswered && p != nil && p.RequestToken == "" && p.ClientToken != reused {
		s.change(func(e *record.Entry) { e.Pending = nil }) // it was refused outright
	}
	return r, earlier, err
}

func (s *Step) begin(pending record.Pending) {
	s.change(func(e *record.Entry) {
		if pending.Operation == string(cloud.Create) {
			*e = record.Entry{Type: e.Type}
		}
		needs := slices.Concat(e.Needs, s.resolved.Needs)
		slices.Sort(needs)
		e.Identifier, e.Needs, e.Retain, e.Pending = s.Identifier, slices.Compact(needs), s.retainFlag(), &pending
	})
}

// amend saves more of a pending write. The request is running, so a failure to save must wait for the step's end.
func (s *Step) amend(edit func(*record.Pending)) {
	s.change(func(e *record.Entry) {
		e.Pending = new(*e.Pending)
		edit(e.Pending)
	})
	_ = s.d.opts.Record.Save()
}

func leftoverOf(err error) cloud.Leftover {
	if failure, ok := errors.AsType[*cloud.Error](err); ok {
		return failure.Leftover
	}
	return cloud.MaybeLeft
}
