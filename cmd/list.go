package cmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

type listOptions struct {
	details, noHeaders            bool
	model, tags, regions, columns []string
	limit                         int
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

If part of the listing cannot be read, the rest is printed and the exit code is 8.`,
		Example: `  ccctl list logs/loggroup
  ccctl list logs/loggroup --details --columns Identifier,RetentionInDays,Tags.env
  ccctl list apigateway/stage --model RestApiId=a1b2c3d4e5
  ccctl list s3/bucket --tag env=prod -o id
  ccctl list 'AWS::EC2::*' --regions us-east-1,eu-west-1 -o jsonl`,
		Args: takes(1, -1),
	}
	f := c.Flags()
	f.BoolVar(&opts.details, "details", false, "read each resource in full")
	f.StringArrayVar(&opts.model, "model", nil, "`KEY=VALUE` of the list model, such as the parent's identifier")
	f.StringArrayVar(&opts.tags, "tag", nil, "only resources with this `KEY=VALUE` tag, or with this KEY; reads each")
	f.StringSliceVar(&opts.regions, "regions", nil, "list in each of these `regions`")
	f.IntVar(&opts.limit, "limit", 0, "stop after `N` resources")
	f.StringSliceVar(&opts.columns, "columns", nil, "the table's `columns`: Identifier, Type, Region or any PATH")
	f.BoolVar(&opts.noHeaders, "no-headers", false, "leave out the table's first line")
	e.serviceFlags(c)
	c.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case f.Changed("limit") && opts.limit < 1:
			return fail.Invalidf("--limit must be at least 1")
		case f.Changed("regions") && len(opts.regions) == 0:
			return fail.Invalidf("--regions is empty")
		}
		return runList(e, opts, args)
	}
	return c
}

func runList(e *env, opts listOptions, args []string) error {
	q := inventory.Query{Siblings: e.siblings(), Details: opts.details, Limit: opts.limit, Concurrency: e.flags.concurrency}
	var err error
	if q.Tags, err = parseTags(opts.tags); err != nil {
		return err
	}
	if err := e.chooseRegions(&opts); err != nil {
		return err
	}
	selection, err := e.selectTypes(args)
	if err != nil {
		return err
	}
	columns, err := e.listColumns(opts, selection)
	if err != nil {
		return err
	}
	if q.Sources, err = e.listSources(opts, selection, q.Siblings); err != nil {
		return err
	}
	var resources []resource.Resource
	report, err := e.runInventory(q, len(opts.regions) > 0, func(r resource.Resource) error {
		if e.out.Streams() {
			return e.out.Item(r, render.View{})
		}
		resources = append(resources, r)
		return nil
	})
	ending := judgeListing(report, selection, len(opts.regions) > 0)
	if !e.out.Streams() && (len(resources) > 0 || err == nil && ending.only == nil) {
		view := render.View{Table: func() render.Table {
			if opts.details && len(opts.columns) == 0 && len(selection.types) == 1 {
				columns = withDetailColumns(columns, selection.types[0], resources)
			}
			return e.listTable(resources, columns, opts)
		}}
		if opts.noHeaders {
			view = withoutHeaders(view)
		}
		if printErr := e.out.Print(resources, view); err == nil {
			err = printErr
		}
	}
	if errors.Is(err, render.ErrClosedPipe) {
		return nil
	}
	return e.endListing(ending, err)
}

// runInventory runs a query with a running count.
func (e *env) runInventory(q inventory.Query, withRegion bool, emit func(resource.Resource) error) (inventory.Report, error) {
	verb := "listed"
	if q.Details || len(q.Tags) > 0 {
		verb = "read"
	}
	line := e.out.Activity("listing")
	defer line.Clear()
	count := "read 0 resources"
	q.Progress = func(seen int) {
		count = verb + " " + diag.Count(seen, "resource")
		line.Update(count)
	}
	q.Under = func(s inventory.Source, parent *schema.Type, n int) {
		if n > 0 || len(q.Sources) == 1 {
			e.out.Notef("listing %s under each %s (%d found); --model names one", sourceName(s, withRegion), parent.Name, n)
		}
	}
	report, err := inventory.Run(e.ctx, q, func(item inventory.Item) error {
		r := resource.Resource{Type: item.Type.Name, Identifier: item.Identifier, Properties: item.Properties}
		if withRegion {
			r.Region = item.API.Region()
		}
		return emit(r)
	})
	if err == nil && verb == "read" && slices.ContainsFunc(report.Outcomes, func(o inventory.Outcome) bool { return o.Listed > 0 }) {
		line.Done(count)
	}
	return report, err
}

func parseTags(words []string) ([]inventory.Tag, error) {
	var tags []inventory.Tag
	for _, word := range words {
		key, value, hasValue := strings.Cut(word, "=")
		if key == "" {
			return nil, fail.Invalidf("--tag takes KEY=VALUE or KEY, not %q", word)
		}
		tags = append(tags, inventory.Tag{Key: key, Value: value, AnyValue: !hasValue})
	}
	return tags, nil
}

// chooseRegions checks --regions, whose first stands in when no region is set.
func (e *env) chooseRegions(opts *listOptions) error {
	for i, region := range opts.regions {
		opts.regions[i] = strings.TrimSpace(region)
		if err := cloud.CheckRegion(opts.regions[i]); err != nil {
			return err
		}
	}
	if opts.regions = diag.Distinct(opts.regions); len(opts.regions) > 0 && e.flags.region == "" {
		e.flags.region = opts.regions[0]
	}
	return nil
}

// listSources pairs each type with each region. A type that was asked for by
// name is refused here, before any call, if it needs keys that cannot be found.
func (e *env) listSources(opts listOptions, s selection, siblings inventory.Siblings) ([]inventory.Source, error) {
	models, err := listModels(opts.model, s.types)
	if err != nil {
		return nil, err
	}
	for i, t := range s.types {
		if s.named[t.Name] {
			if _, err := inventory.FindParent(t, models[i].Keys(), siblings); err != nil {
				return nil, explainListing(err)
			}
		}
	}
	client, err := e.client()
	if err != nil {
		return nil, err
	}
	regions := opts.regions
	if len(regions) == 0 {
		regions = []string{client.Region()}
	}
	var sources []inventory.Source
	for i, t := range s.types {
		for _, region := range regions {
			sources = append(sources, inventory.Source{API: client.InRegion(region), Type: t, Model: models[i]})
		}
	}
	return sources, nil
}

func sourceName(s inventory.Source, withRegion bool) string {
	if withRegion {
		return fmt.Sprintf("%s in %s", s.Type.Name, s.API.Region())
	}
	return s.Type.Name
}
