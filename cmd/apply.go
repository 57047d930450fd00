package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/apply"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type applyOptions struct {
	writeFlags
	planFlags
	deployment deploymentFlags
	file       string

	allowDelete, resend bool
}

func newApply(e *env) *cobra.Command {
	var opts applyOptions
	c := &cobra.Command{
		Use:   "apply [TYPE] -f FILE",
		Short: "Create or update a resource or a whole template",
		Long: `Bring AWS in line with a CloudFormation template or a single resource. It shows
the plan, asks, and starts each resource as soon as those it needs are done. No
stack is made. It is safe to run again, and after a failure that continues.

What it made is remembered in a record beside the file, which you must keep.
It never replaces a resource, and deletes one only with --allow-delete.`,
		Example: `  ccctl apply -f examples/flink-stack.yaml --sandbox
  ccctl apply -f stack.yaml --name prod --param Environment=prod --yes
  ccctl apply -f stack.yaml --adopt Bucket --adopt Vpc=vpc-0a1b2c3d
  ccctl apply -f stack.yaml --yes --query Outputs.RoleArn -o text`,
		Args: takes(0, 1),
		RunE: func(_ *cobra.Command, args []string) error { return runApply(e, strings.Join(args, ""), opts) },
	}
	c.Flags().VarP((*oneValue)(&opts.file), "file", "f", "`file` of the template or resource, or - for standard input")
	c.Flags().BoolVar(&opts.allowDelete, "allow-delete", false, "delete the resources that were dropped from the template")
	opts.deployment.add(c)
	c.Flags().BoolVar(&opts.resend, "resend", false, "send write-only values even if they have not changed")
	opts.addPlanFlags(c)
	e.noValidateFlag(c)
	opts.add(c)
	e.serviceFlags(c)
	e.yesFlag(c)
	return c
}

func runApply(e *env, typeArg string, opts applyOptions) error {
	if opts.file == "" {
		return fail.Invalidf("apply needs a file").WithHint("usage: ccctl apply -f FILE")
	}
	file, err := e.readInput(typeArg, opts.file, e.flags.noValidate)
	if err != nil {
		return err
	}
	d, err := e.prepareDeployment(deploymentRequest{
		deploymentFlags: opts.deployment, planFlags: opts.planFlags, path: opts.file, file: file, timeout: opts.timeout,
		options: apply.Options{Preview: opts.dryRun, AllowDelete: opts.allowDelete, Resend: opts.resend},
	})
	if err != nil {
		return err
	}
	defer d.record.Close()
	if err := e.approve(d, opts.dryRun); err != nil || opts.dryRun {
		return err
	}
	if code := e.runDeployment(d); code != fail.None {
		e.printUnfinished(d)
		return fail.Reported(code)
	}
	return e.printApplied(d)
}

// approve shows the plan, refuses one that must not run, and asks. Under --dry-run the plan is the data.
func (e *env) approve(d deployment, dryRun bool) error {
	switch plans := d.Plans(); {
	case dryRun:
		if err := e.out.Plans(plans); err != nil {
			return err
		}
	case len(plans) == 0:
		e.out.Notef("there is nothing to create, update or delete")
	case !e.showsPlan():
		e.out.PlanWarnings(plans)
	default:
		e.out.Preview(plans)
	}
	var codes []fail.Kind
	for _, refusal := range d.Refusals() {
		err := e.explainApply(d.client, refusal)
		e.out.Report(err)
		codes = append(codes, fail.KindOf(err))
	}
	if len(codes) > 0 {
		return fail.Reported(commonCode(codes, false))
	}
	var actions []string
	for _, action := range []plan.Action{plan.ActionCreate, plan.ActionUpdate, plan.ActionDelete} {
		if n := d.count(action); n > 0 {
			actions = append(actions, fmt.Sprintf("%s %s", action, diag.Count(n, "resource")))
		}
	}
	if dryRun || len(actions) == 0 {
		return nil
	}
	if err := e.confirm(strings.Join(actions, ", ")); err != nil || e.flags.yes {
		return err
	}
	return e.explainApply(d.client, d.CheckUnchanged(e.ctx))
}

// showsPlan is false when nobody is asked and --quiet is given.
func (e *env) showsPlan() bool { return !e.flags.yes || !e.flags.output.Quiet }

