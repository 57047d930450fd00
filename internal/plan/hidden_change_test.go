package plan

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"unicode"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// alterations each change one value in place, and report whether they apply to it.
var alterations = map[string]func(s *schema.Shape, n *document.Node) bool{
	"text":         changeScalar,
	"shorter text": shortenText,
	"letter case":  swapCase,
	"order":        swapItems,
	"empty object": swapEmptyObject,
	"removed item": removeItem,
	"added item":   addItem,
}

func changeScalar(_ *schema.Shape, n *document.Node) bool {
	switch {
	case n.Is(document.String):
		n.Text += "x"
	case n.Is(document.Number) && document.CanonicalNumber(n.Text) == "0":
		n.Text = "1"
	case n.Is(document.Number):
		n.Text = "0"
	case n.Is(document.Bool):
		*n = *document.NewBool(n.Text != "true")
	}
	return n.IsScalar()
}

func shortenText(_ *schema.Shape, n *document.Node) bool {
	text := strings.TrimRight(n.Text, ".\n")
	if !n.Is(document.String) || len(text) <= 1 {
		return false
	}
	n.Text = text[:len(text)-1]
	return true
}

func swapCase(s *schema.Shape, n *document.Node) bool {
	toASCII := strings.NewReplacer("\u212a", "K", "\u017f", "S")
	swapped := toASCII.Replace(strings.Map(unicode.SimpleFold, n.Text))
	if !n.Is(document.String) || swapped == n.Text || len(s.Enum()) > 0 {
		return false
	}
	n.Text = swapped
	return true
}

func swapItems(s *schema.Shape, n *document.Node) bool {
	if len(n.Items) < 2 || s.IsUnordered() || document.Equal(n.Items[0], n.Items[1]) {
		return false
	}
	n.Items[0], n.Items[1] = n.Items[1], n.Items[0]
	return true
}

func swapEmptyObject(s *schema.Shape, n *document.Node) bool {
	i := slices.IndexFunc(n.Fields, func(f document.Field) bool {
		return isObject(f.Value) && len(f.Value.Fields) == 0 && !s.Member(f.Key).IsMap()
	})
	others := filter(s.Names(), func(name string) bool {
		return n.Get(name) == nil && s.Member(name).Wants("object") && !s.Member(name).IsMap()
	})
	if i < 0 || len(others) == 0 {
		return false
	}
	n.Fields[i].Key = others[0]
	return true
}

func removeItem(s *schema.Shape, n *document.Node) bool {
	if len(n.Items) == 0 || (s != nil && s.AttributeList) {
		return false
	}
	n.Items = n.Items[1:]
	return true
}

func addItem(_ *schema.Shape, n *document.Node) bool {
	if len(n.Items) == 0 {
		return false
	}
	item := n.Items[0].Clone()
	for _, value := range scalars(item) {
		if !value.Is(document.Bool) {
			value.Text += "1"
		}
	}
	n.Items = append(n.Items, item)
	return true
}

// exemption is a group of places where an alteration changes nothing in AWS, and how often the
// recordings have one. The groups are model-labelled, and neither the planner nor its data file has a say.
type exemption struct {
	types string // how the type's name starts, after AWS::
	paths string // how the paths end, without list indexes, separated by spaces
	count int
}

