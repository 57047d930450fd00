package cmd

import (
	"cmp"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// update is a plan that is ready to be shown and sent.
type update struct {
	state plan.Input
	plan  *plan.Plan
	ask   bool
}

// carryOut shows a plan and sends it, unless it must not be sent or there is nothing to send.
func (e *env) carryOut(client *cloud.Client, u update, flags *writeFlags) error {
	p, t := u.plan, u.state.Type
	plans, refusal := []*plan.Plan{p}, refusalOf(t, p)
	if flags.dryRun {
		return cmp.Or(e.out.Plans(plans), refusal)
	}
	asking := u.ask && !e.flags.yes && refusal == nil && p.Action != plan.ActionNone
	if asking || !e.flags.output.Quiet {
		e.out.Preview(plans)
	} else {
		e.out.PlanWarnings(plans)
	}
	if refusal != nil {
		return refusal
	}
	if p.Action == plan.ActionNone {
		e.warnUnsent(u)
		return e.out.Print(resource.Resource{Type: t.Name, Identifier: p.Identifier, Properties: u.state.Live}, render.View{})
	}
	if asking {
		if err := e.confirm("update " + t.Name + " " + p.Identifier); err != nil {
			return err
		}
		if err := e.refuseIfDrifted(u.state, "while the question was open"); err != nil {
			return err
		}
	}
	read, err := e.runWrite(client, t, flags.write(cloud.Update, t, p.Identifier, p.Body()))
	if err == nil {
		e.warnNotTaken(client, u.state, read)
	}
	return err
}

// refusalOf is why a plan must not be sent, or nil.
func refusalOf(t *schema.Type, p *plan.Plan) error {
	names := strings.Join(p.Replacing(), ", ")
	const hint = "nothing was sent; ccctl never replaces a resource, so create a new one and then delete this one"
	switch {
	case p.Action == plan.ActionReplace && t.Lacks(schema.Update):
		return fail.Errorf(fail.NotAllowed, "%s cannot be changed in place: %s has no update handler, so any change needs a replacement", cmp.Or(names, "it"), t.Name).WithHint(hint)
	case p.Action == plan.ActionReplace:
		return fail.Errorf(fail.NotAllowed, "%s cannot be changed in place: the change needs a replacement", names).WithHint(hint + ", or keep the value as it is")
	case p.Err() != nil:
		return fail.Invalidf("%w", p.Err())
	}
	return nil
}

// warnUnsent says that an update with no difference has not sent its write-only values.
func (e *env) warnUnsent(u update) {
	if len(u.plan.NotCompared) == 0 {
		return
	}
	names := strings.Join(plan.Labels(u.plan.NotCompared), ", ")
	if u.state.Resend = true; plan.Compute(u.state).Action == plan.ActionUpdate {
		e.out.Warnf("nothing was sent: write-only values cannot be compared (%s); --resend would send them", names)
	} else {
		e.out.Warnf("nothing was sent: write-only values cannot be compared (%s), and these cannot be updated in place", names)
	}
}

// refuseIfDrifted reads the resource again, since a plan made from an old read could undo someone else's change.
func (e *env) refuseIfDrifted(state plan.Input, when string) error {
	_, now, err := e.readLive(input{Schema: state.Type}, state.Identifier)
	if err != nil {
		return err
	}
	if names := plan.Drifted(state.Type, state.Live, now.Live); len(names) > 0 {
		return fail.Errorf(fail.Failed, "%s %s changed %s (%s); nothing was sent", state.Type.Name, state.Identifier, when, strings.Join(names, ", "))
	}
	return nil
}

func updateInput(e *env, opts updateOptions) (input, error) {
	in, err := e.oneInput("update", opts.typeArg, opts.file, e.flags.noValidate)
	if err != nil {
		return in, err
	}
	in.Schema.HideSecrets(in.Properties)
	return in, e.events().Report(in.Schema.MissingHandlers(in.TypeAt, schema.Read))
}

// cameFromGet reports whether a file looks like a read, whose faults may be AWS's own.
func cameFromGet(in input) bool {
	return in.Identifier != "" || len(in.Schema.ReadOnly.In(in.Properties)) > 0
}
