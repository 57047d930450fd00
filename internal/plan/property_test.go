package plan

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/schemas"
	"ccctl/schemas/pack"
)

// maker invents states for a type from its schema alone. Few distinct values make items collide and nest.
type maker struct {
	*rand.Rand
	t *schema.Type
}

// stateKind says whether a value is made for a read, which has no write-only parts.
type stateKind int

const (
	desiredState stateKind = iota
	liveState
)

func (m maker) value(s *schema.Shape, at document.Path, kind stateKind) *document.Node {
	const deepest = 7
	enum := s.Enum()
	switch {
	case len(enum) > 0:
		return enum[m.IntN(len(enum))].Clone()
	case s.Wants("array"):
		list := document.NewList()
		for i := range m.IntN(4) * min(1, max(0, deepest-len(at))) {
			item := m.value(s.Item(), at.Key("*"), kind)
			if key := item.Get("Key"); key.Is(document.String) {
				key.Text = fmt.Sprint([]string{"k", "k", "aws:k"}[m.IntN(3)], i)
			}
			list.Items = append(list.Items, item)
		}
		return list
	case s.Wants("integer") || s.Wants("number"):
		return document.NewInt(m.Int64N(3))
	case s.Wants("boolean"):
		return document.NewBool(m.IntN(2) == 0)
	case s == nil, s.Wants("string") && !s.Wants("object"):
		return document.NewString([]string{"a", "b", "c/d~"}[m.IntN(3)])
	}
	names, out := s.Names(), document.NewObject()
	if len(names) == 0 && (s.IsMap() || s.IsFreeForm()) {
		names = []string{"x", "y.z/w", "0"}
	}
	for _, name := range names {
		hidden := (kind == liveState && m.t.WriteOnly.Covers(at.Key(name))) || len(at) > deepest
		if !hidden && (s.Requires(name) || m.IntN(len(names)+1) < 4) {
			out.Set(name, m.value(s.Member(name), at.Key(name), kind))
		}
	}
	return out
}

// edited gives what a user might write for a live value: parts left out, removed, changed and added.
func (m maker) edited(s *schema.Shape, at document.Path, live *document.Node) *document.Node {
	if m.t.CreateOnly.Covers(at) && m.IntN(30) > 0 {
		return live.Clone()
	}
	if len(at) > 0 && m.IntN(8) == 0 {
		return m.value(s, at, desiredState)
	}
	out := &document.Node{Kind: live.Kind, Text: live.Text}
	for _, item := range live.Items {
		if m.IntN(8) > 0 {
			out.Items = append(out.Items, m.edited(s.Item(), at.Key("*"), item))
		}
	}
	if m.IntN(3) == 0 {
		m.Shuffle(len(out.Items), func(i, j int) { out.Items[i], out.Items[j] = out.Items[j], out.Items[i] })
	}
	for _, f := range live.Fields {
		switch roll := m.IntN(12); {
		case f.Key == "Key" || roll > 3:
			out.Set(f.Key, m.edited(s.Member(f.Key), at.Key(f.Key), f.Value))
		case roll == 0 && !s.Requires(f.Key) && !m.t.CreateOnly.Covers(at.Key(f.Key)):
			out.Set(f.Key, &document.Node{})
		}
	}
	for _, name := range s.Names() {
		p := at.Key(name)
		mayAdd := !m.t.CreateOnly.Covers(p) || m.t.WriteOnly.Covers(p)
		if isObject(live) && live.Get(name) == nil && m.IntN(10) == 0 && mayAdd {
			out.Set(name, m.value(s.Member(name), p, desiredState))
		}
	}
	return out
}

// shuffled is the service's own read: the same state, with its unordered lists in another order.
func (m maker) shuffled(live *document.Node) *document.Node {
	live = live.Clone()
	live.Walk(func(p document.Path, n *document.Node) bool {
		if s := m.t.Root().At(p); s.IsUnordered() && !propertyAt(m.t, p).isOrdered() {
			m.Shuffle(len(n.Items), func(i, j int) { n.Items[i], n.Items[j] = n.Items[j], n.Items[i] })
		}
		return true
	})
	return live
}

func propertyAt(t *schema.Type, p document.Path) *property {
	return rootOf(t).cursorAt(p, nil).property
}

