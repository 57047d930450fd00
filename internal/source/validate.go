package source

import (
	"context"
	"errors"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
	"ccctl/internal/template"
	"ccctl/internal/validate"
)

// Validate finds all that is wrong with some files and folders, whatever their
// parameters are. It gives the findings of each file, in the order of the paths.
func (l Loader) Validate(ctx context.Context, paths []string) ([]diag.List, error) {
	l.checkOnly = true
	given, err := l.givenType(ctx)
	if err != nil {
		return nil, err
	}
	return mapParsed(ctx, l, paths, func(file Parsed) diag.List { return l.validateFile(ctx, file, given) })
}

func (l Loader) validateFile(ctx context.Context, parsed Parsed, given *schema.Type) diag.List {
	findings, wasRead := errors.AsType[diag.List](parsed.Err)
	if parsed.Err != nil && !wasRead {
		return diag.List{diag.Errorf(diag.Range{Source: &diag.Source{Name: nameOf(parsed.Path)}}, "%v", parsed.Err)}
	}
	for _, doc := range parsed.Docs {
		file, found, _ := l.readDocument(ctx, doc, given) // with cached schemas, every failure is a finding
		findings = slices.Concat(findings, found, l.acceptLocalPaths(ctx, parsed.Path, file))
		if file.Template != nil {
			findings = append(findings, l.validateTemplate(ctx, doc)...)
		}
		for _, r := range file.Resources {
			findings = slices.Concat(findings, r.Type.MissingHandlers(r.TypeAt), l.Check(r, nil).Findings)
		}
	}
	findings.Sort()
	return findings
}

func (l Loader) validateTemplate(ctx context.Context, doc *document.Node) diag.List {
	resources, findings := template.Check(doc, excusingThirdParties(l.lookup(ctx)))
	for _, resolved := range resources {
		r := fromTemplate(resolved)
		findings = append(findings, l.validate(r, validate.Options{}).Findings...)
		findings = append(findings, sensitiveIdentifier(r).AsWarnings()...) // the file may be for CloudFormation
	}
	return template.SortUnique(template.ExcuseMacroInput(doc, findings))
}

// excusingThirdParties only warns of an unknown type that may be in the account's own registry.
func excusingThirdParties(lookup template.Lookup) template.Lookup {
	return func(name string, at diag.Range) (*schema.Type, diag.List) {
		t, findings := lookup(name, at)
		organisation, _, _ := strings.Cut(name, "::")
		isTypo := slices.ContainsFunc(findings, func(f diag.Finding) bool { return f.Suggestion != "" })
		if schema.IsTypeName(name) && !strings.EqualFold(organisation, "AWS") && !isTypo {
			findings = findings.AsWarnings()
		}
		return t, findings
	}
}

// Usage is what some files need permission for.
type Usage struct {
	Types   []*schema.Type
	Outside []template.Outside
}

// UsageOf finds the types and the look-ups that some files use. bare, if not nil, is the type of bare properties.
func (l Loader) UsageOf(ctx context.Context, files []Parsed, bare *schema.Type) (Usage, error) {
	var usage Usage
	var findings diag.List
	for _, parsed := range files {
		if parsed.Err != nil {
			return Usage{}, parsed.Err
		}
		for _, doc := range parsed.Docs {
			given := bare
			if _, faults := manifest.Read(doc, nil); faults.Err() == nil {
				given = nil
			}
			file, found, err := l.readDocument(ctx, doc, given)
			if err != nil {
				return Usage{}, err
			}
			used, unknown, err := l.TypesIn(ctx, file)
			if err != nil {
				return Usage{}, err
			}
			used, err = l.asDeployed(ctx, file, used)
			if err != nil {
				return Usage{}, err
			}
			usage.Types = append(usage.Types, used...)
			usage.Outside = append(usage.Outside, template.OutsideOf(file.Template))
			findings = slices.Concat(findings, found, unknown)
		}
	}
	return usage, findings.Err()
}
