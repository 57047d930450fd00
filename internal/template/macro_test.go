package template

import (
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/testenv"
)

func TestWhatATransformMayChangeIsNoError(t *testing.T) {
	const (
		sam     = "Transform: AWS::Serverless-2016-10-31\n"
		include = `"Fn::Transform": {Name: AWS::Include, Parameters: {Location: "s3://a/b"}}`
		broken  = "  Q: {Type: AWS::SQS::Queue, Properties: {QueueName: !Join [a]}}\n"
		module  = "Resources: {Site: {Type: My::Web::Site::MODULE}}\n"
		app     = `Resources:
  Api: {Type: AWS::Serverless::Api, Properties: {Variables: {fn: !Ref Fn.Alias}}}
  Fn: {Type: AWS::Serverless::Function, Properties: {Events: {Get: {Properties: {RestApiId: !Ref Api}}}}}
  Table: {Type: AWS::Serverless::SimpleTable, Properties: null}
`
	)
	for text, errors := range map[string]int{
		sam + app:          0,
		sam + app + broken: 1,
		module + "Outputs: {A: {Value: !Ref SiteBucket}, B: {Value: !Sub '${SiteBucket.Arn}${Site.Bucket}'}}": 0,
		module + "Outputs: {A: {Value: !Ref Bucket}}":                                                         1,
		sam + app + "  B: {Type: AWS::S3::Bucket}\nOutputs: {O: {Value: !Ref B.Arn}}":                         1,
		sam + app + "  A: {Type: AWS::S3::Bucket, DependsOn: A}":                                              1,
		"Transform: [AWS::LanguageExtensions, {Name: Mine}]\nResources:\n" + broken:                           0,
		"Transform: Mine\nResources: {A: {Type: Mine::put_file}}":                                             0,
		"Resources:\n  " + include + "\n" + broken:                                                            1,
		"Resources:\n  Fn::Transform: {Name: Mine}\n" + broken:                                                0,
		"Resources:\n  A: {" + include + "}\n" + broken:                                                       1,
		"Resources: {}\nMappings: {M: {" + include + "}}\nOutputs: {O: {Value: !FindInMap [M, a, b]}}":        0,
	} {
		doc := testenv.Doc(t, text)
		_, findings := Check(doc, snapshot(t))
		if got := ExcuseMacroInput(doc, findings); got.Count(diag.Error) != errors {
			t.Errorf("%s\ngave %v, want %d errors", text, got, errors)
		}
	}
}
