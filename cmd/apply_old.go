package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"ccctl/internal/apply"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
)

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
