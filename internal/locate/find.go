package locate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/quirks"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// Finder looks for resources. It is safe for concurrent use.
type Finder struct {
	Client   *resource.Client
	Types    *catalog.Catalog
	Siblings inventory.Siblings
	// FixedRegion means that the user chose the client's region, so no ARN may name another.
	FixedRegion bool
	Purpose     Purpose
}

// Purpose is what a resource is wanted for.
type Purpose int

const (
	// ToWrite refuses every ARN of another account.
	ToWrite Purpose = iota
	// ToRead takes another account's ARN as an identifier if it can be read, as a shared resource's can.
	ToRead
)

// Found is where a resource is.
type Found struct{ Type, Identifier, Region string }

// ByARN finds the resource that has an ARN, among all the types of its service.
func (f Finder) ByARN(ctx context.Context, a ARN) (Found, error) {
	all := candidates(a, f.Types.Names())
	if len(all) == 0 {
		return Found{}, fail.Invalidf("no known type has ARNs of the service %q", a.Service).
			WithHint("give the TYPE before the ARN; ccctl types PATTERN finds it")
	}
	s, err := f.newSearch(ctx, a)
	if err != nil {
		return Found{}, err
	}
	someFit := slices.ContainsFunc(all, func(c candidate) bool { return c.fit > unlike })
	var doubt error // why a likely type could not be ruled out
	allRuledOut := true
	for _, c := range all {
		t, err := f.Types.Load(c.name)
		if err != nil || t.Lacks(schema.Read) {
			continue
		}
		// Something that is attached to the resource, such as its policy, may go by the same ARN.
		s.needs = byForm
		if !allRuledOut || someFit && !c.likely() {
			s.needs = byOwnARN
		}
		if bestProof(t, c) < s.needs {
			continue
		}
		id, err := s.within(ctx, t)
		allRuledOut = allRuledOut && err == nil
		switch {
		case id != "":
			return Found{Type: t.Name, Identifier: id, Region: s.api.Region()}, nil
		case endsEverySearch(ctx, err):
			return Found{}, err
		case c.likely() || !someFit:
			doubt = cmp.Or(doubt, err)
		}
	}
	return Found{}, cmp.Or(doubt, s.notFound("resource"))
}

// bestProof is the most that a read of a type could show, with no TYPE given.
func bestProof(t *schema.Type, c candidate) proof {
	switch {
	case len(ownARNPaths(t)) > 0:
		return byOwnARN
	case c.likely():
		return byValue
	case TakesARN(t) && t.ReadOnly.Has(t.Identifier[0]):
		return byValue
	}
	return disproved
}

func endsEverySearch(ctx context.Context, err error) bool {
	return err != nil && (cloud.IsFatal(err) || cloud.IsRegionWide(err) || ctx.Err() != nil)
}

// ByTypeAndARN finds the resource of a type that an ARN stands for. The ARN may
// itself be the identifier, and is then given back as it is.
func (f Finder) ByTypeAndARN(ctx context.Context, t *schema.Type, a ARN) (Found, error) {
	here := f.Client.Cloud.Region()
	asGiven := Found{Type: t.Name, Identifier: a.String(), Region: here}
	if len(t.Identifier) > 1 && strings.Contains(a.Resource, "|") { // the ARN is only the first part
		return asGiven, nil
	}
	foreign := f.checkAccount(ctx, a)
	if foreign != nil && f.Purpose == ToWrite && !quirks.MayNameAnotherAccount(t.Name) {
		return Found{}, foreign
	}
	isLocal := foreign == nil && (a.Region == "" || a.Region == here)
	if TakesARN(t) && isLocal || len(t.Identifier) == 0 || t.Lacks(schema.Read) {
		return asGiven, nil
	}
	if len(t.Identifier) == 1 {
		r, err := f.Client.Get(ctx, t.Name, a.String())
		if err == nil && a.identifies(t, r) {
			return asGiven, nil
		}
		if endsEverySearch(ctx, err) {
			return Found{}, err
		}
	}
	s, err := f.newSearch(ctx, a)
	if err != nil {
		return Found{}, err
	}
	if identifiedByARN(t) {
		return Found{Type: t.Name, Identifier: a.String(), Region: s.api.Region()}, nil
	}
	id, err := s.within(ctx, t)
	if id == "" {
		return Found{}, cmp.Or(err, s.notFound(t.Name))
	}
	return Found{Type: t.Name, Identifier: id, Region: s.api.Region()}, nil
}

