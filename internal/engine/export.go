package engine

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"

	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/export"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// Export is the arguments of export.
type Export struct {
	// The resources are those in Files, if there are any, and else those of Selection.
	Files     []string
	Selection Selection
	// Out has the template's File, or none if it is to be printed.
	Out            record.Location
	IncludeManaged bool
}

// ExportTemplate makes a template of live resources. If some could not be read,
// it is of the rest, and comes with an error of kind fail.Partial.
func (e Engine) ExportTemplate(ctx context.Context, args Export) (*document.Node, error) {
	if _, err := args.Out.Store(); err != nil { // for a name that no deployment can have
		return nil, err
	}
	found, err := e.findForExport(ctx, args)
	if err != nil {
		return nil, err
	}
	result := e.buildTemplate(ctx, found, args, args.Out.Name)
	if len(result.Resources) == 0 {
		e.Loader.Events.Warnf("there is nothing to export")
	}
	return result.Template, cmp.Or(ctx.Err(), found.partial)
}

// ExportFile is ExportTemplate into a new file, in the form that encode gives, with a new record beside it.
func (e Engine) ExportFile(ctx context.Context, args Export, encode func(*document.Node) string) error {
	path := args.Out.File
	if _, err := os.Lstat(path); err == nil {
		return cannotCreate(path, fs.ErrExist)
	}
	rec, err := deploy.OpenNewRecord(args.Out)
	if err != nil {
		return err
	}
	defer rec.Close()
	found, err := e.findForExport(ctx, args)
	if err != nil {
		return err
	}
	result := e.buildTemplate(ctx, found, args, rec.Name())
	if err := ctx.Err(); err != nil {
		return err
	}
	if len(result.Resources) == 0 {
		nothing := fail.Errorf(fail.NotFound, "there is nothing to export, so no file was written")
		return cmp.Or[error](found.partial, nothing)
	}
	if err := createFile(path, encode(result.Template)); err != nil {
		return cannotCreate(path, err)
	}
	existing := slices.DeleteFunc(slices.Clone(result.Resources), func(r export.Exported) bool {
		return found.missing[r.String()]
	})
	if err := rec.Save(ctx, found.client, existing); err != nil {
		os.Remove(path) // applied without its record, it would make everything a second time
		return err
	}
	beside := "the record " + rec.Location()
	if len(existing) == 0 {
		beside = "no record"
	}
	e.Loader.Events.Notef("exported %s to %s, with %s", diag.Count(len(result.Resources), "resource"), path, beside)
	return found.partial
}

func (e Engine) buildTemplate(ctx context.Context, found exportable, args Export, deployment string) export.Result {
	opts := export.Options{
		Place: found.place, Name: deployment,
		IncludeManaged: args.IncludeManaged, KeepCredentials: e.Loader.ShowSecrets,
	}
	result := export.Build(found.resources, opts)
	if len(result.Wanted) > 0 && len(args.Files) == 0 {
		opts.Spares = e.listSpares(ctx, result.Wanted, found)
		result = export.Build(found.resources, opts)
	}
	for _, note := range result.Notes {
		e.Loader.Events.Notef("%s", note)
	}
	for _, warning := range result.Warnings {
		e.Loader.Events.Warnf("%s", warning)
	}
	return result
}

// listSpares does without what it cannot list: the template then warns of the cycle.
func (e Engine) listSpares(ctx context.Context, typeNames []string, found exportable) []export.Resource {
	var spares []export.Resource
	for _, name := range typeNames {
		t, err := e.Loader.Types.Get(ctx, name, e.Loader.Freshness)
		if err != nil || t.Lacks(schema.List) {
			continue
		}
		listed, err := e.Select(ctx, Selection{Types: []string{name}, Regions: found.regions, Details: true})
		if err != nil {
			e.Loader.Events.Warnf("cannot list %s\n%v", name, err)
			continue
		}
		for _, r := range listed {
			spares = append(spares, export.Resource{Type: t, Identifier: r.Identifier, Read: r.Properties})
		}
	}
	return spares
}

// createFile leaves either the whole text or no file.
func createFile(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.WriteString(text)
	err = cmp.Or(err, f.Close())
	if err != nil {
		os.Remove(path)
	}
	return err
}

func cannotCreate(path string, err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fail.Invalidf("%s already exists, and export overwrites nothing", path).WithHint("name another file")
	}
	return fail.Invalidf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
}
