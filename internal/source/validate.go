package source

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"

	"ccctl/internal/batch"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
	"ccctl/internal/template"
	"ccctl/internal/validate"
)

// Validate finds all that is wrong with some files, whatever their parameters
// are. The findings are in the order of the paths.
func (l Loader) Validate(ctx context.Context, paths []string) (diag.List, error) {
	l.checkOnly = true
	given, err := l.givenType(ctx)
	if err != nil {
		return nil, err
	}
	results := make([]diag.List, len(paths))
	err = batch.Each(ctx, len(paths), batch.Order{Limit: runtime.GOMAXPROCS(0) + 1}, func(i int) error {
		results[i] = l.validateFile(ctx, paths[i], given)
		return nil
	})
	return slices.Concat(results...), err
}

func (l Loader) validateFile(ctx context.Context, path string, given *schema.Type) diag.List {
	docs, err := l.Documents(ctx, path)
	findings, parsed := errors.AsType[diag.List](err)
	if err != nil && !parsed {
		return diag.List{diag.Errorf(diag.Range{Source: &diag.Source{Name: nameOf(path)}}, "%v", err)}
	}
	for _, doc := range docs {
		file, found, _ := l.readDocument(ctx, doc, given) // with cached schemas, every failure is a finding
		findings = slices.Concat(findings, found, l.acceptLocalPaths(ctx, path, file))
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
func (l Loader) UsageOf(ctx context.Context, paths []string, bare *schema.Type) (Usage, error) {
	var usage Usage
	var findings diag.List
	for _, path := range paths {
		docs, err := l.Documents(ctx, path)
		if err != nil {
			return Usage{}, err
		}
		for _, doc := range docs {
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
