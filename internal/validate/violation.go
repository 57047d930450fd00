package validate

import (
	"cmp"
	"slices"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// notChecked is the keyword of a warning that a value could not be checked.
const notChecked = "notChecked"

// Violation is one way in which a value breaks its schema. Where no branch of
// a oneOf or anyOf fits, the violations are those of the nearest branch.
type Violation struct {
	// Path locates Value. For additionalProperties it ends in the
	// unknown key; for required and dependencies it is the object that lacks one.
	Path     document.Path
	Keyword  string         // JSON Schema's: type, required, additionalProperties, enum, pattern, oneOf...
	Key      string         // the unknown or missing key
	Expected []string       // for type: JSON Schema's names of the types allowed
	Value    *document.Node // what was found

	place    *document.Node   // the subschema that holds the keyword
	parent   *document.Node   // what holds Value
	field    *document.Field  // Value as a member of parent
	allowed  []*document.Node // for enum and const
	patterns []string         // of which one must match
	names    []string         // members that conflict, or the one that needs Key
	choices  [][]string       // sets of members, of which one set is needed
	reason   string           // why it was not checked
}

// Found is JSON Schema's name for the type of the value.
func (v Violation) Found() string {
	switch {
	case v.Value.Is(document.List):
		return "array"
	case v.Value.Is(document.Number) && document.IsInteger(v.Value.Text):
		return "integer"
	}
	return v.Value.Kind.String()
}

// Violations checks a model exactly as it is: nothing is converted, dropped or
// warned about. Unknown values pass, and so does whatever cannot be checked.
func Violations(t *schema.Type, model *document.Node) []Violation {
	violations, _ := checkerOf(t).check(t.Document, orEmpty(model), wholeValue)
	return violations
}

// ListModelViolations is Violations for the model that listing takes. A type
// with no schema for that model accepts any.
func ListModelViolations(t *schema.Type, model *document.Node) []Violation {
	sub := listModelSchema(t)
	if sub == nil {
		return nil
	}
	violations, _ := checkerOf(t).check(sub, orEmpty(model), wholeValue)
	return violations
}

func listModelSchema(t *schema.Type) *document.Node {
	return t.Document.Get("handlers").Get("list").Get("handlerSchema")
}

func orEmpty(n *document.Node) *document.Node {
	if n == nil {
		return document.NewObject()
	}
	return n
}

// ordered sorts violations as their values come in the document, since the
// library visits members at random, and drops those that two branches both gave.
func (r *run) ordered(all []Violation) []Violation {
	if len(all) < 2 {
		return all
	}
	rank := map[*document.Node]int{}
	r.root.Walk(func(_ document.Path, n *document.Node) bool {
		rank[n] = len(rank)
		return true
	})
	compare := func(a, b Violation) int {
		return cmp.Or(cmp.Compare(rank[a.Value], rank[b.Value]), slices.Compare(a.Path, b.Path),
			cmp.Compare(a.Keyword, b.Keyword), cmp.Compare(a.Key, b.Key))
	}
	slices.SortStableFunc(all, compare)
	return slices.CompactFunc(all, func(a, b Violation) bool { return compare(a, b) == 0 })
}
