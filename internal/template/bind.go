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
	// Partial lets a parameter have no value.
	Partial bool
	// IgnoreDefaults leaves a parameter that is not given unknown, as an earlier run may have given it. It needs Partial.
	IgnoreDefaults bool
	Stacks         Stacks
	// Target lets the commands in hints reach the deployment's place.
	Target shell.Target
}

// Bound is a template with its parameters given. It is safe for concurrent use.
type Bound struct {
	*Template
	// Active lists the resources whose condition holds, in file order.
	Active []*Resource

	values          map[string]*document.Node // of parameters and pseudo parameters, by name
	resourceEnabled map[string]conditionValue // the Condition of each resource, by its name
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
	b := &Bound{
		Template:        t,
		target:          in.Target,
		values:          pseudoValues(in),
		resourceEnabled: map[string]conditionValue{},
		refs:            map[string]quirks.Ref{},
		stacks:          in.Stacks,
		inputsFinal:     in.Region != "" && !in.Partial,
	}
	b.openAccounts()
	e := newEvaluator(b, nil)
	problems := b.bindParameters(in, e.account.budget)
	for _, r := range t.Resources {
		b.resourceEnabled[r.Name] = e.evalConditionOf(r.body)
		if b.resourceEnabled[r.Name] == conditionTrue {
			b.Active = append(b.Active, r)
		}
	}
	for _, r := range b.Active {
		resolved := e.resource(r)
		if r.Type != nil {
			b.refs[r.Name] = quirks.RefOf(r.Type, resolved.Properties)
		}
	}
	e.outputs()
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
		usesDefault := !in.IgnoreDefaults || p.noEcho // no record has a secret to go by
		if n := p.body.Get("Default"); !given && usesDefault && n.IsScalar() {
			text, given = scalarText(n), true
			at = n.At
		}
		switch {
		case p.fromSSM: // already reported as unsupported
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
		b.values[p.name].Walk(func(_ document.Path, n *document.Node) bool {
			if p.noEcho && n.Scalar() != "" {
				secrets = append(secrets, scalarText(n))
			}
			return true
		})
	}
	return secrets
}

// Resolve works out one resource from the states of those that it needs.
func (b *Bound) Resolve(r *Resource, states States) (Resolved, diag.List) {
	e := newEvaluator(b, states)
	e.account = b.accounts[r.Name]
	e.account.release()
	resolved := e.resource(r)
	if e.account.exceeded() {
		resolved = newEvaluator(b, nil).resource(r) // a delete still needs its references and policies
	}
	return resolved, e.findings()
}

// Outputs works out the outputs whose condition holds.
func (b *Bound) Outputs(states States) (*document.Node, diag.List) {
	e := newEvaluator(b, states)
	e.account = b.outputsAccount
	e.account.release()
	outputs := e.outputs()
	return outputs, e.findings()
}
