package deploy

import (
	"context"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// UsesRecord reports whether diff and delete -f go by a record: always for a
// template, and for a single resource if apply has kept one or a flag needs one.
// For several, an emptied record counts too, so that delete -f can be run again.
func UsesRecord(file source.File, opts Options) (bool, error) {
	namesEntries := len(opts.Adopt)+len(opts.Forget)+len(opts.Replace) > 0
	if file.Template != nil || namesEntries || len(opts.Tags) > 0 || opts.Drift || opts.Parameters.Given() {
		return true, nil
	}
	rec, err := readRecord(opts.Location)
	if err != nil {
		return false, err
	}
	several := opts.OneOfSeveral || len(file.Resources) > 1
	return len(rec.Names()) > 0 || (rec.Found && several), nil
}

// CheckNamesRecorded refuses to delete by a file of one resource that now names another than its record has.
func CheckNamesRecorded(at record.Location, r source.Resource) error {
	rec, err := readRecord(at)
	if err != nil {
		return err
	}
	return checkNamesRecorded(rec, source.SingleName, r)
}

// RecordedIdentifier is the identifier that apply remembers for a file of one resource, or "".
func RecordedIdentifier(
	ctx context.Context,
	connect resource.Connector,
	at record.Location,
	r source.Resource,
) (string, error) {
	rec, err := readRecord(at)
	if err != nil {
		return "", err
	}
	entry := rec.Entry(source.SingleName)
	if entry.Type != r.Type.Name {
		return "", nil
	}
	client, err := connect()
	if err != nil {
		return "", err
	}
	if _, err := bindRecord(ctx, client, rec, at); err != nil {
		return "", err
	}
	return entry.Identifier, checkSameResource(ctx, client, rec, source.SingleName, r)
}

func readRecord(at record.Location) (*record.Record, error) {
	store, err := at.Store()
	if err != nil {
		return nil, err
	}
	return record.Read(store)
}

func (d *Deployment) checkSameResources(ctx context.Context) error {
	if d.IsTemplate() || len(d.opts.Forget) > 0 {
		return nil
	}
	for _, name := range d.desired.Names() {
		r, _ := d.desired.Resolve(name, nil)
		if err := checkSameResource(ctx, d.client, d.record, name, r); err != nil {
			return err
		}
	}
	return nil
}

// checkSameResource refuses a file whose Identifier names another resource than
// its record does, as when get has been run into it again.
func checkSameResource(
	ctx context.Context, client *resource.Client, rec *record.Record, name string, r source.Resource,
) error {
	entry := rec.Entry(name)
	if r.Identifier == "" || entry.Identifier == "" || r.Identifier == entry.Identifier || entry.Type != r.Type.Name {
		return nil
	}
	named, err := client.Get(ctx, entry.Type, r.Identifier)
	switch {
	case cloud.IsNotFound(err): // apply made the recorded one in its place
		return nil
	case err != nil || named.Identifier == entry.Identifier:
		return err
	}
	return fail.Invalidf("the file's Identifier is %s, but its record %s has %s",
		r.Identifier, rec.Location(), entry.Identifier).
		WithHint("correct the Identifier, or let %s go by applying with --forget %s", entry.Identifier, name)
}
