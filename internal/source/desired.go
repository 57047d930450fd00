package source

import (
	"context"
	"slices"

	"ccctl/internal/artifact"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/lookup"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// SingleName is what the record, --adopt and --forget call a resource that is alone in its file.
const SingleName = "Resource"

// Goal is what a file's resources are to become.
type Goal int

const (
	// Present is the goal of apply and diff.
	Present Goal = iota
	// Deleted is the goal of delete -f, which needs no parameters.
	Deleted
)

// Draft is a file that has passed every check that needs no account.
type Draft struct {
	loader Loader
	goal   Goal

	resources  []Resource
	template   *template.Template
	lookup     template.Lookup
	parameters map[string]string
	artifacts  artifact.Set
}

// Draft checks a file as far as is possible before the account and the region are known.
func (l Loader) Draft(ctx context.Context, file File, parameters Parameters, goal Goal) (Draft, error) {
	if goal == Deleted {
		file = file.withoutArtifacts()
	}
	if file.Template != nil {
		return l.draftTemplate(ctx, file, parameters, goal)
	}
	if parameters.Given() {
		return Draft{}, fail.Invalidf("%s is not a template, so it has no parameters", file.Path).
			WithHint("leave out --param, or make it a template")
	}
	var missing, faults diag.List
	for _, r := range file.Resources {
		missing = append(missing, r.Type.MissingHandlers(r.TypeAt, schema.Read)...)
		if !r.CameFromGet() {
			faults = append(faults, l.CheckUnread(r)...)
		}
	}
	if err := l.Events.Report(missing); err != nil {
		return Draft{}, err
	}
	return Draft{loader: l, goal: goal, resources: file.Resources, artifacts: file.Artifacts}, faults.Err()
}

func (l Loader) draftTemplate(ctx context.Context, file File, parameters Parameters, goal Goal) (Draft, error) {
	doc := file.Template
	types, err := l.templateTypes(ctx, doc)
	if err != nil {
		return Draft{}, err
	}
	t, findings := template.Read(doc, types)
	values, err := parameters.resolve(ctx, l.Files, t)
	if err != nil {
		return Draft{}, err
	}
	draft := Draft{loader: l, goal: goal, template: t, lookup: types, parameters: values, artifacts: file.Artifacts}
	var offline template.Inputs
	if goal == Deleted {
		offline = t.WithNoDefaults(offline)
	}
	_, unbound := draft.bind(offline)
	if err := template.SortUnique(slices.Concat(findings, unbound)).Err(); err != nil {
		return Draft{}, err
	}
	if goal == Present {
		l.Events(event.Findings(findings))
	}
	return draft, nil
}

// Bind finishes the checks, now that the deployment's name, account and region are known. Unless the
// goal is to delete, it fetches the values from outside, apart from those of dynamic references.
func (d Draft) Bind(ctx context.Context, place template.Inputs, outside *lookup.Fetcher) (Desired, error) {
	if d.template == nil {
		var findings diag.List
		for _, r := range d.resources {
			findings = append(findings, r.CheckRegion(place.Region)...)
		}
		return Desired{resources: d.resources, artifacts: d.artifacts}, findings.Err()
	}
	place.Answers = outside.Known
	if d.goal == Deleted {
		desired, findings := d.bind(place)
		if findings.Err() != nil { // a default may be a placeholder that every apply replaced
			desired, findings = d.bind(d.template.WithNoDefaults(place))
		}
		return desired, template.SortUnique(findings).Err()
	}
	for {
		desired, findings := d.bind(place)
		fetched, err := outside.Fetch(ctx, desired.bound.Queries()...)
		if err != nil {
			return Desired{}, err
		}
		if !fetched { // else a value may switch on a part of the template that needs more
			return desired, template.SortUnique(findings).Err()
		}
	}
}

func (d Draft) bind(in template.Inputs) (Desired, diag.List) {
	in.Parameters = d.parameters
	in.Partial = d.goal == Deleted
	in.Stacks.Allowed = d.loader.AllowStacks || d.goal == Deleted
	bound, findings := d.template.Bind(in)
	desired := Desired{bound: bound, parameters: d.parameters, secrets: bound.Secrets(), artifacts: d.artifacts}
	d.loader.Events(event.Secrets(desired.secrets))
	var unknownTypes diag.List
	desired.holders, unknownTypes = holders(bound, d.lookup)
	findings = append(findings, unknownTypes...)
	for _, name := range desired.Names() {
		r, _ := desired.Resolve(name, nil) // Bind gave those findings
		if r.Type != nil {
			findings = append(findings, d.loader.checkArtifacts(d.artifacts.UsedBy(r.Properties))...)
			findings = append(findings, d.loader.CheckUnread(r)...)
		}
	}
	return desired, findings
}

// Desired is what a file asks for: the resources of a template whose conditions hold, or a list of resources.
type Desired struct {
	bound      *template.Bound
	parameters map[string]string
	secrets    []string
	holders    map[string]*schema.Type // by the type that each holds
	artifacts  artifact.Set

	// resources are those of a file that is no template. NamedBy names them.
	resources   []Resource
	indexByName map[string]int
}

// IsLone reports whether the file is one resource, which needs no name.
func (d Desired) IsLone() bool { return len(d.resources) == 1 && d.resources[0].Name == SingleName }

// IsTemplate is false for a list of resources.
func (d Desired) IsTemplate() bool { return d.bound != nil }

// Names lists the resources in the file's order.
func (d Desired) Names() []string {
	if !d.IsTemplate() {
		names := make([]string, len(d.resources))
		for i, r := range d.resources {
			names[i] = r.Name
		}
		return names
	}
	names := make([]string, len(d.bound.Active))
	for i, r := range d.bound.Active {
		names[i] = r.Name
	}
	return names
}

// Declares reports whether a template has the resource, even if its condition is false.
func (d Desired) Declares(name string) bool { return d.IsTemplate() && d.bound.Resource(name) != nil }

// Resolve works out one of Names from the states of the resources that it needs. With nil states, none is known.
func (d Desired) Resolve(name string, states template.States) (Resource, diag.List) {
	return d.ResolveWith(name, states, nil)
}

// ResolveWith is Resolve with other answers than Bind had, unless they are nil.
func (d Desired) ResolveWith(name string, states template.States, answers template.Answers) (Resource, diag.List) {
	if !d.IsTemplate() {
		if i, ok := d.indexByName[name]; ok {
			return d.resources[i], nil
		}
		return Resource{}, nil
	}
	resolved, findings := d.bound.ResolveWith(d.bound.Resource(name), states, answers)
	return d.inStack(fromTemplate(resolved), resolved.Held), findings
}

// Secrets lists the values of the NoEcho parameters.
func (d Desired) Secrets() []string { return d.secrets }

// DeletionPolicy is undecided for a resource that the file does not declare.
func (d Desired) DeletionPolicy(name string) template.Policy {
	if !d.Declares(name) {
		return template.UndecidedPolicy
	}
	return d.bound.DeletionPolicy(d.bound.Resource(name))
}

// Outputs works out a template's outputs. One that cannot be had is null, with a warning.
// It also lists the values from outside that they use.
func (d Desired) Outputs(
	states template.States, answers template.Answers,
) (*document.Node, []template.Query, diag.List) {
	if !d.IsTemplate() {
		return document.NewObject(), nil, nil
	}
	outputs, queries, findings := d.bound.Outputs(states, answers)
	outputs.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Is(document.Unknown) {
			*n = document.Node{Kind: document.Null}
		}
		return true
	})
	return outputs, queries, findings.AsWarnings()
}

// Queries lists the values from outside that a template reads, apart from those of dynamic references.
func (d Desired) Queries() []template.Query {
	if !d.IsTemplate() {
		return nil
	}
	return d.bound.Queries()
}

// DynamicKinds lists the kinds of dynamic reference that a template's resources have.
func (d Desired) DynamicKinds() []template.QueryKind {
	if !d.IsTemplate() {
		return nil
	}
	return d.bound.DynamicKinds()
}

// Exports maps the name of each export to its output.
func (d Desired) Exports() map[string]string {
	if !d.IsTemplate() {
		return nil
	}
	return d.bound.Exports()
}
