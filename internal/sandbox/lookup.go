package sandbox

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"ccctl/internal/document"
)

// The operations of other services that the sandbox answers from its own resources.
const (
	OpParameter  = "GetParameter"
	OpSecret     = "GetSecretValue"
	OpZones      = "DescribeAvailabilityZones"
	OpRegions    = "DescribeRegions"
	OpSubnets    = "DescribeSubnets"
	OpExports    = "ListExports"
	OpStacks     = "DescribeStacks"
	OpEvents     = "DescribeStackEvents"
	OpOwner      = "DescribeStackResources"
	OpAssumeRole = "AssumeRole"
)

// The services of those operations. One that speaks JSON is named as in X-Amz-Target.
const (
	ssmService            = "AmazonSSM"
	secretsService        = "secretsmanager"
	ec2Service            = "ec2"
	cloudFormationService = "cloudformation"
	stsService            = "sts"
)

const stackType = "AWS::CloudFormation::Stack"

// lookup is how one of those operations is served.
type lookup struct {
	service string
	// answer returns a struct, which is encoded as the service's protocol requires.
	answer func(*state, *Call) (any, error)
}

func (l lookup) usesQuery() bool { return l.service != ssmService && l.service != secretsService }

func lookups() map[string]lookup {
	return map[string]lookup{
		OpParameter:  {ssmService, getParameter},
		OpSecret:     {secretsService, getSecretValue},
		OpZones:      {ec2Service, describeZones},
		OpRegions:    {service: ec2Service}, // answered outside any one region's transaction
		OpSubnets:    {ec2Service, describeSubnets},
		OpExports:    {cloudFormationService, listExports},
		OpStacks:     {cloudFormationService, describeStacks},
		OpEvents:     {cloudFormationService, describeStackEvents},
		OpOwner:      {cloudFormationService, describeStackResources},
		OpAssumeRole: {stsService, assumeRole},
	}
}

func lookupOperations() []string { return slices.Sorted(maps.Keys(lookups())) }

func (s *Server) answerLookup(c *Call) (result any, err error) {
	err = s.transact(c.Region, func(st *state) (err error) {
		result, err = c.lookup.answer(st, c)
		return err
	})
	return result, err
}

// decodeBody reads the input of a look-up in the JSON protocol.
func (c *Call) decodeBody(into any) error {
	if err := json.Unmarshal(c.body, into); err != nil {
		return exception("SerializationException", "The request body is not the JSON of a %s request", c.Operation)
	}
	return nil
}

func describeZones(_ *state, c *Call) (any, error) {
	type zone struct {
		Name   string `xml:"zoneName"`
		State  string `xml:"zoneState"`
		Type   string `xml:"zoneType"`
		Region string `xml:"regionName"`
	}
	var out struct {
		Zones []zone `xml:"availabilityZoneInfo>item"`
	}
	for _, letter := range "abcdef" {
		out.Zones = append(out.Zones, zone{c.Region + string(letter), "available", "availability-zone", c.Region})
	}
	return out, nil
}

// describeSubnets serves only the question that Fn::GetAZs asks. The sandbox has no default VPC.
func describeSubnets(_ *state, c *Call) (any, error) {
	if c.form.Get("Filter.1.Name") != "default-for-az" || c.form.Get("Filter.1.Value.1") != "true" {
		return nil, exception("InvalidParameterValue", "The sandbox describes only default subnets")
	}
	return struct {
		Subnets struct{} `xml:"subnetSet"`
	}{}, nil
}

type stackOutput struct {
	OutputKey, OutputValue string
	ExportName             string `xml:",omitempty"`
}

func outputsOf(stack *document.Node) []stackOutput {
	var outputs []stackOutput
	for _, n := range stack.Get("Outputs").Elements() {
		outputs = append(outputs, stackOutput{
			n.Get("OutputKey").Scalar(), n.Get("OutputValue").Scalar(), n.Get("ExportName").Scalar(),
		})
	}
	return outputs
}

func listExports(st *state, _ *Call) (any, error) {
	type export struct {
		Stack       string `xml:"ExportingStackId"`
		Name, Value string
	}
	var out struct {
		Exports []export `xml:"Exports>member"`
	}
	st.eachResource(stackType, "", func(id string, r *storedResource) bool {
		for _, output := range outputsOf(r.Properties) {
			if output.ExportName != "" {
				out.Exports = append(out.Exports, export{id, output.ExportName, output.OutputValue})
			}
		}
		return true
	})
	return out, nil
}

func describeStacks(st *state, c *Call) (any, error) {
	type stack struct {
		ID                     string `xml:"StackId"`
		StackName, StackStatus string
		Outputs                []stackOutput `xml:"Outputs>member"`
	}
	var out struct {
		Stacks []stack `xml:"Stacks>member"`
	}
	wanted := c.form.Get("StackName")
	st.eachResource(stackType, "", func(id string, r *storedResource) bool {
		name := r.Properties.Get("StackName").Scalar()
		if wanted == "" || wanted == name || wanted == id {
			status := cmp.Or(r.Properties.Get("StackStatus").Scalar(), createComplete)
			out.Stacks = append(out.Stacks, stack{id, name, status, outputsOf(r.Properties)})
		}
		return true
	})
	if wanted != "" && len(out.Stacks) == 0 {
		return nil, exception("ValidationError", "Stack with id %s does not exist", wanted)
	}
	return out, nil
}

// assumeRole grants any role, as the sandbox has one account and no IAM.
func assumeRole(st *state, _ *Call) (any, error) {
	type credentials struct {
		ID                            string `xml:"AccessKeyId"`
		SecretAccessKey, SessionToken string
		Expiration                    time.Time
	}
	return struct{ Credentials credentials }{credentials{"sandbox", "sandbox", "sandbox", st.now.Add(time.Hour)}}, nil
}
