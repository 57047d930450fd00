package engine

import (
	"context"
	"errors"
	"slices"
	"sync"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
)

// Changes are updates of resources that do not depend on each other.
type Changes []Change

// Plans are the plans in the form that is printed.
func (cs Changes) Plans() []*plan.Plan {
	plans := make([]*plan.Plan, len(cs))
	for i, c := range cs {
		plans[i] = c.Plan
	}
	return plans
}

// Writes are the changes that have something to send.
func (cs Changes) Writes() Changes {
	return slices.DeleteFunc(slices.Clone(cs), func(c Change) bool { return !c.Writes() })
}

// Regions lists the regions of the resources.
func (cs Changes) Regions() []string {
	var regions []string
	for _, c := range cs {
		regions = append(regions, c.input.Region)
	}
	return diag.Distinct(regions)
}

// PlanUpdates plans one update over each target. It fails unless every one can be read and planned.
func (e Engine) PlanUpdates(ctx context.Context, targets []Target, u Update) (Changes, error) {
	e.Loader.Events = withoutRepeatedFindings(e.Loader.Events)
	revisions, err := e.reviseByType(ctx, targets, u)
	if err != nil {
		return nil, err
	}
	clients := make([]*resource.Client, len(targets))
	lives := make([]resource.Resource, len(targets))
	err = e.forAll(ctx, len(targets), "read", func(i int) error {
		target := targets[i]
		rev := revisions[target.Type]
		var err error
		clients[i], lives[i], err = e.inRegion(target.Region).read(ctx, rev.desired, target.Identifier)
		return faultsFirst(rev.faults, err)
	})
	if err != nil {
		return nil, err
	}
	var changes Changes
	planned := map[Target]bool{} // two spellings of an identifier may be one resource
	for i, target := range targets {
		found := Target{Type: lives[i].Type, Identifier: lives[i].Identifier, Region: target.Region}
		if planned[found] {
			continue
		}
		planned[found] = true
		c, err := revisions[target.Type].planOver(clients[i], lives[i])
		if err != nil {
			e.Loader.Events.Fail(err)
			return nil, fail.Errorf(fail.KindOf(err), "the update does not fit %s; nothing was sent", found.Identifier)
		}
		c.name = found.Identifier
		if target.Region != "" {
			c.Plan.Notes = append(c.Plan.Notes, "in "+target.Region)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// reviseByType reads the update once for each type, as the targets spell it.
func (e Engine) reviseByType(ctx context.Context, targets []Target, u Update) (map[string]revision, error) {
	revisions := map[string]revision{}
	for _, target := range targets {
		if target.Err != nil {
			return nil, target.Err
		}
		if _, done := revisions[target.Type]; done {
			continue
		}
		e.Loader.TypeName = target.Type
		rev, err := e.revise(ctx, u)
		if err != nil {
			return nil, err
		}
		if rev.faults.Err() != nil && !rev.dependsOnLive {
			return nil, rev.faults
		}
		revisions[target.Type] = rev
	}
	return revisions, nil
}

// withoutRepeatedFindings passes each warning about the input once, though every resource gives it anew.
func withoutRepeatedFindings(events event.Sink) event.Sink {
	var seen sync.Map
	return func(e event.Event) {
		if findings, ok := e.(event.Findings); ok {
			if _, repeated := seen.LoadOrStore(diag.List(findings).Error(), true); repeated {
				return
			}
		}
		events(e)
	}
}

// forAll does a step that writes nothing for n resources. It reports each failure, unless all would share one.
func (e Engine) forAll(ctx context.Context, n int, verb string, step func(i int) error) error {
	end := e.Loader.Events.Start(&event.Task{Action: verb + " " + diag.Count(n, "resource")})
	errs := make([]error, n)
	shared := batch.Each(ctx, n, batch.Order{Limit: e.Loader.Concurrency}, func(i int) error {
		err := step(i)
		if _, ofInput := errors.AsType[diag.List](err); ofInput || cloud.IsFatal(err) {
			return err
		}
		errs[i] = err
		return nil
	})
	end()
	if shared != nil {
		return shared
	}
	return e.stopFor(errs)
}

// stopFor reports the errors that are not nil, and gives one that ends the command before any write.
func (e Engine) stopFor(errs []error) error {
	var kinds []fail.Kind
	for _, err := range errs {
		if err != nil {
			e.Loader.Events.Fail(err)
			kinds = append(kinds, fail.KindOf(err))
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	return fail.Errorf(batch.Common(kinds...), "%d of %s cannot be updated, so none was",
		len(kinds), diag.Count(len(errs), "resource"))
}

// Refuse reports each change that must not be sent. With one, none may be.
func (e Engine) Refuse(changes Changes) error {
	errs := make([]error, len(changes))
	for i, c := range changes {
		errs[i] = c.Refusal()
		if fail.KindOf(errs[i]) == fail.Invalid { // which, unlike a replacement, does not name the resource
			errs[i] = fail.Invalidf("%s: %w", c.name, errs[i])
		}
	}
	return e.stopFor(errs)
}

// CheckAllUnchanged is CheckUnchanged for each change.
func (e Engine) CheckAllUnchanged(ctx context.Context, changes Changes, during string) error {
	return e.forAll(ctx, len(changes), "read", func(i int) error {
		return e.inRegion(changes[i].input.Region).CheckUnchanged(ctx, changes[i], during)
	})
}

// SendAll carries out changes in parallel, and gives the resources of those that went well.
func (e Engine) SendAll(
	ctx context.Context, changes Changes, opts resource.WriteOptions,
) (*batch.Batch, []resource.Resource) {
	b := &batch.Batch{Order: batch.Order{Limit: e.Loader.Concurrency}, Events: e.Loader.Events}
	for _, c := range changes {
		b.Add(c.name)
	}
	written := make([]Written, len(changes))
	b.Run(ctx, func(i int) (cloud.Request, error) {
		c := changes[i]
		own := opts
		if opts.ClientToken != "" {
			own.ClientToken = cloud.DeriveToken(opts.ClientToken, c.Plan.Type+" "+c.name+" "+c.input.Region)
		}
		var err error
		written[i], err = e.inRegion(c.input.Region).Send(ctx, c, own)
		return written[i].Request, err
	})
	var resources []resource.Resource
	for i, item := range b.Items {
		if batch.Succeeded(item) {
			resources = append(resources, written[i].Resource)
		}
	}
	return b, resources
}

// inRegion is the engine for another region, or for "" the same one.
func (e Engine) inRegion(region string) Engine {
	connect := e.Connect
	e.Connect = func() (*resource.Client, error) {
		client, err := connect()
		if err != nil {
			return nil, err
		}
		return client.InRegion(region), nil
	}
	return e
}
