package validate

import (
	"slices"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/schemas"
)

type row struct {
	ID, Type, Kind, Path, Suggest, Cause string
	Desired                              *document.Node
}

func snapshotTypes(t *testing.T) map[string]*schema.Type {
	t.Helper()
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	types := map[string]*schema.Type{}
	for name := range testenv.AWSTypes(t) {
		if _, ok := snapshot.Find(name); ok {
			types[name] = testenv.Type(t, name)
		}
	}
	return types
}

// wantFigure holds a count at the figure in docs/figures.md. A better result fails too, so that the page is updated.
func wantFigure(t *testing.T, what string, got, want int) {
	t.Helper()
	t.Logf("%s: %d", what, got)
	if got != want {
		t.Errorf("%s: got %d, and docs/figures.md says %d", what, got, want)
	}
}

func TestValidDocumentsPass(t *testing.T) {
	types := testenv.AWSTypes(t)
	rows := testenv.Rows[row](t, "corpus/valid.jsonl")
	wantFigure(t, "valid documents", len(rows), 1597)
	for _, r := range rows {
		checked := Properties(types[r.Type], r.Desired, Options{})
		for _, f := range checked.Findings {
			if p, _ := document.ParsePointer(f.Path); f.Severity == diag.Error || !types[r.Type].Deprecated.Has(p) {
				t.Errorf("%s %s: %s", r.ID, r.Type, f)
			}
		}
		if violations := Violations(types[r.Type], checked.Request); violations != nil {
			t.Errorf("%s: the request breaks %s at %s", r.ID, violations[0].Keyword, violations[0].Path)
		}
	}
}

func TestValidDocumentsPassTheSnapshot(t *testing.T) {
	types := snapshotTypes(t)
	flagged := 0
	for _, r := range testenv.Rows[row](t, "corpus/valid.jsonl") {
		if types[r.Type] == nil {
			flagged++
			t.Logf("%s: no %s", r.ID, r.Type)
		} else if err := Properties(types[r.Type], r.Desired, Options{}).Findings.Err(); err != nil {
			flagged++
			t.Logf("%s %s: %v", r.ID, r.Type, err)
		}
	}
	wantFigure(t, "valid documents with an error", flagged, 0)
}

// score counts, for one kind of mistake, the cases, those caught at their path and those given the right suggestion.
type score struct{ cases, caught, suggested int }

func grade(t *testing.T, rows []row) map[string]score {
	t.Helper()
	types := testenv.AWSTypes(t)
	scores := map[string]score{}
	for _, r := range rows {
		findings := Properties(types[r.Type], r.Desired, Options{}).Findings
		s := scores[r.Kind]
		s.cases++
		here := slices.DeleteFunc(slices.Clone(findings), func(f diag.Finding) bool {
			return f.Path != r.Path || f.Severity != diag.Error
		})
		if len(here) > 0 {
			s.caught++
		} else {
			t.Logf("%s %s %s: nothing at %q, but: %v", r.ID, r.Kind, r.Type, r.Path, findings)
		}
		if r.Suggest != "" && slices.ContainsFunc(here, func(f diag.Finding) bool { return f.Suggestion == r.Suggest }) {
			s.suggested++
		} else if len(here) > 0 && r.Suggest != "" {
			t.Logf("%s %s %s: %v: suggested %q, want %q", r.ID, r.Kind, r.Type, here[0], here[0].Suggestion, r.Suggest)
		}
		scores[r.Kind] = s
	}
	t.Logf("cases, caught, suggested: %v", scores)
	return scores
}

func TestMistakesAreCaughtAndNamed(t *testing.T) {
	rows := testenv.Rows[row](t, "corpus/invalid.jsonl")
	scores := grade(t, rows)
	caught := 0
	for _, s := range scores {
		caught += s.caught
	}
	wantFigure(t, "mistakes", len(rows), 823)
	wantFigure(t, "mistakes caught", caught, 823)
	wantFigure(t, "right names", scores["misspelt-property"].suggested+scores["property-case"].suggested, 150)
	wantFigure(t, "right enum values", scores["bad-enum"].suggested, 75)
	wantFigure(t, "right levels", scores["wrong-level"].suggested, 75)
}

func TestEverySchemaCompiles(t *testing.T) {
	listModels := 0
	for source, types := range map[string]map[string]*schema.Type{"AWS": testenv.AWSTypes(t), "snapshot": snapshotTypes(t)} {
		for name, typ := range types {
			// A checker of its own, so that the compiled schema is not kept.
			c := newChecker(typ)
			schema.WalkSchemas(typ.Document, func(sub *document.Node) {
				if _, err := c.compile(sub); err != nil {
					t.Errorf("%s, %s: %v", source, name, err)
				}
			})
			if source == "AWS" && listModelSchema(typ) != nil {
				listModels++
			}
		}
	}
	wantFigure(t, "schemas", len(testenv.AWSTypes(t)), 1665)
	wantFigure(t, "list models", listModels, 348)
}

// nest makes a document that holds value at a pointer, in which 0 is a list's item.
func nest(p document.Path, value *document.Node) *document.Node {
	for _, step := range slices.Backward(p) {
		if step == "0" {
			value = document.NewList(value)
		} else {
			value = document.NewObject(document.Field{Key: step, Value: value})
		}
	}
	return value
}

func TestJavasVerdictsHoldInPlace(t *testing.T) {
	type patternRow struct {
		Pattern, Type, Keyword, Pointer string
		Accept, Reject                  []string
	}
	types := testenv.AWSTypes(t)
	verdicts := 0
	for _, r := range testenv.Rows[patternRow](t, "corpus/patterns.jsonl") {
		p, err := document.ParsePointer(r.Pointer)
		if err != nil || p == nil {
			continue
		}
		for i, text := range slices.Concat(r.Accept, r.Reject) {
			value := document.NewString(text)
			if r.Keyword == "patternProperties" {
				value = document.NewObject(document.Field{Key: text, Value: &document.Node{Kind: document.Unknown}})
			}
			verdicts++
			for _, partial := range []bool{false, true} {
				violations, _ := checkerOf(types[r.Type]).check(types[r.Type].Document, nest(p, value), partial)
				refused := slices.ContainsFunc(violations, func(v Violation) bool {
					badKey := v.Keyword == "additionalProperties" && v.Key == text
					return badKey || slices.Contains(v.patterns, r.Pattern)
				})
				if refused != (i >= len(r.Accept)) {
					t.Errorf("%s %s (partial: %v): %q: refused is %v", r.Type, r.Pointer, partial, text, refused)
				}
			}
		}
	}
	// The other patterns have no pointer. Without this, a corpus in which none has one would pass.
	if verdicts != 10_794 {
		t.Errorf("checked %d verdicts, want 10794", verdicts)
	}
}
