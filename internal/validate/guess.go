package validate

import (
	"slices"
	"strconv"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// guess is where the value under an unknown key was meant to go.
type guess struct {
	path     document.Path
	moved    bool // the name is right and the level is wrong
	required bool // that member is missing and always required, so the key is no new property
	cost     int  // the lower, the likelier
}

// The costs that rank guesses against each other.
const (
	costOtherCase = 0
	costMove      = 30 // to an object that the document has, plus costPerLevel for the way there
	costTypo      = 25 // plus costPerEdit
	costPerEdit   = 20
	costPerLevel  = 6
	costNewObject = 25 // for each object that the document would have to gain
	costInvalid   = 60 // the value would be wrong there too
	costOccupied  = 80 // something is there already
	bonusRequired = 30 // the document lacks that very member
)

// guessAll guesses for each unknown key, by its index among the violations.
func (s *subject) guessAll(violations []Violation) map[int]guess {
	const maxSearches = 100 // each one may search the whole document
	missing := map[string]bool{}
	for _, v := range violations {
		for _, name := range append(slices.Concat(v.choices...), v.Key) {
			if name != "" && v.Keyword != "additionalProperties" {
				missing[v.Path.Key(name).Pointer()] = true
			}
		}
	}
	guesses := map[int]guess{}
	searches := 0
	for i, v := range violations {
		if v.Keyword != "additionalProperties" {
			continue
		}
		candidates := s.guessRenames(v)
		searches++
		if searches <= maxSearches {
			candidates = append(candidates, s.guessMoves(v)...)
		}
		for _, g := range candidates {
			g.cost += s.penalty(v, g.path)
			if missing[g.path.Pointer()] {
				last := len(g.path) - 1
				g.cost -= bonusRequired
				g.required = s.shape.At(g.path[:last]).Requires(g.path[last])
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

// penalty is the extra cost of putting the value at p, if p is occupied or the value is invalid there.
func (s *subject) penalty(v Violation, p document.Path) int {
	cost := 0
	if s.root.Find(p) != nil || !s.t.IsInput(p) {
		cost += costOccupied
	}
	if shape := s.shape.At(p); shape != nil && shape.Node != nil {
		typed, _ := shape.Conform(v.Value, p)
		if violations, _ := checkerOf(s.t).check(shape.Node, typed, partialValue); len(violations) > 0 {
			cost += costInvalid
		}
	}
	return cost
}

// guessRenames gives the names beside an unknown key that it may be a typo for,
// nearest first, as far as one that is not yet set.
func (s *subject) guessRenames(v Violation) []guess {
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
			g.cost = costTypo + costPerEdit*(edits-1)
		}
		guesses = append(guesses, g)
		if v.parent.Get(near) == nil {
			return guesses
		}
		names = without(names, []string{near})
	}
}

// itemsToSearch says where in the list at p a misplaced key may belong. One inside the list has not strayed
// further than the next item, which keeps a mistake in every item from costing the square of their number.
func itemsToSearch(p document.Path, length int, keyParent document.Path) (from, to int) {
	if length == 0 || len(keyParent) <= len(p) || !keyParent.HasPrefix(p) {
		return 0, length
	}
	own, _ := strconv.Atoi(keyParent[len(p)])
	return max(own-1, 0), min(own+2, length)
}

// guessMoves gives the other paths at which the schema has a member of exactly this name.
func (s *subject) guessMoves(v Violation) []guess {
	const maxMoves = 40
	const maxAbsent = 4
	type location struct {
		shape  *schema.Shape
		value  *document.Node
		path   document.Path
		absent int // how many objects on the way are not in the document
	}
	parent := v.Path[:len(v.Path)-1]
	var guesses []guess
	seen := map[*schema.Shape]bool{}
	for queue := []location{{shape: s.shape, value: s.root}}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		if at.shape == nil || at.value.IsScalar() {
			continue
		}
		if at.value == nil {
			if at.absent > maxAbsent || seen[at.shape] {
				continue
			}
			seen[at.shape] = true
		}
		if at.shape.Declared(v.Key) != nil && !slices.Equal(at.path, parent) && at.value.Get(v.Key) == nil {
			cost := costMove + costPerLevel*levelsApart(parent, at.path) + costNewObject*at.absent
			guesses = append(guesses, guess{path: at.path.Key(v.Key), moved: true, cost: cost})
		}
		enter := func(shape *schema.Shape, step string, value *document.Node) {
			next := location{shape: shape, value: value, path: at.path.Key(step), absent: at.absent}
			if value == nil {
				next.absent++
			}
			queue = append(queue, next)
		}
		from, to := itemsToSearch(at.path, len(at.value.Elements()), parent)
		for i := from; i < to; i++ {
			enter(at.shape.Item(), strconv.Itoa(i), at.value.Items[i])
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
	return guesses[:min(len(guesses), maxMoves)]
}

// levelsApart counts the objects between two paths. A list's index is no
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
		member := shape.Member(f.Key)
		at := append(p, f.Key)
		s.warnNearMisses(member, f.Value, at)
		if member != nil || slices.ContainsFunc(shape.Variants(), func(v *schema.Shape) bool { return v.Closed }) {
			continue
		}
		near, ok := diag.Nearest(f.Key, shape.Names())
		if !ok || diag.Distance(f.Key, near) > 1 || n.Get(near) != nil {
			continue
		}
		if s.t.WriteOnly.Overlaps(p.Key(near)) {
			f.Value.Hide()
		}
		warning := diag.Warningf(f.At, "%s has no property %q, so the service may ignore it", s.name(p), f.Key)
		s.report(at, warning.WithSuggestion(near))
	}
}

// unknownKey is the finding for a key that the schema does not allow, with g as its suggestion.
func (s *subject) unknownKey(v Violation, g guess) diag.Finding {
	parent := v.Path[:len(v.Path)-1]
	f := diag.Errorf(v.field.At, "%s has no property %q", s.name(parent), shorten(v.Key))
	keyPatterns := v.place.Get("patternProperties").Keys()
	switch {
	case len(keyPatterns) > 0 && v.place.Get("properties") == nil:
		const format = "the keys of %s must match the pattern %s, and %q does not"
		return diag.Errorf(v.field.At, format, s.name(parent), diag.Join(keyPatterns, "or"), shorten(v.Key)).
			WithHint("rename it; if the pattern itself is wrong, send it with --no-validate")
	case s.shape.At(parent).Declared(v.Key) != nil:
		return diag.Errorf(v.field.At, "%s cannot have %s together with its other properties", s.name(parent), v.Key).
			WithHint("it belongs to another alternative; see: %s", s.explainCommand(parent))
	case s.isNewerThanSnapshot(v.Path):
		const format = "%s was not checked: the service spec has it, and the built-in schema does not"
		return diag.Warningf(v.field.At, format, v.Path).WithHint("run ccctl schema update")
	case g.path == nil:
		f = f.WithHint("see what it takes with: %s", s.explainCommand(parent))
	case g.moved && len(g.path) > 1:
		f = f.WithSuggestion(g.path.Pointer()).WithHint("it belongs under %s: move it there", g.path[:len(g.path)-1])
	case g.moved:
		f = f.WithSuggestion(g.path.Pointer()).
			WithHint("it belongs at the top level of the properties: move it there")
	default:
		f = f.WithSuggestion(g.path[len(g.path)-1])
	}
	onlyCaseDiffers := g.path != nil && !g.moved && diag.Distance(v.Key, f.Suggestion) == 0
	if g.required || onlyCaseDiffers {
		return f
	}
	return s.mayBeNewer(f)
}

// isNewerThanSnapshot is false before a write, which fetches AWS's own schema or has to fit the sandbox's.
func (s *subject) isNewerThanSnapshot(p document.Path) bool {
	return s.opts.CheckOnly && s.t.Origin == schema.Snapshot && spec.For(s.t.Name).HasProperty(p)
}
