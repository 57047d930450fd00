package deploy

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/lastapplied"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
)

// reconcile brings one of the file's resources to its desired state.
func (w *worker) reconcile(ctx context.Context) error {
	if w.replacing != nil {
		if err := w.replacing.begin(ctx); err != nil {
			return err
		}
		if w.replacing.calledOff {
			return w.update(ctx)
		}
	}
	findings, err := w.resolveNow(ctx)
	if err != nil {
		return err
	}
	if w.planMayBeStale() {
		if err := append(findings, w.check()...).Err(); err != nil {
			return err
		}
		if err := w.replan(ctx); err != nil {
			return err
		}
	}
	if w.plan.Action == plan.ActionCreate {
		return w.create(ctx)
	}
	return w.update(ctx)
}

// resolveNow works out what the file wants, from the resources as they are now.
func (w *worker) resolveNow(ctx context.Context) (findings diag.List, readErr error) {
	states := w.run.states(ctx, func(err error) { readErr = err })
	findings, err := w.fetchAndResolve(ctx, states, w.run.fetchersAfter(w.earlier))
	return findings, cmp.Or(readErr, err)
}

// planMayBeStale reports whether a value has become known, a resource that this one
// needs is new, or an update has waited for other writes while anyone could change it.
func (w *worker) planMayBeStale() bool {
	created := func(other *worker) bool { return other.op.Plan.Action == plan.ActionCreate }
	waited := w.plan.Action == plan.ActionUpdate && w.run.writes.Load() > 0
	unnamed := w.isStack() && w.op.Request.HasUnknown()
	return waited || unnamed || slices.ContainsFunc(w.after, created) ||
		!document.Equal(w.desired.Properties, w.op.Properties)
}

// replan plans again, now that the operations before have changed what this one
// stands on. It stops if the result goes beyond what was approved.
func (w *worker) replan(ctx context.Context) error {
	if w.request.HasUnknown() {
		return fail.Errorf(fail.Failed, "%s needs a value that AWS has not given", w).WithHint("run apply again")
	}
	if err := w.reread(ctx); err != nil {
		return err
	}
	p, respellings := w.compute(ctx)
	if unapproved := p.UnapprovedChanges(w.op.Plan); len(unapproved) > 0 {
		return w.beyondApproved(unapproved)
	}
	w.plan, w.respellings = p, respellings
	return p.Err()
}

func (w *worker) beyondApproved(changes []string) error {
	return fail.Errorf(fail.Failed, "%s: the plan now goes beyond what was approved: %s", w, strings.Join(changes, ", ")).
		WithHint("run apply again to see the new plan")
}

// reread reads a resource that exists. Before a create under a name that has
// only now become known, it makes sure that the name is free.
func (w *worker) reread(ctx context.Context) error {
	if w.exists() {
		if err := w.read(ctx, w.d.client.ReadConfirmed); err != nil || w.exists() {
			return err
		}
		return fail.Errorf(fail.Failed,
			"%s: %s no longer exists, and creating it goes beyond what was approved", w, w.Identifier).
			WithHint("run apply again to see the new plan")
	}
	namesakeDeleted := w.replacing != nil && w.replacing.DeleteFirst && w.named == w.replacing.delete.Identifier
	if w.named == w.op.Plan.Identifier || w.Status() == OutcomeUnknown || namesakeDeleted {
		return nil
	}
	if _, err := w.d.client.Get(ctx, w.schema.Name, w.named); err == nil {
		return w.alreadyExists(w.named)
	}
	return nil // the create itself says what else is wrong
}

