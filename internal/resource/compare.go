package resource

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
)

// PlanOptions are the flags that shape a plan.
type PlanOptions struct {
	Prune, Resend bool
	Ignore        []document.Selector
}

// Input is what the planner is asked about the way from live to request.
func (c *Client) Input(
	ctx context.Context,
	t *schema.Type,
	live Resource,
	request *document.Node,
	opts PlanOptions,
) plan.Input {
	return plan.Input{
		Type: t, Name: live.Name, Identifier: live.Identifier,
		Live: live.Properties, Desired: request,
		Region:  c.Cloud.Region(),
		Account: sync.OnceValue(func() string { return c.account(ctx) }),
		Prune:   opts.Prune, Resend: opts.Resend, Ignore: opts.Ignore,
		ShowSecrets: c.ShowSecrets,
	}
}

func (c *Client) account(ctx context.Context) string {
	identity, err := c.Cloud.Identity(ctx)
	if err != nil {
		c.warnNoAccount.Do(func() {
			c.Events.Warnf("could not identify the account, so a name and its ARN count as different")
		})
	}
	return identity.Account
}

// WhyReplace says which changes of a plan cannot be made in place.
func WhyReplace(t *schema.Type, p *plan.Plan) string {
	why := cmp.Or(strings.Join(p.ForcingLabels(), ", "), "its properties") + " cannot be changed in place"
	if t.Lacks(schema.Update) {
		why += " (" + t.Name + " has no update handler)"
	}
	return why
}

// RefuseReplacement is the error for a change that needs a new resource. The caller adds the ways round it.
func RefuseReplacement(subject, why string) *fail.Error {
	return fail.Errorf(fail.NotAllowed, "%s needs a replacement, as %s", subject, why)
}

// checkMadeBy fails unless a resource holds all of a create's body and nothing
// more. A value that AWS filled in cannot be told from one that another create
// gave, so only the schema's own defaults pass.
func (c *Client) checkMadeBy(ctx context.Context, t *schema.Type, body *document.Node, live Resource) error {
	const mostNamed = 20
	p := plan.Compute(c.Input(ctx, t, live, body, PlanOptions{}))
	extra := slices.DeleteFunc(p.Kept, func(kept plan.Place) bool {
		value := live.Properties.Find(kept.Path)
		return isEmptyList(value) || t.IsDefault(kept.Path, value)
	})
	switch {
	case len(p.Changes) > 0:
		return fmt.Errorf("%s differs in %s", live.Identifier, p.Changes[0].Label)
	case len(extra) > 0:
		return fmt.Errorf(
			"%s has %s, which this create does not give",
			live.Identifier,
			diag.Some(plan.Labels(extra), mostNamed),
		)
	case len(p.NotCompared) > 0:
		return fmt.Errorf("%s (%s)", p.WhyNotCompared(), diag.Some(plan.Labels(p.NotCompared), mostNamed))
	}
	return nil
}

func isEmptyList(n *document.Node) bool { return n.Is(document.List) && len(n.Items) == 0 }
