package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

type deleteOptions struct {
	writeFlags
	file           string
	ignoreNotFound bool
}

// deletion is one resource to delete.
type deletion struct {
	t  *schema.Type
	id string
}

func newDelete(e *env) *cobra.Command {
	var opts deleteOptions
	c := &cobra.Command{
		Use:   "delete (TYPE ID... | -f FILE)",
		Short: "Delete resources and wait",
		Long: `Delete resources in parallel, after showing the account and region and asking.
An ID of - reads identifiers from standard input, one a line. With -f, delete
what the file describes: one resource, or all that a template made.`,
		Example: `  ccctl delete AWS::Logs::LogGroup audit
  ccctl list logs/loggroup --tag env=test -o id | ccctl delete logs/loggroup - --yes
  ccctl delete -f stack.yaml --dry-run`,
	}
	c.Flags().VarP((*oneValue)(&opts.file), "file", "f", "delete what this `FILE` describes")
	c.Flags().BoolVar(&opts.ignoreNotFound, "ignore-not-found", false, "count a missing resource as deleted")
	opts.addAll(c)
	e.serviceFlags(c)
	e.yesFlag(c)
	deleteFile := addDeleteFileFlags(e, c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		if c.Flags().Changed("file") {
			return deleteFile(opts, args)
		}
		if err := takes(2, -1)(c, args); err != nil {
			return err
		}
		return runDelete(e, opts, args[0], args[1:])
	}
	return c
}

func runDelete(e *env, opts deleteOptions, typeArg string, args []string) error {
	ids, err := e.identifiers(args)
	if err != nil {
		return err
	}
	t, err := e.schema(typeArg, catalog.Available)
	if err != nil {
		return err
	}
	if err := e.events().Report(t.MissingHandlers(diag.Range{}, schema.Delete)); err != nil {
		return err
	}
	deletions := make([]deletion, len(ids))
	for i, id := range ids {
		deletions[i] = deletion{t, id}
	}
	return e.deleteAll(opts, deletions)
}

// identifiers checks the arguments, with standard input's lines in the place of "-".
func (e *env) identifiers(args []string) ([]string, error) {
	var ids []string
	for _, arg := range diag.Distinct(args) {
		if arg != "-" {
			ids = append(ids, arg)
			continue
		}
		data, err := e.files.ReadWhole(e.ctx, arg)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(strings.TrimPrefix(string(data), "\ufeff")) {
			if line = strings.TrimSpace(line); line != "" {
				ids = append(ids, line)
			}
		}
	}
	for _, id := range ids {
		if err := cloud.CheckIdentifier(id); err != nil {
			return nil, err
		}
	}
	return diag.Distinct(ids), nil
}

// deleteAll asks, then deletes resources that do not depend on each other and
// prints every outcome. Under --dry-run it prints the plan.
func (e *env) deleteAll(opts deleteOptions, deletions []deletion) error {
	if len(deletions) == 0 {
		e.out.Notef("nothing to delete")
		return e.out.Print([]cloud.Request{}, requestsView(nil, "", false))
	}
	client, err := e.client()
	if err != nil {
		return err
	}
	if opts.dryRun {
		return e.planDeletes(client, opts, deletions)
	}
	ids := make([]string, len(deletions))
	for i, d := range deletions {
		ids[i] = d.id
	}
	if err := e.confirmDelete(client, deletions); err != nil {
		return err
	}
	outcomes := e.runBatch(len(deletions), func(i int) (cloud.Request, error) {
		d := deletions[i]
		w := opts.write(cloud.Delete, d.t, d.id, "")
		if w.ClientToken != "" && len(deletions) > 1 {
			w.ClientToken = cloud.DeriveToken(w.ClientToken, d.t.Name+" "+d.id)
		}
		r, err := e.send(client, d.t, "", w)
		if r.RequestToken == "" {
			r = refusedDelete(d, err)
		}
		if opts.ignoreNotFound && cloud.IsNotFound(err) {
			e.out.Notef("%s %s was not there", d.t.Name, d.id)
			err = nil
		}
		return r, err
	})
	idField := "Identifier"
	if opts.noWait {
		idField = "RequestToken"
	}
	return e.finishBatch(client, ids, outcomes, idField)
}

func (e *env) confirmDelete(client *cloud.Client, deletions []deletion) error {
	if len(deletions) == 1 {
		return e.confirm("delete " + deletions[0].t.Name + " " + deletions[0].id)
	}
	if !e.flags.yes {
		var b strings.Builder
		for _, d := range deletions {
			fmt.Fprintf(&b, "%s %s %s\n", e.out.Err.Removed("-"), d.t.Name, render.Escape(d.id))
		}
		e.out.Message(b.String())
	}
	return e.confirm("delete " + diag.Count(len(deletions), "resource"))
}

// refusedDelete stands for a delete that never became a request, so that the
// output has an entry for every resource. Its status is empty if it is not known.
func refusedDelete(d deletion, err error) cloud.Request {
	ce, ok := errors.AsType[*cloud.Error](err)
	if !ok || endsBatch(err) {
		return cloud.Request{}
	}
	r := cloud.Request{Operation: cloud.Delete, Type: d.t.Name, Identifier: d.id, Message: ce.Message}
	if ce.ClientToken == "" {
		r.Status, r.ErrorCode = cloud.StatusFailed, strings.Replace(ce.Code, "ResourceNotFound", "NotFound", 1)
	}
	return r
}

// planDeletes reads each resource, and prints a plan for those that are there.
func (e *env) planDeletes(client *cloud.Client, opts deleteOptions, deletions []deletion) error {
	plans := make([]*plan.Plan, len(deletions))
	outcomes := e.runBatch(len(deletions), func(i int) (cloud.Request, error) {
		d := deletions[i]
		_, err := client.Get(e.ctx, d.t.Name, d.id)
		switch {
		case err == nil:
			plans[i] = plan.Delete(d.t, d.id)
		case opts.ignoreNotFound && cloud.IsNotFound(err):
			plans[i], err = plan.Delete(d.t, d.id), nil
			plans[i].Action = plan.ActionNone
		}
		return cloud.Request{}, resource.ExplainIdentifier(err, d.t, d.id)
	})
	var codes []fail.Kind
	for _, o := range outcomes {
		if endsBatch(o.err) {
			return o.err
		}
		codes = append(codes, fail.KindOf(o.err))
	}
	if err := e.ctx.Err(); err != nil {
		return err
	}
	if plans = slices.DeleteFunc(plans, func(p *plan.Plan) bool { return p == nil }); len(plans) > 0 {
		if err := e.out.Plans(plans); err != nil {
			return err
		}
	}
	return fail.Reported(batchCode(codes, false))
}
