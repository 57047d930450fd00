package validate

import (
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// site is one value of a valid document, in a copy that a mutation may change.
type site struct {
	root, parent, value *document.Node
	shape, parentShape  *schema.Shape
	path                document.Path
	random              *rand.Rand
}

func (s site) key() string { return s.path[len(s.path)-1] }

func (s site) up() document.Path { return s.path[:len(s.path)-1] }

// typo makes one typing mistake in a word.
func (s site) typo(word string) string {
	i := 1 + s.random.IntN(len(word)-2)
	return []string{
		word[:i] + word[i+1:], word[:i] + word[i:i+1] + word[i:], word[:i] + word[i+1:i+2] + word[i:i+1] + word[i+2:], word + "s",
	}[s.random.IntN(4)]
}

func (s site) rename(to string) (document.Path, string, bool) {
	if s.parentShape.Declared(s.key()) == nil || s.parentShape.Declared(to) != nil {
		return nil, "", false
	}
	s.parent.Field(s.key()).Key = to
	return s.up().Key(to), s.key(), true
}

// keyword is a keyword of the site's schema, from whichever branch has it.
func (s site) keyword(name string) *document.Node {
	for _, v := range s.shape.Variants() {
		if n := v.Node.Get(name); n != nil {
			return n
		}
	}
	return nil
}

// mutation seeds one mistake, and says where it should be reported and what should be suggested.
type mutation func(s site) (at document.Path, suggest string, ok bool)

func mutations() map[string]mutation {
	return map[string]mutation{
		"misspelt-property": func(s site) (document.Path, string, bool) {
			if len(s.key()) < 4 {
				return nil, "", false
			}
			return s.rename(s.typo(s.key()))
		},
		"property-case": func(s site) (document.Path, string, bool) { return s.rename(strings.ToLower(s.key())) },
		"missing-required": func(s site) (document.Path, string, bool) {
			s.parent.Delete(s.key())
			return s.up(), "", s.parent.Is(document.Object)
		},
		"bad-enum": func(s site) (document.Path, string, bool) {
			right := s.value.Text
			if !s.value.Is(document.String) || len(right) < 4 || len(s.shape.Enum()) == 0 {
				return nil, "", false
			}
			s.value.Text = []string{strings.ToLower(right), s.typo(right)}[s.random.IntN(2)]
			asNear := slices.DeleteFunc(scalars(s.shape.Enum()), func(other string) bool {
				return other == right || diag.Distance(other, s.value.Text) > diag.Distance(right, s.value.Text)
			})
			return s.path, right, len(asNear) == 0
		},
		"wrong-level": func(s site) (document.Path, string, bool) {
			above := slices.Clone(s.up())
			for len(above) > 0 && document.IsInteger(above[len(above)-1]) {
				above = above[:len(above)-1]
			}
			if len(above) == 0 || s.parentShape.Declared(s.key()) == nil {
				return nil, "", false
			}
			outer := s.root.Find(above[:len(above)-1])
			if outer.Get(s.key()) != nil {
				return nil, "", false
			}
			s.parent.Delete(s.key())
			outer.Set(s.key(), s.value)
			return above[:len(above)-1].Key(s.key()), s.path.Pointer(), true
		},
		"out-of-range": func(s site) (document.Path, string, bool) {
			most, ok := new(big.Int).SetString(s.keyword("maximum").Scalar(), 10)
			if ok {
				s.value.Text = most.Add(most, big.NewInt(1)).String()
			}
			return s.path, "", ok && s.value.Is(document.Number)
		},
		"too-long": func(s site) (document.Path, string, bool) {
			most, err := strconv.Atoi(s.keyword("maxLength").Scalar())
			s.value.Text += strings.Repeat("a", min(most, 5000))
			return s.path, "", err == nil && s.value.Is(document.String)
		},
		"pattern": func(s site) (document.Path, string, bool) {
			s.value.Text = "!? " + s.value.Text + " ?!"
			return s.path, "", s.keyword("pattern") != nil && s.value.Is(document.String)
		},
		"object-for-list": func(s site) (document.Path, string, bool) {
			if len(s.value.Items) == 0 || !s.value.Items[0].Is(document.Object) {
				return nil, "", false
			}
			*s.value = *s.value.Items[0]
			return s.path, "", true
		},
		"list-for-scalar": func(s site) (document.Path, string, bool) {
			scalar := *s.value
			*s.value = *document.NewList(&scalar)
			return s.path, "", scalar.IsScalar() && !s.shape.Wants("array")
		},
		"duplicate-item": func(s site) (document.Path, string, bool) {
			if len(s.value.Items) == 0 {
				return nil, "", false
			}
			s.value.Items = append(s.value.Items, s.value.Items[0].Clone())
			return s.path, "", true
		},
	}
}

// mutate makes invalid documents from a valid one: every site inside an alternative or a map, and a sample of the rest.
func mutate(t *schema.Type, valid row, random *rand.Rand) []row {
	request := Properties(t, valid.Desired, Options{}).Request
	var rows []row
	for _, kind := range slices.Sorted(maps.Keys(mutations())) {
		change := mutations()[kind]
		request.Walk(func(p document.Path, _ *document.Node) bool {
			switch {
			case len(p) == 0:
				return true
			case t.Root().At(p) == nil:
				return false
			case !isTricky(t.Root(), p) && random.IntN(16) > 0:
				return true
			}
			root, up := request.Clone(), p[:len(p)-1]
			root.Find(p).Raw = ""
			at, suggest, ok := change(site{root, root.Find(up), root.Find(p), t.Root().At(p), t.Root().At(up), slices.Clone(p), random})
			if ok && seeded(kind, t, root, at) {
				rows = append(rows, row{ID: fmt.Sprint(valid.ID, " ", p), Type: t.Name, Kind: kind, Path: at.Pointer(), Suggest: suggest, Desired: root})
			}
			return true
		})
	}
	return rows
}

// seeded reports whether the change made a mistake of its kind: a key in an open object is not one.
func seeded(kind string, t *schema.Type, doc *document.Node, at document.Path) bool {
	if kind == "misspelt-property" || kind == "property-case" || kind == "wrong-level" {
		parent := t.Root().At(at[:len(at)-1])
		if parent.Member(at[len(at)-1]) != nil || !slices.ContainsFunc(parent.Variants(), func(v *schema.Shape) bool { return v.Closed }) {
			return false
		}
	}
	typed, _ := t.Root().Conform(doc, nil)
	return Violations(t, typed) != nil
}

func isTricky(root *schema.Shape, p document.Path) bool {
	for i := range len(p) + 1 {
		if shape := root.At(p[:i]); len(shape.Variants()) > 1 || shape.IsMap() {
			return true
		}
	}
	return false
}

func TestFurtherMistakesAreCaughtAndNamed(t *testing.T) {
	types := testenv.AWSTypes(t)
	random := rand.New(rand.NewPCG(1, 2))
	var rows []row
	for _, r := range testenv.Rows[row](t, "corpus/valid.jsonl") {
		rows = append(rows, mutate(types[r.Type], r, random)...)
	}
	scores := grade(t, rows)
	for kind := range mutations() {
		s := scores[kind]
		if s.cases == 0 || s.caught != s.cases {
			t.Errorf("%s: caught %d of %d", kind, s.caught, s.cases)
		}
	}
	for kind, want := range map[string]int{"misspelt-property": 0, "property-case": 0, "bad-enum": 0, "wrong-level": 8} {
		if s := scores[kind]; s.cases-s.suggested != want {
			t.Errorf("%s: the right suggestion for %d of %d, want all but %d", kind, s.suggested, s.cases, want)
		}
	}
}
