// Package apply plans a set of resources against a record and live state, and
// carries the plan out in dependency order.
package apply

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/template"
)

// Reporter tells the user things. It must be safe for concurrent use.
type Reporter interface {
	Notef(format string, args ...any)
	Warnf(format string, args ...any)
	Findings(diag.List)
	// Hide keeps texts out of all later messages.
	Hide(secrets ...string)
}

// Options are what a deployment works with.
type Options struct {
	Client *cloud.Client
	Record *record.Record
	Report Reporter
	// Send carries out one write of the step with that label, as Client.Do does.
	Send func(label string, t *schema.Type, w cloud.Write) (cloud.Request, error)
	// Type finds the schema of a resource that only the record has.
	Type func(name string) (*schema.Type, error)
	// Command writes a command line that reaches the same account and region.
	Command func(name string, args ...string) string

	Account     string
	Concurrency int
	// Timeout bounds each write. Zero is the handler's own limit.
	Timeout time.Duration
	// Preview means that the plan will not be run, so no earlier request is waited for.
	Preview bool

	// Adopt maps names to identifiers, or to "" for the one that the file determines.
	Adopt  map[string]string
	Forget []string

	AllowDelete, Prune, Resend, SkipChecks, ShowSecrets bool
	Ignore                                              []document.Selector
}

// Deployment is a plan for every resource of a file and of its record.
type Deployment struct {
	// Steps are the file's resources in its order, then those that only the record has.
	Steps []*Step

	opts    Options
	desired Desired
	steps   map[string]*Step
	// teardown means that everything is to be deleted.
	teardown bool
}

// Step is one resource's part in a deployment.
type Step struct {
	Name string
	Type *schema.Type
	// Identifier is "" while the resource does not exist.
	Identifier string
	// Plan is nil when the step at most changes the record.
	Plan *plan.Plan

	// Started, Request and Err are set by Run. Request is the last that the step made, if any.
	Started bool
	Request cloud.Request
	Err     error
	// Unanswered means that a write may have been accepted, though no request is known.
	Unanswered bool

	d     *Deployment
	after []*Step
	// dropped means that the resource is to go: the file no longer has it, or all is being deleted.
	dropped bool
	// entry is the record's as it was planned with. live is nil if the resource does not exist.
	entry record.Entry
	live  *document.Node

	resolved template.Resolved
	// request is resolved.Properties as they are to be sent.
	request  *document.Node
	findings diag.List
	refusal  *fail.Error
	// named is the identifier that the file determines, if it does.
	named string
	// adopted means that the record gains a resource that exists, and created that this run made it.
	adopted, created bool
	// watched means that an earlier run's request was seen to end, so nobody has changed its result since.
	watched bool
	// renames and succeeds are the dropped step with the same identifier: its resource is kept, or deleted first.
	renames, succeeds *Step
	// accepted lists the record's respellings that the plan relied on.
	accepted []record.Respelling
}

// Label is the step's name for people, which a single resource does not have.
func (s *Step) Label() string {
	if s.d.desired.single() && !s.dropped || s.d.teardown && s.Name == SingleName && s.d.desired.single() {
		return ""
	}
	return s.Name
}

// String names the resource in messages.
func (s *Step) String() string {
	if label := s.Label(); label != "" {
		return label
	}
	return "the resource"
}

// Writes reports whether the step's plan sends anything.
func (s *Step) Writes() bool { return s.Plan != nil && s.Plan.Action != plan.ActionNone }

// Plans lists the plans of the steps that have one.
func (d *Deployment) Plans() []*plan.Plan {
	plans := []*plan.Plan{}
	for _, s := range d.Steps {
		if s.Plan != nil {
			plans = append(plans, s.Plan)
		}
	}
	return plans
}

// Refusals lists the reasons why the plan must not be run.
func (d *Deployment) Refusals() []*fail.Error {
	var refusals []*fail.Error
	for _, s := range d.Steps {
		if s.refusal != nil {
			refusals = append(refusals, s.refusal)
		}
	}
	return refusals
}

// Prepare works out what applying desired would do. It sends no write. Faults
// in the file come back as a diag.List.
func Prepare(ctx context.Context, desired Desired, opts Options) (*Deployment, error) {
	return prepare(ctx, &Deployment{opts: opts, desired: desired})
}

