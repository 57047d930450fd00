package sandbox_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"ccctl/internal/sandbox"
)

const (
	vpc      = "AWS::EC2::VPC"
	subnet   = "AWS::EC2::Subnet"
	group    = "AWS::EC2::SecurityGroup"
	role     = "AWS::IAM::Role"
	function = "AWS::Lambda::Function"
	queue    = "AWS::SQS::Queue"

	appRole    = `{"RoleName":"app","AssumeRolePolicyDocument":{}}`
	appRoleARN = "arn:aws:iam::123456789012:role/app"
	appCode    = `"FunctionName":"app","Code":{"ZipFile":"x"},"Role":"` + appRoleARN + `"`
)

// make creates a resource that must succeed, from a format and its arguments.
func (c client) make(typeName, format string, args ...any) string {
	c.Helper()
	return c.mustSucceed(c.of(typeName).create(fmt.Sprintf(format, args...)))
}

func (c client) tryCreate(typeName, format string, args ...any) string {
	c.Helper()
	return outcome(c.wait(c.of(typeName).create(fmt.Sprintf(format, args...))))
}

func (c client) tryDelete(typeName, id string) string {
	c.Helper()
	return outcome(c.wait(c.of(typeName).delete(id)))
}

func wantContains(tb testing.TB, got, want string) {
	tb.Helper()
	if !strings.Contains(got, want) {
		tb.Errorf("got  %s\nwant %s in it", got, want)
	}
}

func onFakeClock(t *testing.T, opts sandbox.Options, fault string, test func(*testing.T, client)) {
	synctest.Test(t, func(t *testing.T) { test(t, connect(t, "", opts).inject(fault)) })
}

func TestInUseHoldsANetworkTogether(t *testing.T) {
	c := connect(t, "", sandbox.Options{}).inject("in-use")
	network := c.make(vpc, `{"CidrBlock":"10.0.0.0/16"}`)
	wantEqual(t, c.tryDelete(vpc, c.make(vpc, `{}`)), "SUCCESS") // so that the rest is added to an index that exists
	public := c.make(subnet, `{"VpcId":%q}`, network)
	gateway := c.make("AWS::EC2::InternetGateway", `{}`)
	attachment := c.make("AWS::EC2::VPCGatewayAttachment", `{"VpcId":%q,"InternetGatewayId":%q}`, network, gateway)
	address := c.make("AWS::EC2::EIP", `{}`)
	_, allocation, _ := strings.Cut(address, "|")
	nat := c.make("AWS::EC2::NatGateway", `{"SubnetId":%q,"AllocationId":%q}`, public, allocation)

	inOrder := []struct{ typeName, id, refusal string }{
		{"AWS::EC2::EIP", address, "DependencyViolation"},
		{"AWS::EC2::VPCGatewayAttachment", attachment, "Network " + network + " has some mapped public address"},
		{"AWS::EC2::InternetGateway", gateway, "held by AWS::EC2::VPCGatewayAttachment"},
		{subnet, public, "has dependencies and cannot be deleted"},
		{vpc, network, "FAILED InvalidRequest The vpc '" + network + "' has dependencies"},
	}
	for _, r := range inOrder {
		wantContains(t, c.tryDelete(r.typeName, r.id), r.refusal)
	}
	wantEqual(t, c.tryDelete("AWS::EC2::NatGateway", nat), "SUCCESS")
	for _, r := range inOrder {
		wantEqual(t, c.tryDelete(r.typeName, r.id), "SUCCESS")
	}
}

