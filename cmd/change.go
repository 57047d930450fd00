package cmd

import (
	"cmp"

	"ccctl/internal/engine"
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
