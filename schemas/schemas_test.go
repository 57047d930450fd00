package schemas_test

import (
	"slices"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/schemas"
)

func TestSnapshotHoldsFactsOnly(t *testing.T) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	if len(snapshot.Entries) < 1550+20+402 { // as README.md says; one rebuilt from AWS has more
		t.Errorf("only %d types", len(snapshot.Entries))
	}
	for _, entry := range snapshot.Entries {
		schema.WalkSchemas(testenv.Type(t, entry.Name).Document, func(n *document.Node) {
			for _, prose := range []string{"description", "title", "$comment", "examples"} {
				if n.Get(prose) != nil {
					t.Errorf("%s has a %s", entry.Name, prose)
				}
			}
		})
	}
}

func TestTheStackHasCloudControlsProperties(t *testing.T) {
	stack := testenv.Type(t, "AWS::CloudFormation::Stack")
	if count := len(stack.Root().Names()); count < 6+17 || !stack.Root().Requires("StackName") || stack.SpecOnly {
		t.Errorf("%d properties: %v", count, stack.Root().Names())
	}
	if body := stack.Root().Declared("TemplateBody"); !body.Wants("string") || !body.Wants("object") {
		t.Errorf("TemplateBody takes %v", body.TypeNames())
	}
}

func TestPropertiesThatCfnLintRemovesAreBack(t *testing.T) {
	for name, p := range map[string]document.Path{
		"AWS::EC2::LaunchTemplate":    {"LaunchTemplateData", "NetworkPerformanceOptions"},
		"AWS::SageMaker::Space":       {"SpaceSettings", "JupyterLabAppSettings", "AppLifecycleManagement"},
		"AWS::SageMaker::UserProfile": {"UserSettings", "CodeEditorAppSettings", "AppLifecycleManagement"},
	} {
		if testenv.Type(t, name).Root().At(p) == nil {
			t.Errorf("%s lacks %s", name, p)
		}
	}
}

// AWS's schemas are five months newer, in which time no type gained more than five properties.
func TestNoTypeLacksManyOfAWSsProperties(t *testing.T) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	for name, published := range testenv.AWSTypes(t) {
		if _, ok := snapshot.Find(name); !ok {
			continue
		}
		embedded := testenv.Type(t, name).Root()
		lacking := slices.DeleteFunc(published.Root().Names(), func(n string) bool { return embedded.Declared(n) != nil })
		if len(lacking) > 5 {
			t.Errorf("%s lacks %v", name, lacking)
		}
	}
}
