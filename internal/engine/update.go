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
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
	"ccctl/internal/source"
)

// Update is the arguments of update. It has a Path, Edits, or both.
type Update struct {
	// Identifier may be "" when the file or its record says which resource it is.
	Identifier string
	Path       string
	Edits      []assign.Edit

	resource.PlanOptions
	IgnorePaths []string
}

// PlanUpdate merges a file and edits over a live resource. It never creates one.
func (e Engine) PlanUpdate(ctx context.Context, u Update) (Change, error) {
	r, err := e.loadExisting(ctx, u.Path)
	if err != nil {
		return Change{}, err
	}
	ignored, err := e.Loader.ParseIgnore(ctx, u.IgnorePaths, source.File{Resources: []source.Resource{r}})
	if err != nil {
		return Change{}, err
	}
	u.Ignore = slices.Concat(ignored.Everywhere, ignored.ByName[source.SingleName])
	if err := e.Loader.CheckEdits(r.Type, u.Edits); err != nil {
		return Change{}, err
	}
	// Some edits only make sense on the live resource, but the rest can be judged before it is read.
	early, _ := source.Edit(r, document.NewObject(), u.Edits)
	faults := e.Loader.CheckUnread(early.Resource)

	id, err := e.identify(ctx, u, r)
	if err != nil {
		return Change{}, faultsFirst(faults, err)
	}
	liveMayExcuse := r.CameFromGet() || len(u.Edits) > 0
	switch {
	case faults.Err() != nil && (id == "" || !liveMayExcuse):
		return Change{}, faults
	case id == "":
		flags := append(shell.Target{"-f", u.Path}, e.target()...)
		return Change{}, fail.Invalidf("%s does not say which %s it is", u.Path, r.Type.Name).
			WithHint("give it after the type: %s", flags.Command("update", r.Type.Name, "ID"))
	}
	client, live, err := e.read(ctx, r, id)
	if err != nil {
		return Change{}, faultsFirst(faults, err)
	}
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

// identify takes the identifier from the command line, the file's record or the file. It may find none.
func (e Engine) identify(ctx context.Context, u Update, r source.Resource) (string, error) {
	if u.Identifier != "" {
		return u.Identifier, nil
	}
	recorded, err := deploy.RecordedIdentifier(ctx, e.Connect, record.Location{File: u.Path, Sandbox: e.Sandbox}, r)
	return cmp.Or(recorded, r.NamedIdentifier()), err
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

// PlanPatch plans the JSON Patch in a file, to be sent as it is.
func (e Engine) PlanPatch(ctx context.Context, id, path string) (Change, error) {
	docs, err := e.Loader.Documents(ctx, path)
	if err != nil {
		return Change{}, err
	}
	if len(docs) > 1 {
		return Change{}, fail.Invalidf("%s holds %d documents, and a patch is one list", path, len(docs))
	}
	r, err := e.loadExisting(ctx, "")
	if err != nil {
		return Change{}, err
	}
	operations, findings := plan.ParsePatch(r.Type, docs[0])
	if err := e.Loader.Events.Report(findings); err != nil {
		return Change{}, err
	}
	client, live, err := e.read(ctx, r, id)
	if err != nil {
		return Change{}, err
	}
	in := client.Input(ctx, r.Type, live, nil, resource.PlanOptions{})
	p, patched := plan.FromPatch(in, operations)
	if patched != nil && p.Err() == nil {
		r.Properties = patched
		in.Previous = live.Properties
		in.Desired, err = e.checkOver(r, live)
	}
	return Change{Plan: p, NeedsApproval: len(p.MayReset) > 0, input: in}, err
}

// Editable is a live resource in the form that an editor is given.
type Editable struct {
	Live resource.Resource
	// Properties are the values that can be written.
	Properties *document.Node
	// Resettable are the write-only values that AWS may reset unless they are added.
	Resettable []document.Path

	schema *schema.Type
}

// ReadEditable reads the resource that edit works on.
func (e Engine) ReadEditable(ctx context.Context, id string) (Editable, error) {
	r, err := e.loadExisting(ctx, "")
	if err != nil {
		return Editable{}, err
	}
	_, live, err := e.read(ctx, r, id)
	if err != nil {
		return Editable{}, err
	}
	exported := plan.Export(r.Type, live.Properties)
	resettable := slices.DeleteFunc(exported.WriteOnly, r.Type.CreateOnly.Covers)
	return Editable{live, exported.Properties, resettable, r.Type}, nil
}

// PlanEdit plans the edited text of a resource, which findings call name. Its error is something that the user can mend there.
func (e Engine) PlanEdit(ctx context.Context, original Editable, name, text string) (Change, error) {
	t := original.schema
	r, err := e.Loader.ParseOne(ctx, t, name, text)
	if err != nil {
		return Change{}, err
	}
	request, err := e.checkOver(r, original.Live)
	if err != nil {
		return Change{}, err
	}
	client, err := e.Connect()
	if err != nil {
		return Change{}, err
	}
	in := client.Input(ctx, t, original.Live, request, resource.PlanOptions{})
	in.Previous = original.Properties
	in.Changed = t.WriteOnly.In(request)
	c := Change{Plan: plan.Compute(in), NeedsApproval: true, input: in}
	return c, c.Refusal()
}
