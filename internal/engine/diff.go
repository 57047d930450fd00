package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// Diff is the arguments of diff.
type Diff struct {
	// Paths are files or folders.
	Paths []string
	// Identifier, if given, names the one resource to compare, whatever a record says.
	Identifier string
	// Out, if given, is the file to save the plan in.
	Out string
	Apply
}

// comparison is one part of a diff, which runs beside the others: a file that goes by its record, or else one resource.
type comparison struct {
	file     source.File
	options  deploy.Options
	resource *source.Resource

	plans    []*plan.Plan
	findings diag.List
}

// Diff plans each file as update or apply would, and returns the plans in the
// order of the files. One resource that cannot be read does not hide the others,
// so plans may come with an error. Differences alone give fail.Different.
func (e Engine) Diff(ctx context.Context, args Diff) ([]*plan.Plan, error) {
	args.Preview = true
	if args.Out != "" {
		if err := checkPlanTarget(args.Out); err != nil {
			return nil, err
		}
	}
	files, err := e.loadIdentified(ctx, args.Paths, locate.ToRead)
	if err != nil {
		return nil, err
	}
	if args.Out != "" && len(files) > 1 {
		return nil, fail.Invalidf("--out saves the plan of one file, and there are %d", len(files))
	}
	if err := args.parseIgnore(ctx, e.Loader, files...); err != nil {
		return nil, err
	}
	comparisons, err := args.split(files)
	if err != nil {
		return nil, err
	}
	end := e.Loader.Events.Start(&event.Task{Action: "compare " + diag.Count(len(comparisons), "resource")})
	errs := batch.All(len(comparisons), e.Loader.Concurrency, func(i int) error {
		if comparisons[i].resource != nil {
			return e.compareResource(ctx, &comparisons[i], args)
		}
		return e.compareDeployment(ctx, &comparisons[i], args)
	})
	end()
	return e.sumUp(ctx, comparisons, errs)
}

func (args Diff) split(files []source.File) ([]comparison, error) {
	var comparisons []comparison
	for i, options := range optionsForEach(files, args.Options) {
		file := files[i]
		if args.Identifier == "" {
			recorded, err := deploy.UsesRecord(file, options)
			if err != nil {
				return nil, err
			}
			if recorded || args.Out != "" {
				comparisons = append(comparisons, comparison{file: file, options: options})
				continue
			}
		}
		for _, r := range file.Resources {
			comparisons = append(comparisons, comparison{file: file, resource: &r})
		}
	}
	if args.Identifier != "" && len(comparisons) > 1 {
		return nil, fail.Invalidf("an ID names one resource, and the files hold %d", len(comparisons)).
			WithHint("leave the ID out, and give each file an Identifier")
	}
	return comparisons, nil
}

func (e Engine) compareDeployment(ctx context.Context, c *comparison, args Diff) error {
	planned, err := e.planDeployment(ctx, c.file, c.options)
	if findings, invalid := errors.AsType[diag.List](err); invalid {
		c.findings = findings
		return nil
	}
	if err != nil {
		return err
	}
	defer planned.Close()
	flags, refusals := planned.Changes.MissingFlags()
	for _, refusal := range refusals {
		e.Loader.Events.Warnf("apply would refuse: %v", refusal)
	}
	if flags != "" {
		e.Loader.Events.Warnf("apply would refuse the plan of %s without %s", c.file.Path, flags)
	}
	c.plans = planned.Changes.Plans()
	if args.Out != "" {
		return savePlan(planned, args.Out)
	}
	return nil
}

// compareResource plans an update if the resource is identified and exists, and otherwise a create.
func (e Engine) compareResource(ctx context.Context, c *comparison, args Diff) error {
	r := *c.resource
	c.findings = r.Type.MissingHandlers(r.TypeAt, schema.Read)
	if c.findings.HasErrors() {
		return nil
	}
	id := cmp.Or(args.Identifier, r.NamedIdentifier())
	if id == "" {
		p := e.compareMissing(c, id)
		p.Notes = append(
			p.Notes,
			"the file does not say which resource it is; to compare it with one that exists, give its ID",
		)
		return nil
	}
	client, live, err := e.read(ctx, r, id)
	if cloud.IsNotFound(err) {
		e.compareMissing(c, id)
		return nil
	}
	if err != nil {
		c.findings = append(c.findings, e.Loader.Check(r, document.NewObject()).Findings...)
		return err
	}
	checked := e.Loader.Check(r, live.Properties)
	c.findings = append(c.findings, checked.Findings...)
	if c.findings.HasErrors() {
		return nil
	}
	args.Ignore = slices.Concat(args.Ignore, args.IgnoreByName[c.file.NameOf(r)])
	p := plan.Compute(client.Input(ctx, r.Type, live, checked.Request, args.PlanOptions))
	if err := p.Err(); err != nil {
		p.Warnings = append(p.Warnings, "update would refuse this plan: "+err.Error())
	}
	c.plans = []*plan.Plan{p}
	return nil
}

func (e Engine) compareMissing(c *comparison, id string) *plan.Plan {
	checked := e.Loader.CheckMissing(*c.resource)
	create := e.create(c.resource.Type, id, checked.Request)
	c.plans = create.Plans()
	c.findings = checked.Findings
	return create.Plan
}

func (e Engine) sumUp(ctx context.Context, comparisons []comparison, errs []error) ([]*plan.Plan, error) {
	var findings diag.List
	var plans []*plan.Plan
	for _, c := range comparisons {
		findings = append(findings, c.findings...)
		plans = append(plans, c.plans...)
	}
	if err := e.Loader.Events.Report(findings); err != nil {
		return nil, err
	}
	errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil })
	for _, err := range errs {
		if cloud.IsFatal(err) || ctx.Err() != nil {
			return nil, err
		}
	}
	var kinds []fail.Kind
	for _, err := range errs {
		e.Loader.Events.Fail(err)
		kinds = append(kinds, fail.KindOf(err))
	}
	if slices.ContainsFunc(plans, (*plan.Plan).Differs) {
		kinds = append(kinds, fail.Different)
	}
	return plans, fail.Reported(batch.Common(kinds...))
}
