package cmd

import (
	"cmp"
	"errors"

	"ccctl/internal/apply"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

func (e *env) location(f deploymentFlags, path string) record.Location {
	return record.Location{File: path, Name: string(f.name), State: string(f.state), Sandbox: e.flags.sandbox}
}

func (e *env) openRecord(r deploymentRequest) (*record.Record, error) {
	path, err := e.location(r.deploymentFlags, r.path).Store()
	switch {
	case err != nil:
		return nil, err
	case path == nil && r.file.Template == nil && identifierIn(r.file.Resources[0]) != "":
		return record.Read(nil)
	case path == nil:
		return nil, fail.Invalidf("--state is required with standard input, as there is no file to keep the record beside").
			WithHint("add --state FILE, and give the same one on every run")
	}
	open := record.Open
	if r.options.Preview {
		open = record.Read
	}
	rec, err := open(path)
	return rec, err
}

// bindRecord ties a record to this run's account, region and endpoint, and returns them for the template.
func (e *env) bindRecord(rec *record.Record, f deploymentFlags, path string) (template.Inputs, error) {
	client, err := e.client()
	if err != nil {
		return template.Inputs{}, err
	}
	identity, err := client.Identity(e.ctx)
	if err != nil && (rec.Account() != "" || e.flags.account != "" || !lacksSTS(client, err)) {
		return template.Inputs{}, err
	} else if err != nil {
		e.out.Warnf("the endpoint does not say which account this is, so the record is bound only to the endpoint and region")
	}
	name := e.location(f, path).DeploymentName(rec)
	err = rec.Bind(record.Place{Name: name, Account: identity.Account, Region: client.Region(), Endpoint: client.Endpoint()})
	return template.Inputs{StackName: name, Account: identity.Account, Region: client.Region(), Partition: cmp.Or(identity.Partition, "aws")}, err
}

// lacksSTS reports whether err is the answer of an emulator that serves only Cloud Control.
func lacksSTS(client *cloud.Client, err error) bool {
	failure, ok := errors.AsType[*cloud.Error](err)
	return ok && client.Endpoint() != "" && failure.Kind == fail.Failed && failure.Code != cloud.CodeUnreachable
}

// hasRecord reports whether diff and delete -f go by a record: always for a
// template, and for a single resource if apply has kept one or a flag needs one.
func (e *env) hasRecord(r deploymentRequest) (bool, error) {
	if r.file.Template != nil || len(r.adopt)+len(r.forget)+len(r.params)+len(r.paramFiles) > 0 {
		return true, nil
	}
	path, err := e.location(r.deploymentFlags, r.path).Store()
	if err != nil || path == nil {
		return false, err
	}
	rec, err := record.Read(path)
	if err != nil {
		return false, err
	}
	return len(rec.Names()) > 0, nil
}

// recordedIdentifier is the identifier that apply remembers for a file of one resource, or "".
func (e *env) recordedIdentifier(f deploymentFlags, path string, in input) (string, error) {
	at, err := e.location(f, path).Store()
	if err != nil || at == nil {
		return "", err
	}
	rec, err := record.Read(at)
	if err != nil {
		return "", err
	}
	entry := rec.Entry(apply.SingleName)
	if entry.Type != in.Schema.Name {
		return "", nil
	}
	if _, err := e.bindRecord(rec, f, path); err != nil {
		return "", err
	}
	return entry.Identifier, e.checkSameResource(rec, in)
}

// checkSameResource refuses a file whose Identifier names another resource than
// its record does, as when get has been run into it again.
func (e *env) checkSameResource(rec *record.Record, in input) error {
	entry := rec.Entry(apply.SingleName)
	if in.Identifier == "" || entry.Identifier == "" || in.Identifier == entry.Identifier || entry.Type != in.Schema.Name {
		return nil
	}
	client, _ := e.client() // bindRecord has connected
	named, err := client.Get(e.ctx, entry.Type, in.Identifier)
	switch {
	case cloud.IsNotFound(err): // apply made the recorded one in its place
		return nil
	case err != nil || named.Identifier == entry.Identifier:
		return err
	}
	return fail.Invalidf("the file's Identifier is %s, but its record %s has %s", in.Identifier, rec.Location(), entry.Identifier).
		WithHint("correct the Identifier, or let %s go with: ccctl apply -f FILE --forget %s", entry.Identifier, apply.SingleName)
}
