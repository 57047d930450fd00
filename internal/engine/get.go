package engine

import (
	"context"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
)

// Get reads one resource. It needs no schema, unless the read fails.
func (e Engine) Get(ctx context.Context, target Target) (resource.Resource, error) {
	if target.Err != nil {
		return resource.Resource{}, target.Err
	}
	typeName, err := e.Loader.Types.ExactName(ctx, target.Type)
	if err != nil {
		return resource.Resource{}, err
	}
	client, err := e.Connect()
	if err != nil {
		return resource.Resource{}, err
	}
	live, err := client.InRegion(target.Region).Get(ctx, typeName, target.Identifier)
	if err == nil {
		live.Region = target.Region
		return live, nil
	}
	if t, _ := e.Loader.Types.Load(typeName); t != nil {
		err = resource.ExplainIdentifier(err, t, target.Identifier)
	}
	return live, err
}

// GetAll reads resources side by side. One that fails does not hide the others, so they may come with an error.
func (e Engine) GetAll(ctx context.Context, targets []Target) ([]resource.Resource, error) {
	return e.eachTarget(targets, e.Loader.Concurrency, func(target Target) (resource.Resource, error) {
		return e.Get(ctx, target)
	})
}

// eachTarget returns the resources that read gives, in order, and reports each failure.
func (e Engine) eachTarget(
	targets []Target, limit int, read func(Target) (resource.Resource, error),
) ([]resource.Resource, error) {
	resources := make([]resource.Resource, len(targets))
	errs := batch.All(len(targets), limit, func(i int) error {
		r, err := read(targets[i])
		if err == nil {
			resources[i] = r
		}
		return err
	})
	var kinds []fail.Kind
	for _, err := range errs {
		kind := fail.KindOf(err)
		sharedByAll := cloud.IsFatal(err) || kind == fail.Invalid || kind == fail.Interrupted
		if sharedByAll || err != nil && len(targets) == 1 {
			return nil, err
		}
	}
	for _, err := range errs {
		e.Loader.Events.Fail(err)
		kinds = append(kinds, fail.KindOf(err))
	}
	resources = slices.DeleteFunc(resources, func(r resource.Resource) bool { return r.Properties == nil })
	return resources, fail.Reported(batch.Common(kinds...))
}

// ForCreate gives a resource in the form that create takes.
func (e Engine) ForCreate(ctx context.Context, live resource.Resource) (resource.Resource, error) {
	t, err := e.Loader.Types.Get(ctx, live.Type, catalog.Available)
	if err != nil {
		return live, err
	}
	client, err := e.Connect()
	if err != nil {
		return live, err
	}
	return client.Export(t, live), nil
}
