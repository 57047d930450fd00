package source

import (
	"context"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
	"ccctl/internal/template"
)

// ParseCapabilities reads the arguments of --capabilities, each of which may be a list with commas.
func ParseCapabilities(args []string) ([]string, error) {
	known := stack.KnownCapabilities()
	var capabilities []string
	for _, arg := range args {
		for name := range strings.SplitSeq(arg, ",") {
			if !slices.Contains(known, name) {
				return nil, fail.Invalidf("--capabilities takes %s, not %q", diag.Join(known, "or"), name)
			}
			capabilities = append(capabilities, name)
		}
	}
	return capabilities, nil
}

// holders gives a stack's schema for each type of which the template has a resource in one.
func holders(bound *template.Bound, lookup template.Lookup) (map[string]*schema.Type, diag.List) {
	byType := map[string]*schema.Type{}
	for _, r := range bound.Resources {
		if !bound.InStack(r) || byType[r.Type.Name] != nil {
			continue
		}
		t, findings := lookup(stack.TypeName, r.At)
		if t == nil {
			return nil, findings
		}
		byType[r.Type.Name] = stack.Holder(t, r.Type)
	}
	return byType, nil
}

// asDeployed gives a template's types with its custom ones, and with a stack's for each that needs a stack.
func (l Loader) asDeployed(ctx context.Context, file File, types []*schema.Type) ([]*schema.Type, error) {
	for _, f := range template.Declared(file.Template) {
		if name := f.Value.Get("Type").Scalar(); stack.IsCustom(name) {
			types = append(types, stack.CustomType(name))
		}
	}
	for i, t := range types {
		if file.Template == nil || !stack.Needed(t) {
			continue
		}
		holder, err := l.Types.Get(ctx, stack.TypeName, l.Freshness)
		if err != nil {
			return nil, err
		}
		types[i] = stack.Holder(holder, t)
	}
	return types, nil
}

// inStack makes a resource the stack that holds it, if one does.
func (d Desired) inStack(r Resource, held *stack.Held) Resource {
	if held == nil || d.holders[held.Type.Name] == nil {
		return r
	}
	r.Type, r.Properties, r.Held = d.holders[held.Type.Name], held.Wrap(), held
	return r
}

// Unwrapped is the resource as its template gives it, whether or not a stack holds it.
func (r Resource) Unwrapped() Resource {
	if r.Held != nil {
		r.Type, r.Properties, r.Held = r.Held.Type, r.Held.Properties, nil
	}
	return r
}

// IsStack reports whether a resource of a template is a nested stack, or is held by a stack.
func (r Resource) IsStack() bool { return r.InTemplate && r.Type.Name == stack.TypeName }

// checkHeld validates the resource that a stack holds, and gives the stack as the request.
func (l Loader) checkHeld(r Resource) Checked {
	checked := l.checkWhole(r.Unwrapped())
	held := *r.Held
	held.Properties = checked.Request
	request := held.Wrap()
	if tags := r.Properties.Get(stack.Tags); tags != nil {
		request.Set(stack.Tags, tags)
	}
	return Checked{request, append(checked.Findings, stack.CheckLimits(request, r.At)...)}
}

// withStackName gives a nested stack the name that its schema requires, and that is generated later.
func (r Resource) withStackName() Resource {
	if r.IsStack() && r.Properties.Is(document.Object) && r.Properties.Get(stack.Name) == nil {
		r.Properties = r.Properties.Clone()
		r.Properties.Set(stack.Name, &document.Node{Kind: document.Unknown})
	}
	return r
}
