package engine

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// Named is the arguments that name resources.
type Named struct {
	// Type is the command line's TYPE. Without it every ID must be an ARN.
	Type string
	// IDs are identifiers, ARNs, or with ByName names.
	IDs    []string
	ByName bool
	// FixedRegion means that --region was given.
	FixedRegion bool
	Purpose     locate.Purpose
}

// SplitNamed reads TYPE ID..., where TYPE may be left out before ARNs, or before "-" for ARNs on standard input.
func SplitNamed(args []string) Named {
	if len(args) == 0 || locate.IsARN(args[0]) || args[0] == source.Stdin {
		return Named{IDs: args}
	}
	return Named{Type: args[0], IDs: args[1:]}
}

// DefaultRegion is a region to start from when the user has set none: that of the first ARN, or "".
func (n Named) DefaultRegion() string {
	for _, id := range n.IDs {
		if a, isARN := locate.AsARN(id); isARN {
			return cmp.Or(a.Region, cloud.HomeRegion(a.Partition))
		}
	}
	return ""
}

// Target is what one ID stands for.
type Target struct {
	// Type is as the user wrote it, if the ID needed no search.
	Type       string
	Identifier string
	// Region is "" for the client's own.
	Region string
	// MayBeName means that the ID was taken as an identifier, with no search.
	MayBeName bool
	// Err says why the resource was not found. Identifier is then the ID as it was given.
	Err error
}

// Find gives a target for each resource that is named, once. A plain identifier costs no
// call. The error is one that no command could go on after, such as another account's ARN.
func (e Engine) Find(ctx context.Context, n Named) ([]Target, error) {
	targets := make([]Target, len(n.IDs))
	for i, id := range n.IDs {
		targets[i] = Target{Type: n.Type, Identifier: id, MayBeName: n.mayBeName(id)}
	}
	if err := n.check(); err != nil {
		return nil, err
	}
	if len(n.IDs) == 0 && n.Type != "" { // empty input must not hide a misspelt type
		_, err := e.Loader.Types.ExactName(ctx, n.Type)
		return nil, err
	}
	if !n.ByName && !slices.ContainsFunc(n.IDs, locate.IsARN) {
		return targets, nil
	}
	defer e.Loader.Events.Start(&event.Task{Action: "search"})()
	client, search, err := e.searchFor(ctx, n)
	if err != nil {
		return nil, err
	}
	errs := batch.All(len(targets), e.Loader.Concurrency, func(i int) error {
		found, err := search(n.IDs[i])
		if err != nil {
			return err
		}
		targets[i] = Target{Type: found.Type, Identifier: found.Identifier}
		if found.Region != client.Cloud.Region() {
			targets[i].Region = found.Region
		}
		return nil
	})
	var distinct []Target
	seen := map[Target]bool{}
	for i, target := range targets {
		if fail.KindOf(errs[i]) == fail.Invalid || cloud.IsFatal(errs[i]) {
			return nil, errs[i]
		}
		if !seen[target] {
			seen[target] = true
			target.Err = errs[i]
			distinct = append(distinct, target)
		}
	}
	return distinct, ctx.Err()
}

func (n Named) check() error {
	if n.Type != "" {
		return nil
	}
	if n.ByName {
		return fail.Invalidf("--by-name needs a TYPE and a name")
	}
	for _, id := range n.IDs {
		if !locate.IsARN(id) {
			return fail.Invalidf("%q is not an ARN, so it needs a TYPE before it", id)
		}
		if _, err := locate.ParseARN(id); err != nil {
			return err
		}
	}
	return nil
}

// searchFor returns what looks for each of the IDs.
func (e Engine) searchFor(
	ctx context.Context, n Named,
) (*resource.Client, func(id string) (locate.Found, error), error) {
	client, err := e.Connect()
	if err != nil {
		return nil, nil, err
	}
	finder := locate.Finder{
		Client: client, Types: e.Loader.Types, Siblings: e.siblings(), FixedRegion: n.FixedRegion, Purpose: n.Purpose,
	}
	if n.Type == "" {
		return client, func(id string) (locate.Found, error) {
			a, _ := locate.ParseARN(id) // it has been checked
			return finder.ByARN(ctx, a)
		}, nil
	}
	t, err := e.Loader.Types.Get(ctx, n.Type, catalog.Available)
	if err != nil {
		return nil, nil, err
	}
	if n.ByName {
		names, err := finder.ReadNames(ctx, t)
		return client, names.Find, err
	}
	return client, func(id string) (locate.Found, error) {
		a, isARN := locate.AsARN(id)
		if !isARN {
			return locate.Found{Type: t.Name, Identifier: id}, nil
		}
		return finder.ByTypeAndARN(ctx, t, a)
	}, nil
}

const byNameHint = "to find a resource by its name or its Name tag, add --by-name"

// ByNameHint points from a plain identifier that was not found to --by-name. It is "" if that could not help.
func (n Named) ByNameHint() string {
	if !slices.ContainsFunc(n.IDs, n.mayBeName) {
		return ""
	}
	return byNameHint
}

func (n Named) mayBeName(id string) bool {
	return !n.ByName && !locate.IsARN(id) && !strings.HasPrefix(id, "{")
}