func (d deployment) count(action plan.Action) int {
	n := 0
	for _, p := range d.Plans() {
		if p.Action == action {
			n++
		}
	}
	return n
}

// runDeployment runs an approved plan, reports what went wrong, and returns the exit code.
func (e *env) runDeployment(d deployment) fail.Kind {
	var codes []fail.Kind
	var shared error
	saveErr := d.Run(e.ctx, func(s *apply.Step, err error) {
		err = e.explainApply(d.client, err)
		codes = append(codes, fail.KindOf(err))
		if _, running := runningRequest(err); endsBatch(err) && !running {
			shared = err
		} else {
			e.out.Report(stepFailure(s, err, fail.KindOf(err)))
		}
	})
	e.out.Report(shared)
	if e.out.Report(saveErr); saveErr != nil {
		codes = append(codes, fail.Failed)
	}
	var done, failed, skipped []string
	sent := false
	for _, s := range d.Steps {
		sent = sent || s.Request.RequestToken != "" || s.Unanswered
		switch {
		case s.Err != nil:
			failed = append(failed, s.String())
		case s.Started && s.Writes():
			done = append(done, s.String())
		case s.Writes():
			skipped = append(skipped, s.String())
		}
	}
	if len(skipped) > 0 && e.ctx.Err() != nil {
		codes = append(codes, fail.KindOf(e.ctx.Err()))
	}
	code := commonCode(codes, sent)
	if code != fail.None && !d.single {
		list := func(names []string) string { return cmp.Or(someOf(names), "nothing") }
		e.out.Error(fmt.Sprintf("stopped before the end, and nothing was rolled back\ndone: %s\nnot finished: %s\nnot started: %s", list(done), list(failed), list(skipped)),
			"run the same command again to continue")
	}
	return code
}

// stepFailure names the step in its error. The record keeps the client token, so no hint need ask for it.
func stepFailure(s *apply.Step, err error, code fail.Kind) error {
	_, own := err.(*fail.Error)
	own = own && cloud.KindOf(err) == fail.None
	if _, findings := errors.AsType[diag.List](err); findings || own {
		return err
	}
	named := fail.Errorf(code, "%w", err)
	if s.Label() != "" {
		named = fail.Errorf(code, "%s: %w", s.Label(), err)
	}
	if s.Unanswered {
		service, _ := errors.AsType[*cloud.Error](err)
		named.Hint = "run the same command again: the record has the client token " + service.ClientToken + ", so it cannot write twice"
	}
	return named
}

// printUnfinished gives a script the requests that did not succeed: one for a single resource, else a list.
func (e *env) printUnfinished(d deployment) {
	var requests []cloud.Request
	for _, s := range d.Steps {
		if s.Err != nil && s.Request.RequestToken != "" {
			requests = append(requests, s.Request)
		}
	}
	switch {
	case len(requests) == 0 || !e.wantsData():
	case d.single:
		e.out.Report(e.out.Print(requests[0], render.View{}))
	default:
		e.out.Report(e.out.Print(requests, render.View{}))
	}
}

// applied is the documented Applied value.
type applied struct {
	Resources []resource.Resource
	Outputs   *document.Node
}

func (e *env) printApplied(d deployment) error {
	result := d.Applied()
	value := applied{Resources: []resource.Resource{}, Outputs: result.Outputs}
	table := render.Table{Headers: []string{"NAME", "TYPE", "IDENTIFIER"}, Whole: []int{2}}
	for _, s := range d.Steps {
		if properties := result.Properties[s.Name]; properties != nil {
			value.Resources = append(value.Resources, resource.Resource{Name: s.Label(), Type: s.Type.Name, Identifier: s.Identifier, Properties: properties})
			table.Rows = append(table.Rows, []string{s.Name, s.Type.Name, s.Identifier})
		}
	}
	if n := len(d.Plans()) - d.count(plan.ActionNone); n > 0 {
		e.out.Notef("applied: %d created, %d updated, %d deleted", d.count(plan.ActionCreate), d.count(plan.ActionUpdate), d.count(plan.ActionDelete))
	}
	return e.out.Print(value, render.View{
		Table: func() render.Table { return table },
		Human: func() error {
			if len(result.Outputs.Fields) == 0 {
				return e.out.Table(table)
			}
			return e.out.Data(render.YAMLText(document.NewObject(document.Field{Key: "Outputs", Value: result.Outputs}), e.out.Out))
		},
	})
}
