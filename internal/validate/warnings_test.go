package validate

import (
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

// warningCase wants one warning that holds want, or none if that is "".
type warningCase struct{ typeName, desired, want string }

func wantWarnings(t *testing.T, opts Options, cases []warningCase) {
	t.Helper()
	for _, c := range cases {
		got := Properties(testenv.Type(t, "AWS::"+c.typeName), doc(t, c.desired), opts).Findings
		right := len(got) == 0
		if c.want != "" {
			right = len(got) == 1 && got[0].Severity == diag.Warning && strings.Contains(got[0].Message, c.want)
		}
		if !right {
			t.Errorf("%s %s gave %v, want %q", c.typeName, c.desired, got, c.want)
		}
	}
}

func TestOneNameTwice(t *testing.T) {
	const option = "{Namespace: a, OptionName: Size, Value: '1'}"
	wantWarnings(t, Options{Partial: true}, []warningCase{
		{"SQS::Queue", "Tags: [{Key: a, Value: x}, {Key: b, Value: x}, {Key: a, Value: z}]", `Key "a" twice, in items [0] and [2]`},
		{"SQS::Queue", "Tags: [UNKNOWN, {Key: a, Value: UNKNOWN}, {Key: a, Value: z}]", `Key "a" twice`},
		{"SQS::Queue", "Tags: [{Key: a, Value: x}, {Key: A, Value: x}]", ""},
		{"SQS::Queue", "Tags: [{Key: UNKNOWN, Value: x}, {Key: UNKNOWN, Value: z}]", ""},
		{"ECS::TaskDefinition", "ContainerDefinitions: [{Environment: [{Name: A, Value: x}, {Name: A, Value: z}]}]", `Name "A" twice`},
		{"ECS::TaskDefinition", "ContainerDefinitions: [{Secrets: [{Name: A, ValueFrom: x}, {Name: A, ValueFrom: z}]}]", `Name "A" twice`},
		{"Redshift::ClusterParameterGroup", "Parameters: [{ParameterName: a, ParameterValue: x}, {ParameterName: a, ParameterValue: z}]", "twice"},
		{"ElasticBeanstalk::Environment", "OptionSettings: [" + option + ", {Namespace: b, OptionName: Size}]", ""},
		{"EKS::Nodegroup", "Taints: [{Key: a, Effect: NO_SCHEDULE}, {Key: a, Effect: NO_EXECUTE}]", ""},
		{"CodeDeploy::DeploymentGroup", "Ec2TagFilters: [{Key: a, Value: x}, {Key: a, Value: z}]", ""},
	})
}

func TestARepeatedSecretNameIsMasked(t *testing.T) {
	desired := doc(t, "Tags: [{Key: hunter22, Value: x}, {Key: hunter22, Value: z}]")
	desired.MarkSensitive()
	got := Properties(testenv.Type(t, "AWS::SQS::Queue"), desired, Options{}).Findings
	if len(got) != 1 || strings.Contains(got[0].Message, "hunter22") {
		t.Errorf("got %v", got)
	}
}

func TestARNOfAnotherService(t *testing.T) {
	const queue, topic = "arn:aws:sqs:us-east-1:123456789012:jobs", "arn:aws:sns:us-east-1:123456789012:news"
	wantWarnings(t, Options{Partial: true}, []warningCase{
		{"StepFunctions::StateMachine", "RoleArn: " + queue, "RoleArn should be an ARN of iam, not of sqs"},
		{"StepFunctions::StateMachine", "RoleArn: arn:aws-cn:iam::123456789012:role/app", ""},
		{"SQS::Queue", "KmsMasterKeyId: " + topic, "of kms, not of sns"},
		{"SQS::Queue", "KmsMasterKeyId: alias/app", ""},
		{"IAM::Role", "ManagedPolicyArns: [" + queue + "]", "ManagedPolicyArns[0] should be an ARN of iam"},
		{"Lambda::Function", "DeadLetterConfig: {TargetArn: " + topic + "}", ""},
		{"Lambda::Function", "DeadLetterConfig: {TargetArn: 'arn:aws:s3:::data'}", "of sqs or sns, not of s3"},
		{"ECS::Service", "LoadBalancers: [{TargetGroupArn: " + queue + "}]", "of elasticloadbalancing, not of sqs"},
		// The spec knows only some of what these may refer to.
		{"CloudWatch::Alarm", "AlarmActions: ['arn:aws:automate:us-east-1:ec2:stop']", ""},
		{"Lambda::Permission", "SourceArn: 'arn:aws:execute-api:us-east-1:123456789012:a/*'", ""},
		{"ApiGateway::Stage", "AccessLogSetting: {DestinationArn: 'arn:aws:firehose:us-east-1:123456789012:a'}", ""},
		{"Glue::Crawler", "Targets: {S3Targets: [{Path: 'arn:aws:s3-outposts:us-east-1:123456789012:a'}]}", ""},
	})
}

func TestWordsThatCloudFormationReadsAsBooleans(t *testing.T) {
	wantWarnings(t, Options{Partial: true, InTemplate: true}, []warningCase{
		{"SSM::Parameter", "Value: yes", "unquoted yes: ccctl sends that text, and CloudFormation would send true"},
		{"SSM::Parameter", "Value: True", "would send true"},
		{"Cognito::UserPool", "MfaConfiguration: OFF", "would send false"},
		{"Lambda::Function", "Environment: {Variables: {DEBUG: no}}", "Environment.Variables.DEBUG is an unquoted no"},
		{"SSM::Parameter", "Value: 'yes'", ""},
		{"SSM::Parameter", "Value: !!str yes", ""},
		{"SSM::Parameter", "Value: true", ""},
		{"SQS::Queue", "FifoQueue: yes", ""},
	})
	wantWarnings(t, Options{Partial: true}, []warningCase{{"SSM::Parameter", "Value: yes", ""}})
}

func TestTagsOfAWSAreLeftOutOfACreate(t *testing.T) {
	const own, reserved = "{Key: team, Value: a}", "{Key: 'aws:cloudformation:stack-name', Value: a}"
	for _, c := range []struct{ typeName, desired, request string }{
		{"AWS::SQS::Queue", "Tags: [" + reserved + ", " + own + "]", "Tags: [" + own + "]"},
		{"AWS::SQS::Queue", "Tags: [{Key: 'AWS:x', Value: a}]", "{}"},
		{"AWS::SSM::Parameter", "{Type: String, Value: a, Tags: {'aws:x': a, b: c}}", "{Type: String, Value: a, Tags: {b: c}}"},
		{"AWS::IoT::Authorizer", "{AuthorizerFunctionArn: a, Tags: [" + reserved + "]}", "AuthorizerFunctionArn: a"},
		{"AWS::Kinesis::Stream", "Tags: [" + own + ", " + reserved + "]", "Tags: [" + own + "]"},
		{"AWS::Location::Tracker", "{TrackerName: a, Tags: [" + reserved + "]}", "TrackerName: a"}, // whose pattern forbids it
	} {
		got := Properties(testenv.Type(t, c.typeName), doc(t, c.desired), Options{})
		warned := len(got.Findings) == 1 && got.Findings.Err() == nil && strings.Contains(got.Findings[0].Message, "left out")
		if !warned || !document.Equal(got.Request, doc(t, c.request)) {
			t.Errorf("%s %s gave %s %v", c.typeName, c.desired, got.Request.JSON(), got.Findings)
		}
	}
}