// identifies judges a resource that was read with the ARN as its identifier. A
// handler may heed only the name in it, and answer with another account's namesake.
func (a ARN) identifies(t *schema.Type, r resource.Resource) bool {
	id, _ := t.IdentifierOf(r.Properties)
	own := ownARNs(t, r.Properties)
	return a.is(id) || len(own) == 0 || slices.ContainsFunc(own, a.is)
}

// TakesARN reports whether a type's identifier is itself an ARN.
func TakesARN(t *schema.Type) bool { return identifiedByARN(t) || mayBeARN(t) }

// mayBeARN reports whether a type's identifier is described as an ARN, whatever it is called.
func mayBeARN(t *schema.Type) bool {
	if len(t.Identifier) != 1 {
		return false
	}
	p := t.Identifier[0]
	shape := t.Root().At(p)
	if shape == nil {
		return false
	}
	if IsARN(strings.TrimPrefix(shape.Node.Get("pattern").Scalar(), "^")) {
		return true
	}
	description := shape.Description + " " + spec.For(t.Name).Description(p)
	return t.ReadOnly.Has(p) && len(ownARNPaths(t)) == 0 && spec.Mentions(description, "arn")
}

// newSearch refuses an ARN that the client cannot or must not reach.
func (f Finder) newSearch(ctx context.Context, a ARN) (*search, error) {
	here := f.Client.Cloud.Region()
	if f.FixedRegion && a.Region != "" && a.Region != here {
		return nil, fail.Invalidf("%s is in %s, and this command works in %s", a, a.Region, here).
			WithHint("give --region %s", a.Region)
	}
	if err := f.checkAccount(ctx, a); err != nil {
		return nil, err
	}
	s := &search{Finder: f, arn: a, api: f.Client.Cloud.InRegion(cmp.Or(a.Region, here)), needs: byForm}
	_, s.noAccount = f.Client.Cloud.Identity(ctx)
	if cloud.IsFatal(s.noAccount) {
		return nil, s.noAccount
	}
	return s, nil
}

// checkAccount refuses an ARN that is known not to be of the caller's account.
func (f Finder) checkAccount(ctx context.Context, a ARN) error {
	const awsItself = "aws" // which owns the managed policies
	caller, err := f.Client.Cloud.Identity(ctx)
	known := err == nil
	switch {
	case known && a.Partition != caller.Partition:
		return fail.Invalidf("%s is in the partition %s, and the credentials are for %s",
			a, a.Partition, caller.Partition)
	case known && a.Account != "" && a.Account != awsItself && a.Account != caller.Account:
		return fail.Invalidf("%s is in account %s, and the credentials are for account %s",
			a, a.Account, caller.Account).WithHint("choose that account's credentials with --profile")
	}
	return nil
}

func (s *search) notFound(what string) error {
	err := fail.Errorf(fail.NotFound, "not found: no %s in %s has the ARN %s", what, s.api.Region(), s.arn)
	if s.arn.Region == "" {
		return err.WithHint("the ARN names no region; if the resource is in another, give --region")
	}
	return err
}

// cannotBeListed reports whether a listing's error says only that there is no way to list the type.
func cannotBeListed(err error) bool {
	_, needsModel := errors.AsType[*inventory.NeedsModelError](err)
	return needsModel || isMiss(err)
}

// isMiss reports whether an error says that the thing asked for is not there, or could not be.
func isMiss(err error) bool {
	refusals := []string{cloud.CodeValidation, "InvalidRequest", cloud.CodeUnsupported, cloud.CodeTypeNotFound}
	return cloud.IsNotFound(err) || slices.Contains(refusals, cloud.CodeOf(err))
}