// PrepareDelete is Prepare for deleting all that the record holds.
func PrepareDelete(ctx context.Context, desired Desired, opts Options) (*Deployment, error) {
	opts.AllowDelete = true
	return prepare(ctx, &Deployment{opts: opts, desired: desired, teardown: true})
}

func prepare(ctx context.Context, d *Deployment) (*Deployment, error) {
	if err := d.addSteps(); err != nil {
		return nil, err
	}
	// Recorded resources can all be read at once; only planning needs an order.
	if err := d.each(ctx, (*Step).survey); err != nil {
		return nil, err
	}
	if err := d.opts.Record.Save(); err != nil {
		return nil, err
	}
	for _, s := range d.Steps {
		s.after = d.find(s.resolved.Needs)
	}
	if err := d.each(ctx, (*Step).prepare); err != nil {
		return nil, err
	}
	var findings diag.List
	for _, s := range d.Steps {
		findings = append(findings, s.findings...)
	}
	findings = template.Tidy(append(findings, d.duplicates()...))
	if err := findings.Err(); err != nil {
		return nil, err
	}
	d.opts.Report.Findings(findings)
	d.planDeletes()
	return d, nil
}

func (d *Deployment) addSteps() error {
	d.steps = map[string]*Step{}
	add := func(s *Step) { d.Steps, d.steps[s.Name] = append(d.Steps, s), s }
	for _, name := range d.desired.names() {
		resolved, _ := d.desired.resolve(name, nil) // planning reports the findings
		add(&Step{d: d, Name: name, Type: resolved.Type, resolved: resolved})
	}
	for _, name := range d.opts.Record.Names() {
		if d.steps[name] == nil {
			add(&Step{d: d, Name: name, dropped: true})
		}
	}
	return d.checkNames()
}

// checkNames refuses an --adopt or --forget that names nothing.
func (d *Deployment) checkNames() error {
	check := func(flag, name, place string, known []string) error {
		if slices.Contains(known, name) {
			return nil
		}
		err := fail.Invalidf("%s %s: the %s has no such resource", flag, name, place)
		if near, ok := diag.Nearest(name, known); ok {
			return err.WithHint("did you mean %q?", near)
		} else if d.desired.single() {
			return err.WithHint("a single resource is called %s", SingleName)
		}
		return err
	}
	for name := range d.opts.Adopt {
		if d.opts.Record.Entry(name).Pending == nil {
			if err := check("--adopt", name, "file", d.desired.names()); err != nil {
				return err
			}
		}
	}
	for _, name := range d.opts.Forget {
		if err := check("--forget", name, "record", d.opts.Record.Names()); err != nil {
			return err
		}
	}
	return nil
}

func (d *Deployment) find(names []string) []*Step {
	var steps []*Step
	for _, name := range names {
		if s := d.steps[name]; s != nil {
			steps = append(steps, s)
		}
	}
	return steps
}

// each runs work for every step in order, and returns the first error.
func (d *Deployment) each(ctx context.Context, work func(*Step, context.Context) error) error {
	var first error
	schedule(ctx, d.Steps, d.opts.Concurrency, work, func(_ *Step, err error) { first = cmp.Or(first, err) })
	return cmp.Or(first, ctx.Err())
}

// CheckUnchanged reads again each resource that is to be updated, since a plan
// made from an old read could undo someone else's change.
func (d *Deployment) CheckUnchanged(ctx context.Context) error {
	return d.each(ctx, func(s *Step, ctx context.Context) error {
		if s.Plan == nil || s.Plan.Action != plan.ActionUpdate {
			return nil
		}
		now := *s
		if err := now.read(ctx, d.opts.Client.Get); err != nil {
			return err
		}
		if now.live == nil {
			return fail.Errorf(fail.Failed, "%s %s was deleted while the question was open; nothing was sent", s.Type.Name, s.Identifier)
		}
		if names := plan.Drifted(s.Type, s.live, now.live); len(names) > 0 {
			return fail.Errorf(fail.Failed, "%s %s changed while the question was open (%s); nothing was sent", s.Type.Name, s.Identifier, strings.Join(names, ", "))
		}
		return nil
	})
}
