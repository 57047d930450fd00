package locate_test

import (
	"strings"
	"testing"

	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/fail"
	"ccctl/internal/locate"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/sandboxtest"
	"ccctl/internal/testenv"
)

func TestMain(m *testing.M) { testenv.RunOffline(m) }

// expand writes out the partition, region and account of an ARN such as arn:sqs:@:jobs.
func expand(text string) string {
	return strings.NewReplacer("arn:", "arn:aws:", "@", "us-east-1:123456789012").Replace(text)
}

func account(t *testing.T, opts sandbox.Options) *enginetest.World {
	w := enginetest.New(t, opts)
	for _, r := range [][3]string{
		{"EC2::VPC", "vpc-1", `{"VpcId": "vpc-1"}`},
		{"IAM::Role", "worker", `{"Arn": "arn:iam::123456789012:role/jobs/worker"}`},
		{"Logs::LogGroup", "/app/web", `{"Arn": "arn:logs:@:log-group:/app/web:*"}`},
		{"SSM::Parameter", "/app/key", `{"Name": "/app/key"}`},
		{"ApiGateway::Stage", "a1|prod", `{"RestApiId": "a1", "StageName": "prod"}`},
		{"Config::ConfigRule", "one", `{"Arn": "arn:config:@:config-rule/config-rule-x1"}`},
		{"Config::ConfigRule", "two", `{"Arn": "arn:config:@:config-rule/config-rule-x2"}`},
		{"EC2::IPAMPool", "pool-1", `{"Arn": "arn:ec2:@:ipam-pool/pool-1", "IpamArn": "arn:ec2:@:ipam/pool-1"}`},
		{"SecretsManager::ResourcePolicy", "arn:secretsmanager:@:secret:a/b", `{"Id": "arn:secretsmanager:@:secret:a/b"}`},
		{"Lambda::Alias", "arn:lambda:@:function:f:live", `{"AliasArn": "arn:lambda:@:function:f:live"}`},
		{"Lambda::Url", "arn:lambda:@:function:f:live", `{"FunctionArn": "arn:lambda:@:function:f:live"}`},
		// As a handler would answer that heeds only the name in an ARN.
		{"Lambda::Function", "arn:lambda:us-east-1:999999999999:function:g", `{"Arn": "arn:lambda:@:function:g"}`},
	} {
		w.Must(w.Server.Seed(enginetest.Region, sandbox.Resource{
			Type: "AWS::" + r[0], Identifier: expand(r[1]), Properties: testenv.Doc(t, expand(r[2])),
		}))
	}
	return w
}

func find(w *enginetest.World, args string) (string, fail.Kind) {
	eng, _ := w.Command("")
	targets, err := eng.Find(w.Context(), engine.SplitNamed(strings.Fields(expand(args))))
	if err == nil {
		err = targets[0].Err
	}
	if err != nil {
		return "", fail.KindOf(err)
	}
	return strings.TrimPrefix(targets[0].Type, "AWS::") + " " + targets[0].Identifier, fail.None
}

func TestFindByARN(t *testing.T) {
	w := account(t, sandbox.Options{})
	for args, want := range map[string]string{
		"arn:ec2:@:vpc/vpc-1":                                "EC2::VPC vpc-1",
		"arn:iam::123456789012:role/jobs/worker":             "IAM::Role worker",
		"arn:logs:@:log-group:/app/web":                      "Logs::LogGroup /app/web",
		"loggroup arn:logs:@:log-group:/app/web:*":           "Logs::LogGroup /app/web",
		"arn:ssm:@:parameter/app/key":                        "SSM::Parameter /app/key",
		"arn:apigateway:us-east-1::/restapis/a1/stages/prod": "ApiGateway::Stage a1|prod",
		"arn:config:@:config-rule/config-rule-x2":            "Config::ConfigRule two",
		"arn:lambda:@:function:f:live":                       "Lambda::Alias arn:lambda:@:function:f:live",
	} {
		if got, kind := find(w, args); got != expand(want) {
			t.Errorf("%s gives %q and a failure of kind %d, want %s", args, got, kind, want)
		}
	}
}

func TestNoOtherResourceIsTaken(t *testing.T) {
	w := account(t, sandbox.Options{})
	for args, want := range map[string]fail.Kind{
		"arn:iam::123456789012:role/other/worker":               fail.NotFound,
		"vpc arn:ec2:@:subnet/vpc-1":                            fail.NotFound,
		"ec2/ipampool arn:ec2:@:ipam/pool-1":                    fail.NotFound,
		"apigateway/stage arn:s3:::restapis/a1/stages/prod":     fail.NotFound,
		"arn:secretsmanager:@:secret:a/b":                       fail.NotFound,
		"arn:ec2:eu-west-1:123456789012:vpc/vpc-1":              fail.NotFound,
		"arn:ec2:us-east-1:999999999999:vpc/vpc-1":              fail.Invalid,
		"function arn:lambda:us-east-1:999999999999:function:g": fail.Invalid,
		"arn:nothing:@:a":                                       fail.Invalid,
		"arn:ec2":                                               fail.Invalid,
		"arn:ec2:@:/":                                           fail.NotFound,
	} {
		if got, kind := find(w, args); kind != want {
			t.Errorf("%s gives %q and a failure of kind %d, want %d", args, got, kind, want)
		}
	}
}

func TestAFailedReadIsNotAMissingResource(t *testing.T) {
	for fault, args := range map[string]string{
		"error,code=AccessDenied,type=AWS::Lambda::Alias":              "arn:lambda:@:function:f:live",
		"error,code=AccessDenied,op=list,type=AWS::Config::ConfigRule": "arn:config:@:config-rule/config-rule-x2",
	} {
		w := account(t, sandbox.Options{})
		sandboxtest.Inject(t, w.Server, fault)
		if got, kind := find(w, args); kind != fail.Denied {
			t.Errorf("under %s, %s gives %q and a failure of kind %d", fault, args, got, kind)
		}
	}
}

func TestAMissingARNDoesNotReadEveryResource(t *testing.T) {
	w := enginetest.New(t, sandbox.Options{PageSize: 1000})
	sandboxtest.SeedLogGroups(t, w.Server, 200)
	_, kind := find(w, "arn:logs:@:log-group:absent")
	if calls := sandboxtest.TotalCalls(w.Server); kind != fail.NotFound || calls > 10 {
		t.Errorf("a failure of kind %d after %d calls", kind, calls)
	}
}

func TestAnIdentifierThatIsAnARNIsNotSearchedFor(t *testing.T) {
	w := enginetest.New(t, sandbox.Options{})
	const arn = "arn:sns:@:alerts"
	got, _ := find(w, "topic "+arn)
	calls := w.Server.Calls()
	if got != "SNS::Topic "+expand(arn) || calls[sandbox.OpGet]+calls[sandbox.OpList] > 0 {
		t.Errorf("got %q after the calls %v", got, calls)
	}
}

func TestIsGlobal(t *testing.T) {
	for name, want := range map[string]bool{
		"IAM::Role": true, "IAM::RolePolicy": true, "S3::Bucket": true, "S3::BucketPolicy": true,
		"SQS::Queue": false, "EC2::Route": false, "DynamoDB::GlobalTable": false, "WAFv2::WebACL": false,
	} {
		if locate.IsGlobal("AWS::"+name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
