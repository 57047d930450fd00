package engine

import (
	"context"

	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// PlanCreate plans a new resource from a file, from edits, or from both. It never adopts one that exists.
func (e Engine) PlanCreate(ctx context.Context, path string, edits []assign.Edit) (Change, error) {
	r, err := e.Loader.LoadOne(ctx, "create", path)
	if err != nil {
		return Change{}, err
	}
	edited, err := source.Edit(r, nil, edits)
	if err != nil {
		return Change{}, err
	}
	checked := e.Loader.Check(edited.Resource, nil)
	if err := e.Loader.Events.Report(
		append(r.Type.MissingHandlers(r.TypeAt, schema.Create), checked.Findings...),
	); err != nil {
		return Change{}, err
	}
	e.warnOfOtherRegion(r)
	id, _ := r.Type.IdentifierOf(checked.Request)
	return e.create(r.Type, id, checked.Request), nil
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
