package engine

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/batch"
	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/quirks"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// attachedTo finds the resources that only link or configure those being deleted. Having no tags, they escape a selection.
func (e Engine) attachedTo(ctx context.Context, deletions []resource.Deletion) ([]resource.Deletion, error) {
	type typeInRegion struct{ name, region string }
	var searches []typeInRegion
	going := map[typeInRegion][]string{} // identifiers
	for _, d := range deletions {
		own := typeInRegion{d.Type.Name, d.Region}
		going[own] = append(going[own], d.Identifier)
		for _, name := range quirks.AttachedTypes(d.Type.Name) {
			if search := (typeInRegion{name, d.Region}); !slices.Contains(searches, search) {
				searches = append(searches, search)
			}
		}
	}
	var attached []resource.Deletion
	for _, search := range searches {
		isGoing := func(typeName, idOrARN string) bool {
			return slices.ContainsFunc(going[typeInRegion{typeName, search.region}], func(id string) bool {
				return idOrARN == id || arn.Is(idOrARN) && strings.HasSuffix(idOrARN, "/"+id)
			})
		}
		t, listed, err := e.listInFull(ctx, search.name, search.region)
		if err != nil {
			return nil, err
		}
		for _, r := range listed {
			if !isGoing(r.Type, r.Identifier) && quirks.IsOnlyAttachedTo(r.Type, r.Properties, isGoing) {
				attached = append(attached, resource.Deletion{
					Type: t, Identifier: r.Identifier, Region: search.region, Properties: r.Properties,
				})
			}
		}
	}
	return attached, nil
}

// listInFull reads every resource of a type. region is "" for the client's own.
func (e Engine) listInFull(ctx context.Context, typeName, region string) (*schema.Type, []resource.Resource, error) {
	t, err := e.Loader.Types.Get(ctx, typeName, catalog.Available)
	if err != nil {
		return nil, nil, err
	}
	selection := Selection{Types: []string{typeName}, Details: true}
	if region != "" {
		selection.Regions = []string{region}
	}
	e.Loader.Events = e.Loader.Events.WithoutNotes() // which would seem to be about the user's own listing
	listed, err := e.Select(ctx, selection)
	return t, listed, err
}

// MayBeHeldByAttached reports whether a delete failed that might have succeeded after those of attachedTo.
func MayBeHeldByAttached(deletes *batch.Batch) bool {
	return slices.ContainsFunc(deletes.Requests(batch.Failed), func(r cloud.Request) bool {
		return quirks.InUse.Explains(r.Message) && len(quirks.AttachedTypes(r.Type)) > 0
	})
}
