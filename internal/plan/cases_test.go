package plan

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// planCase is a file of testdata/cases, whose expected values are model-labelled.
type planCase struct {
	Why, Type, Identifier, Expect string
	Live, Desired, After          *document.Node
	Untouched                     []string
}

func eachCase(t *testing.T, folder string, count int, test func(t *testing.T, name string, c planCase, in Input)) {
	files, _ := filepath.Glob("../../testdata/cases/" + folder + "/*.json")
	if len(files) != count {
		t.Fatalf("there are %d cases, and docs/figures.md counts %d", len(files), count)
	}
	eachSchemaSet(t, func(t *testing.T, load func(string) *schema.Type) {
		for _, file := range files {
			name := strings.TrimSuffix(filepath.Base(file), ".json")
			t.Run(name, func(t *testing.T) {
				var c planCase
				testenv.ReadJSON(t, file, &c)
				typ := load(c.Type)
				test(t, name, c, testInput(typ, c.Live, typed(typ, c.Desired)))
			})
		}
	})
}

// unordered sorts the lists whose order the schema says means nothing.
func unordered(s *schema.Shape, name string, n *document.Node) *document.Node {
	out := mapChildren(n, func(key string, child *document.Node) *document.Node {
		if n.Is(document.List) {
			return unordered(s.Item(), "", child)
		}
		return unordered(s.Member(key), key, child)
	})
	if s.IsUnordered() || name == "Tags" {
		sortItems(out.Items)
	}
	return out
}

func TestDiffCases(t *testing.T) {
	eachCase(t, "diff", 35, func(t *testing.T, _ string, c planCase, in Input) {
		p := Compute(in)
		if string(p.Action) != c.Expect || p.Err() != nil {
			t.Fatalf("%s\ngot %s (%v): %s", c.Why, p.Action, p.Err(), changesOf(p))
		}
		if p.Action != ActionUpdate {
			if p.Body() != "" {
				t.Errorf("a plan to %s has the patch %s", p.Action, p.Body())
			}
			return
		}
		root := in.Type.Root()
		got, want := unordered(root, "", patched(t, p, c.Live)), unordered(root, "", c.After)
		if !document.Equal(got, want) {
			t.Errorf("%s\n got %s\nwant %s", c.Why, got.Canonical(), want.Canonical())
		}
		for _, op := range p.Patch {
			if slices.ContainsFunc(c.Untouched, func(pointer string) bool {
				return strings.HasPrefix(pointer+"/", op.Path+"/") || strings.HasPrefix(op.Path, pointer+"/")
			}) {
				t.Errorf("the patch touches %s", op.Path)
			}
		}
	})
}

func TestHardCases(t *testing.T) {
	is := func(t *testing.T, got, want string) {
		t.Helper()
		if got != want {
			t.Errorf("\n got %s\nwant %s", got, want)
		}
	}
	eachCase(t, "hard", 11, func(t *testing.T, name string, _ planCase, in Input) {
		p := Compute(in)
		switch name {
		case "bucket-expiry-deleted-from-rule":
			is(t, string(p.Action)+" "+pointersOf(p.Kept),
				"none /LifecycleConfiguration/Rules/0/ExpirationInDays /BucketName")
			const removal = "LifecycleConfiguration.Rules[Id=logs].ExpirationInDays: 90 > null"
			in.Prune = true
			is(t, changesOf(Compute(in)), removal)
			in.Prune = false
			rule := in.Desired.Find(document.Path{"LifecycleConfiguration", "Rules", "0"})
			rule.Set("ExpirationInDays", &document.Node{})
			is(t, changesOf(Compute(in)), removal)
		case "flink-only-env-changed":
			is(t, string(p.Action)+" "+pointersOf(p.NotCompared),
				"none /ApplicationConfiguration/EnvironmentProperties")
			in.Resend = true
			is(t, Compute(in).Body(),
				`[{"op":"add","path":"/ApplicationConfiguration/EnvironmentProperties","value":{"PropertyGroups":[{"PropertyGroupId":"source","PropertyMap":{"stream.name":"clicks-v2"}}]}}]`)
		case "function-subnet-order", "logs-policy-account-principal", "target-group-attribute-list":
			is(t, string(p.Action), "none")
		case "invoke-config-arn-vs-name":
			is(t, p.Body(), `[{"op":"add","path":"/MaximumRetryAttempts","value":0}]`)
		case "pipe-required-create-only-in-write-only":
			is(t, strings.Join(p.Warnings, "|"),
				unsendableWarning("SourceParameters.KinesisStreamParameters.StartingPosition"))
			is(t, patched(t, p, in.Live).Get("SourceParameters").JSON(), `{"KinesisStreamParameters":{"BatchSize":50}}`)
		case "security-group-icmp-transform":
			is(t, patched(t, p, in.Live).Get("SecurityGroupIngress").JSON(),
				in.Desired.Get("SecurityGroupIngress").JSON())
		case "service-partial-file-drops-volumes":
			named := slices.Contains(Labels(p.MayReset), "VolumeConfigurations")
			if p.Action != ActionUpdate || p.Err() != nil || !named {
				t.Errorf("%s, %v, %v", p.Action, p.Err(), p.MayReset)
			}
		case "web-acl-merge-keeps-both":
			is(t, changesOf(p), "DefaultAction.Block: null > {}; DefaultAction.Allow: {} > null")
			is(t, patched(t, p, in.Live).Get("DefaultAction").JSON(), `{"Block":{}}`)
		case "web-acl-read-not-writable":
			is(t, patched(t, p, in.Live).Get("Rules").Canonical(), in.Desired.Get("Rules").Canonical())
			is(t, changesOf(p),
				"Description: null > edge rules; Rules[Name=admin].Statement.ByteMatchStatement.SearchStringBase64: L2FkbWlu > null")
		default:
			t.Error("this case has no check")
		}
	})
}
