package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/stack"
)

// evaluator works out values. It never changes the template's own nodes. After
// a finding the value is Unknown, so that one mistake is reported once.
type evaluator struct {
	*Bound
	states States
	// answers may differ from Bound's, and queries lists what they were asked.
	answers Answers
	queries []Query
	// allBranches means that no parameter is known, so every branch is looked at.
	allBranches bool

	problems diag.List
	// unsupported holds the findings about what is valid in CloudFormation and ccctl cannot do.
	unsupported    diag.List
	references     []reference               // of the resource being evaluated
	referenced     map[string]bool           // the names in references
	conditionCache map[string]conditionValue // the conditions evaluated so far
	conditionStack []string                  // the conditions being evaluated, outermost first
	// unknownKinds holds, for an Unknown, whether it will be a List or a String.
	unknownKinds map[*document.Node]document.Kind
	// attributesRead lists those of each resource in a stack.
	attributesRead map[string][]stack.Attribute
	// encodedSecrets holds, for a result of Fn::Base64, the secure references that went into it.
	encodedSecrets map[*document.Node]SecretUse
	dynamic        dynamicScope
	dynamicKinds   []QueryKind // of the references met in properties
	rule           string      // the one being evaluated, or ""
	inJSON         bool        // within Fn::ToJsonString
	// awaited lists each attribute that was asked for and is not known yet, as in Vpc.VpcId.
	awaited []string
	// account is charged for every value. A function that can make a large one in one step pays first.
	account *account
}

// reference is the first place where a resource names another.
type reference struct {
	name string
	at   diag.Range
}

func newEvaluator(b *Bound, states States) *evaluator {
	if states == nil {
		states = func(string) State { return State{} }
	}
	return &evaluator{
		Bound:          b,
		states:         states,
		answers:        b.answers,
		conditionCache: map[string]conditionValue{},
		unknownKinds:   map[*document.Node]document.Kind{},
		attributesRead: map[string][]stack.Attribute{},
		encodedSecrets: map[*document.Node]SecretUse{},
		account:        newAccount(),
	}
}

func (e *evaluator) findings() diag.List {
	return slices.Concat(e.problems, e.unsupported, e.account.findings())
}

func unknown(at diag.Range) *document.Node { return &document.Node{Kind: document.Unknown, At: at} }

const mostSourcesNamed = 3

// await names an Unknown after the attribute that will give its value.
func (e *evaluator) await(n *document.Node, r *Resource, p document.Path) *document.Node {
	n.Raw = strings.Join(slices.Concat([]string{r.Name}, p), ".")
	e.awaited = append(e.awaited, n.Raw)
	return n
}

// unknownOfKind returns an Unknown that will be of the given kind.
func (e *evaluator) unknownOfKind(kind document.Kind) *document.Node {
	n := unknown(diag.Range{})
	e.unknownKinds[n] = kind
	return n
}

func (e *evaluator) report(f diag.Finding) *document.Node {
	e.problems = append(e.problems, f)
	return unknown(f.At)
}

func (e *evaluator) errorf(at diag.Range, format string, args ...any) *document.Node {
	return e.report(diag.Errorf(at, format, args...))
}

func (e *evaluator) reportUnsupported(f diag.Finding) *document.Node {
	e.unsupported = append(e.unsupported, f)
	return unknown(f.At)
}

// unknownName reports f with the nearest of names, unless a transform may supply the name.
func (e *evaluator) unknownName(f diag.Finding, name string, names []string) *document.Node {
	if e.transformed || e.mayBeInModule(name) {
		return unknown(f.At)
	}
	return e.report(suggest(f, name, names))
}