func TestInUseTellsAReferenceFromAMention(t *testing.T) {
	const (
		held     = "FAILED GeneralServiceException Cannot delete"
		free     = "SUCCESS"
		named    = `{"Name":"app"}`
		appQueue = `{"QueueName":"app"}`
		queueARN = "arn:aws:sqs:us-east-1:123456789012:app"
	)
	for _, row := range []struct{ target, properties, other, otherProperties, want string }{
		{role, appRole, function, "{" + appCode + "}", held},
		{role, appRole, "AWS::IAM::InstanceProfile", `{"Roles":["app"]}`, held},
		{"AWS::Events::EventBus", named, "AWS::Events::Rule", `{"EventBusName":"app"}`, held},
		{"AWS::Athena::WorkGroup", named, "AWS::Athena::NamedQuery", `{"WorkGroup":"app"}`, held},
		{"AWS::CloudWatch::Alarm", `{"AlarmName":"a b"}`, "AWS::CloudWatch::CompositeAlarm", `{"AlarmRule":"OK(c) OR ALARM(\"a b\")"}`, held},
		{queue, appQueue, queue, `{"RedrivePolicy":"{\"deadLetterTargetArn\":\"` + queueARN + `\"}"}`, held},
		{queue, appQueue, role, `{"Policies":[{"PolicyDocument":{"Statement":[{"Resource":"` + queueARN + `"}]}}]}`, free},
		{queue, appQueue, logGroup, `{"Tags":[{"Key":"k","Value":"` + queueARN + `"}]}`, free},
		{logGroup, `{"LogGroupName":"app"}`, function, "{" + appCode + "}", free},
		{"AWS::ECS::Cluster", `{"ClusterName":"app"}`, "AWS::EKS::Nodegroup", `{"ClusterName":"app"}`, free},
		{"AWS::S3::BucketPolicy", `{"Bucket":"app","PolicyDocument":{}}`, "AWS::S3::AccessPoint", `{"Bucket":"app"}`, free},
		{queue, `{"QueueName":"app","KmsMasterKeyId":"arn:b"}`, queue, `{"Arn":"arn:b","KmsMasterKeyId":"` + queueARN + `"}`, free},
	} {
		c := connect(t, "", sandbox.Options{}).inject("in-use")
		id := c.make(row.target, "%s", row.properties)
		c.of(row.other).seed("other", row.otherProperties)
		wantPrefix(t, row.other+" "+c.tryDelete(row.target, id), row.other+" "+row.want)
	}
}

func TestInUseSeesWhatProcessesWithoutItWrote(t *testing.T) {
	opts := sandbox.Options{Dir: t.TempDir()}
	plain, strict := connect(t, "", opts), connect(t, "", opts).inject("in-use")
	first, second := plain.make("AWS::KMS::Key", `{}`), plain.make("AWS::KMS::Key", `{}`)
	user := plain.make(queue, `{"KmsMasterKeyId":%q}`, first)
	wantContains(t, strict.tryDelete("AWS::KMS::Key", first), "because it is in use")
	plain.mustSucceed(plain.of(queue).update(user, `[{"op":"add","path":"/KmsMasterKeyId","value":"`+second+`"}]`))
	wantEqual(t, strict.tryDelete("AWS::KMS::Key", first), "SUCCESS")
	wantContains(t, strict.tryDelete("AWS::KMS::Key", second), "because it is in use")
	wantEqual(t, plain.tryDelete("AWS::KMS::Key", second), "SUCCESS")
}

func TestAFunctionsInterfaceLingers(t *testing.T) {
	onFakeClock(t, sandbox.Options{}, "in-use", func(t *testing.T, c client) {
		id := c.make(group, `{"GroupDescription":"d"}`)
		c.make(function, `{%s,"VpcConfig":{"SecurityGroupIds":[%q]}}`, appCode, id)
		wantEqual(t, c.tryDelete(function, "app"), "SUCCESS")
		time.Sleep(14 * time.Second)
		wantContains(t, c.tryDelete(group, id), "DependencyViolation")
		time.Sleep(time.Second)
		wantEqual(t, c.tryDelete(group, id), "SUCCESS")
	})
}

