package engine

import (
	"cmp"
	"context"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/export"
	"ccctl/internal/locate"
)

func (e Engine) takeFromFiles(ctx context.Context, args Export) (exportable, error) {
	found, err := e.loadForExport(ctx, args.Files)
	if err != nil {
		return found, err
	}
	if args.Out.File == "" {
		found.onlyFiles = true
		err := e.placeFromFiles(ctx, &found)
		return found, err
	}
	if err := e.connectForExport(ctx, &found); err != nil {
		return found, err
	}
	// A record may hold only what exists in this account and region.
	found.missing = map[string]bool{}
	reads, errs := e.readEach(ctx, found)
	for i, err := range errs {
		if given := found.resources[i]; err == nil {
			err = locate.CheckSamePlace(given.Type, given.Identifier, given.Read, reads[i].Read)
		}
		if cloud.IsNotFound(err) {
			found.missing[found.resources[i].String()] = true
			e.Loader.Events.Warnf("%s is not in %s, so it is left out of the record, and apply would create it",
				found.resources[i], found.place.Region)
		} else if err != nil {
			return found, err
		}
	}
	return found, nil
}

func (e Engine) loadForExport(ctx context.Context, paths []string) (exportable, error) {
	var found exportable
	files, err := e.loadAll(ctx, paths)
	if err != nil {
		return found, err
	}
	const hint = "give it what ccctl list --details -o json prints"
	var findings diag.List
	for _, file := range files {
		if file.Template != nil {
			findings = append(findings, diag.Errorf(file.Template.At, "the file is a template already").WithHint(hint))
		}
		for _, r := range file.Resources {
			id := r.NamedIdentifier()
			if id == "" {
				findings = append(findings, diag.Errorf(r.TypeAt, "the resource has no Identifier").WithHint(hint))
			}
			found.add(export.Resource{Type: r.Type, Identifier: id, Read: r.Properties}, cmp.Or(r.Region, r.ReadIn))
		}
	}
	return found, findings.Err()
}

// placeFromFiles goes by the resources' own ARNs, as a saved listing may be from anywhere and needs no credentials.
func (e Engine) placeFromFiles(ctx context.Context, found *exportable) error {
	region, err := found.region()
	if err != nil {
		return err
	}
	told := export.PlaceOf(found.resources)
	told.Region = cmp.Or(region, told.Region)
	if told.Account == "" || told.Region == "" {
		if err := e.connectForExport(ctx, found); err != nil {
			return err
		}
	}
	found.place = export.Place{
		Partition: cmp.Or(told.Partition, found.place.Partition),
		Region:    cmp.Or(told.Region, found.place.Region),
		Account:   cmp.Or(told.Account, found.place.Account),
	}
	return nil
}