func (w *worker) create(ctx context.Context) error {
	in := w.input(ctx)
	write := cloud.Write{Operation: cloud.Create, Body: w.plan.Body()}
	resumed := w.Status() == OutcomeUnknown
	if resumed {
		write.ClientToken = w.Entry.Pending.ClientToken
		write.Replay = true
	}
	sent, err := w.send(ctx, write, record.Pending{Sent: w.history().SentQuickly(in)})
	if err != nil && sent.Status.Final() {
		w.createFailed(sent.Request, leftoverOf(err), w.ownFailure(sent))
		if resumed && w.Identifier == "" && ctx.Err() == nil {
			return w.create(ctx) // the failure may have been the earlier run's
		}
	}
	if err != nil {
		return err
	}
	id := cmp.Or(sent.Identifier, w.pendingName())
	if id == "" {
		return w.untraceable("the service did not say what it made")
	}
	mayHaveDeposed := w.replacing != nil || resumed
	if mayHaveDeposed && w.reclaim(id) {
		return w.keepReclaimed(ctx)
	}
	w.setIdentifier(id)
	read := w.readBack(ctx, in, sent.Request)
	finished := finishedWrite{sent: w.Entry.Pending.Sent, desired: w.request, outcome: lastapplied.Succeeded}
	switch {
	case resumed && !read:
		return fail.Errorf(fail.Failed,
			"%s cannot be read; if an earlier run created it, it may have been deleted since", w).
			WithHint("run apply again")
	case resumed || sent.otherBody: // the answer does not say whether the request is new
		finished.outcome = lastapplied.SucceededEarlier
		if sent.otherBody {
			finished.desired = nil
		}
		w.finish(ctx, finished)
		return w.updateResumed(ctx)
	case read:
		w.finish(ctx, finished)
	}
	return nil
}

func leftoverOf(err error) cloud.Leftover {
	if service, ok := errors.AsType[*cloud.Error](err); ok {
		return service.Leftover
	}
	return cloud.MaybeLeft
}

// updateResumed takes a resource that an earlier run created to the state that this run's create was approved with.
func (w *worker) updateResumed(ctx context.Context) error {
	if err := w.check().Err(); err != nil {
		return err
	}
	create := w.plan
	defer func() { w.plan = create }()
	w.plan, w.respellings = w.compute(ctx)
	if w.plan.Action == plan.ActionReplace {
		why := "an earlier run created it with another " + strings.Join(w.plan.ForcingLabels(), ", ")
		return resource.RefuseReplacement(w.String(), why).WithHint("run apply again to see the new plan")
	}
	if err := w.plan.Err(); err != nil {
		return err
	}
	return w.update(ctx)
}

func (w *worker) update(ctx context.Context) error {
	history, in := w.history(), w.input(ctx)
	if w.plan.Action == plan.ActionNone {
		w.keep(history.Unchanged(in, w.respellings))
		return nil
	}
	pending := record.Pending{Sent: history.Sent(in), Before: history.Before(in)}
	sent, err := w.send(ctx, cloud.Write{Operation: cloud.Update, Identifier: w.Identifier, Body: w.plan.Body()}, pending)
	if err != nil {
		return err // what a failed request did is read by the next run
	}
	if w.readBack(ctx, history.Track(in), sent.Request) {
		w.finish(
			ctx,
			finishedWrite{sent: pending.Sent, desired: w.request, before: in.Live, outcome: lastapplied.Succeeded},
		)
	}
	return nil
}

// keep records a resource that needed no write.
func (w *worker) keep(entry record.Entry) {
	if w.Entry.Sent.Properties == nil && len(entry.Sent.Hashes) > 0 {
		w.d.events.Warnf(
			"%s: its write-only values cannot be read, and are taken to be in place; --resend would send them",
			w,
		)
	}
	entry.Needs = w.desired.Needs
	w.rememberOutside(&entry, nothingWritten)
	w.edit(func(e *record.Entry) { *e = entry })
	w.rememberRead()
}

// readBack reads what a write made. If it cannot, the write still counts and
// stays pending for the next run, and Live holds what the write cannot have changed.
func (w *worker) readBack(ctx context.Context, in plan.Input, r cloud.Request) (ok bool) {
	r.Identifier = w.Identifier
	w.attributes.asOf = w.run.writes.Load()
	live, ok := w.d.client.ReadBack(ctx, in, r)
	if ok {
		w.setLive(live)
		return true
	}
	w.Live = document.NewObject()
	w.Live.Fields = slices.DeleteFunc(slices.Clone(in.Live.Members()), func(f document.Field) bool {
		return w.mayChange(w.plan, document.Path{f.Key})
	})
	return false
}
