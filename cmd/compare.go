package cmd

import (
	"cmp"
	"slices"
	"sync"

	"ccctl/internal/assign"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/validate"
)

// ignored parses --ignore. A path must exist in one of the types, or a slip would ignore nothing.
func (f *planFlags) ignored(e *env, types ...*schema.Type) ([]document.Selector, error) {
	var selectors []document.Selector
	for _, text := range f.ignore {
		selector, err := document.ParseSelector(text)
		if err != nil {
			return nil, fail.Invalidf("--ignore: %w", err)
		}
		known := slices.ContainsFunc(types, func(t *schema.Type) bool {
			_, err = assign.Check(t, selector)
			return err == nil
		})
		if !known && err != nil && !e.flags.noValidate {
			return nil, fail.Invalidf("--ignore %s: %w", text, err)
		}
		selectors = append(selectors, selector)
	}
	return selectors, nil
}

// partial is how a document that is merged over a live resource is checked.
func (f *planFlags) partial(e *env) validate.Options {
	return validate.Options{Partial: true, QuietReadOnly: true, SkipChecks: e.flags.noValidate}
}

// identifierIn is the identifier that a file gives or determines, or "".
func identifierIn(in input) string {
	typed, _ := in.Schema.Root().Conform(in.Properties, nil)
	id, _ := in.Schema.IdentifierOf(typed)
	return cmp.Or(in.Identifier, id)
}

// readLive reads the resource that an input is about.
func (e *env) readLive(in input, id string) (*cloud.Client, plan.Input, error) {
	client, err := e.client()
	if err != nil {
		return nil, plan.Input{}, err
	}
	if region := client.Region(); in.Region != "" && region != "" && in.Region != region {
		return nil, plan.Input{}, fail.Invalidf("%s %s is in %s, and this command works in %s", in.Schema.Name, id, in.Region, region).
			WithHint("add --region %s, or take Region out of the file", in.Region)
	}
	live, err := client.Get(e.ctx, in.Schema.Name, id)
	if err != nil {
		return client, plan.Input{}, resource.ExplainIdentifier(err, in.Schema, id)
	}
	one, err := resource.Parse(live)
	return client, plan.Input{
		Type: in.Schema, Identifier: cmp.Or(one.Identifier, id), Live: one.Properties,
		Region: client.Region(), ShowSecrets: e.out.ShowSecrets(),
	}, err
}

// checkOver checks a desired state that is merged over a live one. Faults that AWS's own values have are warnings.
func (e *env) checkOver(in input, live *document.Node, flags *planFlags) (*document.Node, diag.List) {
	checked := e.checkQuietly(in, flags.partial(e))
	e.out.Hide(checked.Typed.Secrets()...)
	return checked.Request, plan.DowngradeIfLive(in.Schema, checked.Findings, checked.Typed, live)
}

// compute makes a plan in the caller's account.
func (e *env) compute(client *cloud.Client, in *plan.Input) *plan.Plan {
	in.Account = sync.OnceValue(func() string {
		identity, err := client.Identity(e.ctx)
		if err != nil {
			e.out.Warnf("could not identify the account, so a name and its ARN count as different")
		}
		return identity.Account
	})
	return plan.Compute(*in)
}

// warnNotTaken compares what was read back after a write with what in asked for. read may be nil.
func (e *env) warnNotTaken(client *cloud.Client, in plan.Input, read *document.Node) {
	if read == nil {
		return
	}
	after := in
	after.Live, after.Region, in.Region = read, client.Region(), client.Region()
	if len(e.compute(client, &after).Changes) == 0 {
		return
	}
	in.Account = after.Account
	respelled, notTaken := plan.CompareAfterWrite(in, read)
	for _, r := range notTaken {
		e.out.Warnf("%s did not take: sent %s, but AWS still reads %s", r.Label, e.brief(r.Sent, "its removal"), e.brief(r.Read, "nothing"))
	}
	for _, r := range respelled {
		e.out.Warnf("%s did not take as written: sent %s, but AWS reads %s", r.Label, e.brief(r.Sent, "its removal"), e.brief(r.Read, "nothing"))
	}
}

// brief is a value as a message quotes it.
func (e *env) brief(n *document.Node, absent string) string {
	const longest = 100
	if n == nil || n.Is(document.List) && len(n.Items) == 0 {
		return absent
	}
	return render.Truncate(e.out.Redact(n.JSON()), longest)
}

// faultsFirst gives the faults of a file in place of a failure to read its resource, since the user can fix those at once.
func faultsFirst(findings diag.List, err error) error {
	if cloud.KindOf(err) == fail.None || cloud.KindOf(err) == fail.Interrupted {
		return err
	}
	if faults := findings.Err(); faults != nil {
		return faults
	}
	return err
}

// cameFromGet reports whether a file looks like a read, whose faults may be AWS's own.
func cameFromGet(in input) bool {
	return in.Identifier != "" || len(in.Schema.ReadOnly.In(in.Properties)) > 0
}
