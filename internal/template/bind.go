package template

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/google/uuid"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/shell"
	"ccctl/internal/stack"
)

// Inputs are the values that come from outside a template. A pseudo parameter
// whose field is empty is not known.
type Inputs struct {
	Parameters                            map[string]string
	StackName, Account, Region, Partition string
	// Answers holds the values from outside that have been fetched. Nil means none.
	Answers Answers
	// Earlier are the parameters of the last apply. Under Partial, they say what its loops made.
	Earlier map[string]string
	// EarlierSecrets names the NoEcho parameters that it was, or may have been, given.
	EarlierSecrets []string
	// Partial lets a parameter have no value.
	Partial bool
	// IgnoreDefaults, under Partial, leaves a parameter that is not given unknown, as an earlier run may have set it.
	IgnoreDefaults bool
	Stacks         Stacks
	// Target lets the commands in hints reach the deployment's place.
	Target shell.Target
}

// final reports whether a pseudo parameter with no value will never have one.
func (in Inputs) final() bool { return in.Region != "" && !in.Partial }

// WithNoDefaults gives the inputs under which no parameter takes its default, not even a NoEcho one.
func (t *Template) WithNoDefaults(in Inputs) Inputs {
	in.IgnoreDefaults = true
	in.EarlierSecrets = t.parameterNames()
	return in
}

// Bound is a template with its parameters given. It is safe for concurrent use.
type Bound struct {
	*Template
	// Active lists the resources whose condition holds, in file order.
	Active []*Resource

	values          map[string]*document.Node // of parameters and pseudo parameters, by name
	resourceEnabled map[string]conditionValue // the Condition of each resource, by its name
	answers         Answers
	queries         []Query
	dynamicKinds    []QueryKind
	exports         map[string]string // the output of each export
	// inputsFinal means that a pseudo parameter with no value will never have one.
	inputsFinal bool
	target      shell.Target
	// refs says what Ref gives for each of Active.
	refs   map[string]quirks.Ref
	stacks Stacks
	// heldAttributes lists, for each resource in a stack, the attributes that the template reads.
	heldAttributes map[string][]stack.Attribute
	// decided holds the conditions that Bind evaluated.
	decided map[string]conditionValue

	// accounts, by resource, and outputsAccount share one budget, as attributes can make a value grow after Bind.
	accounts       map[string]*account
	outputsAccount *account
}

// State is what is known of a resource that others refer to.
type State struct {
	Identifier string
	// Properties is the resource as read, or nil while it is still to be created.
	Properties *document.Node
	// Reread, if set, gives Properties afresh. It is called only when an attribute is wanted.
	Reread func() *document.Node
	// MayChange, if set, reports whether a coming write may change the value at a path.
	MayChange func(document.Path) bool
}

// States finds the state of a resource by name. The zero State is one of which nothing is known.
type States func(name string) State

// Bind gives the template its parameters and decides its conditions. Its findings
// are all that can be told before any resource is read.
func (t *Template) Bind(in Inputs) (*Bound, diag.List) {
	t, loopQueries, problems := t.expandFor(in)
	b := &Bound{
		Template:        t,
		target:          in.Target,
		answers:         in.Answers,
		values:          pseudoValues(in),
		resourceEnabled: map[string]conditionValue{},
		refs:            map[string]quirks.Ref{},
		stacks:          in.Stacks,
		inputsFinal:     in.final(),
	}
	b.openAccounts()
	e := newEvaluator(b, nil)
	e.queries = loopQueries
	problems = append(problems, b.bindParameters(in, e.account.budget)...)
	if !in.Partial {
		e.checkRules()
	}
	for _, r := range t.Resources {
		b.resourceEnabled[r.Name] = e.evalConditionOf(r.body)
		if b.resourceEnabled[r.Name] == conditionTrue {
			b.Active = append(b.Active, r)
		}
	}
	needs := map[string][]reference{}
	for _, r := range b.Active {
		resolved := e.resource(r)
		needs[r.Name] = e.references
		if r.Type != nil {
			b.refs[r.Name] = quirks.RefOf(r.Type, resolved.Properties)
		}
	}
	if t.extended && !in.Partial { // a name that a function gives is only now known
		problems = append(problems, t.cycles(needs)...)
	}
	b.exports = e.exportNames(e.outputs())
	b.queries = slices.DeleteFunc(e.queries, func(q Query) bool { return q.Dynamic })
	b.dynamicKinds = e.dynamicKinds
	b.decided = e.conditionCache
	b.heldAttributes = e.attributesRead
	if e.account.exceeded() {
		b.Active = nil // so that nobody works them out again
	}
	if in.Partial {
		e.unsupported = nil // it may be in a branch that the missing parameters switch off
	}
	return b, SortUnique(append(problems, e.findings()...))
}

