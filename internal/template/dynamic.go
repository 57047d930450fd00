package template

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

const dynamicPrefix = "{{resolve:"

// dynamicScope says which dynamic references are resolved in the section being evaluated.
type dynamicScope int

const (
	resolveNone dynamicScope = iota
	// resolvePlain is for outputs, where a secure reference stays text, as it does in CloudFormation.
	resolvePlain
	// resolveForStack is for a nested stack, which may show its parameters. CloudFormation resolves the secure ones.
	resolveForStack
	resolveAll
)

// SecretUse is a property whose text has secure dynamic references.
type SecretUse struct {
	Path document.Path
	// Text is the value with those references left in it, and before any Fn::Base64.
	Text string
	// Version tells the secrets' present values from any others. It is "" while one is not known.
	Version string
}

func dynamicServices() map[string]QueryKind {
	return map[string]QueryKind{"ssm": SSMParameter, "ssm-secure": SecureParameter, "secretsmanager": Secret}
}

// dynamicKindsIn also finds a reference whose end is yet to be joined on.
func dynamicKindsIn(text string) []QueryKind {
	if !strings.Contains(text, dynamicPrefix) {
		return nil
	}
	var kinds []QueryKind
	for service, kind := range dynamicServices() {
		if strings.Contains(text, dynamicPrefix+service+":") {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// noteDynamic notes the kinds of reference in some parts of a property, and reports whether one is secure.
func (e *evaluator) noteDynamic(parts ...*document.Node) (secure bool) {
	if e.dynamic < resolveForStack {
		return false
	}
	for _, part := range parts {
		kinds := dynamicKindsIn(part.Scalar())
		e.dynamicKinds = append(e.dynamicKinds, kinds...)
		secure = secure || slices.ContainsFunc(kinds, QueryKind.IsSecure)
	}
	return secure
}

// UnresolvedReferences warns of each dynamic reference in properties that are in no template.
func UnresolvedReferences(properties *document.Node) diag.List {
	var warnings diag.List
	properties.Walk(func(p document.Path, n *document.Node) bool {
		if len(dynamicKindsIn(n.Scalar())) > 0 {
			warning := diag.Warningf(n.At, "the dynamic reference in %s is sent as it is written", p).
				WithHint("only a template's are resolved, so put the resource under Resources and use apply")
			warnings = append(warnings, warning.WithPath(p.Pointer()))
		}
		return true
	})
	return warnings
}

// DynamicKinds lists the kinds of dynamic reference that the resources have, with repeats.
func (b *Bound) DynamicKinds() []QueryKind { return b.dynamicKinds }

// parseDynamic reads what stands between {{resolve: and }}.
func parseDynamic(text string) (Query, error) {
	service, name, _ := strings.Cut(text, ":")
	q := Query{Kind: dynamicServices()[service], Name: name, Dynamic: true}
	switch {
	case q.Kind == 0:
		return q, fmt.Errorf("its service must be ssm, ssm-secure or secretsmanager, not %q", service)
	case strings.Contains(name, "${"):
		return q, errors.New("it has a ${, which only Fn::Sub replaces")
	case name == "" || name[0] == ':':
		return q, errors.New("it names nothing")
	case q.Kind != Secret:
		return q, nil
	}
	const arnSegments = 7
	segments := strings.Split(name, ":")
	idLength := 1
	if segments[0] == "arn" {
		idLength = min(arnSegments, len(segments))
	}
	q.Name = strings.Join(segments[:idLength], ":")
	var rest [4]string
	copy(rest[:], segments[idLength:])
	q.Key, q.Stage, q.Version = rest[1], rest[2], rest[3]
	switch {
	case len(segments)-idLength > len(rest), rest[0] != "" && rest[0] != "SecretString":
		return q, errors.New("its form is secretsmanager:SECRET[:SecretString[:KEY[:STAGE[:VERSION]]]]")
	case q.Stage != "" && q.Version != "":
		return q, errors.New("it may give a stage or a version, but not both")
	}
	return q, nil
}

// resolveDynamicIn resolves, in place, the dynamic references of a value whose functions are worked out.
func (e *evaluator) resolveDynamicIn(value *document.Node) []SecretUse {
	var uses []SecretUse
	value.Walk(func(p document.Path, n *document.Node) bool {
		use, encoded := e.encodedSecrets[n]
		if !encoded {
			use = e.resolveDynamic(n)
		}
		for _, f := range n.Fields {
			if len(dynamicKindsIn(f.Key)) > 0 && e.dynamic != resolveForStack {
				e.reportUnsupported(notSupported(f.At, "a dynamic reference in a key").WithHint("write the key itself"))
			}
		}
		if use.Text != "" {
			use.Path = slices.Clone(p)
			uses = append(uses, use)
		}
		return true
	})
	return uses
}

// resolveDynamic resolves the references of one text, in place. The result has no Text if none is secure.
func (e *evaluator) resolveDynamic(n *document.Node) SecretUse {
	if e.dynamic == resolveNone || !n.Is(document.String) || !strings.Contains(n.Text, dynamicPrefix) {
		return SecretUse{}
	}
	e.noteDynamic(n)
	var resolved, unresolved []*document.Node
	var versions []string
	for _, part := range e.splitDynamic(n) {
		staysText := part.query.IsSecure() && e.dynamic != resolveAll
		if staysText || part.query.Kind == 0 {
			resolved = append(resolved, part.text)
			unresolved = append(unresolved, part.text)
			continue
		}
		answer, known := e.ask(part.query, n.At)
		value := unknown(n.At)
		if known {
			value = document.NewString(answer.Value)
		}
		resolved = append(resolved, value)
		if !part.query.IsSecure() {
			unresolved = append(unresolved, value)
			continue
		}
		value.MarkSensitive()
		unresolved = append(unresolved, part.text)
		versions = append(versions, answer.Version)
	}
	var use SecretUse
	if len(versions) > 0 {
		use.Text = e.concat(unresolved, "", n.At).Text
	}
	if !slices.Contains(versions, "") {
		use.Version = strings.Join(versions, " ")
	}
	result := inheritSensitive(e.concat(resolved, "", n.At), n)
	result.At = n.At
	*n = *result
	return use
}

// dynamicPart is a reference as it is written, or the text between two, which has no query.
type dynamicPart struct {
	text  *document.Node
	query Query
}

func (e *evaluator) splitDynamic(n *document.Node) []dynamicPart {
	var parts []dynamicPart
	for rest := n.Text; rest != ""; {
		before, after, _ := strings.Cut(rest, dynamicPrefix)
		inside, tail, closed := strings.Cut(after, "}}")
		if !closed && before == "" {
			return []dynamicPart{{text: e.errorf(n.At, "the dynamic reference has no }} at its end")}}
		}
		if !closed { // such as code that builds one
			return append(parts, dynamicPart{text: document.NewString(rest)})
		}
		q, err := parseDynamic(inside)
		if err != nil {
			return []dynamicPart{{text: e.report(diag.Errorf(n.At, "the dynamic reference is not valid: %v", err))}}
		}
		parts = append(parts,
			dynamicPart{text: document.NewString(before)},
			dynamicPart{document.NewString(dynamicPrefix + inside + "}}"), q})
		rest = tail
	}
	return parts
}
