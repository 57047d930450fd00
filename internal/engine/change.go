package engine

import (
	"context"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// Change is the plan of create, update or edit, which keep no record.
type Change struct {
	Plan *plan.Plan
	// NeedsApproval means that it may do more than the user spelt out.
	NeedsApproval bool

	input plan.Input
	// name starts its warnings when it is one of several.
	name string
}

// Plans is the plan in the form that is printed.
func (c Change) Plans() []*plan.Plan { return []*plan.Plan{c.Plan} }

// Writes reports whether there is anything to send.
func (c Change) Writes() bool { return c.Plan.Action != plan.ActionNone }

// Refusal is why an update must not be sent, or nil.
func (c Change) Refusal() error {
	t := c.input.Type
	if c.Plan.Action == plan.ActionReplace {
		hint := "nothing was sent; to replace it, apply its file with --replace " + source.SingleName
		if !t.Lacks(schema.Update) {
			hint += ", or else keep the value as it is"
		}
		return resource.RefuseReplacement(c.Plan.Identifier, resource.WhyReplace(t, c.Plan)).WithHint("%s", hint)
	}
	if err := c.Plan.Err(); err != nil {
		return fail.Invalidf("%w", err)
	}
	return nil
}

// CheckUnchanged refuses a change whose resource is no longer as it was planned from.
func (e Engine) CheckUnchanged(ctx context.Context, c Change, during string) error {
	client, err := e.Connect()
	if err != nil {
		return err
	}
	return client.CheckUnchanged(ctx, c.input.Type, c.input.Identifier, c.input.Live, during)
}

// Written is what came of a Change.
type Written struct {
	// Request is zero if none was made.
	Request cloud.Request
	// Resource is as it reads afterwards. It is zero after an error, and under NoWait.
	Resource resource.Resource
}

// Send carries out a change, reads the resource back, and warns of each value that is not as it was sent.
func (e Engine) Send(ctx context.Context, c Change, opts resource.WriteOptions) (Written, error) {
	in := c.input
	if !c.Writes() {
		e.warnNothingSent(c)
		return Written{Resource: resource.Resource{Type: in.Type.Name, Identifier: in.Identifier, Properties: in.Live}}, nil
	}
	client, err := e.Connect()
	if err != nil {
		return Written{}, err
	}
	write := opts.Write(cloud.Update, in.Identifier, c.Plan.Body())
	if c.Plan.Action == plan.ActionCreate {
		write = opts.Write(cloud.Create, "", c.Plan.Body())
		in = client.Input(ctx, in.Type, resource.Resource{Identifier: in.Identifier}, in.Desired, resource.PlanOptions{})
	}
	r, err := client.Write(ctx, in.Type, "", write)
	if err != nil {
		return Written{Request: r}, err
	}
	if opts.NoWait {
		client.Events.Notef("follow it with: %s", client.Target.Command("wait", r.RequestToken))
		return Written{Request: r}, nil
	}
	live, ok := client.ReadBack(ctx, in, r)
	if ok {
		respelled, notApplied := plan.CompareAfterWrite(in, live.Properties)
		for _, difference := range notApplied {
			client.Events.Warnf("%s%s", event.Prefix(c.name), client.NotApplied(difference))
		}
		for _, difference := range respelled {
			client.Events.Warnf("%s%s", event.Prefix(c.name), client.Respelled(difference))
		}
	}
	return Written{r, live}, nil
}

// warnNothingSent says that an update with no difference has not sent its write-only values.
func (e Engine) warnNothingSent(c Change) {
	if len(c.Plan.NotCompared) == 0 {
		return
	}
	resend := c.input
	resend.Resend = true
	advice := ", and these cannot be updated in place"
	if plan.Compute(resend).Action == plan.ActionUpdate {
		advice = "; --resend would send them"
	}
	names := strings.Join(plan.Labels(c.Plan.NotCompared), ", ")
	e.Loader.Events.Warnf("%snothing was sent: %s (%s)%s", event.Prefix(c.name), c.Plan.WhyNotCompared(), names, advice)
}
