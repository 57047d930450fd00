package quirks

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/testenv"
)

func TestEveryLifecycleEntryHasItsReasonAndNamesRealTypes(t *testing.T) {
	var whys, typeLists []string
	for _, entry := range lifecycle().Failures {
		whys = append(whys, entry.Why)
		if joined := strings.Join(entry.Texts, ""); joined == "" || joined != strings.ToLower(joined) {
			t.Errorf("the texts of %s must be in lower case", entry.Cause)
		}
	}
	for _, entry := range lifecycle().DeleteAfter {
		whys, typeLists = append(whys, entry.Why), append(typeLists, entry.Types, entry.After)
	}
	for _, entry := range lifecycle().Attached {
		whys, typeLists = append(whys, entry.Why), slices.AppendSeq(append(typeLists, entry.Type), maps.Values(entry.To))
	}
	for _, entry := range lifecycle().Names.Exceptions {
		whys, typeLists = append(whys, entry.Why), append(typeLists, entry.Types)
	}
	for _, entry := range slices.Concat(lifecycle().MovedByAWS, lifecycle().Credentials, lifecycle().Handles) {
		whys, typeLists = append(whys, entry.Why), slices.AppendSeq(typeLists, maps.Keys(entry.At))
	}
	if len(whys) == 0 || slices.Contains(whys, "") {
		t.Error("an entry has no reason")
	}
	types := testenv.AWSTypes(t)
	for name := range strings.FieldsSeq(strings.Join(typeLists, " ")) {
		if !strings.HasSuffix(name, "*") && types["AWS::"+name] == nil {
			t.Errorf("there is no type %s", name)
		}
	}
}

func TestUniqueName(t *testing.T) {
	for typeName, want := range map[string]string{
		"AWS::SQS::Queue":                          "QueueName",
		"AWS::EC2::SecurityGroup":                  "GroupName VpcId",
		"AWS::ElasticLoadBalancingV2::TargetGroup": "Name",
		"AWS::Route53::HostedZone":                 "",
		"AWS::ECS::TaskDefinition":                 "",
	} {
		if got := strings.Join(UniqueName(testenv.Type(t, typeName)), " "); got != want {
			t.Errorf("%s: got %q, want %q", typeName, got, want)
		}
	}
}
