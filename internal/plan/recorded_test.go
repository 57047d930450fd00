package plan

import (
	"fmt"
	"slices"
	"strings"
	"testing"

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
	if len(all) != 461 {
		tb.Fatalf("there are %d recordings, and the figures are for 461", len(all))
	}
	return all
}

func (r recording) input(t *schema.Type) Input {
	in := testInput(t, r.Read, typed(t, r.Declared))
	in.Account = inAccount("111111111111")
	return in
}

// TestFalseDifferences also measures the planner with less of the data file,
// as an estimate for types that have no entry of their own.
func TestFalseDifferences(t *testing.T) {
	all := recordings(t)
	general := filter(quirks.All(), func(e quirks.Entry) bool { return e.IsGeneral() || e.IsNaming() })
	eachSchemaSet(t, func(t *testing.T, load func(string) *schema.Type) {
		for _, part := range []struct {
			name    string
			entries quirks.Entries
			want    int
		}{
			{"the whole data file", quirks.All(), 1},
			{"only the entries for all types", general, 15},
			{"only the naming rules", filter(quirks.All(), quirks.Entry.IsNaming), 17},
		} {
			var differing []string
			for _, r := range all {
				in := r.input(load(r.TypeName))
				if p := newPlanner(in, rootWith(in.Type, rulesFor(in.Type.Name, part.entries))).plan(); p.Action != ActionNone {
					differing = append(differing, fmt.Sprintf("\n  %s %.150s", r.TypeName, changesOf(p)))
				}
			}
			t.Logf("%s: %d of %d differ%s", part.name, len(differing), len(all), strings.Join(differing, ""))
			if len(differing) != part.want {
				t.Errorf("docs/figures.md says %d", part.want)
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
				in.Desired = typed(in.Type, desired)
				in.Prune = desired == r.Read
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
	needRespelling := 0
	for _, r := range recordings(t) {
		in := r.input(types[r.TypeName])
		in.Live = nil
		respelled, notApplied := CompareAfterWrite(in, r.Read)
		if len(respelled) > 0 {
			needRespelling++
		}
		in.Live = r.Read
		in.Accept = acceptor(respelled)
		if p := Compute(in); p.Action != ActionNone || notApplied != nil {
			t.Errorf("%s: %s", r.SourceFile, changesOf(p))
		}
	}
	if needRespelling != 1 {
		t.Errorf("%d recordings need a respelling, want the one that differs", needRespelling)
	}
}

func acceptor(known []Respelling) func(Respelling) bool {
	return func(r Respelling) bool {
		return slices.ContainsFunc(known, func(k Respelling) bool {
			return k.Path == r.Path &&
				k.Sent.Canonical() == r.Sent.Canonical() && k.Read.Canonical() == r.Read.Canonical()
		})
	}
}
