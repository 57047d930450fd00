package engine

import (
	"context"
	"slices"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// DeletionsOf checks the targets of a delete, so that one which was not found stops it before any write.
func (e Engine) DeletionsOf(
	ctx context.Context, targets []Target, opts resource.DeleteOptions,
) ([]resource.Deletion, error) {
	var deletions []resource.Deletion
	var findings diag.List
	checked := map[string]bool{}
	for _, target := range targets {
		if opts.IgnoreNotFound && fail.KindOf(target.Err) == fail.NotFound {
			e.Loader.Events.Notef("%s was not there", target.Identifier)
			continue
		}
		if target.Err != nil {
			return nil, target.Err
		}
		t, err := e.Loader.Types.Get(ctx, target.Type, catalog.Available)
		if err != nil {
			return nil, err
		}
		if !checked[t.Name] {
			checked[t.Name] = true
			findings = append(findings, t.MissingHandlers(diag.Range{}, schema.Delete)...)
		}
		deletions = append(deletions, resource.Deletion{Type: t, Identifier: target.Identifier, Region: target.Region})
	}
	return deletions, e.Loader.Events.Report(findings)
}

// Identifiers checks identifiers, and gives each once. One that is "-" stands for the lines of standard input.
func (e Engine) Identifiers(ctx context.Context, args []string) ([]string, error) {
	var ids []string
	for _, arg := range diag.Distinct(args) {
		if arg != source.Stdin {
			ids = append(ids, arg)
			continue
		}
		lines, err := e.Loader.Files.ReadLines(ctx, arg)
		if err != nil {
			return nil, err
		}
		ids = append(ids, lines...)
	}
	for _, id := range ids {
		if err := cloud.CheckIdentifier(id); err != nil {
			return nil, err
		}
	}
	return diag.Distinct(ids), nil
}

// Teardown is what delete -f comes to: a deployment if Deployment is set, and else some unrelated resources.
type Teardown struct {
	Planned
	Deletions []resource.Deletion
}

// PlanDeleteFile plans the deletion of what the file at opts.Location describes.
func (e Engine) PlanDeleteFile(ctx context.Context, opts deploy.Options, write resource.WriteOptions) (Teardown, error) {
	opts.Goal = source.Deleted
	file, err := e.Loader.Load(ctx, opts.Location.File)
	if err != nil {
		return Teardown{}, err
	}
	recorded, err := deploy.UsesRecord(file, opts)
	if err != nil {
		return Teardown{}, err
	}
	// A record keeps the tokens of its own writes, and waits for their end.
	untracked := write.NoWait || write.ClientToken != ""
	onlyForgets := file.Template == nil && len(opts.Forget) > 0 && len(opts.Adopt) == 0
	if recorded && (!untracked || onlyForgets) {
		planned, err := e.planDeployment(ctx, file, opts)
		return Teardown{Planned: planned}, err
	}
	if recorded {
		if err := e.identifyByRecord(ctx, file, opts); err != nil {
			return Teardown{}, err
		}
	}
	deletions, err := e.deletionsInFile(file)
	return Teardown{Deletions: deletions}, err
}

// identifyByRecord gives a single resource its recorded identifier, for a delete
// that leaves the record alone. The next run finds the resource gone.
func (e Engine) identifyByRecord(ctx context.Context, file source.File, opts deploy.Options) error {
	if file.Template != nil {
		return fail.Invalidf("--no-wait and --client-token do not apply to a template, " +
			"whose deletes wait for each other and keep their tokens in the record")
	}
	for name, id := range opts.Adopt {
		if name != source.SingleName || id != "" || len(opts.Forget) > 0 {
			return fail.Invalidf("--no-wait and --client-token do not keep the record, so they cannot go with --adopt NAME=ID").
				WithHint("delete it by its identifier: %s", e.target().Command("delete", file.Resources[0].Type.Name, "ID"))
		}
	}
	if err := deploy.CheckNamesRecorded(opts.Location, file.Resources[0]); err != nil {
		return err
	}
	id, err := deploy.RecordedIdentifier(ctx, e.Connect, opts.Location, file.Resources[0])
	if id != "" {
		file.Resources[0].Identifier = id
	}
	return err
}

// deletionsInFile lists the resources whose identifiers their file determines.
func (e Engine) deletionsInFile(file source.File) ([]resource.Deletion, error) {
	var deletions []resource.Deletion
	var findings diag.List
	for _, r := range file.Resources {
		findings = append(findings, r.Type.MissingHandlers(r.TypeAt, schema.Delete)...)
		if faults := e.Loader.CheckUnread(r); faults.Err() != nil && !r.CameFromGet() {
			findings = append(findings, faults...)
		}
		d := resource.Deletion{Type: r.Type, Identifier: r.NamedIdentifier()}
		if d.Identifier == "" {
			findings = append(
				findings,
				diag.Errorf(r.At, "the file does not determine the identifier, and apply has no record of it").
					WithHint("add Identifier to the file, or use: %s", e.target().Command("delete", r.Type.Name, "ID")),
			)
		}
		if client, err := e.Connect(); err == nil {
			findings = append(findings, r.CheckRegion(client.Cloud.Region())...)
		}
		if !slices.Contains(deletions, d) {
			deletions = append(deletions, d)
		}
	}
	return deletions, e.Loader.Events.Report(findings)
}
