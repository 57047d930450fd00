package source

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/assign"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// Ignored is what --ignore names.
type Ignored struct {
	// Everywhere applies to each resource, and ByName to the one of that name.
	Everywhere []document.Selector
	ByName     map[string][]document.Selector
}

// ParseIgnore reads the arguments of --ignore, each a PATH or a NAME:PATH. The path
// must exist in the type of a resource that it is for, or a slip would ignore nothing.
func (l Loader) ParseIgnore(ctx context.Context, args []string, files ...File) (Ignored, error) {
	ignored := Ignored{ByName: map[string][]document.Selector{}}
	for _, arg := range args {
		name, path := cutResourceName(arg)
		selector, err := document.ParseSelector(path)
		if err != nil {
			return ignored, fail.Invalidf("--ignore: %w", err)
		}
		types, err := l.typesNamed(ctx, name, files)
		if err != nil {
			return ignored, err
		}
		if err := fitsAny(selector, types); err != nil && !l.SkipChecks {
			return ignored, fail.Invalidf("--ignore %s: %w", arg, err)
		}
		if name == "" {
			ignored.Everywhere = append(ignored.Everywhere, selector)
		} else {
			ignored.ByName[name] = append(ignored.ByName[name], selector)
		}
	}
	return ignored, nil
}

// cutResourceName takes NAME: off a path. A colon further on, as in Tags.team:env, is part of the path.
func cutResourceName(arg string) (name, path string) {
	name, path, found := strings.Cut(arg, ":")
	if !found || name == "" || strings.ContainsAny(name, "./[") {
		return "", arg
	}
	return name, path
}

// NameOf is what --ignore calls a resource of a file that is no template. It is "" for one of several with no Name.
func (f File) NameOf(r Resource) string {
	if len(f.Resources) == 1 {
		return SingleName
	}
	return r.Name
}

// typesNamed lists the types of the resources of that name, or of them all for "".
// An unknown type is left out, and is told when its template is checked.
func (l Loader) typesNamed(ctx context.Context, name string, files []File) ([]*schema.Type, error) {
	var types []*schema.Type
	var names []string
	for _, file := range files {
		found, _, err := l.TypesIn(ctx, file)
		if err != nil {
			return nil, err
		}
		var declaredAs []string
		for _, f := range template.Declared(file.Template) {
			if template.MayBeNamed(f.Key, name) {
				f.Key = name
				declaredAs = append(declaredAs, f.Value.Get("Type").Scalar())
			}
			names = append(names, f.Key)
		}
		for _, r := range file.Resources {
			own := file.NameOf(r)
			if own == name {
				declaredAs = append(declaredAs, r.Type.Name)
			}
			names = append(names, own)
		}
		for _, t := range found {
			if name == "" || slices.Contains(declaredAs, t.Name) {
				types = append(types, t)
			}
		}
	}
	if name == "" || slices.Contains(names, name) {
		return types, nil
	}
	err := fail.Invalidf("--ignore %s:…: no file has a resource of that name", name)
	if near, ok := diag.Nearest(name, names); ok {
		return nil, err.WithHint("did you mean %q?", near)
	}
	return nil, err
}

// fitsAny returns why the selector does not fit the last type, if it fits none.
func fitsAny(selector document.Selector, types []*schema.Type) error {
	var err error
	for _, t := range types {
		_, err = assign.Check(t, selector)
		if err == nil {
			break
		}
	}
	return err
}
