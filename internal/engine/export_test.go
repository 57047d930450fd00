package engine_test

import (
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"ccctl/internal/cloud"
	"ccctl/internal/engine"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/fail"
	"ccctl/internal/render"
	"ccctl/internal/sandbox"
	"ccctl/internal/testenv"
)

const network = `Resources:
  Vpc: {Type: AWS::EC2::VPC, Properties: {CidrBlock: 10.0.0.0/16, Tags: [{Key: Name, Value: shop}]}}
  A: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.0.0/24, AvailabilityZone: us-east-1a}}
  B: {Type: AWS::EC2::Subnet, Properties: {VpcId: !Ref Vpc, CidrBlock: 10.0.1.0/24, AvailabilityZoneId: use1-az2}}
  Gateway: {Type: AWS::EC2::InternetGateway}
  Attach: {Type: AWS::EC2::VPCGatewayAttachment, Properties: {VpcId: !Ref Vpc, InternetGatewayId: !Ref Gateway}}
  Table: {Type: AWS::EC2::RouteTable, Properties: {VpcId: !Ref Vpc}}
  Out:
    Type: AWS::EC2::Route
    DependsOn: Attach
    Properties: {RouteTableId: !Ref Table, DestinationCidrBlock: 0.0.0.0/0, GatewayId: !Ref Gateway}
  Link: {Type: AWS::EC2::SubnetRouteTableAssociation, Properties: {RouteTableId: !Ref Table, SubnetId: !Ref A}}
  Web: {Type: AWS::EC2::SecurityGroup, Properties: {GroupDescription: web, VpcId: !Ref Vpc}}
  Self:
    Type: AWS::EC2::SecurityGroupIngress
    Properties: {GroupId: !Ref Web, SourceSecurityGroupId: !Ref Web, IpProtocol: "-1"}
  Role:
    Type: AWS::IAM::Role
    Properties:
      RoleName: shop-web
      AssumeRolePolicyDocument:
        Statement: [{Effect: Allow, Principal: {Service: ec2.amazonaws.com}, Action: sts:AssumeRole}]
      Policies:
        - PolicyName: attach
          PolicyDocument:
            Statement:
              - Effect: Allow
                Action: ec2:CreateNetworkInterface
                Resource: !Sub arn:aws:ec2:${AWS::Region}:${AWS::AccountId}:subnet/${A}
`

func exportTo(w *enginetest.World, types ...string) error {
	eng, out := w.Command("")
	args := engine.Export{Selection: engine.Selection{Types: types}, Out: w.Args.Location}
	err := eng.ExportFile(w.Context(), args, render.TemplateYAML)
	out.Report(err)
	return err
}

func TestAnExportedNetworkIsItsOwnAndCanBeCopied(t *testing.T) {
	realistic := []sandbox.Fault{{Kind: sandbox.Realistic}}
	enginetest.OnFakeClock(t, sandbox.Options{Faults: realistic}, func(w *enginetest.World) {
		_, err := w.Run(network, nil)
		w.Must(err)
		w.Args.Location.File = strings.Replace(w.Args.Location.File, "stack.yaml", "shop.yaml", 1)
		var types []string
		for noun := range strings.FieldsSeq(`VPC Subnet InternetGateway VPCGatewayAttachment RouteTable Route
			SubnetRouteTableAssociation SecurityGroup`) {
			types = append(types, "AWS::EC2::"+noun)
		}
		types = append(types, "AWS::IAM::Role")
		w.Must(exportTo(w, types...))
		w.WantWrites()
		w.WantSaid("exported 11 resources") // with the rule, which was not selected
		template := testenv.File(w, w.Args.Location.File)
		if !strings.Contains(template, "DependsOn:\n      - ShopVPCGatewayAttachment") {
			w.Errorf("the route does not wait for the gateway:\n%s", template)
		}
		_, err = w.Run(template, nil)
		w.Must(err)
		w.WantWrites()

		types = append(types, "AWS::EC2::SecurityGroupIngress")
		first := []string{enginetest.Region, "use1-", "AvailabilityZoneId"}
		for _, typeName := range types {
			for _, r := range w.Resources(typeName) {
				first = append(first, r.Identifier)
			}
		}
		w.Cloud = w.Cloud.InRegion("eu-west-1")
		w.Args.Location.Name = "copy"
		actions, err := w.Run(template, nil)
		w.Must(err)
		sent := strings.Join(w.Writes(), "\n")
		if strings.Count(actions, ":create") != 11 || !strings.Contains(sent, `"AvailabilityZone":"eu-west-1b"`) {
			w.Errorf("planned %s, and sent\n%s", actions, sent)
		}
		for _, text := range first {
			if strings.Contains(sent, text) {
				w.Errorf("the copy has %s:\n%s", text, sent)
			}
		}
	})
}

