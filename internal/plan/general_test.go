package plan

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/spec"
	"ccctl/internal/testenv"
)

// TestGeneralRules takes a type, a live state, a desired state and the changes.
func TestGeneralRules(t *testing.T) {
	const (
		rule     = "arn:aws:vpc-lattice:us-east-1:123456789012:service/svc-0123456789abcdef0/listener/"
		listener = "listener-0123456789abcdef0"
		secret   = "arn:aws:secretsmanager:us-east-1:123456789012:secret:db-main-AbCdEf"
	)
	severity := func(condition string) string { return "{FindingCriteria: {Criterion: {severity: " + condition + "}}}" }
	for _, c := range [][4]string{
		{"AWS::EMRServerless::Application", "{Type: Spark}", "{Type: SPARK}", ""},
		{"AWS::EMRServerless::Application", "{Type: Spark}", "{Type: HIVE}", "Type: Spark > HIVE !"},
		{"AWS::EC2::SecurityGroupIngress", "{IpProtocol: '-1'}", "{IpProtocol: '1'}", "IpProtocol: -1 > 1 !"},
		{"AWS::CertificateManager::Certificate", "{DomainName: a.example}", "{DomainName: A.example.}", ""},
		{"AWS::CustomerProfiles::Domain", "{DomainName: shop}", "{DomainName: Shop}", "DomainName: shop > Shop !"},
		{"AWS::EC2::VPCEndpointServicePermissions", "{AllowedPrincipals: ['arn:aws:iam::210987654321:root']}",
			"{AllowedPrincipals: ['210987654321']}", ""},
		{"AWS::VpcLattice::Listener", "{Name: '" + rule + listener + "'}", "{Name: " + listener + "}", ""},
		{"AWS::Lambda::Permission", "{FunctionName: 'arn:aws:lambda:us-east-1:123456789012:function:f'}",
			"{FunctionName: '123456789012:function:f'}", ""},
		{"AWS::SecretsManager::RotationSchedule", "{SecretId: '" + secret + "'}", "{SecretId: db-main}", ""},
		{"AWS::SecretsManager::RotationSchedule", "{SecretId: '" + secret + "'}", "{SecretId: db}",
			"SecretId: " + secret + " > db !"},
		{"AWS::RDS::DBParameterGroup", "{Family: mysql8.0}", "{Family: MySQL8.0}", ""},
		{"AWS::ApiGateway::BasePathMapping", "{BasePath: (none)}", "{BasePath: ''}", ""},
		{"AWS::ApiGateway::BasePathMapping", "{BasePath: (none)}", "{BasePath: v1}", "BasePath: (none) > v1 !"},
		{"AWS::ECR::PullThroughCacheRule", "{EcrRepositoryPrefix: hub}", "{EcrRepositoryPrefix: hub/}", ""},
		{"AWS::CertificateManager::Certificate", "{DomainName: a.io, SubjectAlternativeNames: [a.io, b.io]}",
			"{SubjectAlternativeNames: [b.io]}", ""},
		{"AWS::CertificateManager::Certificate", "{DomainName: a.io, SubjectAlternativeNames: [a.io, b.io]}",
			"{SubjectAlternativeNames: [a.io]}", "SubjectAlternativeNames: [a.io,b.io] > [a.io] !"},
		{"AWS::Athena::NamedQuery", "{QueryString: SELECT 1}", `{QueryString: "SELECT 1\n"}`, ""},
		{"AWS::SSM::Parameter", "{Value: a}", `{Value: "a\n"}`, `Value: a > a\n`},
		{"AWS::EC2::KeyPair", "{PublicKeyMaterial: ssh-rsa AAAAa x}", "{PublicKeyMaterial: ssh-rsa AAAAb x}",
			"PublicKeyMaterial: ssh-rsa AAAAa x > ssh-rsa AAAAb x !"},
		{"AWS::EFS::FileSystem", "{}", "{Encrypted: false}", ""},
		{"AWS::EFS::FileSystem", "{}", "{Encrypted: true}", "Encrypted: null > true !"},
		{"AWS::EFS::FileSystem", "{Encrypted: true}", "{Encrypted: false}", "Encrypted: true > false !"},
		{"AWS::ECS::TaskDefinition", "{Cpu: '256', Memory: '512'}", "{Cpu: 0.25 vCPU, Memory: 0.5GB}", ""},
		{"AWS::ECS::TaskDefinition", "{Cpu: '256'}", "{Cpu: 1 vCPU}", "Cpu: 256 > 1 vCPU !"},
		{"AWS::ServiceDiscovery::Service", "{HealthCheckCustomConfig: {FailureThreshold: 1}}",
			"{HealthCheckCustomConfig: {FailureThreshold: 2}}", ""},
		{"AWS::GuardDuty::Filter", severity("{GreaterThanOrEqual: 4}"), severity("{Gte: 4}"), ""},
		{"AWS::GuardDuty::Filter", severity("{GreaterThanOrEqual: 4}"), severity("{Gte: 7}"),
			"FindingCriteria.Criterion.severity.GreaterThanOrEqual: 4 > 7"},
		{"AWS::GuardDuty::Filter", severity("{Gte: 4, GreaterThanOrEqual: 4}"), severity("{Gte: 7}"),
			"FindingCriteria.Criterion.severity.Gte: 4 > 7; " +
				"FindingCriteria.Criterion.severity.GreaterThanOrEqual: 4 > null"},

		// What another setting rules out goes with an update, and is no reason for one.
		{"AWS::Glue::Job", "{WorkerType: G.1X, MaxCapacity: 2}", "{WorkerType: G.1X}", ""},
		{"AWS::Glue::Job", "{WorkerType: G.1X, MaxCapacity: 2}", "{Timeout: 1}",
			"Timeout: null > 1; MaxCapacity: 2 > null"},
		{"AWS::Glue::Job", "{MaxCapacity: 2}", "{Timeout: 1}", "Timeout: null > 1"},
		{"AWS::DynamoDB::Table",
			"{GlobalSecondaryIndexes: [{IndexName: i, ProvisionedThroughput: {ReadCapacityUnits: 1}}]}",
			"{BillingMode: PAY_PER_REQUEST}",
			"BillingMode: null > PAY_PER_REQUEST; " +
				"GlobalSecondaryIndexes[IndexName=i].ProvisionedThroughput: {ReadCapacityUnits:1} > null"},
		// An object may be empty only because its one member is write-only.
		{"AWS::IAM::User", "{LoginProfile: {}}", "{Path: /a/}", "Path: null > /a/"},
	} {
		in := testInput(snapshotType(t, c[0]), testenv.Doc(t, c[1]), testenv.Doc(t, c[2]))
		expect(t, c[0]+" "+c[2]+" over "+c[1], changesOf(Compute(in)), c[3])
	}
}

