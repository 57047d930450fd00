package cmd

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/render"
)

type applyOptions struct {
	writeFlags
	planFlags
	deployment deploymentFlags
	files      []string

	resend bool
	plan   oneValue
}

func newApply(e *env) *cobra.Command {
	var opts applyOptions
	c := &cobra.Command{
		Use:   "apply [TYPE] -f FILE",
		Short: "Create or update a resource or a whole template",
		Long: `Bring AWS in line with CloudFormation templates or files of resources. It shows
the plan, asks, and starts each resource as soon as those it needs are done. No
stack is made, but for a nested one and under --allow-stacks. It is safe to run
again, and after a failure that continues.

What it made is remembered in a record beside each file, which you must keep.
It replaces a resource only with --allow-replace, and deletes one only with
--allow-delete.`,
		Example: `  ccctl apply -f examples/flink-stack.yaml --sandbox
  ccctl apply -f stack.yaml --name prod --param Environment=prod --yes
  ccctl apply -f resources/ -f extra.yaml
  ccctl apply -f stack.yaml --adopt Bucket --adopt Vpc=vpc-0a1b2c3d
  ccctl apply -f stack.yaml --yes --query Outputs.RoleArn -o text`,
		Annotations: map[string]string{extraFormat: string(render.Markdown)},
		Args:        takes(0, 1),
		RunE:        func(_ *cobra.Command, args []string) error { return runApply(e, strings.Join(args, ""), opts) },
	}
	filesFlag(c, &opts.files)
	opts.deployment.addApplyFlags(c)
	opts.deployment.add(c)
	c.Flags().BoolVar(&opts.resend, "resend", false, "send write-only values even if they have not changed")
	c.Flags().Var(&opts.plan, "plan", "ask nothing, and go on only if the plan is the one that diff --out saved in `FILE`")
	opts.addPlanFlags(c)
	e.s3BucketFlag(c)
	e.noValidateFlag(c)
	opts.add(c)
	e.serviceFlags(c)
	e.yesFlag(c)
	return c
}

func runApply(e *env, typeArg string, opts applyOptions) error {
	if len(opts.files) == 0 {
		return fail.Invalidf("apply needs -f before its file").WithHint("usage: ccctl apply -f FILE")
	}
	if e.out.Format() == render.Markdown && !opts.dryRun {
		return fail.Invalidf("-o markdown prints a plan, so it needs --dry-run")
	}
	if err := checkPlanFile(e, "--plan", string(opts.plan)); err != nil {
		return err
	}
	args, err := opts.deployment.options(e)
	if err != nil {
		return err
	}
	args.Prune = opts.prune
	args.Resend = opts.resend
	args.Preview = opts.dryRun
	args.Timeout = time.Duration(opts.timeout)
	eng, err := e.engine(typeArg)
	if err != nil {
		return err
	}
	var saved *deploy.SavedPlan
	if opts.plan != "" {
		saved, err = eng.ReadSavedPlan(e.ctx, string(opts.plan))
		if err != nil {
			return err
		}
	}
	planned, err := eng.PlanApply(e.ctx, opts.files, engine.Apply{Options: args, IgnorePaths: opts.ignore})
	if err != nil {
		return err
	}
	defer planned.Close()
	if saved != nil {
		if err := planned.CheckSaved(saved); err != nil {
			return err
		}
		e.flags.yes = true // the review was the question
	}
	if err := approve(e, planned, opts.writeFlags); err != nil || opts.dryRun {
		return err
	}
	result, err := planned.Run(e.ctx)
	if err != nil {
		printUnfinished(e, planned, result.Requests(batch.Failed))
		return err
	}
	return e.out.Applied(result.Deployed)
}

// approve shows the plan, refuses one that must not run, and asks. Under --dry-run the plan is the data.
func approve(e *env, planned deploy.Set, flags writeFlags) error {
	changes := planned.Changes
	switch plans := changes.Plans(); {
	case flags.dryRun:
		if err := e.out.Plans(plans); err != nil {
			return err
		}
	case len(plans) == 0:
		e.out.Notef("there is nothing to create, update or delete")
	case planned.TearsDown() && e.flags.yes && len(changes.Refusals) == 0:
		e.out.PlanWarnings(plans) // each delete is reported as it ends
	case e.out.ShowsPlans():
		e.out.Preview(plans)
	default:
		e.out.PlanWarnings(plans)
	}
	e.out.Refusals(changes.MergedRefusals())
	var kinds []fail.Kind
	for _, refusal := range changes.Refusals {
		kinds = append(kinds, refusal.Kind)
	}
	if len(kinds) > 0 {
		return fail.Reported(batch.Common(kinds...))
	}
	writes := changes.Describe()
	if flags.dryRun || writes == "" || e.flags.yes {
		return nil
	}
	if err := e.confirm(writes); err != nil {
		return err
	}
	return planned.CheckUnchanged(e.ctx)
}

// printUnfinished gives a script the requests that did not succeed: one for a single resource, else a list.
func printUnfinished(e *env, planned deploy.Set, requests []cloud.Request) {
	switch {
	case len(requests) == 0 || !e.out.WantsData():
	case !planned.IsLone():
		e.out.Report(e.out.Print(requests, render.View{}))
	default:
		e.out.Report(e.out.Print(requests[0], render.View{}))
	}
}
