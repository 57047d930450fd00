package template

import (
	"maps"
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// looped holds what is needed to read a template again, as its loops make other resources with other parameters.
type looped struct {
	doc    *document.Node
	lookup Lookup
	// head is the template without its resources and outputs.
	head *Template
}

// read checks the form of every section. A loop whose collection needs a parameter is run once, with an unknown item.
func read(doc *document.Node, lookup Lookup) (*Template, diag.List) {
	head := readHead(doc)
	if !head.extended || !hasLoop(doc) {
		head.readBody(doc, lookup)
		return head.Template, head.problems
	}
	l := &looped{doc: doc, lookup: lookup, head: head.Template}
	t, _, problems := l.expand(&Bound{Template: new(*l.head)})
	return t, problems
}

// expand runs the loops with the values of b, and reads the result. It also lists the values from outside that it met.
func (l *looped) expand(b *Bound) (*Template, []Query, diag.List) {
	// The resources are not read yet, so their names are all that is known of them.
	b.resources = map[string]*Resource{}
	for _, name := range l.doc.Get("Resources").Keys() {
		b.resources[name] = &Resource{Name: name}
	}
	x := &expander{evaluator: newEvaluator(b, nil)}
	doc := x.expand(l.doc)
	if x.account.exceeded() {
		return l.head, nil, x.findings()
	}
	r := readHead(doc)
	r.transformed = r.transformed || x.undecided
	r.readBody(doc, l.lookup)
	r.looped = l
	return r.Template, x.queries, slices.Concat(x.findings(), r.problems)
}

// expandFor is the template with its loops run for the inputs.
func (t *Template) expandFor(in Inputs) (*Template, []Query, diag.List) {
	if t.looped == nil {
		return t, nil, nil
	}
	if in.Partial { // a delete must see the policies of the resources that the last apply made
		parameters := map[string]string{}
		maps.Copy(parameters, in.Earlier)
		maps.Copy(parameters, in.Parameters)
		in.Parameters = parameters
		in.IgnoreDefaults = false
	}
	b := &Bound{Template: new(*t.looped.head), values: pseudoValues(in), answers: in.Answers, inputsFinal: in.final()}
	_ = b.bindParameters(in, &budget{}) // Bind reports the findings
	expanded, queries, problems := t.looped.expand(b)
	if in.Partial {
		return expanded, queries, nil
	}
	_, found, _ := expanded.check()
	return expanded, queries, slices.Concat(problems, found, expanded.unsupported)
}
