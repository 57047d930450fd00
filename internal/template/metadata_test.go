package template

import (
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func TestMetadataIsADependency(t *testing.T) {
	const head = `Conditions: {Always: !Equals [a, a], Never: !Equals [a, b]}
Resources:
  B: {Type: AWS::S3::Bucket}
  Off: {Type: AWS::S3::Bucket, Condition: Never}
  Q:
    Type: AWS::SQS::Queue
    Metadata: `
	for metadata, want := range map[string]string{
		`{After: !Ref B}`:                               "B",
		`{After: [!GetAtt B.Arn]}`:                      "B",
		`{After: !Sub "${B.Arn}"}`:                      "B",
		`{After: !If [Always, !Ref B, ""]}`:             "B",
		`{After: !If [Never, !Ref B, ""]}`:              "",
		`{After: !If [Never, !Ref Off, ""]}`:            "",
		`{After: !Ref Off, Self: !Ref Q}`:               "",
		`{Note: "{{resolve:ssm:x}}", A: !Transform {}}`: "",
	} {
		b, problems := bind(t, head+metadata)
		resolved, more := b.Resolve(b.Resource("Q"), func(string) State {
			return State{Identifier: "b", Properties: document.NewObject()}
		})
		if got := strings.Join(resolved.Needs, " "); got != want || len(problems)+len(more) > 0 {
			t.Errorf("%s needs %q with %v %v, want %q", metadata, got, problems, more, want)
		}
	}
	_, problems := bind(t, head+"{After: !Ref Missing}")
	if len(problems) != 1 || problems[0].Severity != diag.Warning {
		t.Errorf("an unknown name gave %v, want one warning", problems)
	}
	_, problems = bind(t, head+"{After: !Ref R}\n  R: {Type: AWS::SQS::Queue, DependsOn: Q}")
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "Q -> R -> Q") {
		t.Errorf("a cycle gave %v", problems)
	}
}
