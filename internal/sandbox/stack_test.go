package sandbox_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"

	"ccctl/internal/sandbox"
)

const stackType = "AWS::CloudFormation::Stack"

func TestAStackReadsAsCloudFormationsDoes(t *testing.T) {
	const desired = `{"StackName": "a", "Parameters": {"Key": "hunter2"}, "TemplateBody": "` +
		`Parameters: {Key: {Type: String, NoEcho: true}, Name: {Type: String, Default: jobs}}\n` +
		`Resources: {Q: {Type: AWS::SQS::Queue, Properties: {QueueName: !Ref Name}}}\n` +
		`Outputs: {Arn: {Value: !GetAtt Q.Arn, Export: {Name: !Sub '${AWS::StackName}-arn'}}}"}`
	c := connect(t, stackType, sandbox.Options{})
	read := c.read(c.mustSucceed(c.create(desired)))
	wantEqual(t, read.Get("TemplateBody").Get("Resources").Get("Q").Get("Type").Scalar(), "AWS::SQS::Queue")
	wantEqual(t, read.Get("Parameters").JSON(), `{"Key":"****","Name":"jobs"}`)
	wantEqual(t, read.Get("Outputs").JSON(),
		`[{"OutputKey":"Arn","OutputValue":"arn:aws:sqs:us-east-1:123456789012:jobs","ExportName":"a-arn"}]`)
	wantEqual(t, read.Get("StackStatus").Scalar(), "CREATE_COMPLETE")
}

func TestHowAStackFails(t *testing.T) {
	c := connect(t, stackType, sandbox.Options{})
	fails := func(e *types.ProgressEvent, err error) (id, code string) {
		t.Helper()
		if err == nil {
			e, err = c.status(e)
		}
		if err != nil {
			t.Fatal(err)
		}
		return aws.ToString(e.Identifier), string(e.ErrorCode)
	}
	const role = `"TemplateBody": {"Resources": {"R": {"Type": "AWS::IAM::Role"}}}`
	for _, desired := range []string{
		`{"StackName": "1a"}`, `{"StackName": "a", ` + role + `}`,
		`{"StackName": "a", "TemplateBody": {"Resources": {}}, "Parameters": {"A": "b"}}`,
	} {
		_, code := fails(c.create(desired))
		wantEqual(t, code, "InvalidRequest")
	}

	id, code := fails(c.create(`{"StackName": "a", "Capabilities": ["CAPABILITY_IAM"], ` + role + `}`))
	wantEqual(t, code, "NotStabilized")
	wantEqual(t, c.read(id).Get("StackStatus").Scalar(), "ROLLBACK_COMPLETE")
	_, code = fails(c.update(id, `[{"op": "add", "path": "/TemplateBody", "value": {"Resources": {}}}]`))
	wantEqual(t, code, "InvalidRequest")
	_, code = fails(c.create(`{"StackName": "a"}`))
	wantEqual(t, code, "AlreadyExists")
	c.mustSucceed(c.delete(id))
}
