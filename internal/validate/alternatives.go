package validate

import (
	"fmt"
	"slices"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// alternatives reduces a failed oneOf or anyOf to what the user most likely got wrong.
func (r *run) alternatives(v Violation, e *jsonschema.ValidationError) []Violation {
	if len(e.Causes) == 0 {
		return r.ambiguous(v, e.Message)
	}
	var branches [][]Violation
	var distances []int
	subschemas := v.place.Get(v.Keyword).Items
	targetsAny := slices.ContainsFunc(subschemas, func(sub *document.Node) bool { return r.targets(v.Value, sub) })
	for i, cause := range e.Causes {
		violations := r.convert(cause)
		if len(violations) == 0 {
			// Every open branch would take a partial value that says nothing about it.
			if r.partial && targetsAny && !r.targets(v.Value, subschemas[i]) {
				continue
			}
			return nil
		}
		// Among branches that are as far, the one with more of its members present is nearer.
		present := min(len(r.presentMembers(subschemas[i], v.Value)), 99)
		branches = append(branches, violations)
		distances = append(distances, 100*distance(v, violations)-present)
	}
	if names := mutuallyExclusive(v, branches); names != nil {
		v.names = names
		return conflict(v)
	}
	var nearest [][]Violation
	for i, violations := range branches {
		if distances[i] == slices.Min(distances) {
			nearest = append(nearest, violations)
		}
	}
	if merged, ok := mergeBranches(v, nearest); ok {
		return merged
	}
	return nearest[0]
}

// ambiguous explains a value that fits two branches of a oneOf.
func (r *run) ambiguous(v Violation, message string) []Violation {
	var first, second int
	branches := v.place.Get("oneOf").Items
	_, err := fmt.Sscanf(message, "valid against schemas at indexes %d and %d", &first, &second)
	if err != nil {
		return []Violation{v}
	}
	a := r.presentMembers(branches[first], v.Value)
	b := r.presentMembers(branches[second], v.Value)
	if len(a) == 0 || len(b) == 0 {
		// An empty branch matches everything, which is how some schemas say "not both".
		v.names = slices.Concat(a, b)
	} else {
		v.names = slices.Concat(without(a, b), without(b, a))
	}
	if len(v.names) < 2 && (r.partial || v.Value.HasUnknown()) {
		return nil
	}
	if len(v.names) < 2 {
		v.names = nil
		for _, branch := range branches {
			if names := r.resolve(branch).Get("properties").Keys(); len(names) > 0 && len(a)+len(b) == 0 {
				v.choices = append(v.choices, names[:1])
			}
		}
	}
	return conflict(v)
}

// conflict reports members that cannot go together, unless one may turn out to be absent.
func conflict(v Violation) []Violation {
	if slices.ContainsFunc(v.names, func(name string) bool { return v.Value.Get(name).Is(document.Unknown) }) {
		return nil
	}
	return []Violation{v}
}

// resolve follows $ref, as far as it leads.
func (r *run) resolve(sub *document.Node) *document.Node {
	for i := 0; i < schema.MaxRefChain && sub.Get("$ref") != nil; i++ {
		sub, _ = schema.Resolve(r.checker.document, sub.Get("$ref").Scalar())
	}
	return sub
}

// targets reports whether value may be meant for a branch: it has a member
// that the branch names, or the branch names none itself.
func (r *run) targets(value, branch *document.Node) bool {
	names := r.resolve(branch).Get("properties").Keys()
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return value.Get(name) != nil })
}

// presentMembers lists the members of value that a branch requires or, failing that, names.
func (r *run) presentMembers(branch, value *document.Node) []string {
	branch = r.resolve(branch)
	var names []string
	parts := []*document.Node{branch}
	for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
		parts = append(parts, branch.Get(keyword).Elements()...)
	}
	for _, part := range parts {
		names = append(names, r.resolve(part).Get("required").Texts()...)
	}
	if names == nil {
		names = branch.Get("properties").Keys()
	}
	return slices.DeleteFunc(value.Keys(), func(key string) bool { return !slices.Contains(names, key) })
}

func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}

// mutuallyExclusive finds members that are each allowed in some branch, but in no branch together.
func mutuallyExclusive(v Violation, branches [][]Violation) []string {
	rejections := map[string]int{}
	var rejectedBy [][]string
	for _, violations := range branches {
		var rejected []string
		for _, inner := range violations {
			if inner.Keyword == "additionalProperties" && inner.parent == v.Value {
				rejected = append(rejected, inner.Key)
				rejections[inner.Key]++
			}
		}
		if !wrongType(v, violations) {
			rejectedBy = append(rejectedBy, rejected)
		}
	}
	conflicting := slices.DeleteFunc(v.Value.Keys(), func(key string) bool {
		return rejections[key] == 0 || rejections[key] >= len(rejectedBy)
	})
	for _, rejected := range rejectedBy {
		if len(without(conflicting, rejected)) == len(conflicting) {
			return nil
		}
	}
	if len(conflicting) < 2 || len(conflicting) < len(rejections) {
		return nil
	}
	return conflicting
}

