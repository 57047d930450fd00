package engine

import (
	"context"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/fail"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
)

// DeletionsOf checks the targets of a delete, so that one which was not found stops it before any write.
func (e Engine) DeletionsOf(
	ctx context.Context, targets []Target, opts resource.DeleteOptions,
) ([]resource.Deletion, error) {
	var deletions []resource.Deletion
	var findings diag.List
	checked := map[string]bool{}
	for _, target := range targets {
		if opts.IgnoreNotFound && fail.KindOf(target.Err) == fail.NotFound {
			e.Loader.Events.Notef("%s was not there", target.Identifier)
			continue
		}
		if target.Err != nil {
			return nil, target.Err
		}
		t, err := e.Loader.Types.Get(ctx, target.Type, catalog.Available)
		if err != nil {
			return nil, err
		}
		if !checked[t.Name] {
			checked[t.Name] = true
			findings = append(findings, t.MissingHandlers(diag.Range{}, schema.Delete)...)
		}
		deletions = append(deletions, resource.Deletion{Type: t, Identifier: target.Identifier, Region: target.Region})
	}
	return deletions, e.Loader.Events.Report(findings)
}

// Identifiers checks identifiers, and gives each once. One that is "-" stands for the lines of standard input.
func (e Engine) Identifiers(ctx context.Context, args []string) ([]string, error) {
	var ids []string
	for _, arg := range diag.Distinct(args) {
		if arg != source.Stdin {
			ids = append(ids, arg)
			continue
		}
		lines, err := e.Loader.Files.ReadLines(ctx, arg)
		if err != nil {
			return nil, err
		}
		ids = append(ids, lines...)
	}
	for _, id := range ids {
		if err := cloud.CheckIdentifier(id); err != nil {
			return nil, err
		}
	}
	return diag.Distinct(ids), nil
}
