package inventory

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func siblingsOf(types ...*schema.Type) Siblings {
	return func(name string) []*schema.Type {
		service := name[:strings.LastIndex(name, ":")+1]
		return slices.DeleteFunc(slices.Clone(types), func(t *schema.Type) bool { return !strings.HasPrefix(t.Name, service) })
	}
}

// route shows how a type is listed, as "Parent(Key<From) in Grandparent(...)".
func route(p *Parent, err error) string {
	if err != nil {
		return err.Error()
	}
	var steps []string
	for ; p != nil; p = p.Parent {
		var keys []string
		for _, k := range p.Keys {
			keys = append(keys, k.Name+"<"+k.From)
		}
		steps = append(steps, fmt.Sprintf("%s(%s)", p.Type.Noun(), strings.Join(keys, " ")))
	}
	return strings.Join(steps, " in ")
}

func TestFindParent(t *testing.T) {
	types := []*schema.Type{
		newType(t, "Farm", "Id", ""),
		newType(t, "Barn", "FarmId BarnId", "FarmId"),
		newType(t, "Stall", "StallId", "FarmId BarnId"),
		newType(t, "Plot", "Code", ""),
		newType(t, "Crop", "CropId", "Code"),
		newType(t, "Gate", "Serial", ""),
		newType(t, "Pump", "Serial", ""),
		newType(t, "Part", "PartId", "Serial"),
		newType(t, "Hen", "HenId", "EggId"),
		newType(t, "Egg", "EggId", "HenId"),
		newType(t, "Note", "NoteId", "Id"),
	}
	for _, tc := range []struct{ name, given, want string }{
		{"Farm", "", ""},
		{"Crop", "", "Plot(Code<Code)"},
		{"Crop", "Code", ""},
		{"Barn", "", "Farm(FarmId<Id)"},
		{"Stall", "", "Barn(FarmId<FarmId BarnId<BarnId) in Farm(FarmId<Id)"},
		{"Stall", "FarmId", "Barn(BarnId<BarnId)"},
		{"Part", "", "Test::Farm::Part cannot be listed without Serial"},
		{"Hen", "", "Test::Farm::Hen cannot be listed without EggId"},
		{"Note", "", "Test::Farm::Note cannot be listed without Id"},
	} {
		i := slices.IndexFunc(types, func(s *schema.Type) bool { return s.Noun() == tc.name })
		if got := route(FindParent(types[i], strings.Fields(tc.given), siblingsOf(types...))); got != tc.want {
			t.Errorf("%s given %q:\n got %s\nwant %s", tc.name, tc.given, got, tc.want)
		}
	}
}

func TestParentsOfAWSTypes(t *testing.T) {
	types := testenv.AWSTypes(t)
	siblings := siblingsOf(slices.Collect(maps.Values(types))...)
	for name, want := range map[string]string{
		"AWS::Logs::LogStream":                      "LogGroup(LogGroupName<LogGroupName)",
		"AWS::ApiGateway::Stage":                    "RestApi(RestApiId<RestApiId)",
		"AWS::ElasticLoadBalancingV2::ListenerRule": "Listener(ListenerArn<ListenerArn) in LoadBalancer(LoadBalancerArn<LoadBalancerArn)",
		"AWS::EKS::Nodegroup":                       "Cluster(ClusterName<Name)",
		"AWS::S3Tables::Table":                      "TableBucket(TableBucketARN<TableBucketARN)",
	} {
		if got := route(FindParent(types[name], nil, siblings)); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
	_, err := FindParent(types["AWS::WAFv2::WebACL"], nil, siblings)
	if needs, ok := errors.AsType[*NeedsModelError](err); !ok || needs.Flags() != "--model Scope=CLOUDFRONT" {
		t.Errorf("WebACL: %v", err)
	}

	need, found := 0, 0
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if model := types[name].ListModel(); model != nil && len(model.Required) > 0 {
			need++
			if p, err := FindParent(types[name], nil, siblings); err == nil {
				found++
				if slices.ContainsFunc(p.Keys, func(k Key) bool { return p.Type.Document.Get("properties").Get(k.From) == nil }) {
					t.Errorf("%s: %s names a property that the parent lacks", name, route(p, nil))
				}
			}
		}
	}
	t.Logf("a parent is found for %d of the %d types that need one", found, need)
	if need != 311 || found != 247 {
		t.Error("docs/figures.md says 247 of 311")
	}
}

func TestColumnsComeFromTheSchema(t *testing.T) {
	for name, want := range map[string][2]string{
		"AWS::Logs::LogGroup":      {"LogGroupName", ""},
		"AWS::EC2::SecurityGroup":  {"GroupName", ""},
		"AWS::Athena::WorkGroup":   {"Name", "State"},
		"AWS::Connect::Instance":   {"", "InstanceStatus"},
		"AWS::ApiGateway::RestApi": {"Name", ""},
	} {
		typ := testenv.Type(t, name)
		if got := [2]string{NameProperty(typ), StatusProperty(typ)}; got != want {
			t.Errorf("%s: name and status are %q, want %q", name, got, want)
		}
	}
}
