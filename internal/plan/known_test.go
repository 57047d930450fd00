package plan

import (
	"testing"

	"ccctl/internal/testenv"
)

// TestKnownSpellingsHideNoChange takes a type, a live state, a desired state and the action.
func TestKnownSpellingsHideNoChange(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:123456789012:key/"
	const selector = "{IncludeManagementEvents: true, ReadWriteType: All, DataResources: [], ExcludeManagementEventSources: []}"
	for _, c := range [][4]string{
		{"AWS::RDS::DBInstance", "{EngineVersion: '16.10'}", "{EngineVersion: '16'}", "none"},
		{"AWS::RDS::DBInstance", "{EngineVersion: '16.10'}", "{EngineVersion: '16.1'}", "update"},
		{"AWS::EFS::FileSystem", "{KmsKeyId: '" + key + "a'}", "{KmsKeyId: alias/data}", "none"},
		{"AWS::EFS::FileSystem", "{KmsKeyId: '" + key + "a'}", "{KmsKeyId: '" + key + "b'}", "replace"},
		{"AWS::Cognito::UserPool", "{Schema: [{Name: sub}, {Name: 'custom:a'}]}", "{Schema: [{Name: a}]}", "none"},
		{"AWS::Cognito::UserPool", "{Schema: [{Name: sub}, {Name: 'custom:a'}]}", "{Schema: []}", "update"},
		{"AWS::DynamoDB::Table", "{KeySchema: [{AttributeName: a}, {AttributeName: b}]}", "{KeySchema: [{AttributeName: b}, {AttributeName: a}]}", "update"},
		{"AWS::Lambda::Function", "{ImageConfig: {Command: [a, b]}}", "{ImageConfig: {Command: [b, a]}}", "update"},
		{"AWS::Lambda::Function", "{Environment: {Variables: {}}}", "{Environment: {Variables: {Description: ''}}}", "update"},
		{"AWS::CloudFront::Distribution", "{DistributionConfig: {CacheBehaviors: [{PathPattern: a}, {PathPattern: b}]}}",
			"{DistributionConfig: {CacheBehaviors: [{PathPattern: b}, {PathPattern: a}]}}", "update"},
		{"AWS::AutoScaling::AutoScalingGroup", "{Tags: [{Key: AmazonECSManaged, Value: ''}]}", "{Tags: []}", "none"},
		{"AWS::SQS::Queue", "{Tags: [{Key: AmazonECSManaged, Value: ''}]}", "{Tags: []}", "update"},
		{"AWS::Events::EventBusPolicy", "{StatementId: s, Statement: {Sid: s, Effect: Allow}}", "{Statement: {Effect: Allow}}", "none"},
		{"AWS::Events::EventBusPolicy", "{StatementId: s, Statement: {Sid: s, Effect: Allow, Condition: {Bool: {a: b}}}}", "{Statement: {Effect: Allow}}", "update"},
		{"AWS::Events::Rule", "{EventPattern: {detail: {code: [7]}}}", "{EventPattern: {detail: {code: ['7']}}}", "update"},
		{"AWS::Events::Rule", "{EventPattern: {detail: {code: [7]}}}", `{EventPattern: '{"detail": {"code": [7]}}'}`, "none"},
		{"AWS::StepFunctions::StateMachine", `{DefinitionString: '{"Result": true}'}`, `{DefinitionString: '{"Result": "true"}'}`, "update"},
		{"AWS::StepFunctions::StateMachine", `{DefinitionString: '{"Result": 1.0}'}`, `{DefinitionString: '{"Result":1}'}`, "none"},
		{"AWS::Logs::ResourcePolicy", `{PolicyDocument: '{"Effect": "Deny", "Condition": {"a": "true"}}'}`, `{PolicyDocument: '{"Effect": "Deny", "Condition": {"a": true}}'}`, "none"},
		{"AWS::Lambda::Function", "{ImageConfig: {Command: [q]}}", "{ImageConfig: {Command: ['arn:aws:sqs:us-east-1:123456789012:q']}}", "update"},
		{"AWS::CloudFront::Distribution", "{DistributionConfig: {Origins: [{Id: a, OriginCustomHeaders: [{HeaderName: h, HeaderValue: b}]}]}}", "{DistributionConfig: {Origins: [{Id: a, OriginCustomHeaders: [{HeaderName: h, HeaderValue: 'arn:aws:s3:::b'}]}]}}", "update"},
		{"AWS::ECS::Service", "{PlatformVersion: 1.4.0}", "{PlatformVersion: LATEST}", "none"},
		{"AWS::ECS::Service", "{PlatformVersion: 1.3.0}", "{PlatformVersion: LATEST}", "update"},
		{"AWS::DMS::Endpoint", "{ExtraConnectionAttributes: 'a=1;b=10;'}", "{ExtraConnectionAttributes: b=10}", "none"},
		{"AWS::DMS::Endpoint", "{ExtraConnectionAttributes: 'a=1;b=10;'}", "{ExtraConnectionAttributes: 'a=1;'}", "none"},
		{"AWS::DMS::Endpoint", "{ExtraConnectionAttributes: 'a=1;b=10;'}", "{ExtraConnectionAttributes: b=1}", "update"},
		{"AWS::CloudTrail::Trail", "{EventSelectors: [" + selector + "]}", "{EventSelectors: []}", "none"},
		{"AWS::CloudTrail::Trail", "{EventSelectors: [{IncludeManagementEvents: true, ReadWriteType: All, DataResources: [{Type: t}]}]}", "{EventSelectors: []}", "update"},
		{"AWS::CloudTrail::Trail", "{AdvancedEventSelectors: [{Name: a}]}", "{EventSelectors: [" + selector + "]}", "update"},
		{"AWS::AppSync::Resolver", "{PipelineConfig: {Functions: [authorize, write]}}", "{PipelineConfig: {Functions: [write, authorize]}}", "update"},
		{"AWS::Logs::Transformer", "{TransformerConfig: [{ParseJSON: {}}, {ParseVPC: {}}]}", "{TransformerConfig: [{ParseVPC: {}}, {ParseJSON: {}}]}", "update"},
		{"AWS::ApiGateway::RestApi", `{RestApiId: a1, Policy: '{"Effect": "Allow", "Resource": "arn:aws:execute-api:us-east-1:123456789012:a1/*"}'}`, "{Policy: {Effect: Allow, Resource: ['execute-api:/*']}}", "none"},
		{"AWS::ApiGateway::RestApi", `{RestApiId: a1, Policy: '{"Effect": "Allow", "Resource": "arn:aws:execute-api:us-east-1:123456789012:a1/*"}'}`, "{Policy: {Effect: Allow, Resource: ['execute-api:/prod/*']}}", "update"},
		{"AWS::ApiGateway::RestApi", `{RestApiId: a1, Policy: '{"Effect": "Allow", "Resource": "arn:aws:execute-api:us-east-1:123456789012:b2/*"}'}`, "{Policy: {Effect: Allow, Resource: ['execute-api:/*']}}", "update"},
		{"AWS::ApiGateway::RestApi", `{RestApiId: a1, Policy: '{"Effect": "Allow", "Resource": "arn:aws:execute-api:us-east-1:999999999999:a1/*"}'}`, "{Policy: {Effect: Allow, Resource: ['execute-api:/*']}}", "update"},
		{"AWS::ApiGateway::Stage", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g'}}", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g:*'}}", "none"},
		{"AWS::ApiGateway::Stage", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g'}}", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g*'}}", "update"},
		{"AWS::ApiGateway::Stage", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g:log-stream'}}", "{AccessLogSetting: {DestinationArn: 'arn:aws:logs:us-east-1:123456789012:log-group:g:log-stream:*'}}", "update"},
		{"AWS::SES::ConfigurationSetEventDestination", "{EventDestination: {MatchingEventTypes: [RENDERING_FAILURE, SEND]}}", "{EventDestination: {MatchingEventTypes: [send, renderingFailure]}}", "none"},
		{"AWS::SES::ConfigurationSetEventDestination", "{EventDestination: {MatchingEventTypes: [RENDERING_FAILURE, SEND]}}", "{EventDestination: {MatchingEventTypes: [send, bounce]}}", "update"},
		{"AWS::ECR::RepositoryCreationTemplate", "{Prefix: a/b}", "{Prefix: a/b/}", "none"},
		{"AWS::ECS::Service", "{PlacementStrategies: [{Type: binpack, Field: CPU}]}", "{PlacementStrategies: [{Type: binpack, Field: cpu}]}", "none"},
		{"AWS::ECS::Service", "{PlacementStrategies: [{Type: binpack, Field: CPU}]}", "{PlacementStrategies: [{Type: binpack, Field: memory}]}", "update"},
		{"AWS::Batch::JobDefinition", "{}", "{RetryStrategy: {}, Timeout: {}}", "none"},
		{"AWS::DynamoDB::Table", "{}", "{TableClass: STANDARD}", "none"},
		{"AWS::DynamoDB::Table", "{TableClass: STANDARD_INFREQUENT_ACCESS}", "{TableClass: STANDARD}", "update"},
		{"AWS::ApiGatewayV2::Route", "{}", "{RequestModels: {}}", "none"},
	} {
		in := Input{Type: snapshotType(t, c[0]), Live: testenv.Doc(t, c[1]), Desired: testenv.Doc(t, c[2]), Account: inAccount("123456789012"), Region: "us-east-1"}
		expect(t, c[0]+" "+c[2]+" over "+c[1], string(Compute(in).Action), c[3])
	}
}
