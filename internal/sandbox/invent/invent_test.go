package invent

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/javaregex"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/internal/validate"
)

func options(serial int64) Options {
	return Options{Partition: "aws", Region: "eu-west-1", Account: "123456789012", Now: time.Unix(1700000000, 0), Serial: serial}
}

func TestValuesLookLikeAWSs(t *testing.T) {
	for _, c := range []struct{ typeName, given, property, want string }{
		{"AWS::S3::Bucket", `{BucketName: data}`, "Arn", `arn:aws:s3:::data`},
		{"AWS::S3::Bucket", `{}`, "BucketName", `bucket-[a-z0-9]{12}`},
		{"AWS::IAM::Role", `{RoleName: app, Path: /team/}`, "Arn", `arn:aws:iam::123456789012:role/team/app`},
		{"AWS::IAM::Role", `{}`, "Arn", `arn:aws:iam::123456789012:role/role-\w{12}`},
		{"AWS::EC2::VPC", `{}`, "VpcId", `vpc-0[0-9a-f]{16}`},
		{"AWS::EC2::VPC", `{}`, "DefaultSecurityGroup", `sg-0[0-9a-f]{16}`},
		{"AWS::EC2::SecurityGroup", `{}`, "GroupId", `sg-0[0-9a-f]{16}`},
		{"AWS::SQS::Queue", `{QueueName: jobs}`, "QueueUrl", `https://sqs.eu-west-1.amazonaws.com/123456789012/jobs`},
		{"AWS::Kinesis::Stream", `{Name: clicks}`, "Arn", `arn:aws:kinesis:eu-west-1:123456789012:stream/clicks`},
		{"AWS::Logs::LogGroup", `{LogGroupName: /a/b}`, "Arn", `arn:aws:logs:eu-west-1:123456789012:log-group:/a/b:\*`},
		{"AWS::EC2::Subnet", `{AvailabilityZone: eu-west-1c}`, "AvailabilityZoneId", `euw1-az3`},
		{"AWS::EC2::Subnet", `{AvailabilityZoneId: euw1-az2}`, "AvailabilityZone", `eu-west-1b`},
		{"AWS::EC2::VPC", `{}`, "CidrBlock", ``},
		{"AWS::EC2::VPC", `{Ipv4IpamPoolId: p}`, "CidrBlock", `10\.\d+\.0\.0/16`},
		{"AWS::EKS::Cluster", `{}`, "Endpoint", `https://\w+.gr7.eu-west-1.eks.amazonaws.com`},
		{"AWS::SQS::Queue", `{FifoQueue: true}`, "Arn", `.*:queue-\w+\.fifo`},
		{"AWS::SQS::Queue", `{FifoQueue: false}`, "Arn", `.*:queue-\w+`},
		{"AWS::RDS::DBCluster", `{Port: 5432}`, "Endpoint", `{"Address":".*","Port":"5432"}`},
		{"AWS::Route53::HostedZone", `{}`, "NameServers", `\[("ns-[^"]+",?){4}\]`},
		{"AWS::DirectoryService::SimpleAD", `{}`, "DnsIpAddresses", `\["10\.1\..*","10\.2\..*","10\.3\..*"\]`},
		{"AWS::NetworkFirewall::Firewall", `{SubnetMappings: [{}, {}]}`, "EndpointIds", `\["eu-west-1a:vpce-\w+","eu-west-1b:vpce-\w+"\]`},
		{"AWS::Athena::WorkGroup", `{Name: main}`, "CreationTime", `2023-11-14T22:13:20Z`},
	} {
		properties := testenv.Doc(t, c.given)
		New(testenv.Type(t, c.typeName)).Complete(properties, options(1))
		value := properties.Get(c.property)
		got := value.Scalar()
		if value != nil && !value.IsScalar() {
			got = value.JSON()
		}
		if !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
			t.Errorf("%s %s is %q, want %s", c.typeName, c.property, got, c.want)
		}
	}
}

func TestValuesFitWhereTemplatesPutThem(t *testing.T) {
	for _, c := range []struct{ from, attribute, to, pointer string }{
		{"AWS::IAM::Role", "Arn", "AWS::KinesisAnalyticsV2::Application", "/ServiceExecutionRole"},
		{"AWS::S3::Bucket", "Arn", "AWS::KinesisAnalyticsV2::Application", "/ApplicationConfiguration/ApplicationCodeConfiguration/CodeContent/S3ContentLocation/BucketARN"},
		{"AWS::IAM::Role", "Arn", "AWS::Lambda::Function", "/Role"},
		{"AWS::KMS::Key", "Arn", "AWS::Logs::LogGroup", "/KmsKeyId"},
		{"AWS::SQS::Queue", "Arn", "AWS::Lambda::EventSourceMapping", "/EventSourceArn"},
		{"AWS::Lambda::Function", "Arn", "AWS::Lambda::Permission", "/FunctionName"},
		{"AWS::EC2::VPC", "VpcId", "AWS::EMR::Studio", "/VpcId"},
		{"AWS::EC2::Subnet", "SubnetId", "AWS::EMR::Studio", "/SubnetIds/*"},
	} {
		made := document.NewObject()
		New(testenv.Type(t, c.from)).Complete(made, options(1))
		p, _ := document.ParsePointer(c.pointer)
		l := limitsOf(testenv.Type(t, c.to).Root().At(p))
		value := made.Get(c.attribute).Scalar()
		matches, err := javaregex.Find(l.pattern, value)
		if l.pattern == "" || err != nil || !matches || !l.allows(value) {
			t.Errorf("%s does not fit %s %s: %+v", value, c.to, c.pointer, l)
		}
	}
}

