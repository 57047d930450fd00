package engine

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/export"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
)

// exportable is the resources that an export is of.
type exportable struct {
	resources []export.Resource
	// regions are those that the selection or the files name.
	regions []string
	// onlyFiles means that AWS is not asked about the resources.
	onlyFiles bool
	// client and place are for the resources' region. With onlyFiles, client may be nil.
	client *resource.Client
	place  export.Place
	// missing has the resources of a file that AWS does not have, by their String.
	missing map[string]bool
	// partial says that some resources could not be read.
	partial error
}

func (e Engine) findForExport(ctx context.Context, args Export) (exportable, error) {
	find := e.listForExport
	if len(args.Files) > 0 {
		find = e.takeFromFiles
	}
	found, err := find(ctx, args)
	if err == nil && !args.IncludeManaged && !found.onlyFiles {
		e.findStacks(ctx, found)
	}
	return found, err
}

// findStacks asks CloudFormation about each resource whose tags name no stack: a stack does not tag a role or a route.
func (e Engine) findStacks(ctx context.Context, found exportable) {
	defer e.Loader.Events.Start(&event.Task{Action: "look for CloudFormation stacks"})()
	const mostAtOnce = 4 // CloudFormation throttles bursts
	order := batch.Order{Limit: min(mostAtOnce, e.Loader.Concurrency)}
	err := batch.Each(ctx, len(found.resources), order, func(i int) (err error) {
		if r := &found.resources[i]; r.WhyManaged() == "" {
			r.Stack, err = found.client.Cloud.OwningStack(ctx, r.Type.Name, r.PhysicalID())
		}
		return err
	})
	if err != nil && ctx.Err() == nil {
		e.Loader.Events.Warnf("only tags tell which resources a CloudFormation stack owns, and many have none\n%v", err)
	}
}

func (e Engine) listForExport(ctx context.Context, args Export) (exportable, error) {
	var found exportable
	listing, err := e.PlanList(ctx, args.Selection)
	if err != nil {
		return found, err
	}
	ending := listing.Run(ctx, func(r resource.Resource) error {
		t, err := e.Loader.Types.Get(ctx, r.Type, e.Loader.Freshness)
		found.add(export.Resource{Type: t, Identifier: r.Identifier, Read: r.Properties}, r.Region)
		return err
	})
	found.partial = ending.Report()
	if ending.Failed() {
		return found, found.partial
	}
	if err := e.connectForExport(ctx, &found); err != nil || listing.Reads() {
		return found, err
	}
	err = e.readListed(ctx, &found)
	return found, err
}

func (found *exportable) add(r export.Resource, region string) {
	found.resources = append(found.resources, r)
	if region != "" && !slices.Contains(found.regions, region) {
		found.regions = append(found.regions, region)
	}
}

// readListed leaves out a resource that cannot be read, where list --details shows the little that was listed.
func (e Engine) readListed(ctx context.Context, found *exportable) error {
	reads, errs := e.readEach(ctx, *found)
	var kept []export.Resource
	unread := 0
	for i, err := range errs {
		switch {
		case err == nil:
			kept = append(kept, reads[i])
		case cloud.IsFatal(err) || ctx.Err() != nil:
			return err
		case !cloud.IsNotFound(err): // else it was deleted meanwhile
			e.Loader.Events.Fail(err)
			unread++
		}
	}
	found.resources = kept
	if unread > 0 {
		found.partial = fail.Errorf(fail.Partial, "the export lacks %s that could not be read",
			diag.Count(unread, "resource"))
	}
	return nil
}

func (e Engine) readEach(ctx context.Context, found exportable) ([]export.Resource, []error) {
	reads := slices.Clone(found.resources)
	defer e.Loader.Events.Start(&event.Task{Action: "read " + diag.Count(len(reads), "resource")})()
	errs := batch.All(len(reads), e.Loader.Concurrency, func(i int) error {
		live, err := found.client.Read(ctx, reads[i].Type, reads[i].Identifier)
		reads[i].Identifier, reads[i].Read = live.Identifier, live.Properties
		return err
	})
	return reads, errs
}

// region is the one that was named, or "".
func (found *exportable) region() (string, error) {
	if len(found.regions) > 1 {
		return "", fail.Invalidf("a template is for one region, and the resources are in %s",
			diag.Join(slices.Sorted(slices.Values(found.regions)), "and")).WithHint("export each region on its own")
	}
	return cmp.Or(found.regions...), nil
}

func (e Engine) connectForExport(ctx context.Context, found *exportable) error {
	region, err := found.region()
	if err != nil {
		return err
	}
	client, err := e.Connect()
	if err != nil {
		return err
	}
	found.client = client.InRegion(region)
	found.place.Region = found.client.Cloud.Region()
	found.place.Partition = cloud.PartitionOf(found.place.Region)
	identity, err := client.Cloud.Identity(ctx)
	if err != nil && ctx.Err() == nil {
		e.Loader.Events.Warnf("the account is not known, so its id stays as text\n%v", err)
		return nil
	}
	found.place.Account = identity.Account
	return err
}
