package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// recording is a resource as it was declared and as real AWS read it back.
type recording struct {
	SourceFile, TypeName string
	Declared, Read       *document.Node
}

func recordings(tb testing.TB) (all []recording) {
	testenv.ReadJSON(tb, testenv.Corpus(tb, "recorded/cdk-real-drift/declared-vs-read.json"), &all)
	return all
}

func (r recording) input(t *schema.Type) Input {
	return Input{Type: t, Live: r.Read, Desired: typed(t, r.Declared), Account: inAccount("111111111111"), Region: "us-east-1"}
}

// TestFalseDifferences also measures the planner with less of the data file,
// as an estimate for types that have no entry of their own.
func TestFalseDifferences(t *testing.T) {
	all := recordings(t)
	eachSchemaSet(t, func(t *testing.T, load func(string) *schema.Type) {
		for _, part := range []struct {
			name    string
			entries quirks.Entries
			most    int
		}{
			{"the whole data file", quirks.All(), 9},
			{"only the entries for all types", filter(quirks.All(), func(e quirks.Entry) bool { return e.IsGeneral() || e.IsNaming() }), len(all) * 5 / 100},
			{"only the naming rules", filter(quirks.All(), quirks.Entry.IsNaming), 29},
		} {
			var differing []string
			for _, r := range all {
				in := r.input(load(r.TypeName))
				if p := newPlanner(in, rootWith(in.Type, part.entries)).plan(); p.Action != ActionNone {
					differing = append(differing, fmt.Sprintf("\n  %s %.150s", r.TypeName, changesOf(p)))
				}
			}
			t.Logf("%s: %d of %d differ%s", part.name, len(differing), len(all), strings.Join(differing, ""))
			if len(differing) > part.most {
				t.Errorf("that is over %d", part.most)
			}
		}
	})
}

func TestAReadAndItsExportAreNoDifference(t *testing.T) {
	all := recordings(t)
	eachSchemaSet(t, func(t *testing.T, load func(string) *schema.Type) {
		for _, r := range all {
			in := r.input(load(r.TypeName))
			exported := Export(in.Type, r.Read).Properties
			for _, desired := range []*document.Node{r.Read, exported} {
				in.Desired, in.Prune = typed(in.Type, desired), desired == r.Read
				if p := Compute(in); p.Action != ActionNone {
					t.Errorf("%s: %s", r.SourceFile, changesOf(p))
				}
			}
			if strings.Contains(exported.JSON(), `"aws:cloudformation:`) {
				t.Errorf("%s: the export has system tags: %s", r.SourceFile, exported.JSON())
			}
		}
	})
}

func TestNoRecordingDiffersOnceItsRespellingsAreAccepted(t *testing.T) {
	types := testenv.AWSTypes(t)
	for _, r := range recordings(t) {
		in := r.input(types[r.TypeName])
		in.Live = nil
		respelled, notApplied := CompareAfterWrite(in, r.Read)
		in.Live, in.Accept = r.Read, acceptor(respelled)
		if p := Compute(in); p.Action != ActionNone || notApplied != nil {
			t.Errorf("%s: %s", r.SourceFile, changesOf(p))
		}
	}
}

func acceptor(known []Respelling) func(Respelling) bool {
	return func(r Respelling) bool {
		return slices.ContainsFunc(known, func(k Respelling) bool {
			return k.Path == r.Path && k.Sent.Canonical() == r.Sent.Canonical() && k.Read.Canonical() == r.Read.Canonical()
		})
	}
}

// mutation alters one value in place, and reports whether it applies there.
type mutation struct {
	name  string
	alter func(s *schema.Shape, n *document.Node) bool
}

