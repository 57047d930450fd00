package locate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/schema"
)

// Names holds the identifiers of a type's resources, by each name that they have.
type Names struct {
	t      *schema.Type
	region string
	ids    map[string][]string
}

// ReadNames reads every resource of a type. It fails if any cannot be read, since that one may share a name.
func (f Finder) ReadNames(ctx context.Context, t *schema.Type) (Names, error) {
	api := f.Client.Cloud
	all, err := f.listAll(ctx, inventory.Query{Sources: []inventory.Source{{API: api, Type: t}}, Details: true})
	if needs, ok := errors.AsType[*inventory.NeedsModelError](err); ok {
		return Names{}, fail.Invalidf("cannot search by name: %w", err).
			WithHint("find the identifier with a listing such as: %s %s",
				f.Client.Target.Command("list", t.Name), needs.Flags())
	}
	if err != nil {
		return Names{}, fmt.Errorf("cannot search by name: %w", err)
	}
	names := Names{t: t, region: api.Region(), ids: map[string][]string{}}
	namesOf := inventory.NameReader(t)
	for _, r := range all {
		for _, name := range namesOf(r) {
			if !slices.Contains(names.ids[name], r.Identifier) {
				names.ids[name] = append(names.ids[name], r.Identifier)
			}
		}
	}
	return names, nil
}

// Find returns the only resource that has a name.
func (n Names) Find(name string) (Found, error) {
	switch ids := n.ids[name]; len(ids) {
	case 0:
		return Found{}, fail.Errorf(fail.NotFound, "not found: no %s in %s has the name or Name tag %q",
			n.t.Name, n.region, name)
	case 1:
		return Found{Type: n.t.Name, Identifier: ids[0], Region: n.region}, nil
	default:
		return Found{}, ambiguous(n.t, fmt.Sprintf("the name %q", name), ids)
	}
}

func ambiguous(t *schema.Type, what string, ids []string) error {
	return fail.Invalidf("%d resources of type %s have %s:\n%s", len(ids), t.Name, what, strings.Join(ids, "\n")).
		WithHint("give one of these identifiers instead")
}
