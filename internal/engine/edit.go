package engine

import (
	"context"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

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

// PlanEdit plans the edited text of a resource, which findings call name.
// Its error is something that the user can mend there.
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
