package cmd

import (
	"cmp"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/source"
	"ccctl/internal/validate"
)

type diffOptions struct {
	typeArg, id string
	files       []string
	planFlags
	deployment deploymentFlags
}

func newDiff(e *env) *cobra.Command {
	var opts diffOptions
	c := &cobra.Command{
		Use:   "diff [TYPE [ID]] -f FILE",
		Short: "Show what update or apply would change",
		Long: `Compare a file with the live resource and show what would change. Nothing is
written. What the file does not mention is left alone, unless --prune is given,
and a resource that does not exist is shown as a create. -f takes a file, a
folder of files, or - for standard input, and may be repeated. A template, or a
file that apply has a record of, is planned as apply would plan it.

The exit code is 0 when nothing differs and 3 when something does.`,
		Example: `  ccctl diff logs/loggroup audit -f logs.yaml
  ccctl diff -f stack.yaml --name prod --param Environment=prod
  ccctl diff -f resources/ --ignore Tags.deployed-at
  ccctl diff -f app.yaml -o json --query '[].Changes[].Path'`,
		Args: takes(0, 2),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if opts.typeArg, opts.id, err = typeAndID(args); err != nil {
				return err
			}
			if len(opts.files) == 0 || slices.Contains(opts.files, "") {
				return fail.Invalidf("diff needs -f with a file or a folder").WithHint("to preview --set, use ccctl update --dry-run")
			}
			return runDiff(e, opts)
		},
	}
	c.Flags().StringArrayVarP(&opts.files, "file", "f", nil, "YAML or JSON `file`, a folder of them, or - for standard input")
	opts.addPlanFlags(c)
	e.noValidateFlag(c)
	opts.deployment.add(c)
	c.Flags().Bool("allow-delete", false, "accepted so that apply's flags can be reused; deletes are always shown")
	e.serviceFlags(c)
	return c
}

// typeAndID reads [TYPE [ID]]. An empty one is an unset variable, and must not let the file pick the resource.
func typeAndID(args []string) (typeArg, id string, err error) {
	if slices.Contains(args, "") {
		return "", "", fail.Invalidf("TYPE or ID is empty")
	}
	args = append(slices.Clone(args), "", "")
	return args[0], args[1], nil
}

// comparison is one part of a diff, which runs beside the others.
type comparison func() ([]*plan.Plan, diag.List, error)

func runDiff(e *env, opts diffOptions) error {
	paths, err := source.ExpandFolders(opts.files)
	if err != nil {
		return err
	}
	var comparisons []comparison
	var types []*schema.Type
	var ignore []document.Selector // known once every type is
	var problems diag.List
	for _, path := range paths {
		file, err := e.readInput(opts.typeArg, path, e.flags.noValidate)
		if findings, invalid := errors.AsType[diag.List](err); invalid {
			problems = append(problems, findings...)
			continue
		} else if err != nil {
			return err
		}
		types = append(types, e.typesIn(file, e.flags.noValidate)...)
		if recorded, err := e.diffRecorded(opts, path, file, &ignore); err != nil {
			return err
		} else if recorded != nil {
			comparisons = append(comparisons, recorded)
			continue
		}
		for _, in := range file.Resources {
			comparisons = append(comparisons, func() ([]*plan.Plan, diag.List, error) {
				p, findings, err := e.diffResource(in, cmp.Or(opts.id, identifierIn(in)), &opts.planFlags, ignore)
				return []*plan.Plan{p}, findings, err
			})
		}
	}
	if problems != nil {
		return problems
	}
	if opts.id != "" && len(comparisons) > 1 {
		return fail.Invalidf("an ID names one resource, and the files hold %d", len(comparisons)).WithHint("leave the ID out, and give each file an Identifier")
	}
	if ignore, err = opts.ignored(e, types...); err != nil {
		return err
	}
	return e.runComparisons(comparisons)
}

// runComparisons prints the plans in the order of their files. One resource that cannot be read does not hide the others.
func (e *env) runComparisons(comparisons []comparison) error {
	plans, findings, errs := make([][]*plan.Plan, len(comparisons)), make([]diag.List, len(comparisons)), make([]error, len(comparisons))
	line := e.out.Activity("compare " + diag.Count(len(comparisons), "resource"))
	e.inParallel(len(comparisons), func(i int) {
		errs[i] = guard.Run(func() (err error) {
			plans[i], findings[i], err = comparisons[i]()
			return err
		})
	})
	line.Clear()
	if err := e.events().Report(slices.Concat(findings...)); err != nil {
		return err
	}
	if i := slices.IndexFunc(errs, func(err error) bool { return cloud.IsFatal(err) || err != nil && e.ctx.Err() != nil }); i >= 0 {
		return errs[i]
	}
	var shown []*plan.Plan
	var codes []fail.Kind
	for i, err := range errs {
		if err == nil {
			shown = append(shown, plans[i]...)
		}
		e.out.Report(err)
		codes = append(codes, fail.KindOf(err))
	}
	if slices.ContainsFunc(shown, func(p *plan.Plan) bool { return p.Action != plan.ActionNone }) {
		codes = append(codes, fail.Different)
	}
	if len(shown) > 0 || commonCode(codes, false) == fail.None {
		if err := e.out.Plans(shown); err != nil {
			return err
		}
	}
	return fail.Reported(commonCode(codes, false))
}

// diffResource plans one resource: an update if id names one that exists, and otherwise a create.
func (e *env) diffResource(in input, id string, flags *planFlags, ignore []document.Selector) (*plan.Plan, diag.List, error) {
	lacking := in.Schema.MissingHandlers(in.TypeAt, schema.Read)
	if lacking.Err() != nil {
		return nil, lacking, nil
	}
	if id == "" {
		p, findings := e.planCreate(in, "", flags)
		p.Notes = append(p.Notes, "the file does not say which resource it is; to compare it with one that exists, give its ID")
		return p, findings, nil
	}
	client, state, err := e.readLive(in, id)
	if cloud.KindOf(err) == fail.NotFound {
		p, findings := e.planCreate(in, id, flags)
		return p, findings, nil
	}
	desired, findings := e.checkOver(in, state.Live, flags)
	if findings = append(lacking, findings...); err != nil || findings.Err() != nil {
		return nil, findings, err
	}
	state.Desired, state.Prune, state.Ignore = desired, flags.prune, ignore
	p := e.compute(client, &state)
	if err := p.Err(); err != nil {
		p.Warnings = append(p.Warnings, "update would refuse this plan: "+err.Error())
	}
	return p, findings, nil
}

// planCreate plans a resource that does not exist. What only a create needs is a warning, since the file may be a partial one.
func (e *env) planCreate(in input, id string, flags *planFlags) (*plan.Plan, diag.List) {
	checked := e.checkQuietly(in, validate.Options{QuietReadOnly: true, SkipChecks: e.flags.noValidate})
	if partial := e.checkQuietly(in, flags.partial(e)); partial.Findings.Err() == nil {
		for i := range checked.Findings {
			checked.Findings[i].Severity = diag.Warning
		}
	}
	return plan.Create(plan.Input{Type: in.Schema, Identifier: id, Desired: checked.Request, ShowSecrets: e.out.ShowSecrets()}), checked.Findings
}
