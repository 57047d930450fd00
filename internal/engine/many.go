package engine

import (
	"context"
	"errors"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/deploy"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/source"
)

// loadAll loads files and folders, and gives the faults of them all together.
func (e Engine) loadAll(ctx context.Context, paths []string) ([]source.File, error) {
	if slices.Contains(paths, "") { // as an unset variable gives
		return nil, fail.Invalidf("the value of -f is empty")
	}
	parsed, err := e.Loader.ParseAll(ctx, paths)
	if err != nil {
		return nil, err
	}
	var files []source.File
	var faults diag.List
	for _, p := range parsed {
		file, err := e.Loader.LoadParsed(ctx, p)
		findings, invalid := errors.AsType[diag.List](err)
		if err != nil && !invalid {
			return nil, err
		}
		files = append(files, file)
		faults = append(faults, findings...)
	}
	return files, faults.Err()
}

// optionsForEach gives each file its own record. Where there is a template, the parameters are for the templates.
func optionsForEach(files []source.File, opts deploy.Options) []deploy.Options {
	hasTemplate := slices.ContainsFunc(files, func(f source.File) bool { return f.Template != nil })
	opts.OneOfSeveral = len(files) > 1
	opts.Location.Folders = &record.Folders{}
	opts.SetItems = deploy.NewSetItems(files, opts.Location)
	for _, file := range files {
		opts.Parameters.Shared = append(opts.Parameters.Shared, file.Template.Get("Parameters").Keys()...)
	}
	each := make([]deploy.Options, len(files))
	for i, file := range files {
		each[i] = opts
		each[i].Location.File = file.Path
		if hasTemplate && file.Template == nil {
			each[i].Parameters = source.Parameters{}
		}
	}
	return each
}

// planSet checks every file and locks its record, and then plans them all.
func (e Engine) planSet(ctx context.Context, files []source.File, opts deploy.Options) (deploy.Set, error) {
	if len(files) > 1 && (opts.Location.State != "" || len(opts.Adopt)+len(opts.Forget)+len(opts.Replace) > 0) {
		const message = "--state, --adopt, --forget and --replace are about one file, and there are %d"
		return deploy.Set{}, fail.Invalidf(message, len(files)).WithHint("give -f that one file")
	}
	var opened deploy.Set
	var faults diag.List
	for i, own := range optionsForEach(files, opts) {
		d, err := e.open(ctx, files[i], own)
		if findings, invalid := errors.AsType[diag.List](err); invalid {
			faults = append(faults, findings...)
			continue
		}
		if err != nil {
			opened.Close()
			return deploy.Set{}, firstFault(faults, err)
		}
		opened.Members = append(opened.Members, deploy.Planned{Deployment: d})
	}
	err := faults.Err()
	if err == nil {
		err = e.planMembers(ctx, opened.Members)
	}
	if err != nil {
		opened.Close()
		return deploy.Set{}, err
	}
	return deploy.Join(opened.Members...), nil
}

// firstFault prefers a fault in a file to an error such as missing credentials.
func firstFault(faults diag.List, err error) error {
	if faults.Err() != nil {
		return faults
	}
	return err
}

func (e Engine) planMembers(ctx context.Context, members []deploy.Planned) error {
	defer e.Loader.Events.Start(&event.Task{Action: "read the resources"})()
	faults := make([]diag.List, len(members))
	err := batch.Each(ctx, len(members), batch.Order{Limit: e.Loader.Concurrency}, func(i int) error {
		m := &members[i]
		refreshed, err := m.Refresh(ctx)
		if err == nil {
			m.Changes, err = m.Plan(ctx, refreshed)
		}
		if findings, invalid := errors.AsType[diag.List](err); invalid {
			faults[i] = findings
			return nil
		}
		return err
	})
	return firstFault(slices.Concat(faults...), err)
}
