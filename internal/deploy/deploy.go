// Package deploy brings a set of resources in line with a file, and remembers
// them in a record. It has three steps: Refresh reads what exists, Plan makes a
// ChangeSet and writes nothing, and Run carries the ChangeSet out.
package deploy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/lookup"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
	"ccctl/internal/source"
	"ccctl/internal/template"
)

// Options are the flags that say which deployment of a file is meant, and what may be done to it.
type Options struct {
	Location   record.Location
	Parameters source.Parameters
	Goal       source.Goal
	// OneOfSeveral means that the command has other files too, so messages must say which is meant.
	OneOfSeveral bool
	// SetItems is shared by those files, and is otherwise nil.
	SetItems *SetItems

	// Adopt maps names to identifiers, or to "" for the one that the file determines.
	Adopt  map[string]string
	Forget []string
	// Replace names the resources to replace, whatever their plan is.
	Replace []string

	// KeepParameters reuses those of the last apply, where none is given.
	KeepParameters bool
	// Imports are the paths or URLs of the records that give exports and outputs.
	Imports []string
	// Tags go on every resource that can be tagged.
	Tags map[string]string
	// AllowStacks lets a stack hold each resource that Cloud Control cannot provision.
	AllowStacks bool
	// Capabilities go to each nested stack.
	Capabilities []string

	resource.PlanOptions
	IgnoreByName map[string][]document.Selector
	// Drift adds to each plan what has changed since the last apply.
	Drift                                    bool
	AllowDelete, AllowReplace, AllowDataLoss bool
	// Preview means that the plan will not be run, so the record is neither
	// locked nor written, and no earlier request is waited for.
	Preview bool
	// Timeout bounds each write. Zero is the handler's own limit.
	Timeout time.Duration
}

// Deployment is a checked file with its record, which stays locked until Close.
type Deployment struct {
	opts    Options
	loader  source.Loader
	client  *resource.Client
	events  event.Sink
	desired source.Desired
	record  *record.Record
	lookups *lookup.Fetcher
	// sentSecrets means that an earlier run gave one of the resources a resolved secret.
	sentSecrets bool
	// types has the schema of every type in the file or the record, once Refresh has run.
	types map[typeKey]*schema.Type
	// siblings is set by Refresh, and Plan adds the resources that it adopts.
	siblings siblings
	// neighbours says which other record in the folder holds a resource.
	neighbours func() map[resourceKey]string
}

// Open checks a file and opens its record. It connects only once the file is known to be sound.
func Open(
	ctx context.Context,
	loader source.Loader,
	connect resource.Connector,
	file source.File,
	opts Options,
) (*Deployment, error) {
	if opts.KeepParameters {
		last, err := readRecord(opts.Location)
		if err != nil {
			return nil, err
		}
		opts.Parameters.Kept = last.LastApply().Parameters
		if lacksLastApply(last) {
			loader.Events.Warnf("--keep-params keeps nothing: the record %s is from before ccctl kept parameters, "+
				"so give each one this time", last.Location())
		}
	}
	opts.SetItems.load()
	loader.AllowStacks = opts.AllowStacks
	draft, err := loader.Draft(ctx, file, opts.Parameters, opts.Goal)
	if err != nil {
		return nil, err
	}
	d := &Deployment{opts: opts, loader: loader, events: loader.Events}
	d.neighbours = sync.OnceValue(d.readNeighbours)
	d.record, err = openRecord(file, opts)
	if err != nil {
		return nil, err
	}
	if err := d.bind(ctx, connect, draft); err != nil {
		d.Close()
		return nil, err
	}
	d.announceFirstDeployment()
	if !d.tearsDown() {
		for _, warning := range d.desired.Fallbacks(d.record.LastApply()) {
			d.events.Warnf("%s", warning)
		}
	}
	return d, nil
}

// Close gives up the record's lock.
func (d *Deployment) Close() { d.record.Close() }

// IsLone reports whether the file is one resource.
func (d *Deployment) IsLone() bool { return d.desired.IsLone() }

func (d *Deployment) file() string { return d.opts.Location.File }

// IsTemplate is false for a file of one or more plain resources.
func (d *Deployment) IsTemplate() bool { return d.desired.IsTemplate() }

func openRecord(file source.File, opts Options) (*record.Record, error) {
	store, err := opts.Location.Store()
	if err != nil {
		return nil, err
	}
	isNameless := func(r source.Resource) bool { return r.NamedIdentifier() == "" }
	if store == nil && (file.Template != nil || slices.ContainsFunc(file.Resources, isNameless)) {
		return nil, needsState()
	}
	if store == nil || opts.Preview {
		return record.Read(store)
	}
	return record.Open(store)
}

