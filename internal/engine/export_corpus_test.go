package engine_test

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/catalog"
	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/render"
	"ccctl/internal/resource"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

type recordedRead struct {
	SourceFile, TypeName, CloudFormationPhysicalID string
	Declared, Read                                 *document.Node
}

func TestRecordedReadsExportToTemplatesWithNoDifference(t *testing.T) {
	var reads []recordedRead
	testenv.ReadJSON(t, testenv.Corpus(t, "recorded/cdk-real-drift/declared-vs-read.json"), &reads)
	types := testenv.AWSTypes(t)
	valid := 0
	for _, recorded := range reads {
		t.Run(recorded.SourceFile, func(t *testing.T) {
			w := exportRecorded(t, types[recorded.TypeName], recorded)
			eng, _ := w.Command("")
			eng.Loader.Freshness = catalog.Cached
			byFile, err := eng.Loader.Validate(t.Context(), []string{w.Args.Location.File})
			findings := slices.Concat(byFile...)
			w.Must(err)
			if findings.Err() != nil {
				t.Logf("does not validate: %v", findings)
				return
			}
			valid++
			w.Args.Parameters.Values = declaredParameters(t, w.Args.Location.File, recorded.Declared)
			plans, err := eng.Diff(t.Context(), engine.Diff{Paths: []string{w.Args.Location.File}, Apply: w.Args})
			if err != nil || len(plans) != 1 {
				shown, _ := json.Marshal(plans)
				t.Errorf("diff gave %v\n%s\n%s\n%s", err, shown, w.Said(), testenv.File(t, w.Args.Location.File))
			}
		})
	}
	t.Logf("%d of %d templates validate", valid, len(reads))
	if len(reads) != 461 || valid*100 < len(reads)*95 {
		t.Errorf("%d of %d templates validate, want 95%% of 461", valid, len(reads))
	}
}

// exportRecorded seeds a read, and exports it from a file, as some types cannot be listed.
func exportRecorded(t *testing.T, typ *schema.Type, recorded recordedRead) *enginetest.World {
	inSandboxAccount := strings.NewReplacer("111111111111", sandbox.DefaultAccount).Replace
	read := testenv.Doc(t, inSandboxAccount(recorded.Read.JSON()))
	id, _ := typ.IdentifierOf(read)
	id = cmp.Or(id, inSandboxAccount(recorded.CloudFormationPhysicalID))
	if missing := len(typ.Identifier) - 1 - strings.Count(id, "|"); missing > 0 {
		id += strings.Repeat("|unrecorded", missing)
	}
	w := enginetest.New(t, sandbox.Options{Schemas: func(string) (*schema.Type, error) { return typ, nil }})
	w.AddSchema("recorded.json", typ.Document.JSON())
	w.Must(w.Server.Seed(enginetest.Region, sandbox.Resource{Type: typ.Name, Identifier: id, Properties: read}))
	listed, err := json.Marshal(resource.Resource{Type: typ.Name, Identifier: id, Properties: read})
	w.Must(err)
	eng, _ := w.Command("")
	files := []string{w.File("listed.json", string(listed))}
	args := engine.Export{Files: files, Out: w.Args.Location, IncludeManaged: true}
	w.Must(eng.ExportFile(t.Context(), args, render.TemplateYAML))
	return w
}

// declaredParameters gives each parameter the value that the resource was made with, if that is known.
func declaredParameters(t *testing.T, template string, declared *document.Node) []string {
	doc := testenv.Doc(t, testenv.File(t, template))
	var values []string
	doc.Get("Resources").Fields[0].Value.Get("Properties").Walk(func(p document.Path, n *document.Node) bool {
		if name := n.Get("Ref").Scalar(); doc.Get("Parameters").Get(name) != nil {
			value := declared.Find(p)
			values = append(values, name+"="+cmp.Or(value.Scalar(), strings.Join(value.Texts(), ","), "placeholder"))
		}
		return true
	})
	return values
}
