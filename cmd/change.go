package cmd

import (
	"cmp"

	"ccctl/internal/diag"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

// reviewAndSend shows an update, asks if it needs approval, and sends it unless it must not be sent.
func reviewAndSend(e *env, eng engine.Engine, change engine.Change, flags writeFlags) error {
	refusal := change.Refusal()
	plans := change.Plans()
	if flags.dryRun {
		return cmp.Or(e.out.Plans(plans), refusal)
	}
	asking := change.NeedsApproval && change.Writes() && refusal == nil && !e.flags.yes
	if asking || !e.flags.output.Quiet {
		e.out.Preview(plans)
	} else {
		e.out.PlanWarnings(plans)
	}
	if refusal != nil {
		return refusal
	}
	if asking {
		if err := e.confirm("update " + change.Plan.Type + " " + change.Plan.Identifier); err != nil {
			return err
		}
		if err := eng.CheckUnchanged(e.ctx, change, resource.DuringQuestion); err != nil {
			return err
		}
	}
	return send(e, eng, change, flags)
}

// send takes a change to its end and prints the outcome: the resource, or the
// request under --no-wait and when a script needs it after a failure.
func send(e *env, eng engine.Engine, change engine.Change, flags writeFlags) error {
	written, err := eng.Send(e.ctx, change, flags.options())
	switch {
	case err != nil:
		if written.Request.RequestToken != "" && e.out.WantsData() {
			e.out.Report(e.out.Print(written.Request, render.View{}))
		}
		return err
	case flags.noWait && change.Writes():
		return e.out.Print(written.Request, render.View{IDField: "RequestToken"})
	}
	return e.out.Print(written.Resource, render.View{})
}

// approveAll shows several updates as one plan, refuses them all if one must not be sent, and asks.
func approveAll(e *env, eng engine.Engine, changes engine.Changes, flags writeFlags) error {
	switch plans := changes.Plans(); {
	case flags.dryRun:
		if err := e.out.Plans(plans); err != nil {
			return err
		}
	case len(plans) == 0:
		e.out.Notef("nothing to update")
	case e.out.ShowsPlans():
		e.out.Preview(plans)
	default:
		e.out.PlanWarnings(plans)
	}
	if err := eng.Refuse(changes); err != nil {
		return err
	}
	writes := changes.Writes()
	if flags.dryRun || len(writes) == 0 || e.flags.yes {
		return nil
	}
	if err := e.confirm("update "+diag.Count(len(writes), "resource"), writes.Regions()...); err != nil {
		return err
	}
	return eng.CheckAllUnchanged(e.ctx, writes, resource.DuringQuestion)
}

// sendAll prints the resources whose updates went well, or under --no-wait the requests.
func sendAll(e *env, eng engine.Engine, changes engine.Changes, flags writeFlags) error {
	if len(changes) == 0 {
		return e.out.Print([]resource.Resource{}, render.View{Human: func() error { return nil }})
	}
	client, err := e.resources()
	if err != nil {
		return err
	}
	b, resources := eng.SendAll(e.ctx, changes, flags.options())
	if flags.noWait {
		return printBatch(e, client, b, "RequestToken")
	}
	var printErr error
	if len(resources) > 0 {
		printErr = e.out.Print(resources, render.ResourcesView(resources))
	}
	return cmp.Or(fail.Reported(b.Finish(e.ctx, client.Target)), printErr)
}
