package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/apply"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/schema"
)

// addDeleteFileFlags adds the flags of delete -f, and returns what runs it.
func addDeleteFileFlags(e *env, c *cobra.Command) func(deleteOptions, []string) error {
	var flags deploymentFlags
	flags.add(c)
	c.PreRunE = func(*cobra.Command, []string) error {
		if flags.given() && !c.Flags().Changed("file") {
			return fail.Invalidf("--param, --name, --state, --adopt and --forget need -f")
		}
		return nil
	}
	return func(opts deleteOptions, args []string) error {
		if len(args) > 1 {
			return fail.Invalidf("delete takes identifiers or -f, not both")
		}
		file, err := e.readInput(strings.Join(args, ""), opts.file, false)
		if err != nil {
			return err
		}
		r := deploymentRequest{deploymentFlags: flags, path: opts.file, file: file, teardown: true, timeout: opts.timeout, options: apply.Options{Preview: opts.dryRun}}
		recorded, err := e.hasRecord(r)
		switch {
		case err != nil:
			return err
		case !recorded:
			return e.deleteNamed(opts, file.Resources)
		case !opts.noWait && opts.clientToken == "":
			return e.deleteDeployment(opts, r)
		case file.Template != nil:
			return fail.Invalidf("--no-wait and --client-token do not apply to a template, whose deletes wait for each other and keep their tokens in the record")
		case len(flags.forget) > 0 && len(flags.adopt) == 0: // nothing will be sent
			return e.deleteDeployment(opts, r)
		case len(flags.adopt) > 0 && !slices.Equal(flags.adopt, []string{apply.SingleName}), len(flags.forget) > 0:
			return fail.Invalidf("--no-wait and --client-token do not keep the record, so they cannot go with --adopt NAME=ID").
				WithHint("delete it by its identifier: ccctl delete TYPE ID")
		}
		// The entry stays, and the next run finds the resource gone.
		if id, err := e.recordedIdentifier(flags, opts.file, file.Resources[0]); err != nil {
			return err
		} else if id != "" {
			file.Resources[0].Identifier = id
		}
		return e.deleteNamed(opts, file.Resources)
	}
}

// deleteNamed deletes resources whose identifiers their file determines.
func (e *env) deleteNamed(opts deleteOptions, resources []input) error {
	var deletions []deletion
	var findings diag.List
	for _, in := range resources {
		findings = append(findings, in.Schema.MissingHandlers(in.TypeAt, schema.Delete)...)
		in.Schema.HideSecrets(in.Properties)
		id := identifierIn(in)
		if id == "" {
			findings = append(findings, diag.Errorf(in.At, "the file does not determine the identifier, and apply has no record of it").
				WithHint("add Identifier to the file, or use: ccctl delete %s ID", in.Schema.Name))
		}
		if client, err := e.client(); in.Region != "" && err == nil && in.Region != client.Region() {
			findings = append(findings, diag.Errorf(in.TypeAt, "the resource is in %s, and this run is for %s", in.Region, client.Region()).
				WithHint("delete each region's resources with its own --region"))
		}
		if d := (deletion{in.Schema, id}); !slices.Contains(deletions, d) {
			deletions = append(deletions, d)
		}
	}
	if err := e.events().Report(findings); err != nil {
		return err
	}
	return e.deleteAll(opts, deletions)
}

// deleteDeployment deletes what a record holds, dependents first.
func (e *env) deleteDeployment(opts deleteOptions, r deploymentRequest) error {
	d, err := e.prepareDeployment(r)
	if err != nil {
		return err
	}
	defer d.record.Close()
	if len(d.Plans()) == 0 && !d.record.Found && !opts.ignoreNotFound {
		return fail.Errorf(fail.NotFound, "no record found at %s, so nothing is known to delete", d.record.Location()).
			WithHint("give the --name or --state that apply was given, or name resources with --adopt")
	}
	if err := e.approve(d, opts.dryRun); err != nil || opts.dryRun {
		return err
	}
	code := e.runDeployment(d)
	requests := []cloud.Request{}
	for _, s := range d.Steps {
		if s.Request.RequestToken != "" && (s.Err == nil || e.out.Format() != render.ID) {
			requests = append(requests, s.Request)
		}
	}
	if err := e.out.Print(requests, requestsView(requests, "Identifier", false)); err != nil {
		return err
	}
	if code == fail.None && d.single && len(d.Plans()) == 0 && len(r.forget) == 0 && !opts.ignoreNotFound {
		return fail.Errorf(fail.NotFound, "the resource was not found")
	}
	return fail.Reported(code)
}
