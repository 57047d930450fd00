package resource

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
)

// Deletion is one resource to delete.
type Deletion struct {
	Type       *schema.Type
	Identifier string
	// Region is "" for the client's own.
	Region string
	// Properties are what is known of the resource, or nil.
	Properties *document.Node
	// After holds the indexes of the deletions that must succeed first.
	After []int
	// Turn is as in a plan.
	Turn int
}

func (d Deletion) String() string { return d.Type.Name + " " + d.name() }

func (d Deletion) name() string {
	if d.Region != "" {
		return d.Identifier + " in " + d.Region
	}
	return d.Identifier
}

// DeleteOptions are the flags of a delete by identifier.
type DeleteOptions struct {
	WriteOptions
	IgnoreNotFound bool
}

func (c *Client) newBatch(names ...string) *batch.Batch {
	b := &batch.Batch{Order: batch.Order{Limit: c.Concurrency}, Events: c.Events}
	b.Add(names...)
	return b
}

func (c *Client) deleteBatch(deletions []Deletion) *batch.Batch {
	b := c.newBatch()
	for _, d := range deletions {
		b.Add(d.name())
	}
	return b
}

// ReadProperties reads each resource. One that cannot be read keeps what was known, since it may yet be deleted.
func (c *Client) ReadProperties(ctx context.Context, deletions []Deletion) error {
	defer c.Events.Start(&event.Task{Action: "read the resources"})()
	return batch.Each(ctx, len(deletions), batch.Order{Limit: c.Concurrency}, func(i int) error {
		d := &deletions[i]
		live, err := c.InRegion(d.Region).Get(ctx, d.Type.Name, d.Identifier)
		if err == nil {
			d.Properties = live.Properties
		}
		if cloud.IsFatal(err) {
			return err
		}
		return nil
	})
}

// Delete deletes resources, as many at once as their order allows. One failure stops only those that come after it.
func (c *Client) Delete(ctx context.Context, deletions []Deletion, opts DeleteOptions) *batch.Batch {
	b := c.deleteBatch(deletions)
	for _, d := range deletions {
		b.Order.After = append(b.Order.After, d.After)
	}
	b.Title = "delete"
	gone := make([]bool, len(deletions))
	b.Run(ctx, func(i int) (cloud.Request, error) {
		d := deletions[i]
		if holder := slices.IndexFunc(d.After, func(earlier int) bool { return !gone[earlier] }); holder >= 0 {
			return cloud.Request{}, fail.Errorf(fail.Failed, "%s was left, as %s had to go first and is still there",
				d.String(), deletions[d.After[holder]].String())
		}
		w := opts.Write(cloud.Delete, d.Identifier, "")
		if w.ClientToken != "" && len(deletions) > 1 {
			w.ClientToken = cloud.DeriveToken(w.ClientToken, d.String())
		}
		r, err := c.InRegion(d.Region).Write(ctx, d.Type, d.Region, w)
		if r.RequestToken == "" {
			r = refusedDelete(d, err)
		}
		r.Region = d.Region
		gone[i] = err == nil || cloud.IsNotFound(err)
		if opts.IgnoreNotFound && cloud.IsNotFound(err) {
			c.Events.Notef("%s was not there", d)
			r.Ignored = true
			return r, nil
		}
		return r, err
	})
	return b
}

// refusedDelete stands for a delete that never became a request, so that the
// output has an entry for every resource. Its status is empty if it is not known.
func refusedDelete(d Deletion, err error) cloud.Request {
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok {
		return cloud.Request{}
	}
	r := cloud.Request{Operation: cloud.Delete, Type: d.Type.Name, Identifier: d.Identifier, Message: service.Message}
	switch {
	case service.ClientToken != "":
		return r
	case cloud.IsFatal(err):
		return cloud.Request{}
	}
	r.Status = cloud.StatusFailed
	r.ErrorCode = strings.Replace(service.Code, "ResourceNotFound", "NotFound", 1)
	return r
}

// PlanDeletes reads each resource, and returns a plan for those that are there. It may give plans beside an error.
func (c *Client) PlanDeletes(ctx context.Context, deletions []Deletion, opts DeleteOptions) ([]*plan.Plan, error) {
	plans := make([]*plan.Plan, len(deletions))
	b := c.deleteBatch(deletions)
	b.Run(ctx, func(i int) (cloud.Request, error) {
		d := deletions[i]
		_, err := c.InRegion(d.Region).Read(ctx, d.Type, d.Identifier)
		ignored := opts.IgnoreNotFound && cloud.IsNotFound(err)
		if err != nil && !ignored {
			return cloud.Request{}, err
		}
		plans[i] = plan.Delete(d.Type, d.Identifier)
		plans[i].Region = d.Region
		plans[i].Turn = d.Turn
		if ignored {
			plans[i].Action = plan.ActionNone
		}
		return cloud.Request{}, nil
	})
	for _, item := range b.Items {
		if cloud.IsFatal(item.Err) {
			return nil, item.Err
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(plans, func(p *plan.Plan) bool { return p == nil }), fail.Reported(b.Kind(ctx))
}
