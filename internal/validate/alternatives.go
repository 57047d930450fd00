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
	places := v.place.Get(v.Keyword).Items
	addressed := slices.ContainsFunc(places, func(branch *document.Node) bool { return r.addresses(v.Value, branch) })
	for i, cause := range e.Causes {
		// Every open branch would take a partial value that says nothing about it.
		if faults := r.read(cause); len(faults) > 0 {
			// Among branches that are as far, the one that the value has made a start on is nearer.
			started := min(len(r.claimed(places[i], v.Value)), 99)
			branches, distances = append(branches, faults), append(distances, 100*distance(v, faults)-started)
		} else if !r.partial || !addressed || r.addresses(v.Value, places[i]) {
			return nil
		}
	}
	if names := r.exclusive(v, branches); names != nil {
		v.names = names
		return r.conflict(v)
	}
	var nearest [][]Violation
	for i, faults := range branches {
		if distances[i] == slices.Min(distances) {
			nearest = append(nearest, faults)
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
	if _, err := fmt.Sscanf(message, "valid against schemas at indexes %d and %d", &first, &second); err != nil {
		return []Violation{v}
	}
	a, b := r.claimed(branches[first], v.Value), r.claimed(branches[second], v.Value)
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
	return r.conflict(v)
}

// conflict reports members that cannot go together, unless one may turn out to be absent.
func (r *run) conflict(v Violation) []Violation {
	if slices.ContainsFunc(v.names, func(name string) bool { return v.Value.Get(name).Is(document.Unknown) }) {
		return nil
	}
	return []Violation{v}
}

// resolve follows $ref, as far as it leads.
func (r *run) resolve(place *document.Node) *document.Node {
	const longestChain = 32
	for i := 0; i < longestChain && place.Get("$ref") != nil; i++ {
		place, _ = schema.Resolve(r.checker.document, place.Get("$ref").Scalar())
	}
	return place
}

// addresses reports whether value may be meant for a branch: it has a member
// that the branch names, or the branch names none itself.
func (r *run) addresses(value, branch *document.Node) bool {
	names := r.resolve(branch).Get("properties").Keys()
	return len(names) == 0 || slices.ContainsFunc(names, func(name string) bool { return value.Get(name) != nil })
}

// claimed lists the members of value that a branch requires or, failing that, names.
func (r *run) claimed(branch, value *document.Node) []string {
	branch = r.resolve(branch)
	var names []string
	for _, part := range slices.Concat([]*document.Node{branch}, branch.Get("allOf").Elements(), branch.Get("anyOf").Elements(), branch.Get("oneOf").Elements()) {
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

// exclusive finds members that are each at home in some branch, but in no branch together.
func (r *run) exclusive(v Violation, branches [][]Violation) []string {
	refusals := map[string]int{}
	var refusedBy [][]string
	for _, faults := range branches {
		var refused []string
		for _, f := range faults {
			if f.Keyword == "additionalProperties" && f.parent == v.Value {
				refused = append(refused, f.Key)
				refusals[f.Key]++
			}
		}
		if !wrongType(v, faults) {
			refusedBy = append(refusedBy, refused)
		}
	}
	contested := slices.DeleteFunc(v.Value.Keys(), func(key string) bool { return refusals[key] == 0 || refusals[key] >= len(refusedBy) })
	for _, refused := range refusedBy {
		if len(without(contested, refused)) == len(contested) {
			return nil
		}
	}
	if len(contested) < 2 || len(contested) < len(refusals) {
		return nil
	}
	return contested
}

func wrongType(v Violation, faults []Violation) bool {
	return faults[0].Keyword == "type" && faults[0].Value == v.Value
}

// distance weighs a branch's faults. One that says "this is another kind of
// thing" counts for much; a slip, or a fault further in, for little.
func distance(v Violation, faults []Violation) int {
	if wrongType(v, faults) {
		return 1 << 20
	}
	total, lacking, deep := 0, 0, 0
	for _, f := range faults {
		depth := len(f.Path) - len(v.Path)
		switch {
		case f.Keyword == "additionalProperties" && depth == 1:
			total += weigh(f.Key, f.place.Get("properties").Keys(), 200)
		case f.allowed != nil && depth <= 1:
			total += weigh(f.Value.Scalar(), scalars(f.allowed), 300)
		case depth == 0 && (f.Keyword == "required" || f.choices != nil):
			lacking = 50
		case f.Keyword == "type" || f.Keyword == "pattern":
			deep += 20
		default:
			deep += 10
		}
	}
	return total + lacking + min(deep, 40)
}

// weigh is the full weight of a wrong name, or much less if it is a slip for one
// of the right ones: just more than all the faults under a name that is right.
func weigh(name string, right []string, full int) int {
	if near, ok := diag.Nearest(name, right); ok {
		return 41 + min(5*diag.Distance(name, near), 100)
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
	if choices := neededMembers(v, branches); choices != nil {
		return factorChoices(v, choices), true
	}
	merged := slices.Clone(branches[0])
	for i := range merged {
		m := &merged[i]
		for _, f := range slices.Concat(branches[1:]...) {
			if f.Value == m.Value {
				m.Expected = slices.Concat(m.Expected, without(f.Expected, m.Expected))
				if m.Keyword == "pattern" && f.Keyword == "pattern" {
					m.patterns = slices.Concat(m.patterns, without(f.patterns, m.patterns))
				}
				if m.allowed != nil {
					m.allowed = slices.Concat(m.allowed, f.allowed)
				}
			}
		}
	}
	return merged, true
}

// factorChoices reports the members that every choice needs as missing, and the rest as the choice.
func factorChoices(v Violation, choices [][]string) []Violation {
	var all []Violation
	common := choices[0]
	for _, names := range choices {
		common = without(common, without(common, names))
	}
	for _, name := range common {
		lack := v
		lack.Keyword, lack.Key = "required", name
		all = append(all, lack)
	}
	for _, names := range choices {
		if names = without(names, common); len(names) == 0 {
			return all
		}
		v.choices = append(v.choices, names)
	}
	return append(all, v)
}

// neededMembers lists what each branch lacks, if lacking members is all that is wrong.
func neededMembers(v Violation, branches [][]Violation) [][]string {
	var choices [][]string
	for _, faults := range branches {
		var names []string
		for _, f := range faults {
			switch {
			case f.Value == v.Value && f.Keyword == "required":
				names = append(names, f.Key)
			case f.Value == v.Value && f.choices != nil && len(faults) == 1:
				choices = append(choices, f.choices...)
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
