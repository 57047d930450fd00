package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/record"
	"ccctl/internal/template"
)

// resolve gives each parameter its value: from --param or --param-file, else from --params, else from the last apply.
func (p Parameters) resolve(ctx context.Context, files *Files, t *template.Template) (map[string]string, error) {
	values := map[string]string{}
	declares := map[string]bool{}
	for _, declared := range t.Parameters() {
		declares[declared.Name] = true
		if kept, ok := p.Kept[declared.Name]; ok && !declared.NoEcho {
			values[declared.Name] = kept
		}
	}
	for _, path := range p.Sets {
		set, err := readParameterSet(ctx, files, path)
		if err != nil {
			return nil, err
		}
		maps.Copy(values, set)
	}
	given, err := p.read(ctx, files)
	maps.Copy(values, given)
	for _, name := range p.Shared {
		if !declares[name] {
			delete(values, name)
		}
	}
	return values, err
}

// readParameterSet reads a map, or any of the AWS CLI's three forms. Any value
// may be a secret, so an error shows no excerpt.
func readParameterSet(ctx context.Context, files *Files, path string) (map[string]string, error) {
	docs, err := files.Documents(ctx, path)
	if findings, ok := errors.AsType[diag.List](err); ok {
		first := findings[0]
		return nil, fail.Invalidf("%s: %s", cmp.Or(first.At.String(), nameOf(path)), first.Message).
			WithHint("%s", first.Hint)
	}
	if err != nil {
		return nil, err
	}
	doc := docs[0]
	if wrapped := doc.Get("Parameters"); wrapped.Is(document.Object) {
		doc = wrapped
	}
	if len(docs) > 1 || (!doc.Is(document.Object) && !doc.Is(document.List)) {
		return nil, badParameterSet(docs[len(docs)-1].At)
	}
	fields := doc.Fields
	for _, item := range doc.Items {
		f, err := parameterInList(item)
		if err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	values := map[string]string{}
	for _, f := range fields {
		if _, repeated := values[f.Key]; repeated {
			return nil, fail.Invalidf("%s: the parameter %s is given twice", f.At, f.Key)
		}
		text, ok := parameterText(f.Value)
		if !ok {
			return nil, fail.Invalidf("%s: the parameter %s must be text, a number or a list of them", f.At, f.Key).
				WithHint(`write "" for empty text`)
		}
		values[f.Key] = text
	}
	return values, nil
}

func parameterInList(item *document.Node) (document.Field, error) {
	if key, value, found := strings.Cut(item.Scalar(), "="); found && key != "" {
		return document.Field{Key: key, At: item.At, Value: document.NewString(value)}, nil
	}
	key, value := item.Get("ParameterKey").Scalar(), item.Get("ParameterValue")
	switch {
	case key == "":
		return document.Field{}, badParameterSet(item.At)
	case value == nil && item.Get("UsePreviousValue").Scalar() == "true":
		return document.Field{}, fail.Invalidf("%s: UsePreviousValue is not supported", item.At).
			WithHint("leave %s out, and add --keep-params", key)
	}
	return document.Field{Key: key, At: item.At, Value: value}, nil
}

func badParameterSet(at diag.Range) error {
	return fail.Invalidf("%s: this is not a set of parameters", at).
		WithHint(`write a map of names to values, ["KEY=VALUE"], ` +
			`or [{"ParameterKey": "KEY", "ParameterValue": "VALUE"}]`)
}

// parameterText keeps a value as it was written, so that 010 and 1.10 stay so. A list is joined by commas.
func parameterText(n *document.Node) (string, bool) {
	if n.IsScalar() {
		return cmp.Or(n.Raw, n.Text), true
	}
	var items []string
	for _, item := range n.Elements() {
		if !item.IsScalar() {
			return "", false
		}
		items = append(items, cmp.Or(item.Raw, item.Text))
	}
	return strings.Join(items, ","), n.Is(document.List)
}

// GivenParameters returns the values that were given and are not secret, and the names of those that are.
func (d Desired) GivenParameters() (values map[string]string, secretNames []string) {
	if !d.IsTemplate() {
		return nil, nil
	}
	values = map[string]string{}
	for _, p := range d.bound.Parameters() {
		value, given := d.parameters[p.Name]
		if given && p.NoEcho {
			secretNames = append(secretNames, p.Name)
		} else if given {
			values[p.Name] = value
		}
	}
	return values, secretNames
}

// Fallbacks words each parameter that the last apply was given, and that now takes another value from its default.
func (d Desired) Fallbacks(last record.LastApply) []string {
	if !d.IsTemplate() {
		return nil
	}
	var warnings []string
	for _, p := range d.bound.Parameters() {
		_, given := d.parameters[p.Name]
		before, wasGiven := last.Parameters[p.Name]
		switch {
		case given:
		case slices.Contains(last.SecretParameters, p.Name), wasGiven && p.NoEcho:
			warnings = append(warnings, fmt.Sprintf(
				"the NoEcho parameter %s was given last time, and now falls back to its default", p.Name))
		case wasGiven && before != p.Default:
			warnings = append(warnings, fmt.Sprintf(
				"the parameter %s was %q last time, and now falls back to its default, %q; "+
					"--keep-params would keep it", p.Name, before, p.Default))
		}
	}
	return warnings
}

// Definition is the text that decides a resource's values, where the plan can only show that they are not known yet.
func (d Desired) Definition(name string) string {
	if !d.Declares(name) {
		return ""
	}
	return d.bound.Definition(name)
}
