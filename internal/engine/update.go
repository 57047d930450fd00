package engine

import (
	"cmp"
	"context"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/cloud"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
	"ccctl/internal/source"
)

// Update is the arguments of update. It has a Path, Edits or both, or else a Patch.
type Update struct {
	// Identifier may be "" when the file or its record says which resource it is.
	Identifier string
	Path       string
	Edits      []assign.Edit
	// Patch is the file of a JSON Patch, to be sent as it is.
	Patch string

	resource.PlanOptions
	IgnorePaths []string
}

// revision is an update whose input has been read, ready to be planned over any resource of its type.
type revision struct {
	desired source.Resource
	// faults are those that show before a resource is read. If dependsOnLive, its live values may clear them.
	faults        diag.List
	dependsOnLive bool
	planOver      func(client *resource.Client, live resource.Resource) (Change, error)
}

// PlanUpdate plans a change to a live resource. It never creates one.
func (e Engine) PlanUpdate(ctx context.Context, u Update) (Change, error) {
	rev, err := e.revise(ctx, u)
	if err != nil {
		return Change{}, err
	}
	r := rev.desired
	id, err := e.identify(ctx, u, r)
	if err != nil {
		return Change{}, faultsFirst(rev.faults, err)
	}
	switch {
	case rev.faults.Err() != nil && (id == "" || !rev.dependsOnLive):
		return Change{}, rev.faults
	case id == "":
		flags := append(shell.Target{"-f", u.Path}, e.target()...)
		return Change{}, fail.Invalidf("%s does not say which %s it is", u.Path, r.Type.Name).
			WithHint("give it after the type: %s", flags.Command("update", r.Type.Name, "ID"))
	}
	client, live, err := e.read(ctx, r, id)
	if err != nil {
		return Change{}, faultsFirst(rev.faults, err)
	}
	if err := r.CheckReadHere(client.Cloud.Region(), live.Identifier, live.Properties); err != nil {
		e.Loader.Events.Warnf("%v", err) // it may be meant as a copy
	}
	return rev.planOver(client, live)
}

func (e Engine) revise(ctx context.Context, u Update) (revision, error) {
	if u.Patch != "" {
		return e.reviseByPatch(ctx, u.Patch)
	}
	return e.reviseByMerge(ctx, u)
}

// reviseByMerge merges a file and edits over a resource.
func (e Engine) reviseByMerge(ctx context.Context, u Update) (revision, error) {
	r, err := e.loadExisting(ctx, u.Path)
	if err != nil {
		return revision{}, err
	}
	ignored, err := e.Loader.ParseIgnore(ctx, u.IgnorePaths, source.File{Resources: []source.Resource{r}})
	if err != nil {
		return revision{}, err
	}
	u.Ignore = slices.Concat(ignored.Everywhere, ignored.ByName[source.SingleName])
	if err := e.Loader.CheckEdits(r.Type, u.Edits); err != nil {
		return revision{}, err
	}
	planOver := func(client *resource.Client, live resource.Resource) (Change, error) {
		edited, err := source.Edit(r, live.Properties, u.Edits)
		if err != nil {
			return Change{}, err
		}
		request, err := e.checkOver(edited.Resource, live)
		if err != nil {
			return Change{}, err
		}
		in := client.Input(ctx, r.Type, live, request, u.PlanOptions)
		in.Previous = edited.Copied
		in.Changed = edited.Written
		p := plan.Compute(in)
		p.Targeted = u.Path == ""
		resetsUnasked := p.Targeted && len(p.MayReset) > 0
		return Change{Plan: p, NeedsApproval: u.Prune || resetsUnasked, input: in}, nil
	}
	// Some edits only make sense on the live resource, but the rest can be judged before it is read.
	early, _ := source.Edit(r, document.NewObject(), u.Edits)
	return revision{
		desired: r, planOver: planOver,
		faults: e.Loader.CheckUnread(early.Resource), dependsOnLive: r.CameFromGet() || len(u.Edits) > 0,
	}, nil
}

// identify takes the identifier from the command line, the file's record or the file. It may find none.
func (e Engine) identify(ctx context.Context, u Update, r source.Resource) (string, error) {
	if u.Identifier != "" {
		return u.Identifier, nil
	}
	recorded, err := deploy.RecordedIdentifier(ctx, e.Connect, record.Location{File: u.Path, Sandbox: e.Sandbox}, r)
	if err != nil || recorded != "" {
		return recorded, err
	}
	return e.identifierFor(ctx, r.Type, r.NamedIdentifier(), r.Region, locate.ToWrite)
}

// loadExisting loads the one resource of a command that starts by reading it.
func (e Engine) loadExisting(ctx context.Context, path string) (source.Resource, error) {
	r, err := e.Loader.LoadOne(ctx, "update", path)
	if err != nil {
		return r, err
	}
	return r, e.Loader.Events.Report(r.Type.MissingHandlers(r.TypeAt, schema.Read))
}

// checkOver validates a resource that is merged over a live one, and returns what to send.
func (e Engine) checkOver(r source.Resource, live resource.Resource) (*document.Node, error) {
	checked := e.Loader.Check(r, live.Properties)
	return checked.Request, e.Loader.Events.Report(checked.Findings)
}

// faultsFirst gives the faults of a file in place of the service's error, since the user can fix those at once.
func faultsFirst(faults diag.List, err error) error {
	if kind := cloud.KindOf(err); kind == fail.None || kind == fail.Interrupted {
		return err
	}
	return cmp.Or(faults.Err(), err)
}

func (e Engine) reviseByPatch(ctx context.Context, path string) (revision, error) {
	docs, err := e.Loader.Documents(ctx, path)
	if err != nil {
		return revision{}, err
	}
	if len(docs) > 1 {
		return revision{}, fail.Invalidf("%s holds %d documents, and a patch is one list", path, len(docs))
	}
	r, err := e.loadExisting(ctx, "")
	if err != nil {
		return revision{}, err
	}
	operations, findings := plan.ParsePatch(r.Type, docs[0])
	planOver := func(client *resource.Client, live resource.Resource) (Change, error) {
		in := client.Input(ctx, r.Type, live, nil, resource.PlanOptions{})
		p, patched := plan.FromPatch(in, operations)
		var err error
		if patched != nil && p.Err() == nil {
			in.Previous = live.Properties
			in.Desired, err = e.checkOver(source.Resource{Type: r.Type, Properties: patched}, live)
		}
		return Change{Plan: p, NeedsApproval: len(p.MayReset) > 0, input: in}, err
	}
	return revision{desired: r, planOver: planOver}, e.Loader.Events.Report(findings)
}
