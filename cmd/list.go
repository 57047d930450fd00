package cmd

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/engine"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/resource"
)

type listOptions struct {
	selection engine.Selection
	columns   []string
	noHeaders bool
}

func newList(e *env) *cobra.Command {
	var opts listOptions
	c := &cobra.Command{
		Use:     "list TYPE...",
		Aliases: []string{"ls"},
		Short:   "List resources, of one type or of many",
		Long: `List every page of each type. TYPE may be a glob. A listing may hold little more
than identifiers; --details reads each resource. A type that is listed under a
parent is listed under every parent, unless --model names one.

If part of a listing cannot be read, the rest is printed and the exit code is 8.`,
		Example: `  ccctl list logs/loggroup
  ccctl list logs/loggroup --details --columns Identifier,RetentionInDays,Tags.env
  ccctl list apigateway/stage --model RestApiId=a1b2c3d4e5
  ccctl list buckets -l 'env=prod,team!=web' -o id
  ccctl list queues --regions all --sort-by QueueName -o csv
  ccctl list 'AWS::EC2::*' --regions us-east-1,eu-west-1 -o jsonl`,
		Args: takes(1, -1),
	}
	opts.add(c)
	e.serviceFlags(c)
	c.RunE = func(_ *cobra.Command, args []string) error { return runList(e, c, opts, args) }
	return c
}

func (o *listOptions) add(c *cobra.Command) {
	selectionFlags(c, &o.selection)
	f := c.Flags()
	f.BoolVar(&o.selection.Details, "details", false, "read each resource in full")
	f.IntVar(&o.selection.Limit, "limit", 0, "stop after `N` resources")
	f.StringSliceVar(&o.columns, "columns", nil, "the table's `columns`: Identifier, Type, Region or any PATH")
	f.Var((*oneValue)(&o.selection.SortBy), "sort-by", "sort by Identifier, Type, Region, Name or any `PATH`")
	f.BoolVar(&o.noHeaders, "no-headers", false, "leave out the table's first line")
}

// selectionFlags adds the flags that pick resources.
func selectionFlags(c *cobra.Command, s *engine.Selection) {
	f := c.Flags()
	f.StringArrayVar(&s.Model, "model", nil, "`KEY=VALUE` of the list model, such as the parent's identifier")
	f.StringArrayVar(&s.Tags, "tag", nil, "only resources with this `KEY=VALUE` tag, or with this KEY; reads each")
	f.StringArrayVarP(&s.Selectors, "selector", "l", nil,
		"only resources whose tags match a `selector` such as env=prod,team!=web; reads each")
	f.StringSliceVar(&s.Regions, "regions", nil, "list in each of these `regions`, or in all that are enabled")
}

// selectingEngine is the engine for a selection, whose first region stands in for --region.
func (e *env) selectingEngine(s engine.Selection) (engine.Engine, error) {
	if s.Regions != nil && len(s.Regions) == 0 {
		return engine.Engine{}, fail.Invalidf("--regions is empty")
	}
	switch {
	case len(s.Regions) == 0:
	case strings.EqualFold(strings.TrimSpace(s.Regions[0]), engine.AllRegions):
		e.defaultRegion = cloud.HomeRegion("aws")
	case e.flags.region == "":
		e.flags.region = strings.TrimSpace(s.Regions[0])
	}
	return e.engine("")
}

func runList(e *env, c *cobra.Command, opts listOptions, types []string) error {
	if c.Flags().Changed("limit") && opts.selection.Limit < 1 {
		return fail.Invalidf("--limit must be at least 1")
	}
	opts.selection.Types = types
	eng, err := e.selectingEngine(opts.selection)
	if err != nil {
		return err
	}
	listing, err := eng.PlanList(e.ctx, opts.selection)
	if err != nil {
		return err
	}
	table, err := e.out.NewListTable(render.ListOptions{
		Types: listing.Types(), Columns: opts.columns,
		ShowRegion: listing.ByRegion(), ShowType: listing.OfManyTypes(),
		Read: listing.Reads(),
	})
	if err != nil {
		return err
	}
	if listing.SpansRegions() {
		e.out.WarnIfRegionsAreLost()
	}
	check := e.out.NewQueryCheck(listing.Types())
	var resources []resource.Resource
	var printErr error
	ending := listing.Run(e.ctx, func(r resource.Resource) error {
		check.See(r)
		e.setReadIn(&r)
		if e.out.Streams() {
			printErr = e.out.Item(r, render.View{})
		} else {
			resources = append(resources, r)
		}
		return printErr
	})
	if errors.Is(printErr, render.ErrClosedPipe) { // nobody reads any more
		return nil
	}
	if !listing.Reads() {
		check.Warn()
	}
	if e.out.Streams() || len(resources) == 0 && ending.Failed() {
		return ending.Report()
	}
	view := table.View(resources)
	if opts.noHeaders {
		view = view.WithoutHeaders()
	}
	if err := e.out.Print(resources, view); err != nil {
		return ending.Stop(err)
	}
	return ending.Report()
}
