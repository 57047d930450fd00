package cmd

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
)

type requestsOptions struct {
	statuses, operations []string
	typePattern          string
	limit                int
	noHeaders            bool
}

func newRequests(e *env) *cobra.Command {
	var opts requestsOptions
	c := &cobra.Command{
		Use:   "requests",
		Short: "List recent requests in the account",
		Long: `List the region's Cloud Control requests of the last seven days, newest first,
whoever made them. -o id prints their tokens, for wait and cancel.`,
		Example: `  ccctl requests --limit 10
  ccctl requests --status running -o id
  ccctl requests --status failed --operation create --type 'ec2/*' -o json`,
		Args: takes(0, 0),
		RunE: func(c *cobra.Command, _ []string) error {
			if c.Flags().Changed("limit") && opts.limit < 1 {
				return fail.Invalidf("--limit must be at least 1")
			}
			return runRequests(e, opts)
		},
	}
	f := c.Flags()
	f.StringSliceVar(&opts.statuses, "status", nil,
		"only these `statuses`: running, success, failed, cancelled, or the service's own")
	f.StringSliceVar(&opts.operations, "operation", nil, "only these `operations`: create, update or delete")
	f.StringVar(&opts.typePattern, "type", "", "only this `TYPE`, which may be a glob")
	f.IntVar(&opts.limit, "limit", 0, "print only the newest `N`")
	f.BoolVar(&opts.noHeaders, "no-headers", false, "leave out the table's first line")
	e.serviceFlags(c)
	return c
}

func runRequests(e *env, opts requestsOptions) error {
	filter, err := opts.filter()
	if err != nil {
		return err
	}
	client, err := e.resources()
	if err != nil {
		return err
	}
	requests, err := client.ListRequests(e.ctx, filter)
	if err != nil && len(requests) == 0 {
		return err
	}
	if opts.typePattern != "" {
		requests = slices.DeleteFunc(requests, func(r cloud.Request) bool {
			return !catalog.Match(opts.typePattern, r.Type)
		})
	}
	if opts.limit > 0 {
		requests = requests[:min(opts.limit, len(requests))]
	}
	if len(requests) == 0 {
		e.out.Notef("no requests found in %s in the last seven days", client.Cloud.Region())
	}
	view := e.out.HistoryView(requests)
	if opts.noHeaders {
		view = view.WithoutHeaders()
	}
	printErr := e.out.Print(requests, view)
	if err == nil {
		return printErr
	}
	if cloud.IsFatal(err) {
		return err
	}
	return fail.Errorf(fail.Partial, "%w", err)
}

func (opts requestsOptions) filter() (filter cloud.RequestFilter, err error) {
	for _, word := range opts.operations {
		op := cloud.Operation(strings.ToUpper(word))
		if op != cloud.Create && op != cloud.Update && op != cloud.Delete {
			return filter, fail.Invalidf("--operation takes create, update or delete, not %q", word)
		}
		filter.Operations = append(filter.Operations, op)
	}
	running := cloud.Running().Statuses
	for _, word := range opts.statuses {
		switch status := cloud.Status(strings.ToUpper(strings.ReplaceAll(word, "-", "_"))); {
		case status == "RUNNING":
			filter.Statuses = append(filter.Statuses, running...)
		case status == "CANCELLED" || status == "CANCELED":
			filter.Statuses = append(filter.Statuses, cloud.StatusCancelled)
		case status.Final() || slices.Contains(running, status):
			filter.Statuses = append(filter.Statuses, status)
		default:
			return filter, fail.Invalidf(
				"--status takes running, success, failed, cancelled or a status such as IN_PROGRESS, not %q", word)
		}
	}
	return filter, nil
}
