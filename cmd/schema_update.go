package cmd

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/schema"
	"ccctl/internal/schemasrc"
)

func newSchemaUpdate(e *env) *cobra.Command {
	var from string
	c := &cobra.Command{
		Use:   "update",
		Short: "Fetch today's schemas for the offline commands",
		Long: `Download the schemas that AWS publishes for the region (us-east-1 if none is
set), or take them from --from. It needs no credentials. The new set replaces the
last one in one step, and any failure leaves the last one in place.`,
		Example: `  ccctl schema update --region eu-west-1
  ccctl schema update --from CloudformationSchema.zip`,
		Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			if from == "" && c.Flags().Changed("from") {
				return fail.Invalidf("--from is empty")
			}
			return runSchemaUpdate(e, from)
		},
	}
	c.Flags().StringVar(&from, "from", "", "a `URL, zip or folder` to read in place of AWS's")
	return c
}

func runSchemaUpdate(e *env, source string) error {
	c, err := e.openCatalog(nil)
	if err != nil {
		return err
	}
	if source == "" {
		source, err = publishedSchemas(e)
		if err != nil {
			return err
		}
	}
	set, err := e.readSchemas(source)
	if err != nil {
		return err
	}
	if set.Date.Year() < 2000 { // a zip made with no dates
		set.Date = time.Now()
	}
	saved := catalog.Source{
		Origin: schema.Download, From: schemasrc.PublicName(source),
		Date: set.Date.UTC().Format(time.DateOnly), Types: len(set.Types),
	}
	if err := c.Save(set, saved.From); err != nil {
		return fmt.Errorf("cannot save the schemas: %w", err)
	}
	return e.out.Print(saved, render.View{Human: func() error {
		e.out.Notef("saved %s of %s", diag.Count(saved.Types, "schema"), saved.Date)
		return nil
	}})
}

func publishedSchemas(e *env) (string, error) {
	region, err := cloud.ConfiguredRegion(e.ctx, cloud.Options{Region: e.flags.region, Profile: e.flags.profile})
	if err != nil {
		return "", err
	}
	return schemasrc.PublishedURL(cmp.Or(region, "us-east-1")), nil
}

// readSchemas reads a URL, a zip or a folder, with a progress bar for a download.
func (e *env) readSchemas(source string) (*schemasrc.Set, error) {
	var progress func(done, total int64)
	if schemasrc.IsURL(source) {
		line := e.out.Progress("downloading " + schemasrc.PublicName(source))
		defer line.Clear()
		const mib = 1 << 20
		progress = func(done, total int64) {
			text := fmt.Sprintf("%.1f MiB", float64(done)/mib)
			if total > 0 {
				text = fmt.Sprintf("%s %3d%% of %.1f MiB", render.Bar(done, total), done*100/total, float64(total)/mib)
			}
			line.Update("downloading schemas " + text)
		}
	}
	set, err := schemasrc.Read(e.ctx, source, progress)
	switch {
	case e.ctx.Err() != nil:
		return nil, e.ctx.Err()
	case err == nil:
		return set, nil
	case schemasrc.IsURL(source):
		return nil, errors.New(strings.ReplaceAll(err.Error(), source, schemasrc.PublicName(source)))
	}
	return nil, fail.Invalidf("%w", err)
}
