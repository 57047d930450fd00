// Package source turns files, --set edits and parameters into a checked desired
// state. Every command validates through it. Nothing here fails for want of
// credentials, so a fault in a file is always told first.
package source

import (
	"context"
	"errors"

	"ccctl/internal/artifact"
	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
	"ccctl/internal/secret"
	"ccctl/internal/template"
)

// Loader reads and checks input under one command's flags.
type Loader struct {
	Files  *Files
	Types  *catalog.Catalog
	Events event.Sink

	// TypeName is the command line's TYPE, or "".
	TypeName  string
	Freshness catalog.Freshness
	// Offline says that AWS itself was not asked about any schema.
	Offline bool
	// SkipChecks is --no-validate.
	SkipChecks  bool
	ShowSecrets bool
	Concurrency int

	// checkOnly is set by Validate, after which nothing is sent.
	checkOnly bool
	// Uploads is where local files go. It is zero without --s3-bucket.
	Uploads artifact.Target
	// AllowStacks lets a stack hold each resource that Cloud Control cannot provision.
	AllowStacks bool
}

// File is what a file holds: one template, or one or more resources.
type File struct {
	Path      string
	Template  *document.Node
	Resources []Resource
	// Artifacts are the local files that it names.
	Artifacts artifact.Set
}

// Load parses a file, and finds the schema of each resource in it. The types of a template are left to Draft.
func (l Loader) Load(ctx context.Context, path string) (File, error) {
	return l.LoadParsed(ctx, l.Parse(ctx, path))
}

// LoadParsed is Load for a file that has been parsed.
func (l Loader) LoadParsed(ctx context.Context, parsed Parsed) (File, error) {
	if parsed.Err != nil {
		return File{}, parsed.Err
	}
	given, err := l.givenType(ctx)
	if err != nil {
		return File{}, err
	}
	file := File{Path: parsed.Path}
	var findings diag.List
	for _, doc := range parsed.Docs {
		part, found, err := l.readDocument(ctx, doc, given)
		if err != nil {
			return File{}, err
		}
		findings = append(findings, found...)
		file.Resources = append(file.Resources, part.Resources...)
		if part.Template == nil {
			continue
		}
		file.Template = doc
		if len(parsed.Docs) > 1 {
			findings = append(findings, diag.Errorf(doc.At, "a template must be the only document in its file").
				WithHint("move it to a file of its own"))
		}
	}
	l.pack(ctx, &file)
	return file, l.Events.Report(findings)
}

// LoadOne is the resource of a command that takes exactly one. With no path it has no properties yet.
func (l Loader) LoadOne(ctx context.Context, command, path string) (Resource, error) {
	if path == "" {
		t, err := l.Types.Get(ctx, l.TypeName, l.Freshness)
		return Resource{Type: t, Properties: document.NewObject()}, err
	}
	file, err := l.Load(ctx, path)
	if err != nil {
		return Resource{}, err
	}
	return file.single(command)
}

// CheckNoTemplate refuses a template to a command that takes none.
func (f File) CheckNoTemplate(command string) error {
	if f.Template == nil {
		return nil
	}
	return diag.List{diag.Errorf(f.Template.At, "the file is a template, which %s does not take", command).
		WithHint("use ccctl apply -f for a template")}
}

func (f File) single(command string) (Resource, error) {
	if err := f.CheckNoTemplate(command); err != nil {
		return Resource{}, err
	}
	if len(f.Resources) > 1 {
		const message = "the file holds %d resources, and %s takes one"
		return Resource{}, diag.List{diag.Errorf(f.Resources[1].TypeAt, message, len(f.Resources), command).
			WithHint("give each its own file, or use ccctl apply")}
	}
	return f.Resources[0], nil
}

// ParseOne reads text that must hold the properties of one resource of type t.
func (l Loader) ParseOne(ctx context.Context, t *schema.Type, name, text string) (Resource, error) {
	docs, findings := document.Parse(name, []byte(text))
	if findings != nil {
		return Resource{}, l.hideByName(findings, t)
	}
	file, findings, err := l.readDocument(ctx, docs[0], t)
	switch {
	case err != nil:
		return Resource{}, err
	case findings.Err() != nil:
		return Resource{}, findings
	case len(docs) > 1 || len(file.Resources) != 1:
		last := docs[len(docs)-1]
		return Resource{}, l.hideByName(
			diag.List{diag.Errorf(last.At, "the file must hold the properties of one resource")},
			t,
		)
	}
	return file.Resources[0], nil
}

// Documents reads and parses a file. Faults in it come back as a diag.List that shows no secret.
func (l Loader) Documents(ctx context.Context, path string) ([]*document.Node, error) {
	docs, err := l.Files.Documents(ctx, path)
	if findings, ok := errors.AsType[diag.List](err); ok {
		given, _ := l.Types.Load(l.TypeName) // an unknown type is told once the file parses
		return docs, l.hideByName(findings, given)
	}
	return docs, err
}

// givenType is nil when the command line has no TYPE.
func (l Loader) givenType(ctx context.Context) (*schema.Type, error) {
	if l.TypeName == "" {
		return nil, nil
	}
	return l.Types.Get(ctx, l.TypeName, l.Freshness)
}

// readDocument finds the shape of one document. A resource of an unknown type is left out, with a finding.
func (l Loader) readDocument(ctx context.Context, doc *document.Node, given *schema.Type) (File, diag.List, error) {
	m, findings := manifest.Read(doc, given)
	findings = l.hideByName(findings, given)
	if m.Shape == manifest.Template {
		return File{Template: doc}, findings, nil
	}
	var file File
	for _, r := range m.Resources {
		t, err := l.Types.Get(ctx, r.Type, l.Freshness)
		if err != nil && !l.isFinding(err) {
			return File{}, nil, err
		}
		if err != nil {
			r.Properties.Hide() // any of them may be write-only
			findings = append(findings, typeFinding(err, r.TypeAt))
			continue
		}
		t.HideSecrets(r.Properties)
		findings = append(findings, template.UnresolvedReferences(r.Properties)...)
		file.Resources = append(file.Resources, Resource{
			Type: t, Name: r.Name, Identifier: r.Identifier, Region: r.Region, ReadIn: r.ReadIn,
			Properties: r.Properties, At: r.At, TypeAt: r.TypeAt,
		})
	}
	return file, findings, nil
}

// hideByName masks what may be write-only in the source lines of findings that
// were made before the properties could be read by their schema.
func (l Loader) hideByName(findings diag.List, given *schema.Type) diag.List {
	secret.HideByName(findings, given, func(name string) *schema.Type {
		t, _ := l.Types.Load(name) // an unknown type has no write-only list
		return t
	})
	return findings
}