func needsState() *fail.Error {
	return fail.Invalidf("--state is required with standard input, as there is no file to keep the record beside").
		WithHint("add --state FILE, and give the same one on every run")
}

func (d *Deployment) bind(ctx context.Context, connect resource.Connector, draft source.Draft) (err error) {
	d.client, err = connect()
	if err != nil {
		return err
	}
	place, err := bindRecord(ctx, d.client, d.record, d.opts.Location)
	if err != nil {
		return err
	}
	// Defaults may not be what was applied, but they are all that can name a resource that was not.
	adoptsByName := slices.Contains(slices.Collect(maps.Values(d.opts.Adopt)), "")
	place.IgnoreDefaults = d.tearsDown() && !adoptsByName && len(d.record.Names()) > 0
	place.Stacks.Recorded = d.recordedInStacks()
	place.Earlier = d.record.LastApply().Parameters
	place.EarlierSecrets = d.record.LastApply().SecretParameters
	if err := d.openLookups(); err != nil {
		return err
	}
	d.desired, err = draft.Bind(ctx, place, d.lookups)
	if err != nil {
		return err
	}
	d.desired, err = d.desired.NamedBy(d.record)
	if err != nil {
		return err
	}
	d.keepSecretsHidden()
	d.prefetch(ctx)
	if err := d.checkSameResources(ctx); err != nil {
		return err
	}
	if err := d.checkNames(); err != nil || !d.tearsDown() {
		return err
	}
	return d.checkFileMatchesRecord()
}

// bindRecord ties a record to this run's account, region and endpoint, and returns them for the template.
func bindRecord(
	ctx context.Context,
	client *resource.Client,
	rec *record.Record,
	at record.Location,
) (template.Inputs, error) {
	identity, err := client.Cloud.Identity(ctx)
	if err != nil {
		if rec.Account() != "" || !lacksSTS(client.Cloud, err) {
			return template.Inputs{}, err
		}
		client.Events.Warnf(
			"the endpoint does not say which account this is, so the record is bound only to the endpoint and region",
		)
	}
	place := record.Place{
		Name: at.DeploymentName(
			rec,
		),
		Account:  identity.Account,
		Region:   client.Cloud.Region(),
		Endpoint: client.Cloud.Endpoint(),
	}
	inputs := template.Inputs{
		StackName: place.Name, Account: place.Account, Region: place.Region, Partition: cmp.Or(identity.Partition, "aws"),
		Target: client.Target,
	}
	return inputs, rec.Bind(place)
}

// lacksSTS reports whether err is the answer of an emulator that serves only
// Cloud Control, in a run that can do without the account.
func lacksSTS(client *cloud.Client, err error) bool {
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok || client.Endpoint() == "" || client.OnlyAccount() != "" {
		return false
	}
	return service.Kind == fail.Failed && service.Code != cloud.CodeUnreachable
}

// checkNames refuses an --adopt, --forget or --replace that names nothing.
func (d *Deployment) checkNames() error {
	inFile := d.desired.Names()
	inRecord := d.record.Names()
	for name := range d.opts.Adopt {
		if d.record.Entry(name).Pending != nil {
			continue // a create in doubt can be adopted even after the file drops it
		}
		if err := d.checkName("--adopt", name, "file", inFile); err != nil {
			return err
		}
	}
	for _, name := range d.opts.Replace {
		if err := d.checkName("--replace", name, "file", inFile); err != nil {
			return err
		}
	}
	for _, name := range d.opts.Forget {
		if err := d.checkName("--forget", name, "record", inRecord); err != nil {
			return err
		}
	}
	return nil
}

func (d *Deployment) checkName(flag, name, place string, known []string) error {
	if slices.Contains(known, name) {
		return nil
	}
	err := fail.Invalidf("%s %s: the %s has no such resource", flag, name, place)
	if near, ok := diag.Nearest(name, known); ok {
		return err.WithHint("did you mean %q?", near)
	}
	if d.IsLone() {
		return err.WithHint("a single resource is called %s", source.SingleName)
	}
	return err
}

func (d *Deployment) checkRecorded(changes *ChangeSet) error {
	if d.record.Found || len(changes.Operations) > 0 {
		return nil
	}
	return fail.Errorf(fail.NotFound, "no record found at %s, so nothing is known to delete", d.record.Location()).
		WithHint("give the --name or --state that apply was given, or name resources with --adopt")
}
