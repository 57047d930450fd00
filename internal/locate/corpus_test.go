package locate_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/locate"
	"ccctl/internal/sandbox"
	"ccctl/internal/sandbox/invent"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// borrowed are the read-only properties of the recordings that hold the ARN of something
// else, or a second form of the resource's own. The list is model-labelled.
var borrowed = strings.Fields(`
	AppConfig::ExtensionAssociation.ResourceArn AppConfig::ExtensionAssociation.ExtensionArn
	AppSync::SourceApiAssociation.SourceApiArn AppSync::SourceApiAssociation.MergedApiArn
	CodeArtifact::Domain.EncryptionKey DynamoDB::GlobalTable.StreamArn
	EC2::IPAMPool.IpamArn EC2::IPAMPool.IpamScopeArn Events::ApiDestination.ArnForPolicy
	Lambda::Url.FunctionArn Redshift::Cluster.ClusterNamespaceArn
	SecretsManager::ResourcePolicy.Id SecretsManager::RotationSchedule.Id
	ServiceCatalogAppRegistry::Application.ApplicationTagValue
	ServiceCatalogAppRegistry::AttributeGroupAssociation.ApplicationArn
	ServiceCatalogAppRegistry::AttributeGroupAssociation.AttributeGroupArn
	Signer::SigningProfile.ProfileVersionArn
	VpcLattice::AccessLogSubscription.ResourceArn VpcLattice::Listener.ServiceArn
	VpcLattice::ServiceNetworkServiceAssociation.ServiceArn
	VpcLattice::ServiceNetworkServiceAssociation.ServiceNetworkArn
	VpcLattice::ServiceNetworkVpcAssociation.ServiceNetworkArn`)

type seeded struct {
	sandbox.Resource
	own, others []string // ARNs
}

// seedRecordings puts every recorded read into one account, each in its ARN's region.
func seedRecordings(w *enginetest.World) []seeded {
	var rows []struct {
		TypeName, CloudFormationPhysicalID string
		Read                               *document.Node
	}
	text := testenv.File(w, testenv.Corpus(w, "recorded/cdk-real-drift/declared-vs-read.json"))
	text = strings.ReplaceAll(text, "111111111111", sandbox.DefaultAccount)
	testenv.ReadJSON(w, w.File("recorded.json", text), &rows)
	var all []seeded
	for _, row := range rows {
		t := testenv.Type(w, row.TypeName)
		id, _ := t.IdentifierOf(row.Read)
		s := seeded{Resource: sandbox.Resource{
			Type: t.Name, Identifier: cmp.Or(id, row.CloudFormationPhysicalID), Properties: row.Read,
		}}
		region := enginetest.Region
		for _, f := range row.Read.Members() {
			a, err := locate.ParseARN(f.Value.Scalar())
			switch {
			case err != nil || !t.ReadOnly.Has(document.Path{f.Key}):
			case slices.Contains(borrowed, strings.TrimPrefix(t.Name, "AWS::")+"."+f.Key):
				s.others = append(s.others, a.String())
			default:
				s.own = append(s.own, a.String())
				region = cmp.Or(a.Region, region)
			}
		}
		w.Must(w.Server.Seed(region, s.Resource))
		all = append(all, s)
	}
	return all
}

func resolves(w *enginetest.World, eng engine.Engine, r sandbox.Resource, args ...string) bool {
	targets, err := eng.Find(w.Context(), engine.SplitNamed(args))
	return err == nil && targets[0].Err == nil && targets[0].Type == r.Type && targets[0].Identifier == r.Identifier
}

func TestRecordedARNsResolve(t *testing.T) {
	w := enginetest.New(t, sandbox.Options{})
	eng, _ := w.Command("")
	types, missed := map[string]bool{}, map[string]bool{}
	for _, s := range seedRecordings(w) {
		for _, arn := range s.own {
			types[s.Type] = true
			if !resolves(w, eng, s.Resource, arn) || !resolves(w, eng, s.Resource, s.Type, arn) {
				missed[s.Type] = true
				t.Logf("%s is not found by %s", s.Type, arn)
			}
		}
		for _, arn := range s.others {
			if resolves(w, eng, s.Resource, arn) {
				t.Errorf("%s is taken for %s, which only refers to it", arn, s.Type)
			}
		}
	}
	t.Logf("%d of %d types resolve; not %s", len(types)-len(missed), len(types), slices.Sorted(maps.Keys(missed)))
	if len(types) != 134 || len(missed) > 1 {
		t.Error("want 133 of 134")
	}
}

// The sandbox's ARNs are only made to look like AWS's, but they reach the types that have no recording.
func TestInventedARNsResolve(t *testing.T) {
	types := testenv.AWSTypes(t)
	w := enginetest.New(t, sandbox.Options{})
	eng, _ := w.Command("")
	tried, found := 0, 0
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if types[name].Lacks(schema.Read) {
			continue
		}
		w.Must(w.Server.Seed(enginetest.Region, sandbox.Resource{Type: name, Properties: document.NewObject()}))
		r := w.Resources(name)[0]
		arn := invent.New(testenv.Type(t, name)).ARN(r.Properties)
		if !locate.IsARN(arn) {
			continue
		}
		tried++
		if resolves(w, eng, r, arn) {
			found++
		} else {
			t.Logf("%s %s is not found by %s", name, r.Identifier, arn)
		}
	}
	t.Logf("%d of %d types resolve", found, tried)
	if found*100 < tried*98 {
		t.Error("want at least 98%")
	}
}
