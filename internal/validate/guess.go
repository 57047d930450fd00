package validate

import (
	"slices"
	"strconv"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// guess is where the value under an unknown key was meant to go.
type guess struct {
	path  document.Path
	moved bool // the name is right and the level is wrong
	fills bool // that member is missing and always required, so the key is no new property
	cost  int  // the lower, the likelier
}

// The costs that rank guesses against each other.
const (
	costOtherCase = 0
	costMove      = 30 // to an object that the document has, plus costPerLevel for the way there
	costSlip      = 25 // plus costPerEdit
	costPerEdit   = 20
	costPerLevel  = 6
	costNewObject = 25 // for each object that the document would have to gain
	costMisfit    = 60 // the value would be wrong there too
	costTaken     = 80 // something is there already
	gainRequired  = 30 // the document lacks that very member
)

// guessAll guesses for each unknown key, by its index among the violations.
func (s *subject) guessAll(violations []Violation) map[int]guess {
	const mostGuesses = 100 // each one searches the whole document
	wanted := map[string]bool{}
	for _, v := range violations {
		for _, name := range append(slices.Concat(v.choices...), v.Key) {
			if name != "" && v.Keyword != "additionalProperties" {
				wanted[v.Path.Key(name).Pointer()] = true
			}
		}
	}
	guesses, tried := map[int]guess{}, 0
	for i, v := range violations {
		if v.Keyword != "additionalProperties" {
			continue
		}
		candidates := s.spellings(v)
		if tried++; tried <= mostGuesses {
			candidates = append(candidates, s.homes(v)...)
		}
		for _, g := range candidates {
			g.cost += s.doubt(v, g.path)
			if last := len(g.path) - 1; wanted[g.path.Pointer()] {
				g.cost -= gainRequired
				g.fills = s.shape.At(g.path[:last]).Requires(g.path[last])
			}
			if best, ok := guesses[i]; !ok || g.cost < best.cost {
				guesses[i] = g
			}
			if s.t.WriteOnly.Overlaps(g.path) {
				v.Value.Hide()
			}
		}
	}
	return guesses
}

// doubt is the cost of what speaks against putting the value at p.
func (s *subject) doubt(v Violation, p document.Path) int {
	cost := 0
	if s.root.Find(p) != nil || !s.t.IsInput(p) {
		cost += costTaken
	}
	if shape := s.shape.At(p); shape != nil && shape.Node != nil {
		typed, _ := shape.Conform(v.Value, p)
		if faults, _ := checkerOf(s.t).check(shape.Node, typed, true); len(faults) > 0 {
			cost += costMisfit
		}
	}
	return cost
}

// spellings gives the names beside an unknown key that it may be a slip for,
// nearest first, as far as one that is not yet set.
func (s *subject) spellings(v Violation) []guess {
	parent := v.Path[:len(v.Path)-1]
	names := slices.DeleteFunc(slices.Concat(v.place.Get("properties").Keys(), s.shape.At(parent).Names()),
		func(name string) bool { return name == v.Key })
	var guesses []guess
	for {
		near, ok := diag.Nearest(v.Key, names)
		if !ok {
			return guesses
		}
		g := guess{path: parent.Key(near), cost: costOtherCase}
		if edits := diag.Distance(v.Key, near); edits > 0 {
			g.cost = costSlip + costPerEdit*(edits-1)
		}
		if guesses = append(guesses, g); v.parent.Get(near) == nil {
			return guesses
		}
		names = without(names, []string{near})
	}
}

// homes gives the other places where the schema has a member of exactly this name.
func (s *subject) homes(v Violation) []guess {
	const mostHomes = 40
	type spot struct {
		shape  *schema.Shape
		value  *document.Node
		path   document.Path
		absent int // how many objects on the way are not in the document
	}
	parent := v.Path[:len(v.Path)-1]
	var guesses []guess
	seen := map[*schema.Shape]bool{}
	for queue := []spot{{shape: s.shape, value: s.root}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.shape == nil || at.value.IsScalar() || at.value == nil && (at.absent > 4 || seen[at.shape]) {
			continue
		}
		seen[at.shape] = seen[at.shape] || at.value == nil
		if at.shape.Declared(v.Key) != nil && !slices.Equal(at.path, parent) && at.value.Get(v.Key) == nil {
			guesses = append(guesses, guess{path: at.path.Key(v.Key), moved: true,
				cost: costMove + costPerLevel*levelsApart(parent, at.path) + costNewObject*at.absent})
		}
		enter := func(shape *schema.Shape, step string, value *document.Node) {
			next := spot{shape, value, at.path.Key(step), at.absent}
			if value == nil {
				next.absent++
			}
			queue = append(queue, next)
		}
		for i, item := range at.value.Elements() {
			enter(at.shape.Item(), strconv.Itoa(i), item)
		}
		for _, f := range at.value.Members() {
			enter(at.shape.Member(f.Key), f.Key, f.Value)
		}
		// What is not there yet is searched only on the way to the key and below it.
		if !at.path.Overlaps(parent) && at.value == nil {
			continue
		}
		if len(at.value.Elements()) == 0 && at.shape.Item() != nil {
			enter(at.shape.Item(), "0", nil)
		}
		for _, name := range at.shape.Names() {
			if at.value.Get(name) == nil {
				enter(at.shape.Declared(name), name, nil)
			}
		}
	}
	slices.SortStableFunc(guesses, func(a, b guess) int { return a.cost - b.cost })
	return guesses[:min(len(guesses), mostHomes)]
}

// levelsApart counts the objects between two places. A list's index is no
// level of its own, unless the way leads from one item to another.
func levelsApart(a, b document.Path) int {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	levels := len(slices.DeleteFunc(slices.Concat(a, b), document.IsInteger))
	if len(a) > 0 && document.IsInteger(a[0]) {
		levels += 2
	}
	return levels
}

// warnNearMisses looks at the objects that take any key. There the service
// accepts a misspelt property, and then ignores it.
func (s *subject) warnNearMisses(shape *schema.Shape, n *document.Node, p document.Path) {
	if shape == nil || len(s.findings) > diag.MaxFindings {
		return
	}
	for i, item := range n.Items {
		if !item.IsScalar() {
			s.warnNearMisses(shape.Item(), item, append(p, strconv.Itoa(i)))
		}
	}
	for _, f := range n.Fields {
		member, at := shape.Member(f.Key), append(p, f.Key)
		s.warnNearMisses(member, f.Value, at)
		if member != nil || slices.ContainsFunc(shape.Variants(), func(v *schema.Shape) bool { return v.Closed }) {
			continue
		}
		if near, ok := diag.Nearest(f.Key, shape.Names()); ok && diag.Distance(f.Key, near) <= 1 && n.Get(near) == nil {
			if s.t.WriteOnly.Overlaps(p.Key(near)) {
				f.Value.Hide()
			}
			s.report(at, diag.Warningf(f.At, "%s has no property %q, so the service may ignore it", s.name(p), f.Key).WithSuggestion(near))
		}
	}
}

func (s *subject) unknownKey(v Violation, g guess) diag.Finding {
	parent := v.Path[:len(v.Path)-1]
	f := diag.Errorf(v.field.At, "%s has no property %q", s.name(parent), shorten(v.Key))
	keyPatterns := v.place.Get("patternProperties").Keys()
	switch {
	case len(keyPatterns) > 0 && v.place.Get("properties") == nil:
		return diag.Errorf(v.field.At, "the keys of %s must match the pattern %s, and %q does not", s.name(parent), diag.Join(keyPatterns, "or"), shorten(v.Key)).
			WithHint("rename it; if the pattern itself is wrong, send it with --no-validate")
	case s.shape.At(parent).Declared(v.Key) != nil:
		return diag.Errorf(v.field.At, "%s cannot have %s together with its other properties", s.name(parent), v.Key).
			WithHint("it belongs to another alternative; see: %s", s.explainCommand(parent))
	case g.path == nil:
		f = f.WithHint("see what it takes with: %s", s.explainCommand(parent))
	case g.moved && len(g.path) > 1:
		f = f.WithSuggestion(g.path.Pointer()).WithHint("it belongs under %s: move it there", g.path[:len(g.path)-1])
	case g.moved:
		f = f.WithSuggestion(g.path.Pointer()).WithHint("it belongs at the top level of the properties: move it there")
	default:
		f = f.WithSuggestion(g.path[len(g.path)-1])
	}
	if g.fills || g.path != nil && !g.moved && diag.Distance(v.Key, f.Suggestion) == 0 {
		return f
	}
	return s.mayBeNewer(f)
}