func TestFitKeepsWhatItCan(t *testing.T) {
	for _, c := range []struct {
		text   string
		limits limits
		want   string
	}{
		{"arn:aws:foo:eu-west-1:123456789012:thing/abc", limits{`^arn:aws:foo-bar:[a-z0-9-]+:\d{12}:item/\w+$`, 0, 99}, `arn:aws:foo-bar:eu-west-1:123456789012:item/abc`},
		{"abc123", limits{`^[A-Z0-9]+$`, 0, 99}, `ABC123`},
		{"abc123", limits{`^(?!aws)[a-z0-9]{1,2000}\Z`, 20, 20}, `abc123\w{14}`},
		{"name-abc123", limits{"", 0, 6}, `abc123`},
		{"abc", limits{`^'^a$'$`, 0, 99}, `abc`},
	} {
		b := New(testenv.Type(t, "AWS::S3::Bucket")).newBuilder(nil, options(1))
		if got := b.fit(c.text, c.limits); !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
			t.Errorf("%s under %+v became %s, want %s", c.text, c.limits, got, c.want)
		}
	}
}

func TestFormatsAreSound(t *testing.T) {
	lines := 0
	for line := range strings.Lines(formatsFile) {
		if strings.TrimSpace(line) != "" && line[0] != '#' {
			lines++
		}
	}
	if lines != len(allRules()) {
		t.Errorf("%d of %d lines are rules", len(allRules()), lines)
	}
	for _, r := range allRules() {
		typ := testenv.Type(t, "AWS::S3::Bucket")
		if !strings.HasSuffix(r.types, "*") {
			typ = testenv.Type(t, r.types)
		}
		if text := New(typ).newBuilder(document.NewObject(), options(1)).expand(r.format, "Name"); strings.ContainsAny(text, "{}") {
			t.Errorf("%s gives %s", r.format, text)
		}
	}
}

// TestValuesFitTheirSchemas makes each type's values from nothing, and counts
// those that the validator accepts. Run it with -v for the figures.
func TestValuesFitTheirSchemas(t *testing.T) {
	all := testenv.AWSTypes(t)
	soundARN := regexp.MustCompile(`^arn:aws:[a-z0-9-]+:(eu-west-1)?:(123456789012)?:.`)
	var types, values, unfit, odd, repeated int
	for _, name := range slices.Sorted(maps.Keys(all)) {
		typ := all[name]
		if typ.Lacks(schema.Create) {
			continue
		}
		made, generator := document.NewObject(), New(typ)
		id := generator.Complete(made, options(1))
		types++
		values += len(made.Fields)
		bad := map[string]bool{}
		for _, v := range validate.Violations(typ, made) {
			// What is missing is the user's to give, unless it is inside a read-only value.
			if len(v.Path) > 0 && !bad[v.Path[0]] && (v.Value.IsScalar() || typ.ReadOnly.Covers(v.Path)) {
				bad[v.Path[0]] = true
				t.Logf("%s %s breaks %s: %.100s", name, v.Path, v.Keyword, v.Value.JSON())
			}
		}
		unfit += len(bad)
		for _, f := range made.Fields {
			if text := f.Value.Scalar(); strings.HasPrefix(text, "arn:") && !soundARN.MatchString(text) {
				odd++
				t.Logf("%s %s is an odd ARN: %s", name, f.Key, text)
			}
		}
		again := options(2)
		again.Retry = true
		if generator.Complete(document.NewObject(), again) == id && !strings.Contains(id, again.Account) {
			repeated++
			t.Logf("%s always gets the identifier %s", name, id)
		}
	}
	t.Logf("%d types: %d of %d values fit; %d ARNs are odd; %d types have one identifier only, besides those named after the account",
		types, values-unfit, values, odd, repeated)
	if values != 4815 || unfit > 1 || odd > 2 || repeated > 3 {
		t.Error("want 4815 values with at most 1 that does not fit, 2 odd ARNs and 3 types with one identifier")
	}
}