func mutations() []mutation {
	return []mutation{
		{"text", func(_ *schema.Shape, n *document.Node) bool {
			switch n.Kind {
			case document.String:
				n.Text += "x"
			case document.Number:
				n.Text = map[bool]string{true: "1", false: "0"}[document.CanonicalNumber(n.Text) == "0"]
			case document.Bool:
				*n = *document.NewBool(n.Text != "true")
			}
			return n.IsScalar()
		}},
		{"shorter text", func(_ *schema.Shape, n *document.Node) bool {
			text := strings.TrimRight(n.Text, ".\n")
			if n.Is(document.String) && len(text) > 1 {
				n.Text = text[:len(text)-1]
			}
			return n.Is(document.String) && len(text) > 1
		}},
		{"letter case", func(s *schema.Shape, n *document.Node) bool {
			swapped := strings.Map(unicode.SimpleFold, n.Text)
			if swapped = strings.NewReplacer("\u212a", "K", "\u017f", "S").Replace(swapped); !n.Is(document.String) || swapped == n.Text || len(s.Enum()) > 0 {
				return false
			}
			n.Text = swapped
			return true
		}},
		{"order", func(s *schema.Shape, n *document.Node) bool {
			if len(n.Items) < 2 || s.IsUnordered() || document.Equal(n.Items[0], n.Items[1]) {
				return false
			}
			n.Items[0], n.Items[1] = n.Items[1], n.Items[0]
			return true
		}},
		{"empty object", func(s *schema.Shape, n *document.Node) bool {
			i := slices.IndexFunc(n.Fields, func(f document.Field) bool {
				return f.Value.Is(document.Object) && len(f.Value.Fields) == 0 && !s.Member(f.Key).IsMap()
			})
			others := filter(s.Names(), func(name string) bool {
				return n.Get(name) == nil && s.Member(name).Wants("object") && !s.Member(name).IsMap()
			})
			if i >= 0 && len(others) > 0 {
				n.Fields[i].Key = others[0]
			}
			return i >= 0 && len(others) > 0
		}},
		{"removed item", func(s *schema.Shape, n *document.Node) bool {
			if len(n.Items) == 0 || s != nil && s.AttributeList {
				return false
			}
			n.Items = n.Items[1:]
			return true
		}},
		{"added item", func(_ *schema.Shape, n *document.Node) bool {
			if len(n.Items) == 0 {
				return false
			}
			item := n.Items[0].Clone()
			for _, value := range scalars(item) {
				value.Text += map[bool]string{true: "1"}[!value.Is(document.Bool)]
			}
			n.Items = append(n.Items, item)
			return true
		}},
	}
}

// excuse says why a mutation at a path is no change, by the documented rules; "" if it is one.
func excuse(in Input, m mutation, p document.Path) string {
	s, n := rootOf(in.Type), in.Desired
	for _, step := range p {
		if s.freeForm {
			break
		}
		if n.Is(document.List) {
			s = s.item()
		} else {
			s = s.member(step)
		}
		if n = n.Find(document.Path{step}); s.isOwnedTag(n) {
			return "a tag that AWS owns"
		}
	}
	switch {
	case m.name == "order" && s.freeForm && strings.Contains(n.JSON(), `"Effect"`):
		return "a list in a policy"
	case m.name == "order" && !s.freeForm && !s.isOrdered(n.Items):
		return "a list known to be a set"
	case m.name == "letter case" && slices.Contains(s.spellings, "any-case"):
		return "a value whose case AWS folds"
	case m.name == "removed item" && s.isPadded():
		return "a list that AWS pads"
	case slices.ContainsFunc(in.Type.Transforms, func(t schema.Transform) bool { return slices.Equal(t.Path, s.pattern) }):
		return "the schema's transform"
	}
	return ""
}

// TestNoHiddenChange alters each readable value of each declared state in turn, and wants a difference.
func TestNoHiddenChange(t *testing.T) {
	types := testenv.AWSTypes(t)
	tried, excused := map[string]int{}, map[string][]string{}
	for _, r := range recordings(t) {
		in := r.input(types[r.TypeName])
		model, before := rootOf(in.Type), changesOf(Compute(in))
		in.Desired.Walk(func(p document.Path, _ *document.Node) bool {
			if in.Type.WriteOnly.Covers(p) || in.Type.ReadOnly.Covers(p) {
				return false
			}
			for _, m := range mutations() {
				mutant := in
				if mutant.Desired = in.Desired.Clone(); !m.alter(in.Type.Root().At(p), mutant.Desired.Find(p)) {
					continue
				}
				tried[m.name]++
				if plan := newPlanner(mutant, model).plan(); plan.Action != ActionNone && (before == "" || changesOf(plan) != before) || before != "" && plan.Action == ActionNone {
					continue
				}
				if why := excuse(in, m, p); why != "" {
					excused[why] = append(excused[why], strings.TrimPrefix(r.TypeName, "AWS::")+":"+p.String())
				} else {
					t.Errorf("%s: hidden: %s at %s (%.80s)", r.SourceFile, m.name, p, in.Desired.Find(p).JSON())
				}
			}
			return true
		})
	}
	t.Logf("mutations: %v", tried)
	for why, places := range excused {
		slices.Sort(places)
		t.Logf("%d are no change, as %s: %s", len(places), why, slices.Compact(places))
	}
}
