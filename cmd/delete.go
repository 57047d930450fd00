package cmd

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type deleteOptions struct {
	writeFlags
	deployment     deploymentFlags
	files          []string
	ignoreNotFound bool
	cascade        bool
}

func newDelete(e *env) *cobra.Command {
	var opts deleteOptions
	c := &cobra.Command{
		Use:   "delete (TYPE ID... | -f FILE)",
		Short: "Delete resources and wait",
		Long: `Delete resources in parallel, after showing the account and region and asking.
An ID may be an ARN, which needs no TYPE, and an ID of - reads them from standard
input, one a line. With -f, delete what the files describe: resources, or all
that a template made. Those that refer to others go first, each in its Region.`,
		Example: `  ccctl delete AWS::Logs::LogGroup audit
  ccctl list logs/loggroup --tag env=test -o id | ccctl delete logs/loggroup - --yes
  ccctl list 'ec2/*' --tag env=test -o jsonl | ccctl delete -f -
  ccctl delete -f stack.yaml --dry-run`,
	}
	filesFlag(c, &opts.files)
	c.Flags().BoolVar(&opts.ignoreNotFound, "ignore-not-found", false, "count a missing resource as deleted")
	c.Flags().BoolVar(&opts.cascade, "cascade", false,
		"with a listing, also delete what is only attached to it, such as routes and rules")
	opts.addAll(c)
	e.byNameFlag(c)
	e.serviceFlags(c)
	e.yesFlag(c)
	e.noValidateFlag(c)
	opts.deployment.add(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case len(opts.files) > 0 && (len(engine.SplitNamed(args).IDs) > 0 || e.flags.byName):
			return fail.Invalidf("delete takes identifiers or -f, not both")
		case len(opts.files) > 0:
			return runDeleteFile(e, opts, strings.Join(args, ""))
		case opts.cascade:
			return fail.Invalidf("--cascade needs -f")
		case opts.deployment.given():
			return fail.Invalidf("--param, --name, --state, --adopt and --forget need -f")
		}
		if err := takesNamed(-1)(c, args); err != nil {
			return err
		}
		return runDelete(e, opts, args)
	}
	return c
}

func (o deleteOptions) settings() resource.DeleteOptions {
	return resource.DeleteOptions{WriteOptions: o.options(), IgnoreNotFound: o.ignoreNotFound}
}

func runDelete(e *env, opts deleteOptions, args []string) error {
	targets, err := e.find(args, locate.ToWrite)
	if err != nil {
		return err
	}
	if len(targets) == 1 {
		if err := e.moveTo(targets[0].Region); err != nil {
			return err
		}
		targets[0].Region = ""
	}
	eng, err := e.engine("")
	if err != nil {
		return err
	}
	deletions, err := eng.DeletionsOf(e.ctx, targets, opts.settings())
	if err != nil {
		return err
	}
	return deleteAll(e, opts, deletions)
}

func runDeleteFile(e *env, opts deleteOptions, typeArg string) error {
	args, err := opts.deployment.options(e)
	if err != nil {
		return err
	}
	args.Preview = opts.dryRun
	args.Timeout = time.Duration(opts.timeout)
	eng, err := e.engine(typeArg)
	if err != nil {
		return err
	}
	teardown, err := eng.PlanDeleteFiles(e.ctx, engine.DeleteFiles{
		Paths: opts.files, Options: args, Write: opts.options(), OnlyThisRegion: e.flags.region != "",
		Cascade: opts.cascade,
	})
	if err != nil {
		return err
	}
	if len(teardown.Members) == 0 {
		return deleteAll(e, opts, teardown.Deletions)
	}
	defer teardown.Close()
	return deleteDeployment(e, opts, teardown.Set)
}

// deleteAll asks, then deletes resources that have no record and
// prints every outcome. Under --dry-run it prints the plan.
func deleteAll(e *env, opts deleteOptions, deletions []resource.Deletion) error {
	if len(deletions) == 0 {
		e.out.Notef("nothing to delete")
		return e.out.Print([]cloud.Request{}, render.OutcomesView(nil))
	}
	client, err := e.resources()
	if err != nil {
		return err
	}
	settings := opts.settings()
	if opts.dryRun {
		plans, err := client.PlanDeletes(e.ctx, deletions, settings)
		if len(plans) > 0 {
			return cmp.Or(e.out.Plans(plans), err)
		}
		return err
	}
	if err := confirmDelete(e, deletions, client.Cloud.Region()); err != nil {
		return err
	}
	idField := "Identifier"
	if opts.noWait {
		idField = "RequestToken"
	}
	deleted := client.Delete(e.ctx, deletions, settings)
	wasMissing := func(r cloud.Request) bool { return r.Ignored }
	if hint := e.named.ByNameHint(); hint != "" && slices.ContainsFunc(deleted.Requests(batch.Started), wasMissing) {
		e.out.Notef("%s", hint)
	}
	err = printBatch(e, client, deleted, idField)
	if !opts.cascade && len(opts.files) > 0 && engine.MayBeHeldByAttached(deleted) {
		e.out.Warnf("a resource with no tags, such as a route or a gateway's attachment, may be in the way; " +
			"--cascade deletes those too")
	}
	return err
}

func confirmDelete(e *env, deletions []resource.Deletion, ownRegion string) error {
	var regions []string
	for _, d := range deletions {
		regions = append(regions, cmp.Or(d.Region, ownRegion))
	}
	regions = diag.Distinct(regions)
	if len(deletions) == 1 {
		return e.confirm("delete "+deletions[0].Type.Name+" "+deletions[0].Identifier, regions...)
	}
	if !e.flags.yes {
		e.out.Deletions(deletions)
	}
	return e.confirm("delete "+diag.Count(len(deletions), "resource"), regions...)
}

// deleteDeployment deletes what a record holds, dependents first.
func deleteDeployment(e *env, opts deleteOptions, planned deploy.Set) error {
	if err := planned.CheckRecorded(); err != nil && !opts.ignoreNotFound {
		return err
	}
	if err := approve(e, planned, opts.writeFlags); err != nil || opts.dryRun {
		return err
	}
	result, runErr := planned.Run(e.ctx)
	requests := requestsToPrint(e, result.Batch)
	if err := cmp.Or(e.out.Print(requests, e.out.BatchView(requests)), runErr); err != nil || opts.ignoreNotFound {
		return err
	}
	return planned.CheckFound()
}