func TestAParentTakesOneWriteAtATime(t *testing.T) {
	const (
		permission = "AWS::Lambda::Permission"
		allow      = `{"FunctionName":%q,"Action":"lambda:InvokeFunction","Principal":"s3.amazonaws.com"}`
	)
	onFakeClock(t, sandbox.Options{Delay: time.Second}, "in-use", func(t *testing.T, c client) {
		c = c.of(permission)
		c.mustAccept(c.create(fmt.Sprintf(allow, "app")))
		other := c.mustAccept(c.create(fmt.Sprintf(allow, "other")))
		wantContains(t, c.tryCreate(permission, allow, "arn:aws:lambda:us-east-1:123456789012:function:app"), "concurrent update operation")
		c.mustSucceed(other, nil)
		c.make(permission, allow, "app")
	})
}

func TestRoleLag(t *testing.T) {
	const policy = `{"Bucket":"b","PolicyDocument":{"Statement":[{%s:"` + appRoleARN + `"}]}}`
	onFakeClock(t, sandbox.Options{}, "role-lag", func(t *testing.T, c client) {
		c.make(role, appRole)
		profile := c.make("AWS::IAM::InstanceProfile", `{"Roles":["app"]}`)
		time.Sleep(7 * time.Second)
		wantPrefix(t, c.tryCreate(function, "{%s}", appCode), "FAILED InvalidRequest The role defined for the function cannot be assumed")
		wantEqual(t, len(c.of(function).list("")), 0)
		wantContains(t, c.tryCreate("AWS::EC2::Instance", `{"IamInstanceProfile":%q}`, profile), "Invalid IAM Instance Profile")
		wantContains(t, c.tryCreate("AWS::S3::BucketPolicy", policy, `"Principal"`), "Invalid principal in policy")
		c.make("AWS::S3::BucketPolicy", policy, `"Resource"`)
		c.make("AWS::SSM::Parameter", `{"Type":"String","Value":%q}`, appRoleARN)
		time.Sleep(time.Second)
		c.make(function, "{%s}", appCode)

		c.inject("role-lag,for=1m").make(role, `{"RoleName":"app2","AssumeRolePolicyDocument":{}}`)
		time.Sleep(59 * time.Second)
		patch := `[{"op":"add","path":"/Role","value":"` + appRoleARN + `2"}]`
		wantContains(t, outcome(c.wait(c.of(function).update("app", patch))), "cannot be assumed")
		time.Sleep(time.Second)
		c.mustSucceed(c.of(function).update("app", patch))
	})
}

func TestNameTaken(t *testing.T) {
	onFakeClock(t, sandbox.Options{Dir: t.TempDir()}, "name-taken", func(t *testing.T, c client) {
		wantEqual(t, c.tryDelete(queue, c.make(queue, `{"QueueName":"jobs"}`)), "SUCCESS")
		time.Sleep(59 * time.Second)
		wantContains(t, c.tryCreate(queue, `{"QueueName":"jobs"}`), "QueueDeletedRecently")
		c.make(queue, `{"QueueName":"other"}`)
		time.Sleep(time.Second)
		c.make(queue, `{"QueueName":"jobs"}`)

		const web = `{"GroupName":"web","GroupDescription":"d","VpcId":%q}`
		first := c.make(group, web, "vpc-1")
		c.make(group, web, "vpc-2")
		wantPrefix(t, c.tryCreate(group, web, "vpc-1"), "FAILED AlreadyExists The security group 'web'")
		wantEqual(t, c.tryDelete(group, first), "SUCCESS")
		c.make(group, web, "vpc-1")
	})
}

func TestRealisticTurnsOnItsParts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := connect(t, role, sandbox.Options{Faults: []sandbox.Fault{{Kind: sandbox.Realistic}}})
		wantEqual(t, c.pattern(c.make(role, appRole), 2), "x.")
		wantContains(t, c.tryCreate(function, "{%s}", appCode), "cannot be assumed")
		time.Sleep(8 * time.Second)
		c.make(function, "{%s}", appCode)
		wantContains(t, c.tryDelete(role, "app"), "in use")
		wantEqual(t, c.inject("realistic,type=AWS::EC2::*").tryDelete(role, "app"), "SUCCESS")
	})
}
