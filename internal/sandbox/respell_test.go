package sandbox_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

func TestRespell(t *testing.T) {
	for _, row := range []struct{ typeName, sent, property, want string }{
		{vpc, `{"EnableDnsSupport":false}`, "EnableDnsSupport", `false`},
		{vpc, `{}`, "EnableDnsSupport", `true`},
		{queue, `{"KmsMasterKeyId":"k"}`, "SqsManagedSseEnabled", `null`},
		{
			group, `{"GroupDescription":"d","SecurityGroupIngress":[{"IpProtocol":"-1"},{"IpProtocol":"6"}]}`,
			"SecurityGroupIngress", `[{"IpProtocol":"-1","FromPort":-1,"ToPort":-1},{"IpProtocol":"tcp"}]`,
		},
		{
			"AWS::ElasticLoadBalancingV2::LoadBalancer", `{"LoadBalancerAttributes":[{"Key":"deletion_protection.enabled","Value":"true"}]}`,
			"LoadBalancerAttributes", `[{"Key":"deletion_protection.enabled","Value":"true"},{"Key":"load_balancing.cross_zone.enabled","Value":"false"}]`,
		},
		{
			role, `{"AssumeRolePolicyDocument":{"Statement":[{"Action":["a"],"Principal":{"AWS":["111122223333"]},"Sid":"111122223333"}]}}`,
			"AssumeRolePolicyDocument", `{"Statement":[{"Action":"a","Principal":{"AWS":"arn:aws:iam::111122223333:root"},"Sid":"111122223333"}]}`,
		},
		{"AWS::Lambda::Alias", `{"FunctionName":"f","FunctionVersion":"1","Name":"live"}`, "FunctionName", `"arn:aws:lambda:us-east-1:123456789012:function:f"`},
		{"AWS::Lambda::Url", `{"AuthType":"NONE","TargetFunctionArn":"arn:aws:lambda:us-east-1:123456789012:function:f"}`, "TargetFunctionArn", `"f"`},
		{"AWS::RDS::DBCluster", `{"DBClusterIdentifier":"Shop"}`, "DBClusterIdentifier", `"shop"`},
		{"AWS::Route53::HostedZone", `{"Name":"example.com"}`, "Name", `"example.com."`},
		{"AWS::SNS::Topic", `{"ArchivePolicy":{"MessageRetentionPeriod":30}}`, "ArchivePolicy", `{"MessageRetentionPeriod":"30"}`},
		{"AWS::SNS::Subscription", `{"TopicArn":"t","Protocol":"sqs","RedrivePolicy":"{\"a\":1}"}`, "RedrivePolicy", `{"a":1}`},
		{"AWS::Logs::ResourcePolicy", `{"PolicyName":"p","PolicyDocument":"{\"b\":1,\"a\":2}"}`, "PolicyDocument", `"{\n  \"a\": 2,\n  \"b\": 1\n}"`},
	} {
		c := connect(t, "", sandbox.Options{}).inject("respell")
		wantEqual(t, c.property(row.typeName, c.make(row.typeName, "%s", row.sent), row.property), row.want)
	}
}

func TestARemovedValueFallsBackToItsDefault(t *testing.T) {
	c := connect(t, queue, sandbox.Options{})
	id := c.make(queue, `{"VisibilityTimeout":5}`)
	wantEqual(t, c.property(queue, id, "DelaySeconds"), "null")
	c.inject("respell").mustSucceed(c.update(id, `[{"op":"remove","path":"/VisibilityTimeout"}]`))
	wantEqual(t, c.property(queue, id, "VisibilityTimeout"), "30")
}

// TestRespellAgreesWithTheRecordings sends what was declared in each recording. Wherever
// the fault then changes or adds a plain value that AWS's read has too, the two must be the same.
func TestRespellAgreesWithTheRecordings(t *testing.T) {
	var rows []struct {
		TypeName       string
		Declared, Read *document.Node
	}
	testenv.ReadJSON(t, testenv.Corpus(t, "recorded/cdk-real-drift/declared-vs-read.json"), &rows)
	now := time.Now()
	opts := sandbox.Options{Schemas: schemasFrom(testenv.AWSTypes(t)), Now: func() time.Time { return now }}
	agreed := 0
	var differing []string
	for _, row := range rows {
		plain, respelling := connect(t, row.TypeName, opts), connect(t, row.TypeName, opts).inject("respell")
		e, err := plain.create(row.Declared.JSON())
		if err != nil || outcome(plain.wait(e, nil)) != "SUCCESS" {
			continue // CloudFormation converts types, and Cloud Control does not
		}
		respelling.make(row.TypeName, "%s", row.Declared.JSON())
		without, _ := plain.server.Resources(region, row.TypeName)
		with, _ := respelling.server.Resources(region, row.TypeName)
		with[0].Properties.Walk(func(p document.Path, n *document.Node) bool {
			recorded := row.Read.Find(p)
			changed := n.IsScalar() && !document.Equal(n, without[0].Properties.Find(p))
			switch {
			case !changed || !recorded.IsScalar():
			case sameAsRecorded(n, recorded):
				agreed++
			default:
				differing = append(differing, row.TypeName+" "+p.String()+" "+n.Text+" "+recorded.Text)
			}
			return len(n.Items) < 2 // AWS reorders lists
		})
	}
	t.Logf("%d values agree", agreed)
	slices.Sort(differing)
	wantEqual(t, strings.Join(slices.Compact(differing), "\n"), "")
	wantEqual(t, agreed > 300, true)
}

func sameAsRecorded(n, recorded *document.Node) bool {
	ours, notJSON := document.ParseJSON(n.Text)
	theirs, _ := document.ParseJSON(recorded.Text)
	if notJSON == nil && !ours.IsScalar() {
		return document.Equal(ours, theirs)
	}
	return strings.ReplaceAll(n.JSON(), sandbox.DefaultAccount, "111111111111") == recorded.JSON()
}
