package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/internal/validate"
)

func TestValidateNamesExactlyAStartersPlaceholders(t *testing.T) {
	for _, typ := range testenv.EveryType(t) {
		for _, all := range []bool{false, true} {
			text := Starter(typ, all)
			docs, problems := document.Parse(typ.Name, []byte(text))
			if problems != nil {
				t.Fatalf("%v\n%s", problems, text)
			}
			properties := docs[0].Get("Properties")
			var blanks, named []string
			properties.Walk(func(p document.Path, n *document.Node) bool {
				if n.Blank {
					blanks = append(blanks, p.Pointer())
				}
				return true
			})
			findings := validate.Properties(typ, properties, validate.Options{}).Findings
			for _, f := range findings {
				if f.Severity == diag.Error {
					named = append(named, f.Path)
				}
			}
			if !slices.Equal(named, blanks) {
				t.Errorf("%s (%s): placeholders %q, findings\n%v", typ.Name, typ.Origin, blanks, findings)
			}
		}
	}
}

func TestASkeletonHoldsEveryProperty(t *testing.T) {
	for _, typ := range testenv.EveryType(t) {
		properties := testenv.Doc(t, Skeleton(typ)).Get("Properties")
		for _, name := range typ.Root().Names() {
			if p := (document.Path{name}); typ.IsInput(p) && !typ.Deprecated.Has(p) && properties.Get(name) == nil {
				t.Errorf("%s lacks %s", typ.Name, name)
			}
		}
	}
}

func TestCommentedPropertiesWorkOnceUncommented(t *testing.T) {
	text := Starter(testenv.Type(t, "AWS::KinesisAnalyticsV2::Application"), true)
	_, optional, _ := strings.Cut(text, "\n  # #") // the required properties and their descriptions come first
	properties := testenv.Doc(t, "  #"+strings.ReplaceAll(optional, "\n  # ", "\n  "))
	if n := properties.Find(document.Path{"Tags", "0", "Key"}); n == nil || !n.Blank {
		t.Errorf("no placeholder for a tag's key in\n%s", text)
	}
}

func count(f Field) int {
	n := 1
	for _, child := range f.Fields {
		n += count(child)
	}
	return n
}

func TestOnlyARecursiveListingHasNestedFields(t *testing.T) {
	typ := testenv.Type(t, "AWS::Logs::LogGroup")
	for recursive, want := range map[bool]int{false: 0, true: 2} { // Key and Value
		e, err := Explain(typ, nil, recursive)
		tags := slices.IndexFunc(e.Fields, func(f Field) bool { return f.Name == "Tags" })
		if err != nil || tags < 0 || len(e.Fields[tags].Fields) != want {
			t.Errorf("recursive=%t: want %d fields under Tags, got %+v, %v", recursive, want, e.Fields, err)
		}
	}
}

func TestRecursiveListingsEnd(t *testing.T) {
	for _, typ := range testenv.EveryType(t) {
		e, err := Explain(typ, nil, true)
		if n := count(e.Field); err != nil || n <= len(typ.Root().Names()) || n > 10_000 {
			t.Errorf("%s: %d fields, %v", typ.Name, n, err)
		}
	}
}

func compileForEditor(t *testing.T, typ *schema.Type) *jsonschema.Schema {
	t.Helper()
	compiled, err := jsonschema.CompileString("editor.json", EditorSchema(typ).JSON())
	if err != nil {
		t.Fatalf("%s: %v", typ.Name, err)
	}
	return compiled
}

// The stock compiler has no Java patterns and no extensions, like an editor.
func TestEditorSchemasAcceptTheCorpus(t *testing.T) {
	types, compiled := testenv.AWSTypes(t), map[string]*jsonschema.Schema{}
	for _, row := range testenv.Rows[struct {
		ID, Type string
		Desired  *document.Node
	}](t, "corpus/valid.jsonl") {
		typ := types[row.Type]
		if compiled[row.Type] == nil {
			compiled[row.Type] = compileForEditor(t, typ)
		}
		typed, _ := typ.Root().Conform(row.Desired, nil)
		if err := compiled[row.Type].Validate(typed.Value()); err != nil {
			t.Errorf("%s: %v", row.ID, err)
		}
	}
}

func TestEditorSchemaCoversBothFormsOfFile(t *testing.T) {
	compiled := compileForEditor(t, testenv.Type(t, "AWS::SSM::Parameter")) // it has a property named Type
	for text, valid := range map[string]bool{
		"{Type: String, Value: v}":       true,
		"{Type: Strung, Value: v}":       false,
		"{Type: String}":                 false,
		"{Type: String, Value: v, X: 1}": false,
		"{Type: 'AWS::SSM::Parameter', Properties: {Type: String, Value: v}}":       true,
		"{Type: 'AWS::SSM::Parameter', Properties: {Type: String, Value: v, X: 1}}": false,
	} {
		if err := compiled.Validate(testenv.Doc(t, text).Value()); (err == nil) != valid {
			t.Errorf("%s: %v", text, err)
		}
	}
}
