package deploy

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/resource"
	"ccctl/internal/source"
	"ccctl/internal/template"
)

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
		Name:     at.DeploymentName(rec),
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
