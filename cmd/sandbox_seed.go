package cmd

import (
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"ccctl/internal/diag"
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
	fileFlag(c, &file, "`file` of resources, or - for standard input")
	_ = c.MarkFlagRequired("file") // fails only for a flag that does not exist
	return c
}

func runSandboxSeed(e *env, file string) error {
	e.flags.sandbox = true
	client, err := e.client() // for the region that --sandbox would use
	if err != nil {
		return err
	}
	eng, err := e.engine("")
	if err != nil {
		return err
	}
	byRegion, err := eng.ReadSeeds(e.ctx, file, client.Region())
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
