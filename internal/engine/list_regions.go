package engine

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/locate"
)

// AllRegions is the word of --regions for the account's enabled regions.
const AllRegions = "all"

// checkRegions reads the words of --regions.
func (e Engine) checkRegions(words []string) ([]string, error) {
	check := cloud.CheckRegion
	if e.CheckRegion != nil {
		check = e.CheckRegion
	}
	var regions []string
	for _, word := range words {
		region := strings.TrimSpace(word)
		if strings.EqualFold(region, AllRegions) && len(words) > 1 {
			return nil, fail.Invalidf("--regions takes either all or the names of regions")
		}
		if strings.EqualFold(region, AllRegions) {
			return []string{AllRegions}, nil
		}
		if err := check(region); err != nil {
			return nil, err
		}
		regions = append(regions, region)
	}
	return diag.Distinct(regions), nil
}

func isAll(regions []string) bool { return slices.Equal(regions, []string{AllRegions}) }

// sources pairs each type with each region.
func (l *Listing) sources(ctx context.Context) ([]inventory.Source, error) {
	client, err := l.engine.Connect()
	if err != nil {
		return nil, err
	}
	own := client.Cloud.Region()
	regions := l.regions
	switch {
	case len(regions) == 0:
		regions = []string{own}
	case isAll(regions):
		regions, err = client.Cloud.EnabledRegions(ctx)
		if err != nil {
			return nil, err
		}
	}
	var sources []inventory.Source
	for i, t := range l.types.all {
		// A global type is still asked for in every region, since some of them, such
		// as buckets, may be listed only where they live. The first to list one shows it.
		global := isAll(l.regions) && locate.IsGlobal(t.Name)
		order := regions
		if global && slices.Contains(regions, own) {
			order = diag.Distinct(append([]string{own}, regions...))
		}
		for _, region := range order {
			api := client.Cloud.InRegion(region)
			sources = append(sources, inventory.Source{API: api, Type: t, Model: l.models[i], Global: global})
		}
	}
	return sources, nil
}
