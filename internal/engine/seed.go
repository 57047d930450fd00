package engine

import (
	"cmp"
	"context"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/manifest"
	"ccctl/internal/sandbox"
)

// ReadSeeds returns a file's resources by region, with their scalars typed by the schema.
func (e Engine) ReadSeeds(ctx context.Context, file, usualRegion string) (map[string][]sandbox.Resource, error) {
	docs, err := e.Loader.Documents(ctx, file)
	if err != nil {
		return nil, err
	}
	byRegion := map[string][]sandbox.Resource{}
	for _, doc := range docs {
		m, problems := manifest.Read(doc, nil)
		if m.Shape == manifest.Template {
			problems = append(problems, diag.Errorf(doc.At, "a template cannot be seeded").
				WithHint("use ccctl apply --sandbox"))
		}
		if err := problems.Err(); err != nil {
			doc.Hide() // its secrets are not where a schema would say
			return nil, err
		}
		for _, r := range m.Resources {
			t, err := e.Loader.Types.Get(ctx, r.Type, catalog.Cached)
			if err != nil {
				return nil, err
			}
			region := cmp.Or(r.Region, usualRegion)
			t.HideSecrets(r.Properties)
			properties, problems := t.Root().Conform(r.Properties, nil)
			if err := cmp.Or(problems.Err(), cloud.CheckRegion(region)); err != nil {
				return nil, err
			}
			byRegion[region] = append(byRegion[region],
				sandbox.Resource{Type: t.Name, Identifier: r.Identifier, Properties: properties})
		}
	}
	return byRegion, nil
}
