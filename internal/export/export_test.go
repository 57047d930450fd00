package export

import (
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

var here = Options{Place: Place{Partition: "aws", Region: "us-east-1", Account: "123456789012"}}

// live takes a type without AWS::, an identifier and a read, in YAML without its braces.
func live(t *testing.T, typeName, id, read string) Resource {
	doc, err := document.ParseJSON(testenv.Doc(t, "{"+read+"}").JSON())
	if err != nil {
		t.Fatal(err)
	}
	return Resource{Type: testenv.Type(t, "AWS::"+typeName), Identifier: id, Read: doc}
}

// wantAt compares the value at a dotted path under Resources with YAML, or for "" wants none.
func wantAt(t *testing.T, result Result, path, want string) {
	t.Helper()
	got := result.Template.Get("Resources").Find(strings.Split(path, "."))
	if want == "" && got != nil || want != "" && !document.Equal(got, testenv.Doc(t, "v: "+want).Get("v")) {
		t.Errorf("%s is %s, want %s in\n%s", path, got.JSON(), want, result.Template.JSON())
	}
}

func wantSaid(t *testing.T, result Result, text string) {
	t.Helper()
	if said := strings.Join(slices.Concat(result.Warnings, result.Notes), "\n"); !strings.Contains(said, text) {
		t.Errorf("want %q in:\n%s", text, said)
	}
}

func TestEachRuleHasAReasonAndNamesRealProperties(t *testing.T) {
	r := rules()
	sections := []ruleList{
		r.MadeByAWS, r.Redundant, r.Supplied, r.DependsOn, r.NamedBy, r.AccountWideNames,
		r.NamedAcrossServices, r.OwnAttributes,
	}
	if slices.ContainsFunc(sections, func(l ruleList) bool { return len(l) == 0 }) {
		t.Fatal("a section is empty")
	}
	for _, entry := range slices.Concat(sections...) {
		if entry.Why == "" {
			t.Errorf("%+v has no reason", entry)
		}
	}
	types := testenv.AWSTypes(t) // the snapshot lacks some of the properties
	for _, entry := range slices.Concat(sections...) {
		for name := range strings.FieldsSeq(strings.Trim(entry.Types, "*") + " " + entry.After) {
			shape := types["AWS::"+name].Root()
			if at := strings.Fields(entry.At); len(at) > 0 {
				shape = shape.At(strings.Split(at[0], "/"))
			}
			for member := range strings.FieldsSeq(entry.Drop + " " + entry.Beside + " " + entry.Members) {
				if shape.Declared(member) == nil {
					t.Errorf("%s has no %s", name, member)
				}
			}
		}
	}
}

func TestValuesThatNameAnotherResourceBecomeFunctions(t *testing.T) {
	resources := []Resource{
		live(t, "S3::Bucket", "data", "BucketName: data, Arn: 'arn:aws:s3:::data'"),
		live(t, "S3::BucketPolicy", "data", `Bucket: data, PolicyDocument: {Statement: [{Resource: [
			'arn:aws:s3:::data', 'arn:aws:s3:::data/${aws:username}/*', 'arn:aws:s3:::data-2',
			'arn:aws:logs:us-east-1:123456789012:log-group:/app/web:log-*']}]}`),
		live(t, "Logs::LogGroup", "/app/web",
			"LogGroupName: /app/web, Arn: 'arn:aws:logs:us-east-1:123456789012:log-group:/app/web:*'"),
		live(t, "SQS::Queue", "https://sqs.us-east-1.amazonaws.com/123456789012/jobs", "QueueName: jobs"),
		live(t, "Lambda::Function", "data", `FunctionName: data, Description: data,
			Role: 'arn:aws:iam::123456789012:role/x', Code: {}, Environment: {Variables: {
				BUCKET_NAME: data, MODE: data, EMPTY: "", URL: 'https://sqs.us-east-1.amazonaws.com/123456789012/jobs',
				ACCOUNT: "123456789012", LONGER: "1234567890123 us-east-12 xus-east-1"}}`),
	}
	result := Build(resources, here)
	wantAt(t, result, "DataBucketPolicy.Properties.Bucket", "!Ref DataBucket")
	wantAt(t, result, "DataBucketPolicy.Properties.PolicyDocument.Statement.0.Resource", `[
		!GetAtt [DataBucket, Arn], !Sub '${DataBucket.Arn}/${!aws:username}/*', !Sub 'arn:${AWS::Partition}:s3:::data-2',
		!Sub 'arn:${AWS::Partition}:logs:${AWS::Region}:${AWS::AccountId}:log-group:${AppWebLogGroup}:log-*']`)
	wantAt(t, result, "DataFunction.Properties", `{
		FunctionName: data, Description: data, Role: !Sub 'arn:${AWS::Partition}:iam::${AWS::AccountId}:role/x',
		Code: {S3Bucket: !Ref DataFunctionCodeS3Bucket, S3Key: !Ref DataFunctionCodeS3Key},
		Environment: {Variables: {BUCKET_NAME: !Ref DataBucket, MODE: data, EMPTY: "", URL: !Ref JobsQueue,
			ACCOUNT: !Ref 'AWS::AccountId', LONGER: "1234567890123 us-east-12 xus-east-1"}}}`)
	wantAt(t, result, "JobsQueue.DeletionPolicy", "Retain")
	wantSaid(t, result, "need: DataFunctionCodeS3Bucket, DataFunctionCodeS3Key")
	if parameter := result.Template.Get("Parameters").Get("DataFunctionCodeS3Key"); parameter.Get("NoEcho") == nil {
		t.Errorf("the parameter is %s", parameter.JSON())
	}
	slices.Reverse(resources)
	if again := Build(append(resources, resources[0]), here); again.Template.JSON() != result.Template.JSON() {
		t.Errorf("another order gave %s", again.Template.JSON())
	}
}

func TestACycleStaysAsTextUnlessARuleCanStandAlone(t *testing.T) {
	group := func(name, id, source string) Resource {
		return live(t, "EC2::SecurityGroup", id, "GroupName: "+name+", GroupDescription: x, VpcId: vpc-0000000c, "+
			"SecurityGroupIngress: [{IpProtocol: '-1', SourceSecurityGroupId: "+source+"}]")
	}
	groups := []Resource{group("a", "sg-0000000a", "sg-0000000b"), group("b", "sg-0000000b", "sg-0000000a")}
	result := Build(groups, here)
	wantAt(t, result, "ASecurityGroup.Properties.SecurityGroupIngress.0.SourceSecurityGroupId", "!Ref BSecurityGroup")
	wantAt(t, result, "BSecurityGroup.Properties.SecurityGroupIngress.0.SourceSecurityGroupId", "sg-0000000a")
	wantSaid(t, result, "would point at the original: BSecurityGroup.SecurityGroupIngress[0].SourceSecurityGroupId")
	wantSaid(t, result, "not in the template: BSecurityGroup.VpcId, ASecurityGroup.VpcId")
	if !slices.Equal(result.Wanted, []string{"AWS::EC2::SecurityGroupIngress"}) {
		t.Errorf("it wants %q", result.Wanted)
	}

	opts := here
	rule := func(id, group, source string) Resource {
		return live(t, "EC2::SecurityGroupIngress", id,
			"IpProtocol: '-1', GroupId: "+group+", SourceSecurityGroupId: "+source)
	}
	opts.Spares = []Resource{rule("sgr-1", "sg-0000000a", "sg-0000000b"), rule("sgr-2", "sg-0000000b", "sg-0000000a")}
	result = Build(groups, opts)
	wantAt(t, result, "BSecurityGroup.Properties.SecurityGroupIngress", "")
	wantAt(t, result, "BSecurityGroupIngress.Properties.SourceSecurityGroupId", "!Ref ASecurityGroup")
	if len(result.Resources) != 3 || result.Warnings != nil {
		t.Errorf("%d resources, with %q", len(result.Resources), result.Warnings)
	}
}

func TestAnAttachmentIsWrittenOnce(t *testing.T) {
	const arn = "arn:aws:iam::123456789012:policy/read"
	opts := here
	opts.Name = "web"
	result := Build([]Resource{
		live(t, "IAM::Role", "app", "RoleName: app, AssumeRolePolicyDocument: {}, ManagedPolicyArns: ['"+arn+"']"),
		live(t, "IAM::ManagedPolicy", arn,
			"PolicyArn: '"+arn+"', ManagedPolicyName: read, PolicyDocument: {}, Roles: [app]"),
	}, opts)
	wantAt(t, result, "AppRole.Properties.ManagedPolicyArns", "[!Ref ReadManagedPolicy]")
	wantAt(t, result, "ReadManagedPolicy.Properties.Roles", "")
	wantAt(t, result, "AppRole.Properties.RoleName", "!If [IsOriginal, app, !Ref 'AWS::NoValue']")
}

func TestWhatIsLeftOut(t *testing.T) {
	for _, c := range []struct{ typeName, read, want, said string }{
		{
			"IAM::Role", `AssumeRolePolicyDocument: {Statement: []}, Arn: x, Path: /, Description: "", Policies: [],
				Tags: [{Key: "aws:x", Value: "1"}, {Key: z, Value: ""}, {Key: a, Value: b}]`,
			`{AssumeRolePolicyDocument: {Statement: []}, Tags: [{Key: a, Value: b}, {Key: z, Value: ""}]}`, "",
		},
		{"EC2::Volume", "AvailabilityZone: us-east-1c, AvailabilityZoneId: use1-az3, VolumeType: gp2, Iops: 100",
			"{AvailabilityZone: !Sub '${AWS::Region}c', VolumeType: gp2}", ""},
		{"EC2::Route", "RouteTableId: r, GatewayId: igw-1, VpcEndpointId: igw-1",
			"{RouteTableId: r, GatewayId: igw-1}", ""},
		{"EC2::Route", "RouteTableId: r, GatewayId: vpce-1, VpcEndpointId: vpce-1",
			"{RouteTableId: r, VpcEndpointId: vpce-1}", ""},
		{"Lambda::EventInvokeConfig", "FunctionName: f, Qualifier: q, MaximumRetryAttempts: -1",
			"{FunctionName: f, Qualifier: q}", "schema refuses them: EventInvokeConfig.MaximumRetryAttempts"},
		{"ApiGateway::ApiKey", "Enabled: true, Value: abcdefghij0123456789", "{Enabled: true}", "credentials"},
		{"WAFv2::RuleGroup", "Scope: REGIONAL, Rules: [{Action: {Block: {}}, RuleLabels: []}]",
			"{Scope: REGIONAL, Rules: [{Action: {Block: {}}}]}", "needs an edit before it can be applied"},
		{"CloudFormation::Stack", "TemplateBody: {Outputs: {A: {Value: {Ref: B}}}}",
			`{TemplateBody: '{"Outputs":{"A":{"Value":{"Ref":"B"}}}}'}`, ""},
	} {
		result := Build([]Resource{live(t, c.typeName, "id", c.read)}, here)
		wantAt(t, result, result.Resources[0].Name+".Properties", c.want)
		wantSaid(t, result, c.said)
	}
}

func TestWhatOthersManageIsSkipped(t *testing.T) {
	resources := []Resource{
		live(t, "EC2::VPC", "vpc-0000000a", "VpcId: vpc-0000000a, DefaultSecurityGroup: sg-0000000a"),
		live(t, "EC2::SecurityGroup", "sg-0000000a", "GroupName: default, GroupDescription: x, VpcId: vpc-0000000a"),
		live(t, "EC2::NetworkInterface", "eni-0000000a", "SubnetId: s, GroupSet: [sg-0000000a]"),
		live(t, "SSM::Parameter", "p",
			`Tags: {"aws:cloudformation:stack-name": web, "aws:cloudformation:logical-id": P1}`),
	}
	result := Build(resources, here)
	wantAt(t, result, "NetworkInterface.Properties.GroupSet", "[!GetAtt [VPC, DefaultSecurityGroup]]")
	wantAt(t, result, "P1", "")
	wantSaid(t, result, "stack web: AWS::SSM::Parameter p")
	wantSaid(t, result, "made by AWS itself: AWS::EC2::SecurityGroup sg-0000000a")
	opts := here
	opts.IncludeManaged = true
	wantAt(t, Build(resources, opts), "P1.Type", "AWS::SSM::Parameter")
}

func TestLogicalNamesDifferAndHoldOnlyLettersAndDigits(t *testing.T) {
	var resources []Resource
	long := strings.Repeat("x", 300)
	names := []string{"a-b", "a_b", "a.b", "a-b-log-group2", "日本", "logs-123456789012-us-east-1", long}
	for _, name := range names {
		resources = append(resources, live(t, "Logs::LogGroup", name, "LogGroupName: "+name))
	}
	got := Build(resources, here).Template.Get("Resources").Keys()
	want := []string{
		"ABLogGroup", "ABLogGroup2LogGroup", "ABLogGroup2", "ABLogGroup3", "LogsLogGroup",
		"X" + long[:47] + "LogGroup", "LogGroup",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnObjectThatNoReadShowsIsNamedAndNotRecordedAsSent(t *testing.T) {
	result := Build([]Resource{
		live(t, "EC2::LaunchTemplate", "lt-1", "LaunchTemplateId: lt-1, LaunchTemplateName: web"),
		live(t, "PCAConnectorAD::TemplateGroupAccessControlEntry", "S-1-5|t", "GroupDisplayName: ops"),
	}, here)
	wantAt(t, result, "WebLaunchTemplate.Properties.LaunchTemplateData",
		"{ImageId: !Ref WebLaunchTemplateLaunchTemplateDataImageId}")
	wantSaid(t, result, "or a copy: WebLaunchTemplate.LaunchTemplateData, ")
	wantSaid(t, result, "Entry.AccessRights\n")
	for _, r := range result.Resources {
		if r.Properties != nil {
			t.Errorf("%s would be recorded as sent with %s", r.Name, r.Properties.JSON())
		}
	}
}

func TestAListingWithoutDetailsIsWarnedOf(t *testing.T) {
	result := Build([]Resource{
		live(t, "S3::Bucket", "listed", "BucketName: listed"),
		live(t, "S3::Bucket", "read", "BucketName: read, Arn: 'arn:aws:s3:::read'"),
		live(t, "EC2::InternetGateway", "igw-1", "InternetGatewayId: igw-1"),
	}, here)
	wantSaid(t, result, "without --details: ListedBucket\n")
}

func TestAVariableThatLooksSecretIsKeptAndNamed(t *testing.T) {
	result := Build([]Resource{live(t, "ECS::TaskDefinition", "web:1", `Family: web, ContainerDefinitions: [{
		Name: a, Image: b, Environment: [{Name: DB_PASSWORD, Value: placeholder}, {Name: DB_HOST, Value: h}]}]`)}, here)
	wantSaid(t, result, "as plain text: WebTaskDefinition.ContainerDefinitions[0].Environment[0].Value")
}
