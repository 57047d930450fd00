package cmd

import (
	"errors"

	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
	"ccctl/internal/validate"
)

// Every command that sends a user's properties goes parse, refresh, validate:
// readInput or oneInput for the first two, and check for the last. None of them
// fails for want of credentials, so a fault in the file is always told first.

// input is one resource as the user gave it, with its schema.
type input struct {
	manifest.Resource
	Schema *schema.Type
}

// inputFile is what a file holds: one template, or one or more resources.
type inputFile struct {
	Template  *document.Node
	Resources []input
}

// readInput parses a file and refreshes the schema of each resource in it.
// typeArg is the command line's TYPE, or "". The types of a template are left
// to its reader, and skipChecks is --no-validate.
func (e *env) readInput(typeArg, path string, skipChecks bool) (inputFile, error) {
	docs, err := e.files.Documents(e.ctx, path)
	if err != nil {
		return inputFile{}, e.hideUnparsed(err, typeArg)
	}
	var given *schema.Type
	if typeArg != "" {
		if given, err = e.inputType(typeArg, skipChecks); err != nil {
			return inputFile{}, err
		}
	}
	var file inputFile
	var problems diag.List
	for _, doc := range docs {
		m, found := manifest.Read(doc, given)
		problems = append(problems, e.hideSecretsIn(found, given)...)
		if m.Shape == manifest.Template {
			if file.Template = doc; len(docs) > 1 {
				problems = append(problems, diag.Errorf(doc.At, "a template must be the only document in its file").WithHint("move it to a file of its own"))
			}
		}
		for _, r := range m.Resources {
			t, err := e.inputType(r.Type, skipChecks)
			if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok {
				problems = append(problems, unknown.Finding(r.TypeAt))
			} else if err != nil {
				return inputFile{}, err
			}
			file.Resources = append(file.Resources, input{r, t})
		}
	}
	return file, e.events().Report(problems)
}

// single returns the file's resource, for a command that takes exactly one.
func (f inputFile) single(command string) (input, error) {
	switch {
	case f.Template != nil:
		return input{}, diag.List{diag.Errorf(f.Template.At, "the file is a template, and %s takes one resource", command).
			WithHint("use ccctl apply -f for a template")}
	case len(f.Resources) > 1:
		return input{}, diag.List{diag.Errorf(f.Resources[1].TypeAt, "the file holds %d resources, and %s takes one", len(f.Resources), command).
			WithHint("give each its own file, or make them a template and use ccctl apply")}
	}
	return f.Resources[0], nil
}

// oneInput is the resource of a command that takes one. With no path it has no properties yet.
func (e *env) oneInput(command, typeArg, path string, skipChecks bool) (input, error) {
	if path != "" {
		file, err := e.readInput(typeArg, path, skipChecks)
		if err != nil {
			return input{}, err
		}
		return file.single(command)
	}
	t, err := e.inputType(typeArg, skipChecks)
	if err != nil {
		return input{}, err
	}
	return input{manifest.Resource{Type: t.Name, Properties: document.NewObject()}, t}, nil
}

// check types and validates an input's properties, and makes sure that its type
// has the handlers in needs. It prints warnings, and keeps the write-only values
// out of later messages. Faults come back as a diag.List, with the warnings among them.
func (e *env) check(in input, opts validate.Options, needs ...schema.Operation) (validate.Checked, error) {
	checked := e.checkQuietly(in, opts)
	e.out.Hide(checked.Typed.Secrets()...)
	return checked, e.events().Report(append(in.Schema.MissingHandlers(in.TypeAt, needs...), checked.Findings...))
}

func (e *env) checkQuietly(in input, opts validate.Options) validate.Checked {
	opts.At, opts.ShowSecrets = in.At, e.out.ShowSecrets()
	opts.Offline = opts.Offline || e.flags.sandbox // whose registry has only the schemas at hand
	return validate.Properties(in.Schema, in.Properties, opts)
}

// hideUnparsed is hideSecretsIn for the error of a file that could not be parsed.
func (e *env) hideUnparsed(err error, typeArg string) error {
	if findings, ok := errors.AsType[diag.List](err); ok {
		var given *schema.Type
		if typeArg != "" {
			given, _ = e.schema(typeArg, catalog.Cached) // an unknown type is told once the file parses
		}
		return e.hideSecretsIn(findings, given)
	}
	return err
}

// hideSecretsIn masks what may be write-only in the source lines of findings
// that were made before the properties could be read by their schema.
func (e *env) hideSecretsIn(findings diag.List, given *schema.Type) diag.List {
	validate.HideByName(findings, given, func(name string) *schema.Type {
		t, _ := e.schema(name, catalog.Cached) // an unknown type has no write-only list
		return t
	})
	return findings
}

func (e *env) inputType(name string, skipChecks bool) (*schema.Type, error) {
	if skipChecks {
		return e.schema(name, catalog.CurrentOrBlank)
	}
	return e.schema(name, catalog.Current)
}