func (b *Bound) bindParameters(in Inputs, total *budget) diag.List {
	var problems diag.List
	for _, name := range slices.Sorted(maps.Keys(in.Parameters)) {
		if b.parameter(name) == nil {
			problem := diag.Errorf(diag.Range{}, "the template has no parameter %q", name)
			problems = append(problems, suggest(problem, name, b.parameterNames()))
		}
	}
	for _, p := range b.parameters {
		text, given := in.Parameters[p.name]
		at := p.at
		// No record has a secret to go by, so its default is used unless that was overridden.
		usesDefault := !in.IgnoreDefaults || p.noEcho && !slices.Contains(in.EarlierSecrets, p.name)
		if n := p.body.Get("Default"); !given && usesDefault && n.IsScalar() {
			text, given = scalarText(n), true
			at = n.At
		}
		switch {
		case given:
			value, findings := p.value(text, at, total)
			b.values[p.name] = value
			problems = append(problems, findings...)
		case !in.Partial:
			problems = append(problems, diag.Errorf(p.at, "the parameter %s has no value and no default", p.name).
				WithHint("give it with --param %s=VALUE", p.name))
		}
	}
	return problems
}

func pseudoNames() []string {
	return []string{
		"AWS::AccountId", "AWS::NoValue", "AWS::NotificationARNs", "AWS::Partition",
		"AWS::Region", "AWS::StackId", "AWS::StackName", "AWS::URLSuffix",
	}
}

// urlSuffix is the value of AWS::URLSuffix in a partition.
func urlSuffix(partition string) string {
	suffixes := map[string]string{
		"aws-cn": "amazonaws.com.cn", "aws-eusc": "amazonaws.eu",
		"aws-iso": "c2s.ic.gov", "aws-iso-b": "sc2s.sgov.gov",
		"aws-iso-e": "cloud.adc-e.uk", "aws-iso-f": "csp.hci.ic.gov",
	}
	return cmp.Or(suffixes[partition], "amazonaws.com")
}

// pseudoValues holds the pseudo parameters that in gives a value.
func pseudoValues(in Inputs) map[string]*document.Node {
	texts := map[string]string{
		"AWS::AccountId": in.Account, "AWS::Region": in.Region,
		"AWS::Partition": in.Partition, "AWS::StackName": in.StackName,
	}
	if in.Partition != "" {
		texts["AWS::URLSuffix"] = urlSuffix(in.Partition)
	}
	if in.Account != "" {
		// Templates cut unique names out of the last part, so it must be the same on every run.
		arn := fmt.Sprintf("arn:%s:cloudformation:%s:%s:stack/%s", in.Partition, in.Region, in.Account, in.StackName)
		texts["AWS::StackId"] = arn + "/" + uuid.NewSHA1(uuid.NameSpaceURL, []byte(arn)).String()
	}
	values := map[string]*document.Node{"AWS::NotificationARNs": document.NewList()}
	for name, text := range texts {
		if text != "" {
			values[name] = document.NewString(text)
		}
	}
	return values
}

// Secrets lists the values of the NoEcho parameters.
func (b *Bound) Secrets() []string {
	var secrets []string
	for _, p := range b.parameters {
		if !p.noEcho {
			continue
		}
		newEvaluator(b, nil).valueOf(p.name, p).Walk(func(_ document.Path, n *document.Node) bool {
			if n.Scalar() != "" {
				secrets = append(secrets, scalarText(n))
			}
			return true
		})
	}
	return secrets
}

// Resolve works out one resource from the states of those that it needs.
func (b *Bound) Resolve(r *Resource, states States) (Resolved, diag.List) {
	return b.ResolveWith(r, states, nil)
}

// ResolveWith is Resolve with other answers than Bind had, unless they are nil.
func (b *Bound) ResolveWith(r *Resource, states States, answers Answers) (Resolved, diag.List) {
	e := newEvaluator(b, states)
	if answers != nil {
		e.answers = answers
	}
	e.account = b.accounts[r.Name]
	e.account.release()
	resolved := e.resource(r)
	resolved.Queries = e.queries
	if e.account.exceeded() {
		resolved = newEvaluator(b, nil).resource(r) // a delete still needs its references and policies
	}
	return resolved, e.findings()
}
