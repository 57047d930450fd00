package cmd

import (
	"cmp"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/manifest"
	"ccctl/internal/sandbox"
)

func newSandboxSeed(e *env) *cobra.Command {
	var file string
	c := &cobra.Command{
		Use:   "seed -f FILE",
		Short: "Put resources straight into the sandbox",
		Long: `Put resources straight into the sandbox, as if someone else had made or changed
them. The file holds what get or list --details prints. Nothing is validated, so
it may have read-only values and aws: tags, and a resource that exists is
replaced. One with no Identifier gets generated values, as in a create.`,
		Example: `  ccctl list logs/loggroup --details -o json > groups.json
  ccctl sandbox seed -f groups.json`,
		Args: takes(0, 0),
		RunE: func(*cobra.Command, []string) error { return runSandboxSeed(e, file) },
	}
	c.Flags().VarP((*oneValue)(&file), "file", "f", "`file` of resources, or - for standard input")
	_ = c.MarkFlagRequired("file") // fails only for a flag that does not exist
	return c
}

func runSandboxSeed(e *env, file string) error {
	e.flags.sandbox = true
	client, err := e.client() // for the region that --sandbox would use
	if err != nil {
		return err
	}
	byRegion, err := e.readSeeds(file, client.Region())
	if err != nil {
		return err
	}
	server, err := e.localSandbox()
	if err != nil {
		return err
	}
	for _, region := range slices.Sorted(maps.Keys(byRegion)) {
		if err := server.Seed(region, byRegion[region]...); err != nil {
			return err
		}
		e.out.Notef("put %s in the sandbox, %s", diag.Count(len(byRegion[region]), "resource"), region)
	}
	return nil
}

// readSeeds returns a file's resources by region, with their scalars typed by the schema.
func (e *env) readSeeds(file, usualRegion string) (map[string][]sandbox.Resource, error) {
	docs, err := e.files.Documents(e.ctx, file)
	if err != nil {
		return nil, err
	}
	byRegion := map[string][]sandbox.Resource{}
	for _, doc := range docs {
		m, problems := manifest.Read(doc, nil)
		if m.Shape == manifest.Template {
			problems = append(problems, diag.Errorf(doc.At, "a template cannot be seeded").WithHint("use ccctl apply --sandbox"))
		}
		if err := problems.Err(); err != nil {
			return nil, err
		}
		for _, r := range m.Resources {
			t, err := e.schema(r.Type, catalog.Cached)
			if err != nil {
				return nil, err
			}
			region := cmp.Or(r.Region, usualRegion)
			t.HideSecrets(r.Properties)
			properties, problems := t.Root().Conform(r.Properties, nil)
			if err := cmp.Or(problems.Err(), cloud.CheckRegion(region)); err != nil {
				return nil, err
			}
			byRegion[region] = append(byRegion[region], sandbox.Resource{Type: t.Name, Identifier: r.Identifier, Properties: properties})
		}
	}
	return byRegion, nil
}
