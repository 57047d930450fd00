package manifest

import (
	"strings"
	"testing"

	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestRead(t *testing.T) {
	const group, parameter = "AWS::Logs::LogGroup", "AWS::SSM::Parameter"
	for _, c := range []struct {
		name, given, text string
		shape             Shape
		ids               string // of the resources, joined by commas
		problem           string
	}{
		{"bare", group, "LogGroupName: a", BareProperties, "", ""},
		{"bare with its own Type", parameter, "Type: String\nValue: v", BareProperties, "", ""},
		{"bare whose Type is a type name", parameter, "Type: AWS::EC2::Image\nValue: v", BareProperties, "", ""},
		{"bare with its own Resources", "AWS::ResourceGroups::Group", "Resources: {A: {Type: AWS::S3::Bucket}}", BareProperties, "", ""},
		{"resource", "", "Type: AWS::Logs::LogGroup\nIdentifier: 0012\nRegion: r\nName: n\nProperties: {}", ResourceDocument, "0012", ""},
		{"resource and TYPE", group, "Type: aws::logs::loggroup\nIdentifier: {A: b}\nProperties: {}", ResourceDocument, `{"A":"b"}`, ""},
		{"list", "", "- {Type: AWS::S3::Bucket, Identifier: a, Properties: {}}\n- {Type: AWS::S3::Bucket, Identifier: b, Properties: {}}", ResourceDocument, "a,b", ""},
		{"template", "", "Resources: {A: {Type: AWS::S3::Bucket}}", Template, "", ""},
		{"empty template", "", "Resources: {}", Template, "", ""},
		{"other TYPE", group, "Type: AWS::S3::Bucket\nProperties: {}", ResourceDocument, "", "1:7: the file is for AWS::S3::Bucket"},
		{"no TYPE", "", "Type: String\nResources: [a]", 0, "", "1:1: the file does not say which type"},
		{"misspelt Properties", group, "Type: AWS::Logs::LogGroup\nPropertes: {}", ResourceDocument, "", `2:1: unknown key "Propertes"`},
		{"no Properties", "", "Type: AWS::Logs::LogGroup\nLogGroupName: a", ResourceDocument, "", "but no Properties"},
		{"blank Properties", "", "Type: AWS::Logs::LogGroup\nProperties:", ResourceDocument, "", "Properties is empty"},
		{"blank Identifier", "", "Type: AWS::Logs::LogGroup\nIdentifier:\nProperties: {}", ResourceDocument, "", "Identifier must be"},
		{"unknown key", "", "Type: AWS::Logs::LogGroup\nProperties: {}\nDependsOn: a", ResourceDocument, "", `3:1: unknown key "DependsOn"`},
		{"short type", "", "Type: S3::Bucket\nProperties: {}", ResourceDocument, "", "three-part"},
		{"misspelt Resources", "", "Resource: {A: {Type: AWS::S3::Bucket}}", 0, "", `unknown key "Resource"`},
		{"template and TYPE", group, "Resources: {A: {Type: AWS::S3::Bucket}}", 0, "", "is a template"},
		{"scalar", group, "hello", 0, "", "is a string"},
		{"list of properties", group, "- LogGroupName: a", 0, "", "not a resource"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var given *schema.Type
			if c.given != "" {
				given = testenv.Type(t, c.given)
			}
			m, problems := Read(testenv.Doc(t, c.text), given)
			var ids []string
			for _, r := range m.Resources {
				ids = append(ids, r.Identifier)
			}
			if m.Shape != c.shape || strings.Join(ids, ",") != c.ids {
				t.Errorf("shape %d and identifiers %q, want %d and %q", m.Shape, ids, c.shape, c.ids)
			}
			if (c.problem == "") != (len(problems) == 0) || !strings.Contains(problems.Error(), c.problem) || len(problems) > 1 {
				t.Errorf("findings %q, want %q", problems.Error(), c.problem)
			}
		})
	}
}