// leavesOf counts each scalar and empty value by its path, with indexes left out.
func leavesOf(t *schema.Type, n *document.Node) map[string]int {
	counts := map[string]int{}
	var walk func(at document.Path, n *document.Node)
	walk = func(at document.Path, n *document.Node) {
		if t.ReadOnly.Covers(at) && !t.CreateOnly.Covers(at) {
			return
		}
		if n.IsScalar() {
			counts[at.Pointer()+"/="+n.JSON()]++
		}
		for _, item := range n.Items {
			walk(at.Key("*"), item)
		}
		for _, f := range n.Fields {
			walk(at.Key(f.Key), f.Value)
		}
	}
	walk(nil, n)
	return counts
}

func patternOf(t *schema.Type, p document.Path) string {
	return propertyAt(t, p).pattern.Pointer() + "/"
}

func checkPlan(m maker, in Input, p *Plan, after *document.Node) error {
	t := m.t
	for _, op := range p.Patch {
		path, _ := document.ParsePointer(op.Path)
		if t.ReadOnly.Covers(path) || t.CreateOnly.Covers(path) {
			return fmt.Errorf("the patch touches %s", op.Path)
		}
	}
	var shown []string
	for _, c := range p.Changes {
		shown = append(shown, patternOf(t, c.Path))
		if was := in.Live.Find(c.Path); c.Before != nil && c.Note == "" && !document.Equal(was, c.Before) {
			return fmt.Errorf("%s was %s, not %s", c.Label, was.JSON(), c.Before.JSON())
		}
	}
	for _, place := range p.Resent {
		shown = append(shown, patternOf(t, place.Path))
	}
	before, now := leavesOf(t, in.Live), leavesOf(t, after)
	for _, leaf := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(now))) {
		pointer, _, _ := strings.Cut(leaf, "/=")
		path, _ := document.ParsePointer(pointer)
		switch {
		case before[leaf] == now[leaf]:
		case t.CreateOnly.Covers(path):
			return fmt.Errorf("the create-only %s changes", leaf)
		case !slices.ContainsFunc(shown, func(prefix string) bool { return strings.HasPrefix(leaf, prefix) }):
			return fmt.Errorf("%s changes, and the plan does not show it", leaf)
		}
	}
	in.Live = m.shuffled(WithoutWriteOnly(t, after))
	if again := Compute(in); again.Action != ActionNone {
		return fmt.Errorf("a second plan has %s", changesOf(again))
	}
	return nil
}

func TestPatchesOfSeededStates(t *testing.T) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	// A type's place in this list is its seed.
	entries := slices.DeleteFunc(slices.Clone(snapshot.Entries), func(e pack.Entry) bool {
		return testenv.Type(t, e.Name).SpecOnly
	})
	wantUpdates := map[string]int{"snapshot": 1465, "aws": 1945} // docs/figures.md gives their sum
	eachSchemaSet(t, func(t *testing.T, load func(string) *schema.Type) {
		actions, failures := map[Action]int{}, 0
		for i, entry := range entries {
			typ := load(entry.Name)
			if typ == nil || !typ.HandlersKnown() || typ.Lacks(schema.Update) {
				continue
			}
			for round := range uint64(rounds) {
				m := maker{rand.New(rand.NewPCG(uint64(i), round)), typ}
				live := m.value(typ.Root(), nil, liveState)
				desired := m.edited(typ.Root(), nil, live)
				in := Input{Type: typ, Live: live, Desired: desired, Prune: round%3 == 2, ShowSecrets: true}
				inputs := in.Live.JSON() + in.Desired.JSON()
				p := Compute(in)
				actions[p.Action]++
				if in.Live.JSON()+in.Desired.JSON() != inputs {
					t.Fatalf("%s, round %d: planning changed its input", typ.Name, round)
				}
				if p.Action != ActionUpdate {
					continue
				}
				if err := checkPlan(m, in, p, patched(t, p, m.shuffled(live))); err != nil {
					t.Errorf("%s, round %d: %.400v\n live %.900s\n file %.900s\npatch %.900s", typ.Name, round, err,
						live.JSON(), in.Desired.JSON(), p.Body())
					failures++
					if failures == 12 {
						t.FailNow()
					}
				}
			}
		}
		t.Logf("plans: %v", actions)
		if want := wantUpdates[path.Base(t.Name())]; actions[ActionUpdate] != want {
			t.Errorf("%d patches were checked, want %d", actions[ActionUpdate], want)
		}
	})
}

const rounds = 3
