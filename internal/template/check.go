package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/stack"
)

// Resolved is a resource with its functions worked out as far as they can be.
type Resolved struct {
	Type *schema.Type
	// Properties are typed by the schema. What is not yet known is a document.Unknown,
	// and what comes from a NoEcho parameter is marked sensitive.
	Properties *document.Node
	// At is where a missing property is reported.
	At diag.Range
	// Needs names the resources that this one refers to or has under DependsOn.
	Needs []string
	// Queries are the values from outside that it uses, and Secrets the properties that hold secure ones.
	Queries []Query
	Secrets []SecretUse

	DeletionPolicy, ReplacePolicy Policy
	// Held is set if a stack is to hold the resource.
	Held *stack.Held
}

// Check finds all that is wrong with a template whatever its parameters are, and
// returns the resources that have a schema, for their properties to be validated.
// An unsupported feature is a warning: the file may be for CloudFormation.
func Check(doc *document.Node, lookup Lookup) ([]Resolved, diag.List) {
	t, problems := read(doc, lookup)
	t.transformed = t.transformed || holdsMacro(t.mappings) || holdsMacro(t.conditions)
	resolved, found, unsupported := t.check()
	problems = append(problems, found...)
	for _, f := range slices.Concat(t.unsupported, unsupported) {
		f.Severity = diag.Warning
		problems = append(problems, f)
	}
	var defaults budget
	for _, p := range t.parameters {
		if n := p.body.Get("Default"); n.IsScalar() {
			_, findings := p.value(scalarText(n), n.At, &defaults)
			for _, f := range findings {
				f.Severity = diag.Warning // it may be a placeholder that every run replaces
				problems = append(problems, f)
			}
		}
	}
	return resolved, SortUnique(problems)
}

// Read reads a template that is to be applied, and checks it as Check does. An
// unsupported feature is left to Bind, as a condition may switch it off.
func Read(doc *document.Node, lookup Lookup) (*Template, diag.List) {
	t, problems := read(doc, lookup)
	_, found, _ := t.check()
	return t, SortUnique(slices.Concat(problems, found, t.unsupported))
}

// check goes through every branch of the template with no parameter known.
func (t *Template) check() (resolved []Resolved, problems, unsupported diag.List) {
	e := newEvaluator(&Bound{Template: t}, nil)
	e.allBranches = true
	for _, f := range t.conditions.Members() {
		e.conditionByName(f.Key, f.At)
	}
	e.checkDefaults()
	e.checkRules()
	needs := map[string][]reference{}
	for _, r := range t.Resources {
		e.evalConditionOf(r.body)
		resource := e.resource(r)
		if !isServerless(r.body) { // SAM moves many references, such as those of Events, to resources of their own
			needs[r.Name] = e.references
		}
		if r.Type != nil {
			resolved = append(resolved, resource)
		}
	}
	for _, f := range t.outputs {
		e.evalConditionOf(f.Value)
		e.value(f.Value.Get("Value"))
		e.exportName(f)
	}
	if e.account.exceeded() {
		return nil, append(e.problems, e.account.findings()...), e.unsupported
	}
	return resolved, append(e.problems, t.cycles(needs)...), e.unsupported
}

// checkDefaults looks for a parameter's default that CloudFormation would not take as it is written.
func (e *evaluator) checkDefaults() {
	for _, p := range e.parameters {
		if warning, found := p.body.Get("Default").BooleanWordWarning("the Default of " + p.name); found && !p.noEcho {
			e.report(warning)
		}
	}
}

// cycles reports each cycle of references once, at the reference that closes it.
func (t *Template) cycles(needs map[string][]reference) diag.List {
	var problems diag.List
	var trail []string
	done := map[string]bool{}
	var visit func(name string)
	visit = func(name string) {
		if done[name] {
			return
		}
		trail = append(trail, name)
		for _, ref := range needs[name] {
			if i := slices.Index(trail, ref.name); i >= 0 {
				cycle := strings.Join(trail[i:], " -> ") + " -> " + ref.name
				problem := diag.Errorf(ref.at, "the resources depend on each other in a cycle: %s", cycle).
					WithHint("remove one of the references, for example by building a name or an ARN with Fn::Sub")
				problems = append(problems, problem)
			} else {
				visit(ref.name)
			}
		}
		trail = trail[:len(trail)-1]
		done[name] = true
	}
	for _, r := range t.Resources {
		visit(r.Name)
	}
	return problems
}

// SortUnique sorts findings and drops repeats, which several passes over one template give.
func SortUnique(problems diag.List) diag.List {
	type key struct {
		at      diag.Range
		message string
	}
	seen := map[key]bool{}
	problems = slices.DeleteFunc(problems, func(f diag.Finding) bool {
		repeat := seen[key{f.At, f.Message}]
		seen[key{f.At, f.Message}] = true
		return repeat
	})
	problems.Sort()
	return problems
}
