package spec_test

import (
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/spec"
	"ccctl/schemas"
)

func path(dotted string) document.Path { return strings.Split(dotted, ".") }

func TestEveryTypeOpens(t *testing.T) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	var known, stateful int
	for _, entry := range snapshot.Entries {
		facts := spec.For(entry.Name)
		if facts != nil {
			known++
		}
		if facts.Stateful() {
			stateful++
		}
	}
	if known != 1975-7 { // all but SAM's
		t.Errorf("%d types open", known)
	}
	if stateful != 29+6 { // the spec's own, and each line of stateful.tsv
		t.Errorf("%d types are stateful", stateful)
	}
}

func TestDescriptionsByPath(t *testing.T) {
	for _, c := range []struct{ typeName, path, want string }{
		{"aws::s3::bucket", "VersioningConfiguration.Status", "versioning state"},
		{"AWS::S3::Bucket", "CorsConfiguration.CorsRules.0.MaxAge", "time in seconds"},
		{"AWS::S3::Bucket", "CorsConfiguration.CorsRules.*.MaxAge", "time in seconds"},
		{"AWS::S3::Bucket", "CorsConfiguration.CorsRules.MaxAge", "time in seconds"},
		{"AWS::S3::Bucket", "Arn", "Amazon Resource Name"},
		{"AWS::RDS::DBInstance", "Endpoint.Port", "port"},
		{"AWS::ApiGateway::UsagePlan", "ApiStages.0.Throttle.anyKey.BurstLimit", "burst"},
	} {
		if got := spec.For(c.typeName).Description(path(c.path)); !strings.Contains(got, c.want) {
			t.Errorf("%s %s: %q", c.typeName, c.path, got)
		}
	}
	if got := spec.For("AWS::S3::Bucket").Description(path("BucketName.Nothing")); got != "" {
		t.Errorf("a path that does not exist has %q", got)
	}
}

func TestFacts(t *testing.T) {
	function := spec.For("AWS::Lambda::Function")
	subnet := spec.Relationship{Type: "AWS::EC2::Subnet", Property: "SubnetId"}
	for _, p := range []string{"VpcConfig.SubnetIds", "VpcConfig.SubnetIds.1"} {
		if got := function.Relationships(path(p)); !slices.Contains(got, subnet) {
			t.Errorf("%s refers to %v", p, got)
		}
	}
	if function.Replacement(path("FunctionName")) != spec.Replaces || function.Replacement(path("Code")) != spec.InPlace {
		t.Error("wrong replacement marks")
	}
	if got := spec.For("AWS::ECS::TaskDefinition").Replacement(path("ContainerDefinitions.0.Image")); got != spec.Replaces {
		t.Errorf("a value inside a marked property has %q", got)
	}
	if got := spec.For("AWS::SSM::Parameter").Tags(); got != (spec.Tags{Property: "Tags", Variant: spec.TagMap}) {
		t.Errorf("tags: %v", got)
	}
	attributes := spec.For("AWS::EC2::VPC").Attributes()
	for _, want := range []spec.Attribute{{Name: "VpcId"}, {Name: "Ipv6CidrBlocks", IsList: true}} {
		if !slices.Contains(attributes, want) {
			t.Errorf("%v is not among %v", want, attributes)
		}
	}
}

func TestEachARNTemplateBelongsToItsType(t *testing.T) {
	if count := len(spec.ARNTemplates()); count != 1100 {
		t.Errorf("%d templates", count)
	}
	for _, a := range spec.ARNTemplates() {
		if got := spec.For(a.Type).ARNTemplate(); got != a.Template || !strings.HasPrefix(got, "arn:") {
			t.Errorf("%s: %q, listed as %q", a.Type, got, a.Template)
		}
	}
}

func TestUnknownTypeKnowsNothing(t *testing.T) {
	none := spec.For("Acme::Shop::Widget")
	p := path("Name")
	_, hasAttribute := none.Attribute("Arn")
	texts := none.Description(p) + none.ARNTemplate() + none.Tags().Property + string(none.Replacement(p))
	items := len(none.Relationships(p)) + len(none.Attributes()) + len(none.PropertyNames())
	if none != nil || hasAttribute || none.Stateful() || texts != "" || items != 0 {
		t.Errorf("it knows something: %q, %d", texts, items)
	}
}

func TestMentioningLooksOnlyAtWordsOfDescriptions(t *testing.T) {
	if got := spec.Mentioning("FLINK"); !slices.Contains(got, "AWS::KinesisAnalyticsV2::Application") || len(got) > 10 {
		t.Errorf("flink is in %v", got)
	}
	for _, text := range []string{"ersioningconfigur", `"doc"`} {
		if got := spec.Mentioning(text); got != nil {
			t.Errorf("%s is in %v", text, got)
		}
	}
}