func seed(w *enginetest.World, typeName, id, read string) {
	r := sandbox.Resource{Type: typeName, Identifier: id, Properties: testenv.Doc(w, read)}
	w.Must(w.Server.Seed(enginetest.Region, r))
}

func TestAnExportedRecordKnowsWhatTheTemplateSaid(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		seed(w, "AWS::EC2::VPC", "vpc-1", "{VpcId: vpc-1, CidrBlock: 10.0.0.0/16, Tags: [{Key: a, Value: b}]}")
		w.Must(exportTo(w, "AWS::EC2::VPC"))
		template := testenv.File(w, w.Args.Location.File)
		untagged, _, _ := strings.Cut(template, "      Tags:")
		w.Apply(untagged, "VPC:update")
		w.Apply(untagged+"      Ipv4IpamPoolId: pool-that-no-read-shows\n", "VPC:none")
	})
}

func TestAnExportedStackHasNoMaskForAValueAndNoDrift(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		const id = "arn:aws:cloudformation:us-east-1:123456789012:stack/web/1"
		seed(w, "AWS::CloudFormation::Stack", id, `{StackId: "`+id+`", StackName: web,
			TemplateBody: {Resources: {T: {Type: "AWS::SNS::Topic"}}}, Parameters: {Pin: "****", Size: "2"}}`)
		w.Must(exportTo(w, "AWS::CloudFormation::Stack"))
		w.WantSaid("Parameters.Pin")
		template := testenv.File(w, w.Args.Location.File)
		if strings.Contains(template, "****") {
			t.Error(template)
		}
		w.Args.Preview, w.Args.Drift = true, true
		w.Apply(template, "WebStack:none")
		w.WantNotSaid("changed outside")
	})
}

func TestExportLeavesOutWhatItCannotRead(t *testing.T) {
	denied, err := sandbox.ParseFault("error,code=AccessDenied,op=get,id=b")
	if err != nil {
		t.Fatal(err)
	}
	enginetest.OnFakeClock(t, sandbox.Options{Faults: []sandbox.Fault{denied}}, func(w *enginetest.World) {
		if err := exportTo(w, "AWS::Logs::LogGroup"); fail.KindOf(err) != fail.NotFound {
			w.Fatalf("an empty export gave %v", err)
		}
		if left, _ := os.ReadDir(w.Dir); len(left) != 1 {
			w.Fatalf("an empty export left %v beside the schemas", left)
		}
		seed(w, "AWS::Logs::LogGroup", "a", "LogGroupName: a")
		seed(w, "AWS::Logs::LogGroup", "b", "LogGroupName: b")
		if err := exportTo(w, "AWS::Logs::LogGroup"); fail.KindOf(err) != fail.Partial {
			w.Fatalf("a partial export gave %v", err)
		}
		w.Apply(testenv.File(w, w.Args.Location.File), "ALogGroup:none")
	})
}

func TestExportAsksCloudFormationAboutAResourceWithNoTags(t *testing.T) {
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		seed(w, "AWS::Logs::LogGroup", "held", "LogGroupName: held")
		seed(w, "AWS::Logs::LogGroup", "namesake", "LogGroupName: namesake")
		stack := cloudFormationAnswers{w.Server.Transport(), `<DescribeStackResourcesResponse>
			<DescribeStackResourcesResult><StackResources>
			<member><StackName>web</StackName><PhysicalResourceId>held</PhysicalResourceId>
				<ResourceType>AWS::Logs::LogGroup</ResourceType></member>
			<member><StackName>web</StackName><PhysicalResourceId>namesake</PhysicalResourceId>
				<ResourceType>AWS::IAM::Role</ResourceType></member>
			</StackResources></DescribeStackResourcesResult></DescribeStackResourcesResponse>`}
		var err error
		w.Cloud, err = cloud.Connect(w.Context(), cloud.Options{Region: enginetest.Region, Transport: stack})
		w.Must(err)
		w.Must(exportTo(w, "AWS::Logs::LogGroup"))
		w.WantSaid("owned by the CloudFormation stack web: AWS::Logs::LogGroup held\n")
		w.WantSaid("exported 1 resource ")
	})
}

// cloudFormationAnswers gives DescribeStackResources an answer that the sandbox never would.
type cloudFormationAnswers struct {
	sandbox http.RoundTripper
	answer  string
}

func (c cloudFormationAnswers) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := c.sandbox.RoundTrip(r)
	toCloudFormation := strings.Contains(r.Header.Get("Authorization"), "/cloudformation/")
	if err == nil && toCloudFormation && reply.StatusCode == http.StatusBadRequest {
		reply.StatusCode = http.StatusOK
		reply.Body = io.NopCloser(strings.NewReader(c.answer))
	}
	return reply, err
}
