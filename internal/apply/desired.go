package apply

import (
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
	"ccctl/internal/schema"
	"ccctl/internal/template"
	"ccctl/internal/validate"
)

// SingleName is what the record, --adopt and --forget call a resource that is alone in its file.
const SingleName = "Resource"

// Desired is what a file asks for: a template, or a single resource.
type Desired struct {
	bound *template.Bound

	resource manifest.Resource
	schema   *schema.Type
}

// FromTemplate is the resources of a template whose conditions hold.
func FromTemplate(b *template.Bound) Desired { return Desired{bound: b} }

// FromResource is a single resource, which needs no --adopt if it names its own identifier.
func FromResource(r manifest.Resource, t *schema.Type) Desired {
	return Desired{resource: r, schema: t}
}

func (d Desired) single() bool { return d.bound == nil }

func (d Desired) names() []string {
	if d.single() {
		return []string{SingleName}
	}
	names := make([]string, len(d.bound.Active))
	for i, r := range d.bound.Active {
		names[i] = r.Name
	}
	return names
}

func (d Desired) resolve(name string, states template.States) (template.Resolved, diag.List) {
	if d.single() {
		return template.Resolved{Type: d.schema, Properties: d.resource.Properties, At: d.resource.At}, nil
	}
	return d.bound.Resolve(d.bound.Resource(name), states)
}

// Types lists the schemas of the resources.
func (d Desired) Types() []*schema.Type {
	if d.single() {
		return []*schema.Type{d.schema}
	}
	types := make([]*schema.Type, len(d.bound.Active))
	for i, r := range d.bound.Active {
		types[i] = r.Type
	}
	return types
}

func (d Desired) secrets() []string {
	if d.single() {
		return nil
	}
	return d.bound.Secrets()
}

// retains decides a DeletionPolicy. One that hangs on parameters, which may not
// be those of the last apply, cannot overrule a recorded Retain.
func (d Desired) retains(name string, recorded bool) bool {
	if d.single() || d.bound.Resource(name) == nil {
		return recorded
	}
	retain, certain := d.bound.Retains(d.bound.Resource(name))
	return retain || recorded && !certain
}

// Check validates every resource as far as is possible before anything is read.
func (d Desired) Check(opts Options) diag.List {
	var findings diag.List
	for _, name := range d.names() {
		if resolved, _ := d.resolve(name, nil); resolved.Type != nil { // Bind gave those findings
			_, problems := d.check(resolved, true, opts)
			findings = append(findings, problems...)
		}
	}
	return findings
}

// check validates a resource. A template gives the whole of each resource; a
// single one that exists may be partial, as for update.
func (d Desired) check(r template.Resolved, exists bool, opts Options) (validate.Checked, diag.List) {
	checks := validate.Options{SkipChecks: opts.SkipChecks, ShowSecrets: opts.ShowSecrets, At: r.At}
	checks.Partial, checks.QuietReadOnly = exists && d.single(), exists && d.single()
	checked := validate.Properties(r.Type, r.Properties, checks)
	findings := checked.Findings
	opts.Report.Hide(checked.Typed.Secrets()...)
	if exists && !d.single() { // again, to keep the nulls that remove
		checked = validate.Properties(r.Type, r.Properties, validate.Options{Partial: true, SkipChecks: true})
	}
	findings = append(findings, SecretIdentifier(r)...)
	if !opts.ShowSecrets {
		maskFindings(findings, r)
	}
	return checked, findings
}

// SecretIdentifier refuses each NoEcho value that is part of the identifier.
func SecretIdentifier(r template.Resolved) diag.List {
	var findings diag.List
	for _, p := range r.Type.Identifier {
		if r.Properties.Find(p).IsSensitive() {
			findings = append(findings, diag.Errorf(r.Properties.Find(p).At, "%s is part of the identifier, which the record must hold in the clear, so it cannot come from a NoEcho parameter", p).
				WithPath(p.Pointer()).WithHint("take NoEcho off the parameter"))
		}
	}
	return findings
}

// Applied is the result of a deployment, with NoEcho values masked unless secrets are shown.
type Applied struct {
	// Properties holds each resource as it was read, by name.
	Properties map[string]*document.Node
	Outputs    *document.Node
}

// Applied works out the outputs after a Run that succeeded. One that cannot be had is null, with a warning.
func (d *Deployment) Applied() Applied {
	out := Applied{Properties: map[string]*document.Node{}, Outputs: document.NewObject()}
	for _, s := range d.Steps {
		if !s.dropped {
			if out.Properties[s.Name] = s.live; !d.opts.ShowSecrets {
				out.Properties[s.Name] = s.Type.Masked(s.live, nil)
			}
		}
	}
	if d.desired.single() {
		return out
	}
	outputs, problems := d.desired.bound.Outputs(func(name string) template.State { return d.steps[name].actual() })
	for i := range problems {
		problems[i].Severity = diag.Warning
	}
	d.opts.Report.Findings(problems)
	outputs.Walk(func(p document.Path, n *document.Node) bool {
		if n.Is(document.Unknown) {
			*n = document.Node{Kind: document.Null}
		}
		return true
	})
	out.Outputs = outputs
	if !d.opts.ShowSecrets {
		out.Outputs = outputs.Masked()
	}
	return out
}
