package engine

import (
	"context"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// Create is the arguments of create.
type Create struct {
	// Paths are files or folders. With none, the edits give the whole resource.
	Paths []string
	Edits []assign.Edit
	// Options are for the records, which only a create of several resources keeps.
	deploy.Options
	Write resource.WriteOptions
}

// Creation is what create comes to: Change for one resource, and Set for a folder or several.
type Creation struct {
	Change
	Set deploy.Set
}

// PlanCreate plans new resources from files, from edits, or from both. It never adopts one that exists.
func (e Engine) PlanCreate(ctx context.Context, args Create) (Creation, error) {
	if len(args.Paths) == 0 {
		r, err := e.Loader.LoadOne(ctx, "create", "")
		if err != nil {
			return Creation{}, err
		}
		return e.planOneCreate(r, args)
	}
	files, err := e.loadAll(ctx, args.Paths)
	if err != nil {
		return Creation{}, err
	}
	for _, file := range files {
		if err := file.CheckNoTemplate("create"); err != nil {
			return Creation{}, err
		}
	}
	if isOneResource(files) && !slices.ContainsFunc(args.Paths, source.IsFolder) {
		return e.planOneCreate(files[0].Resources[0], args)
	}
	set, err := e.planCreates(ctx, files, args)
	return Creation{Set: set}, err
}

// planCreates keeps records as apply does, so that a rerun makes only what is still missing.
func (e Engine) planCreates(ctx context.Context, files []source.File, args Create) (deploy.Set, error) {
	if args.Write.NoWait || args.Write.ClientToken != "" {
		return deploy.Set{}, fail.Invalidf("--no-wait and --client-token are for one resource").
			WithHint("leave them out: a create of several keeps its tokens in a record, and is safe to run again")
	}
	var findings diag.List
	for _, file := range files {
		for i, r := range file.Resources {
			edited, err := source.Edit(r, nil, args.Edits)
			if err != nil {
				return deploy.Set{}, err
			}
			e.warnOfOtherRegion(r)
			file.Resources[i] = edited.AsNew()
			findings = append(findings, r.Type.MissingHandlers(r.TypeAt, schema.Create)...)
		}
	}
	if err := findings.Err(); err != nil {
		return deploy.Set{}, err
	}
	set, err := e.planSet(ctx, files, args.Options)
	if err != nil {
		return deploy.Set{}, err
	}
	if err := set.CheckOnlyCreates(); err != nil {
		set.Close()
		return deploy.Set{}, err
	}
	return set, nil
}

func (e Engine) planOneCreate(r source.Resource, args Create) (Creation, error) {
	if args.Location.State != "" {
		return Creation{}, fail.Invalidf("--state does not apply, as a create of one resource keeps no record").
			WithHint("use --client-token to make it safe to run again, or ccctl apply")
	}
	edited, err := source.Edit(r, nil, args.Edits)
	if err != nil {
		return Creation{}, err
	}
	checked := e.Loader.Check(edited.Resource, nil)
	if err := e.Loader.Events.Report(
		append(r.Type.MissingHandlers(r.TypeAt, schema.Create), checked.Findings...),
	); err != nil {
		return Creation{}, err
	}
	e.warnOfOtherRegion(r)
	id, _ := r.Type.IdentifierOf(checked.Request)
	return Creation{Change: e.create(r.Type, id, checked.Request)}, nil
}

// create needs no account, so that a new resource can be planned offline.
func (e Engine) create(t *schema.Type, id string, request *document.Node) Change {
	in := plan.Input{Type: t, Identifier: id, Desired: request, ShowSecrets: e.Loader.ShowSecrets}
	return Change{Plan: plan.Create(in), input: in}
}

// warnOfOtherRegion only warns, since copying a resource to another region is what create is often for.
func (e Engine) warnOfOtherRegion(r source.Resource) {
	if r.Region == "" {
		return
	}
	if client, err := e.Connect(); err == nil && r.CheckRegion(client.Cloud.Region()) != nil {
		e.Loader.Events.Warnf(
			"the file's Region is %s, and this command works in %s; add --region %[1]s to create it there",
			r.Region,
			client.Cloud.Region(),
		)
	}
}
