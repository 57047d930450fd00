package locate

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/inventory"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// search looks for one ARN in one region.
type search struct {
	Finder
	arn ARN
	api *cloud.Client
	// needs is the weakest proof that counts.
	needs proof
	// noAccount is why the caller's account is not known, if it is not.
	noAccount error
}

// within returns the identifier of the resource of a type that has the ARN. With
// no identifier and no error there is none; an error says why that is not known.
func (s *search) within(ctx context.Context, t *schema.Type) (string, error) {
	var doubt error
	for _, guess := range s.arn.guesses(t) {
		id, err := s.try(ctx, t, guess)
		if id != "" || endsEverySearch(ctx, err) {
			return id, err
		}
		doubt = cmp.Or(doubt, err)
	}
	if identifiedByARN(t) || t.Lacks(schema.List) {
		return "", doubt
	}
	listed, listErr := s.list(ctx, t)
	id, err := s.among(ctx, t, listed)
	switch {
	case id != "" || err != nil:
		return id, err
	case listErr != nil && !cannotBeListed(listErr):
		return "", cmp.Or(doubt, listErr)
	}
	return "", doubt // a listing may leave resources out, so it does not settle a read that failed
}

// try reads a resource, and returns its identifier if it has the ARN.
func (s *search) try(ctx context.Context, t *schema.Type, id string) (string, error) {
	r, err := s.read(ctx, t, id)
	if err != nil || r.Properties == nil {
		return "", err
	}
	return s.judge(t, r)
}

// read gives a resource with no properties if there is none.
func (s *search) read(ctx context.Context, t *schema.Type, id string) (resource.Resource, error) {
	r, err := s.api.Get(ctx, t.Name, id)
	if isMiss(err) {
		return resource.Resource{}, nil
	}
	if err != nil {
		return resource.Resource{}, err
	}
	return resource.Parse(r)
}

func (s *search) judge(t *schema.Type, r resource.Resource) (string, error) {
	proof := s.arn.prove(t, r)
	switch {
	case proof < s.needs:
		return "", nil
	case proof == byForm && s.noAccount != nil && s.arn.Account != "":
		return "", fmt.Errorf("cannot tell whether %s is in this account: %w", s.arn, s.noAccount)
	}
	return r.Identifier, nil
}

// list gives a type's resources as they are listed, and the first failure.
func (s *search) list(ctx context.Context, t *schema.Type) ([]resource.Resource, error) {
	return s.listAll(ctx, inventory.Query{Sources: []inventory.Source{{API: s.api, Type: t}}})
}

func (f Finder) listAll(ctx context.Context, q inventory.Query) ([]resource.Resource, error) {
	q.Siblings = f.Siblings
	q.Concurrency = f.Client.Concurrency
	var all []resource.Resource
	report, err := inventory.Run(ctx, q, func(item inventory.Item) error {
		r := resource.Resource{Type: item.Type.Name, Identifier: item.Identifier, Properties: item.Properties}
		all = append(all, r)
		return nil
	})
	if failures := report.Outcomes[0].Errors; err == nil && len(failures) > 0 {
		err = failures[0]
	}
	return all, err
}

// among looks through a listing, and reads as few of its resources as it can.
func (s *search) among(ctx context.Context, t *schema.Type, listed []resource.Resource) (string, error) {
	var mentioned, others []string
	for _, r := range listed {
		own := ownARNs(t, r.Properties)
		switch {
		case len(own) > 0 && !slices.ContainsFunc(own, s.arn.is):
		case len(own) > 0 || s.arn.mentions(t, r.Identifier):
			mentioned = append(mentioned, r.Identifier)
		default:
			others = append(others, r.Identifier)
		}
	}
	id, doubt := s.tryAll(ctx, t, mentioned)
	if id != "" || len(others) == 0 {
		return id, doubt
	}
	// One resource shows whether the type's ARNs hold something other than the identifier.
	sample, err := s.read(ctx, t, others[0])
	if err == nil && sample.Properties != nil && !hasOpaqueARN(t, sample) {
		id, err = s.judge(t, sample)
	} else {
		id, err = s.tryAll(ctx, t, others)
	}
	if id != "" {
		return id, nil
	}
	return "", cmp.Or(doubt, err)
}

// tryAll reads resources side by side, and returns the only one that has the ARN.
func (s *search) tryAll(ctx context.Context, t *schema.Type, ids []string) (string, error) {
	found := make([]string, len(ids))
	errs := batch.All(len(ids), s.Client.Concurrency, func(i int) (err error) {
		found[i], err = s.try(ctx, t, ids[i])
		return err
	})
	found = slices.DeleteFunc(found, func(id string) bool { return id == "" })
	switch len(found) {
	case 0:
		return "", cmp.Or(errs...)
	case 1:
		return found[0], nil
	}
	return "", ambiguous(t, "the ARN "+s.arn.String(), found)
}

// mentions reports whether the ARN holds the last word of some part of an identifier.
func (a ARN) mentions(t *schema.Type, id string) bool {
	return slices.ContainsFunc(lastWords(t, id), func(word string) bool {
		return strings.Contains(strings.ToLower(a.Resource), word)
	})
}

// hasOpaqueARN reports whether a resource holds an ARN that its identifier is no word of.
func hasOpaqueARN(t *schema.Type, r resource.Resource) bool {
	arns := ownARNs(t, r.Properties)
	if len(arns) == 0 {
		arns = slices.DeleteFunc(generatedTexts(t, r.Properties), func(text string) bool { return !IsARN(text) })
	}
	return slices.ContainsFunc(arns, func(text string) bool {
		a, _ := ParseARN(strings.ToLower(text)) // a malformed one has no words
		return !slices.ContainsFunc(lastWords(t, r.Identifier), func(word string) bool {
			return slices.Contains(a.words(), word)
		})
	})
}

func lastWords(t *schema.Type, id string) []string {
	var last []string
	for _, part := range identifierParts(t, strings.ToLower(id)) {
		if words := wordsOf(part); len(words) > 0 {
			last = append(last, words[len(words)-1])
		}
	}
	return last
}