func wrongType(v Violation, violations []Violation) bool {
	return violations[0].Keyword == "type" && violations[0].Value == v.Value
}

// The costs that add up to the distance between a value and a branch. A violation
// that says "this is another kind of thing" costs much; a typo, or one further in, little.
const (
	costWrongType      = 1 << 20
	costWrongConstant  = 300
	costUnknownKey     = 200
	costMissing        = 50 // however many members are missing
	costNestedMismatch = 20 // of type or pattern
	costNestedOther    = 10
	maxNestedCost      = 40
)

func distance(v Violation, violations []Violation) int {
	if wrongType(v, violations) {
		return costWrongType
	}
	var names, missing, nested int
	for _, inner := range violations {
		depth := len(inner.Path) - len(v.Path)
		switch {
		case inner.Keyword == "additionalProperties" && depth == 1:
			names += nameCost(inner.Key, inner.place.Get("properties").Keys(), costUnknownKey)
		case inner.allowed != nil && depth <= 1:
			names += nameCost(inner.Value.Scalar(), scalars(inner.allowed), costWrongConstant)
		case depth == 0 && (inner.Keyword == "required" || inner.choices != nil):
			missing = costMissing
		case inner.Keyword == "type" || inner.Keyword == "pattern":
			nested += costNestedMismatch
		default:
			nested += costNestedOther
		}
	}
	return names + missing + min(nested, maxNestedCost)
}

// nameCost is the full cost of a wrong name, or much less if it is a typo for one
// of the right ones: just more than all the violations under a name that is right.
func nameCost(name string, right []string, full int) int {
	if near, ok := diag.Nearest(name, right); ok {
		return maxNestedCost + 1 + min(5*diag.Distance(name, near), 100)
	}
	return full
}

func scalars(values []*document.Node) []string { return document.NewList(values...).Texts() }

// mergeBranches joins branches that are equally near and fail in the same way
// into one violation that offers what any of them would take.
func mergeBranches(v Violation, branches [][]Violation) ([]Violation, bool) {
	if len(branches) < 2 {
		return nil, false
	}
	if choices := missingPerBranch(v, branches); choices != nil {
		return factorChoices(v, choices), true
	}
	merged := slices.Clone(branches[0])
	for i := range merged {
		for _, other := range slices.Concat(branches[1:]...) {
			if other.Value == merged[i].Value {
				merged[i].widen(other)
			}
		}
	}
	return merged, true
}

// widen adds the types, patterns and values that another violation of the same value would accept.
func (v *Violation) widen(other Violation) {
	v.Expected = slices.Concat(v.Expected, without(other.Expected, v.Expected))
	if v.Keyword == "pattern" && other.Keyword == "pattern" {
		v.patterns = slices.Concat(v.patterns, without(other.patterns, v.patterns))
	}
	if v.allowed != nil {
		v.allowed = slices.Concat(v.allowed, other.allowed)
	}
}

// factorChoices reports the members that every choice needs as missing, and the rest as the choice.
func factorChoices(v Violation, choices [][]string) []Violation {
	var all []Violation
	common := choices[0]
	for _, names := range choices {
		common = without(common, without(common, names))
	}
	for _, name := range common {
		missing := v
		missing.Keyword = "required"
		missing.Key = name
		all = append(all, missing)
	}
	for _, names := range choices {
		names = without(names, common)
		if len(names) == 0 {
			return all
		}
		v.choices = append(v.choices, names)
	}
	return append(all, v)
}

// missingPerBranch lists what each branch lacks, if missing members are all that is wrong.
func missingPerBranch(v Violation, branches [][]Violation) [][]string {
	var choices [][]string
	for _, violations := range branches {
		var names []string
		for _, inner := range violations {
			switch {
			case inner.Value == v.Value && inner.Keyword == "required":
				names = append(names, inner.Key)
			case inner.Value == v.Value && inner.choices != nil && len(violations) == 1:
				choices = append(choices, inner.choices...)
			default:
				return nil
			}
		}
		if names != nil && !slices.ContainsFunc(choices, func(c []string) bool { return slices.Equal(c, names) }) {
			choices = append(choices, names)
		}
	}
	return choices
}
