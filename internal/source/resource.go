package source

import (
	"cmp"
	"slices"

	"ccctl/internal/artifact"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
	"ccctl/internal/stack"
	"ccctl/internal/template"
)

// Resource is the desired state of one resource, as a file or a template gives it.
type Resource struct {
	Type *schema.Type
	// Name, Identifier, Region and ReadIn are the file's fields of those names, or "".
	Name, Identifier, Region, ReadIn string
	Properties                       *document.Node
	// At is where a missing property is reported, and TypeAt where the type is named.
	At, TypeAt diag.Range

	// Artifacts are the local files that a resource outside a template names.
	Artifacts artifact.Set

	// InTemplate means that Properties are the whole resource, even of one that exists.
	InTemplate bool
	// Needs names the template's resources that this one refers to or has under DependsOn.
	Needs []string
	// Queries are the values from outside that it uses, and Secrets the properties that hold secure ones.
	Queries []template.Query
	Secrets []template.SecretUse

	DeletionPolicy, ReplacePolicy template.Policy
	// Held is set if Type and Properties are those of a stack that only holds the template's resource.
	Held *stack.Held
}

func fromTemplate(r template.Resolved) Resource {
	return Resource{
		Type: r.Type, Properties: r.Properties, At: r.At, InTemplate: true,
		Queries: r.Queries, Secrets: r.Secrets,
		Needs: r.Needs, DeletionPolicy: r.DeletionPolicy, ReplacePolicy: r.ReplacePolicy,
	}
}

// HasDynamicReference reports whether a {{resolve:...}} is in the resource.
func (r Resource) HasDynamicReference() bool {
	return slices.ContainsFunc(r.Queries, func(q template.Query) bool { return q.Dynamic })
}

// Unresolved is the template's properties with each secure dynamic reference as it is written.
func (r Resource) Unresolved() *document.Node {
	properties := r.Unwrapped().Properties.Clone()
	for _, use := range r.Secrets {
		if n := properties.Find(use.Path); n != nil {
			*n = *document.NewString(use.Text)
		}
	}
	return properties
}

// NamedIdentifier is the identifier that the file gives or determines, or "".
func (r Resource) NamedIdentifier() string {
	generated := slices.ContainsFunc(r.Type.Identifier, func(p document.Path) bool { return !r.Type.IsInput(p) })
	if r.InTemplate && generated {
		return "" // a read-only value is left out of a create, so it names nothing
	}
	typed := r.Properties
	if !r.InTemplate {
		typed, _ = r.Type.Root().Conform(r.Properties, nil)
	}
	id, _ := r.Type.IdentifierOf(typed)
	return cmp.Or(r.Identifier, id)
}

// CheckRegion refuses a file that says it is about another region.
func (r Resource) CheckRegion(region string) diag.List {
	if r.Region == "" || r.Region == region {
		return nil
	}
	return diag.List{diag.Errorf(r.TypeAt, "the resource is in %s, and this command works in %s", r.Region, region).
		WithHint("add --region %s, or take the region out of the file", shell.Quote(r.Region))}
}

// CheckReadHere finds a file that was read in another region or account than the live resource that has its identifier.
func (r Resource) CheckReadHere(region, identifier string, live *document.Node) error {
	if r.ReadIn != "" && r.ReadIn != region {
		return fail.Invalidf("the input was read in %s, but this command reaches the %s %s of %s",
			r.ReadIn, r.Type.Name, identifier, region)
	}
	return locate.CheckSamePlace(r.Type, identifier, r.Properties, live)
}

// CameFromGet reports whether the file looks like a read, whose faults may be AWS's own.
func (r Resource) CameFromGet() bool {
	return r.Identifier != "" || len(r.Type.ReadOnly.In(r.Properties)) > 0
}

// AsNew is the resource as create takes it: whole, and tied to none that exists.
func (r Resource) AsNew() Resource {
	r.Identifier, r.Region, r.ReadIn = "", "", ""
	r.InTemplate = true
	return r
}