// value works out a node. It returns nil for AWS::NoValue.
func (e *evaluator) value(n *document.Node) *document.Node {
	if !e.account.spend(ownBytes(n), n.At) {
		return unknown(n.At)
	}
	out := new(*n)
	if name, arg, ok := n.Function(); ok {
		awaitedBefore := len(e.awaited)
		out = e.call(name, arg, n.At)
		if sources := e.awaited[awaitedBefore:]; out.Is(document.Unknown) && out.Raw == "" && len(sources) > 0 {
			out.Raw = "from " + diag.Some(diag.Distinct(sources), mostSourcesNamed)
		}
		if out == nil {
			return nil
		}
		if !e.account.spend(totalBytes(out), n.At) {
			return unknown(n.At)
		}
		out.Walk(func(_ document.Path, part *document.Node) bool {
			if part.At.Source == nil {
				part.At = n.At
			}
			return true
		})
	} else if n.Is(document.List) || n.Is(document.Object) {
		return e.container(n)
	}
	return out
}

func (e *evaluator) container(n *document.Node) *document.Node {
	out := &document.Node{Kind: n.Kind, At: n.At}
	for _, item := range n.Items {
		if value := e.value(item); value != nil {
			out.Items = append(out.Items, value)
		}
	}
	for _, f := range n.Fields {
		switch {
		case f.Key == "Fn::Transform":
			return e.reportUnsupported(macroNotSupported(f.At, f.Key))
		case isLoop(f.Key):
			return e.report(needsExtensions(f.At, "Fn::ForEach"))
		case strings.HasPrefix(f.Key, "Fn::"):
			return e.report(diag.Errorf(f.At, "%s must be the only key of its object", f.Key).
				WithHint("check the indentation of the lines around it"))
		}
		f.Value = e.value(f.Value)
		if f.Value != nil {
			out.Fields = append(out.Fields, f)
		}
	}
	return out
}

// arguments returns a function's list of arguments, not yet worked out, if it has as many as usage shows.
func (e *evaluator) arguments(arg *document.Node, name string, usage ...string) ([]*document.Node, bool) {
	if len(arg.Elements()) != len(usage) {
		e.errorf(arg.At, "%s takes a list of %d: [%s]", name, len(usage), strings.Join(usage, ", "))
		return nil, false
	}
	return arg.Items, true
}

// scalar works out an argument that must be text or a number. The result is that or Unknown.
func (e *evaluator) scalar(arg *document.Node, what string) *document.Node {
	return e.asScalar(e.value(arg), arg.At, what)
}

func (e *evaluator) asScalar(n *document.Node, at diag.Range, what string) *document.Node {
	switch {
	case n == nil, n.Is(document.Null):
		return e.errorf(at, "%s has no value", what)
	case n.Is(document.List), e.unknownKinds[n] == document.List:
		return e.report(diag.Errorf(at, "%s must be text, not a list", what).
			WithHint("pick one item with Fn::Select, or join them with Fn::Join"))
	case n.Is(document.Object):
		return e.errorf(at, "%s must be text, not an object", what)
	}
	return n
}

// list works out an argument that must be a list. The result is that or Unknown.
func (e *evaluator) list(arg *document.Node, what string) *document.Node {
	n := e.value(arg)
	mayBeList := n.Is(document.Unknown) && e.unknownKinds[n] != document.String
	if n.Is(document.List) || mayBeList {
		return n
	}
	return e.errorf(arg.At, "%s must be a list", what)
}

// scalarText is a scalar as text. A number keeps its spelling, so 1.10 stays 1.10.
func scalarText(n *document.Node) string {
	if n.Is(document.Number) && n.Raw != "" {
		return n.Raw
	}
	return n.Scalar()
}

// inheritSensitive marks result as sensitive if any of the values that it came from is.
func inheritSensitive(result *document.Node, from ...*document.Node) *document.Node {
	if slices.ContainsFunc(from, (*document.Node).IsSensitive) {
		result.MarkSensitive()
	}
	return result
}

// displayText is a scalar as a message may quote it: the mask, if it is sensitive.
func displayText(n *document.Node) string {
	if n.IsSensitive() {
		return diag.Mask
	}
	return scalarText(n)
}

func anyUnknown(nodes ...*document.Node) bool {
	return slices.ContainsFunc(nodes, (*document.Node).HasUnknown)
}
