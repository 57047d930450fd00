package source

import (
	"context"
	"errors"

	"ccctl/internal/batch"
	"ccctl/internal/catalog"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// isFinding reports whether the failure to find a type belongs to the line that names it.
func (l Loader) isFinding(err error) bool {
	_, unknown := errors.AsType[*catalog.UnknownError](err)
	return unknown || l.Freshness == catalog.Cached
}

func typeFinding(err error, at diag.Range) diag.Finding {
	if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok {
		return unknown.Finding(at)
	}
	return diag.Errorf(at, "%v", err)
}

// templateTypes finds a template's schemas, a few at a time since the registry throttles bursts.
func (l Loader) templateTypes(ctx context.Context, doc *document.Node) (template.Lookup, error) {
	const mostAtOnce = 4
	uses := template.Types(doc)
	err := batch.Each(ctx, len(uses), batch.Order{Limit: min(mostAtOnce, l.Concurrency)}, func(i int) error {
		if _, err := l.Types.Get(ctx, uses[i].Name, l.Freshness); err != nil && !l.isFinding(err) {
			return err
		}
		return nil
	})
	return l.lookup(ctx), err
}

func (l Loader) lookup(ctx context.Context) template.Lookup {
	return func(name string, at diag.Range) (*schema.Type, diag.List) {
		t, err := l.Types.Get(ctx, name, l.Freshness)
		if err != nil {
			return nil, diag.List{typeFinding(err, at)}
		}
		return t, nil
	}
}

// TypesIn lists the schemas of a file's resources, and a finding for each type that is not known.
func (l Loader) TypesIn(ctx context.Context, file File) ([]*schema.Type, diag.List, error) {
	var types []*schema.Type
	for _, r := range file.Resources {
		types = append(types, r.Type)
	}
	if file.Template == nil {
		return types, nil, nil
	}
	lookup, err := l.templateTypes(ctx, file.Template)
	if err != nil {
		return nil, nil, err
	}
	var findings diag.List
	for _, use := range template.Types(file.Template) {
		t, found := lookup(use.Name, use.At)
		findings = append(findings, found...)
		if t != nil {
			types = append(types, t)
		}
	}
	return types, findings, nil
}
