// Package export turns live resources into a template. It does no input or output.
//
// Build is the outline: each resource's read is cut down to what a create takes,
// its values are linked to the resources that they name, and then all are named and written.
package export

import (
	"cmp"
	"fmt"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Resource is a live resource.
type Resource struct {
	Type       *schema.Type
	Identifier string
	Read       *document.Node
	// Stack is the CloudFormation stack that is known to own it, or "". Its tags may name one too.
	Stack string
}

func (r Resource) String() string { return r.Type.Name + " " + r.Identifier }

// Options say what goes into a template.
type Options struct {
	Place
	// Name is that of the deployment that the resources will be, or "" if it is not known.
	Name string
	// IncludeManaged keeps the resources that a stack owns or that AWS made.
	IncludeManaged bool
	// KeepCredentials writes out the readable values that look like credentials.
	KeepCredentials bool
	// Spares are resources that were not selected. One is exported if it is a list item that would close a cycle.
	Spares []Resource
}

// Result is a template, with what it says of each resource.
type Result struct {
	Template *document.Node
	// Resources are in the template's order.
	Resources       []Exported
	Notes, Warnings []string
	// Wanted are the types whose resources, as Options.Spares, could take the place of a reference in a cycle.
	Wanted []string
}

// Exported is one of a template's resources.
type Exported struct {
	Resource
	Name  string
	Needs []string
	// Properties are the template's with their functions worked out. They are nil if some could not be read.
	Properties *document.Node
}

// item is a resource on its way into the template.
type item struct {
	Resource
	// properties hold no function. An Unknown stands for each of parameters.
	properties *document.Node
	parameters []document.Path
	// partial are the required objects and lists that no read shows, of which parameters give only a part.
	partial []document.Path
	// refused and credentials are values that were left out, and writeOnly those that no read shows.
	refused, credentials, writeOnly []document.Path

	name string
	// texts has the parts of each text that is to become a function.
	texts map[*document.Node][]part
	// needs lists what it refers to, and then what it has under dependsOn.
	needs, dependsOn []*item
	// unlinked are the places that name another item, and would have made a cycle.
	unlinked []document.Path
}

// Build makes the template. The same resources give the same one, in whatever order they come.
func Build(resources []Resource, opts Options) Result {
	var result Result
	resources = result.choose(resources, opts)
	items := linkedItems(resources, opts)
	if spares := sparesForCycles(items, opts.Spares); len(spares) > 0 {
		result.notef("also exported, since inside their parent they would make a cycle: %s", describe(spares))
		items = linkedItems(sorted(append(resources, spares...)), opts)
	}
	result.Wanted = siblingTypesForCycles(items)
	addDependsOn(items)
	items = inDependencyOrder(items)
	names := assignNames(items, opts.Place)
	result.Template = writeTemplate(items, names, opts.Name)
	for _, it := range items {
		result.Resources = append(result.Resources, it.exported())
	}
	result.explain(items, opts)
	return result
}

func linkedItems(resources []Resource, opts Options) []*item {
	var items []*item
	for _, r := range resources {
		items = append(items, newItem(r, opts))
	}
	removeSiblingItems(items)
	link(items, opts.Place)
	return items
}

// sorted also drops repeats.
func sorted(resources []Resource) []Resource {
	order := func(a, b Resource) int {
		return cmp.Or(cmp.Compare(a.Type.Name, b.Type.Name), cmp.Compare(a.Identifier, b.Identifier))
	}
	resources = slices.SortedFunc(slices.Values(resources), order)
	return slices.CompactFunc(resources, func(a, b Resource) bool { return order(a, b) == 0 })
}

func describe(resources []Resource) string {
	var names []string
	for _, r := range resources {
		names = append(names, r.String())
	}
	return diag.Some(names, mostNamed)
}

func (it *item) exported() Exported {
	e := Exported{Resource: it.Resource, Name: it.name}
	for _, need := range it.needs {
		e.Needs = append(e.Needs, need.name)
	}
	if len(it.parameters)+len(it.partial) == 0 {
		e.Properties = it.properties
	}
	return e
}

func (result *Result) notef(format string, args ...any) {
	result.Notes = append(result.Notes, fmt.Sprintf(format, args...))
}

func (result *Result) warnf(format string, args ...any) {
	result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
}
