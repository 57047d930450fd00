package cmd

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/apply"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// recordPath is "" for standard input with no --state.
func (e *env) recordPath(f deploymentFlags, path string) (string, error) {
	name := string(f.name)
	switch {
	case name != stackName(name) && name != "":
		return "", fail.Invalidf("--name %q may hold only letters, digits, - and _, and at most 128 of them", name)
	case f.state == "-":
		return "", fail.Invalidf("--state needs a file, not standard input")
	case f.state != "":
		return string(f.state), nil
	case isStream(path):
		return "", nil
	case name == defaultName(path):
		name = ""
	}
	return record.FileName(path, name, e.flags.sandbox), nil
}

// isStream reports whether there is no "beside" a file: standard input, or a shell's <(...).
func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || strings.HasPrefix(path, "/dev/fd/") || path == "/dev/stdin" || err == nil && !info.Mode().IsRegular()
}

func defaultName(path string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	return cmp.Or(stackName(name), "ccctl")
}

// stackName makes text fit to be AWS::StackName and part of a file's name.
func stackName(text string) string {
	name := strings.Map(func(c rune) rune {
		if c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c) || c == '_') {
			return c
		}
		return '-'
	}, text)
	return name[:min(len(name), 128)]
}

func (e *env) openRecord(r deploymentRequest) (*record.Record, error) {
	path, err := e.recordPath(r.deploymentFlags, r.path)
	switch {
	case err != nil:
		return nil, err
	case path == "" && r.file.Template == nil && identifierIn(r.file.Resources[0]) != "":
		return record.New(), nil
	case path == "":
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
	if isStream(path) {
		path = rec.Path
	}
	name := cmp.Or(string(f.name), rec.Name(), defaultName(path))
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
	path, err := e.recordPath(r.deploymentFlags, r.path)
	if err != nil || path == "" {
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
	at, err := e.recordPath(f, path)
	if err != nil || at == "" {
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
	return fail.Invalidf("the file's Identifier is %s, but its record %s has %s", in.Identifier, rec.Path, entry.Identifier).
		WithHint("correct the Identifier, or let %s go with: ccctl apply -f FILE --forget %s", entry.Identifier, apply.SingleName)
}