// eachWritable visits the properties that a user sets and a read shows, down to a few levels.
func eachWritable(p *property, visit func(*property)) {
	const deepest = 3
	if p.readOnly || p.writeOnly || len(p.pattern) > deepest {
		return
	}
	visit(p)
	for _, name := range p.shape.Names() {
		eachWritable(p.member(name), visit)
	}
	if p.shape.Item() != nil {
		eachWritable(p.item(), visit)
	}
}

// TestRulesAgreeWithTheSpecsDescriptions checks the data file against what AWS says of letter case and order.
func TestRulesAgreeWithTheSpecsDescriptions(t *testing.T) {
	var (
		folded    = regexp.MustCompile(`stored as a lowercase|folded to lowercase|converts it to lowercase`)
		sensitive = regexp.MustCompile(`(is|are) case[- ]sensitive`)
		ordered   = regexp.MustCompile(`[Oo]rdered list\b|in the order (in which|that) you`)
	)
	checked := 0
	for name, typ := range testenv.AWSTypes(t) {
		if !typ.HandlersKnown() || strings.Contains(name, "QuickSight") { // whose schemas are vast
			continue
		}
		described := spec.For(name)
		root := rootOf(typ)
		pl := newPlanner(testInput(typ, nil, nil), root)
		eachWritable(root, func(p *property) {
			text := described.Description(p.pattern)
			switch {
			case len(p.pattern) == 0 || p.tags:
				return
			case folded.MatchString(text) && p.shape.Wants("string"):
				at := &cursor{property: p, liveStep: p.name(), desiredObject: document.NewObject()}
				if pl.likenessOf(at, document.NewString("Ab"), document.NewString("ab")) != respelled {
					t.Errorf("%s %s is stored in lower case", name, p.pattern)
				}
			case sensitive.MatchString(text):
				if p.isChoice || p.isHost || slices.Contains(p.spellings, quirks.AnyCase) {
					t.Errorf("%s %s is case sensitive", name, p.pattern)
				}
			case ordered.MatchString(text) && p.shape.Wants("array") && !p.shape.Item().Wants("array"):
				if !p.isOrdered([]*document.Node{document.NewString("a")}) {
					t.Errorf("%s %s is ordered", name, p.pattern)
				}
			default:
				return
			}
			checked++
		})
	}
	t.Logf("%d descriptions speak of case or order", checked)
	if checked == 0 {
		t.Error("no description was found")
	}
}
