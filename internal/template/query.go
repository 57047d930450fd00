package template

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// QueryKind says where a value from outside the template is kept.
type QueryKind int

const (
	// Zones are the availability zones of a region.
	Zones QueryKind = iota + 1
	// SSMParameter is a parameter that is not encrypted.
	SSMParameter
	// SecureParameter is an SSM SecureString.
	SecureParameter
	// Secret is a secret in Secrets Manager.
	Secret
	// Export is an exported output of another deployment or of a stack.
	Export
	// StackOutput is any output of another deployment or of a stack.
	StackOutput
)

// IsSecure reports whether values of this kind are secrets.
func (k QueryKind) IsSecure() bool { return k == SecureParameter || k == Secret }

// Query names a value from outside the template. The evaluator reports those that
// it meets, and its caller fetches them and evaluates again.
type Query struct {
	Kind QueryKind
	// Name is that of the region, parameter, secret, export or stack. A parameter's may end in :VERSION.
	Name string
	// Key is a stack's output, or a member of a secret's JSON.
	Key string
	// Stage and Version choose among the versions of a secret.
	Stage, Version string
	// Region and RoleARN say where a stack is, if it is not here.
	Region, RoleARN string
	// Dynamic means that a {{resolve:...}} asks, so a resource of the same run may be about to write the value.
	Dynamic bool
	// Hidden means that a NoEcho parameter asks.
	Hidden bool
}

// ShortName is the name of a parameter or a secret, without the rest of an ARN and without a version.
func (q Query) ShortName() string {
	name := q.Name
	for _, marker := range []string{":secret:", ":parameter"} {
		if _, rest, found := strings.Cut(name, marker); found {
			name = rest
		}
	}
	name, _, _ = strings.Cut(name, ":")
	return name
}

// Service is the one that keeps the value of a dynamic reference.
func (q Query) Service() string {
	if q.Kind == Secret {
		return "secretsmanager"
	}
	return "ssm"
}

// IsSecure reports whether the value is a secret.
func (q Query) IsSecure() bool { return q.Kind.IsSecure() }

// String names the value in messages.
func (q Query) String() string {
	switch q.Kind {
	case Zones:
		return "the zones of " + q.Name
	case Secret:
		return "the secret " + q.Name
	case Export:
		return "the export " + q.Name
	case StackOutput:
		return "the output " + q.Key + " of " + q.Name
	}
	return "the SSM parameter " + q.Name
}

// Answer is what a Query found.
type Answer struct {
	// Value is the text, and Items the list of Zones.
	Value string
	Items []string
	// Version changes when a parameter or a secret is written. It is no secret.
	Version string
	// Fault says why there is no value, and Hint what to do about that.
	Fault, Hint string
}

// Answers gives what has been fetched so far. A value that has not is unknown.
type Answers func(Query) (Answer, bool)

// ask notes that a value is needed, and returns it if it has been fetched.
func (e *evaluator) ask(q Query, at diag.Range) (Answer, bool) {
	if !slices.Contains(e.queries, q) {
		e.queries = append(e.queries, q)
	}
	if e.answers == nil {
		return Answer{}, false
	}
	answer, ok := e.answers(q)
	if ok && answer.Fault != "" {
		problem := diag.Errorf(at, "%s", answer.Fault)
		problem.Hint = answer.Hint
		e.report(problem)
		return Answer{}, false
	}
	return answer, ok
}

// Queries lists the values from outside that Bind met, apart from those of dynamic references.
// Once they are fetched, binding again may meet more.
func (b *Bound) Queries() []Query { return b.queries }

// Outside is what a template may look up, whatever its parameters are.
type Outside struct {
	Kinds []QueryKind
	// AssumesRole means that it may read a stack as another role.
	AssumesRole bool
}

// OutsideOf finds it in the text of a template.
func OutsideOf(doc *document.Node) Outside {
	functions := map[string]QueryKind{"Fn::GetAZs": Zones, "Fn::ImportValue": Export, "Fn::GetStackOutput": StackOutput}
	var outside Outside
	for _, f := range doc.Get("Parameters").Members() {
		if isSSMType(f.Value.Get("Type").Scalar()) {
			outside.Kinds = append(outside.Kinds, SSMParameter)
		}
	}
	doc.Walk(func(_ document.Path, n *document.Node) bool {
		name, arg, _ := n.Function()
		if kind, ok := functions[name]; ok {
			outside.Kinds = append(outside.Kinds, kind)
		}
		outside.Kinds = append(outside.Kinds, dynamicKindsIn(n.Scalar())...)
		if name == "Fn::GetStackOutput" && arg.Field("RoleArn") != nil {
			outside.AssumesRole = true
		}
		return true
	})
	return outside
}