// exemptions has the groups for each alteration. Any other alteration must be a difference.
var exemptions = map[string][]exemption{
	"order": {
		// Sets, 39: maps written as lists,
		{"", "Tags", 4},
		{"Amplify::App", "EnvironmentVariables", 1},
		{"Cognito::UserPoolResourceServer", "Scopes", 1},
		{"S3::Bucket", "IntelligentTieringConfigurations", 1},
		// tests of membership, and rules that all apply,
		{"CloudFront::Distribution", "AllowedMethods CachedMethods", 6},
		{"CloudFront::OriginRequestPolicy", "Cookies Headers QueryStrings", 3},
		{"CloudWatch::MetricStream", "IncludeFilters MetricNames", 3},
		{"EFS::FileSystem", "LifecyclePolicies", 1},
		{"IoT::ThingType", "SearchableAttributes", 1},
		{"RDS::EventSubscription", "EventCategories", 1},
		{"WAFv2::", "Addresses RegularExpressionList CountryCodes", 6},
		// the parts of a network,
		{"", "Subnets SubnetIds", 4},
		{"EC2::PrefixList", "Entries", 1},
		{"GlobalAccelerator::Listener", "PortRanges", 2},
		// and items that each have a priority.
		{"WAFv2::WebACL", "Rules TextTransformations", 4},

		// Lists in an IAM policy, 14.
		{"CodeArtifact::", "Statement/Action", 2},
		{"ECR::RegistryPolicy", "Statement/Action", 1},
		{"IAM::", "Statement/Action", 4},
		{"IoT::Policy", "Statement Statement/Action", 3},
		{"KMS::Key", "Statement Statement/Action", 2},
		{"Oam::Sink", "Statement/Action oam:ResourceTypes", 2},
	},
	"letter case": {
		// Values whose case AWS folds, 46: choices,
		{"Batch::ComputeEnvironment", "Type State", 10},
		{"EMRServerless::Application", "Type", 1},
		{"ElasticLoadBalancing::LoadBalancer", "Protocol InstanceProtocol", 4},
		// the names that database services keep in lower case,
		{"ElastiCache::", "Engine CacheSubnetGroupName ServerlessCacheName UserGroupId UserIds", 12},
		{"MemoryDB::", "Engine ACLName ClusterName SubnetGroupName", 9},
		{"Redshift::", "ClusterIdentifier ClusterSubnetGroupName ParameterGroupName", 3},
		// and host names, hexadecimal, headers and query arguments.
		{"ElasticLoadBalancingV2::ListenerRule", "HostHeaderConfig/Values", 2},
		{"IAM::OIDCProvider", "ThumbprintList", 1},
		{"WAFv2::", "SingleHeader/Name SingleQueryArgument/Name", 4},

		// Create-only values that no other of the kind differs from by case alone, 84: AWS's own words,
		{"AccessAnalyzer::Analyzer", "Type", 1},
		{"ApiGateway::Method", "HttpMethod", 4},
		{"Backup::BackupSelection", "ConditionType", 3},
		{"CodeStarConnections::Connection", "ProviderType", 1},
		{"Cognito::UserPoolIdentityProvider", "ProviderType", 2},
		{"DynamoDB::GlobalTable", "KeyType ProjectionType", 11},
		{"EC2::VPC", "InstanceTenancy", 3},
		{"EFS::FileSystem", "PerformanceMode", 1},
		{"ElasticLoadBalancingV2::", "Type Protocol TargetType", 42},
		{"GuardDuty::", "Format", 3},
		{"Logs::DeliveryDestination", "OutputFormat", 1},
		{"SNS::Subscription", "Protocol", 7},
		{"ServiceCatalog::PortfolioPrincipalAssociation", "PrincipalType", 1},
		// and DNS names.
		{"ApiGateway", "DomainName", 3},
		{"EC2::DHCPOptions", "DomainName", 1},

		// Values whose case the schema's own propertyTransform folds, 34.
		{"Cassandra::Table", "ColumnType", 5},
		{"EC2::IPAMPool", "AddressFamily", 1},
		{"EC2::SecurityGroup", "IpProtocol", 4},
		{"Neptune::", "DBClusterIdentifier DBSubnetGroupName", 2},
		{"RDS::", "Engine StorageType", 12},
		{"RDS::", "DBClusterIdentifier DBProxyName SubscriptionName", 5},
		{"RDS::", "DBClusterParameterGroupName DBParameterGroupName DBSubnetGroupName", 5},
	},
}

func (e exemption) covers(typeName string, path document.Path) bool {
	names := "/" + strings.Join(slices.DeleteFunc(slices.Clone(path), document.IsInteger), "/")
	endsIn := func(ending string) bool { return strings.HasSuffix(names, "/"+ending) }
	return strings.HasPrefix(typeName, "AWS::"+e.types) && slices.ContainsFunc(strings.Fields(e.paths), endsIn)
}

// TestNoHiddenChange alters each readable value of each declared state in turn, and wants another plan.
func TestNoHiddenChange(t *testing.T) {
	types := testenv.AWSTypes(t)
	tried := 0
	exempted := map[exemption]int{}
	for _, r := range recordings(t) {
		in := r.input(types[r.TypeName])
		root := rootOf(in.Type)
		unaltered := changesOf(Compute(in))
		in.Desired.Walk(func(path document.Path, _ *document.Node) bool {
			if in.Type.WriteOnly.Covers(path) || in.Type.ReadOnly.Covers(path) {
				return false
			}
			for name, alter := range alterations {
				altered := in
				altered.Desired = in.Desired.Clone()
				if !alter(in.Type.Root().At(path), altered.Desired.Find(path)) {
					continue
				}
				tried++
				if changesOf(newPlanner(altered, root).plan()) != unaltered {
					continue
				}
				i := slices.IndexFunc(exemptions[name], func(e exemption) bool { return e.covers(r.TypeName, path) })
				if i < 0 {
					t.Errorf("%s: hidden: %s at %s", r.SourceFile, name, path)
					continue
				}
				exempted[exemptions[name][i]]++
			}
			return true
		})
	}
	total := 0
	for _, e := range slices.Concat(slices.Collect(maps.Values(exemptions))...) {
		total += exempted[e]
		if exempted[e] != e.count {
			t.Errorf("AWS::%s %s: %d alterations are no difference, want %d", e.types, e.paths, exempted[e], e.count)
		}
	}
	if tried != 8434 || total != 217 {
		t.Errorf("%d of %d alterations are exempt, and docs/figures.md says 217 of 8,434", total, tried)
	}
}
