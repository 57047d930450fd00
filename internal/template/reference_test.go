package template

import (
	"cmp"
	"os"
	"strings"
	"testing"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// refOf works out the Ref of a resource with those properties in its template.
func refOf(t *testing.T, typ *schema.Type, declared string, state State) (string, diag.List) {
	t.Helper()
	text := "Conditions: {Never: !Equals [a, b]}\nOutputs: {O: {Value: !Ref X}}\n" +
		"Resources: {X: {Type: " + typ.Name + ", Properties: {" + declared + "}}}"
	tmpl, problems := Read(testenv.Doc(t, text), func(string, diag.Range) (*schema.Type, diag.List) { return typ, nil })
	b, _ := tmpl.Bind(inputs(nil))
	outputs, _, more := b.Outputs(func(string) State { return state }, nil)
	return outputs.Get("O").Scalar(), append(problems, more...)
}

// namesAsValues is a read in which each value is its property's name.
func namesAsValues(typ *schema.Type) *document.Node {
	read := document.NewObject()
	for _, name := range typ.Root().Names() {
		read.Set(name, document.NewString(name))
	}
	return read
}

func TestRefMatchesTheTable(t *testing.T) {
	table, err := os.ReadFile(testenv.Corpus(t, "corpus/ref.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	types := testenv.AWSTypes(t)
	// The table words these three; TestRefDependsOnTheResource has the other side of the first two.
	worded := map[string]string{
		"AWS::Events::Rule":                             "Name",
		"AWS::EC2::SecurityGroup":                       "GroupName",
		"AWS::EC2::TransitGatewayRouteTablePropagation": "TransitGatewayAttachmentId_TransitGatewayRouteTableId",
	}
	recorded := 0
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		name, identifier, want, evidence := row[0], row[1], cmp.Or(worded[row[0]], row[2]), row[3]
		switch evidence {
		case "recorded":
			recorded++
		case "docs", "peer, checked live":
		default:
			want = identifier // such claims are mostly wrong
		}
		for _, typ := range []*schema.Type{types[name], testenv.Type(t, name)} {
			state := State{Identifier: identifier, Properties: namesAsValues(typ)}
			if name == "AWS::Events::Rule" {
				state.Identifier = "arn:aws:events:us-east-1:123456789012:rule/Name"
			}
			if got, problems := refOf(t, typ, "", state); got != want || problems != nil {
				t.Errorf("%s in the %s gave %q %v, want %q", name, typ.Origin, got, problems, want)
			}
		}
	}
	if recorded != 431 {
		t.Errorf("%d recorded rows, want 431", recorded)
	}
}

func TestRefGivesTheRecordedPhysicalID(t *testing.T) {
	var recordings []struct {
		TypeName       string
		PhysicalID     string `json:"cloudFormationPhysicalId"`
		Declared, Read *document.Node
	}
	testenv.ReadJSON(t, testenv.Corpus(t, "recorded/cdk-real-drift/declared-vs-read.json"), &recordings)
	types := testenv.AWSTypes(t)
	for _, r := range recordings {
		typ := types[r.TypeName]
		identifier, _ := typ.IdentifierOf(r.Read)
		declared := ""
		if r.Declared.Get("VpcId") != nil {
			declared = "VpcId: vpc-1"
		}
		if got, _ := refOf(t, typ, declared, State{Identifier: identifier, Properties: r.Read}); got != r.PhysicalID {
			t.Errorf("%s gave %q, want %q", r.TypeName, got, r.PhysicalID)
		}
	}
	if len(recordings) != 461 {
		t.Errorf("%d recordings, want 461", len(recordings))
	}
}

func TestRefDependsOnTheResource(t *testing.T) {
	const rule = "arn:aws:events:us-east-1:123456789012:rule/"
	for _, c := range []struct{ typeName, declared, identifier, read, want string }{
		{"AWS::Events::Rule", "", rule + "paid", "{}", "paid"},
		{"AWS::Events::Rule", "", rule + "orders/paid", "{}", "orders|paid"},
		{"AWS::Events::Rule", "", rule + "aws.partner/shop/1/paid", "{}", "aws.partner/shop/1|paid"},
		{"AWS::EC2::SecurityGroup", "", "sg-1", "{GroupName: web, VpcId: vpc-1}", "web"},
		{"AWS::EC2::SecurityGroup", "VpcId: vpc-1", "sg-1", "{GroupName: web}", "sg-1"},
		{"AWS::EC2::SecurityGroup", `VpcId: !If [Never, a, !Ref "AWS::NoValue"]`, "sg-1", "{GroupName: web}", "web"},
		{"AWS::ApiGateway::BasePathMapping", "", "example.com|", "{}", "example.com|(none)"},
		{"AWS::Logs::MetricFilter", "", "group|a|b", "{FilterName: a|b}", "a|b"},
	} {
		state := State{Identifier: c.identifier, Properties: testenv.Doc(t, c.read)}
		if got, problems := refOf(t, testenv.Type(t, c.typeName), c.declared, state); got != c.want || problems != nil {
			t.Errorf("%+v gave %q %v", c, got, problems)
		}
	}
}

func TestRefWithNoEvidence(t *testing.T) {
	got, problems := refOf(t, testenv.Type(t, "AWS::Lambda::Permission"), "", State{Identifier: "fn|p1"})
	if got != "p1" || len(problems) != 1 || problems[0].Severity != diag.Warning ||
		!strings.Contains(problems[0].Message, "unconfirmed: ccctl gives !GetAtt X.Id") {
		t.Errorf("got %q %v", got, problems)
	}
	got, problems = refOf(t, testenv.Type(t, "AWS::EC2::VPCDHCPOptionsAssociation"), "", State{Identifier: "d|v"})
	if got != "" || problems.Err() == nil || !strings.Contains(problems[0].Hint, "!GetAtt X.DhcpOptionsId or") {
		t.Errorf("got %q %v", got, problems)
	}
}
