package cloud

import (
	"context"
	"net/url"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"ccctl/internal/fail"
)

// Parameter is an SSM parameter.
type Parameter struct {
	// Type is String, StringList or SecureString.
	Type, Value string
	Version     int
}

// IsSecure reports whether the value is kept encrypted.
func (p Parameter) IsSecure() bool { return p.Type == "SecureString" }

// ParameterQuery names an SSM parameter.
type ParameterQuery struct {
	// Name is a name or an ARN, and may end in :VERSION.
	Name string
	// Decrypt asks for a secure parameter's value in the clear.
	Decrypt bool `json:"WithDecryption"`
}

// Parameter reads an SSM parameter. One that does not exist, or lacks the version, has the kind NotFound.
func (c *Client) Parameter(ctx context.Context, query ParameterQuery) (Parameter, error) {
	spec := callSpec{name: "GetParameter", verb: "read the SSM parameter", subject: query.Name, policy: readPolicy}
	var out struct{ Parameter Parameter }
	e := c.callJSON(ctx, spec, ssmService, query, &out)
	if e == nil && out.Parameter.Type == "" {
		e = &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer holds no parameter"}
	}
	if e != nil && (e.Code == "ParameterNotFound" || e.Code == "ParameterVersionNotFound") {
		e.Kind = fail.NotFound
	}
	return out.Parameter, lookupError(e, "ssm:GetParameter")
}

// SecretQuery names a version of a secret. With neither Stage nor Version it is the current one.
type SecretQuery struct {
	// ID is a name or an ARN.
	ID      string `json:"SecretId"`
	Stage   string `json:"VersionStage,omitempty"`
	Version string `json:"VersionId,omitempty"`
}

// Secret is one version of a secret.
type Secret struct {
	Text    string `json:"SecretString"`
	Version string `json:"VersionId"`
}

// Secret reads a secret in Secrets Manager, in the region of its ARN if it is named by one.
func (c *Client) Secret(ctx context.Context, query SecretQuery) (Secret, error) {
	if parts := strings.Split(query.ID, ":"); len(parts) > 3 && parts[0] == "arn" && CheckRegion(parts[3]) == nil {
		c = c.InRegion(parts[3])
	}
	spec := callSpec{name: "GetSecretValue", verb: "read the secret", subject: query.ID, policy: readPolicy}
	var out Secret
	e := c.callJSON(ctx, spec, secretsService, query, &out)
	if e == nil && out.Text == "" {
		e = &Error{Kind: fail.Failed, Action: spec.action(), Message: "it has no SecretString"}
	}
	return out, lookupError(e, "secretsmanager:GetSecretValue")
}

// Zones lists the region's availability zones as Fn::GetAZs does: in alphabetical
// order, and only those with a default subnet unless none has one.
func (c *Client) Zones(ctx context.Context) ([]string, error) {
	spec := callSpec{
		name: "DescribeAvailabilityZones", verb: "list the zones of", subject: c.region, policy: readPolicy,
	}
	var zones struct {
		Names []string `xml:"availabilityZoneInfo>item>zoneName"`
	}
	e := c.callEC2(ctx, spec, ec2Filter("zone-type", "availability-zone"), &zones)
	if e == nil && len(zones.Names) == 0 {
		e = &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer holds no zone"}
	}
	if e != nil {
		return nil, lookupError(e, "ec2:DescribeAvailabilityZones")
	}
	spec.name = "DescribeSubnets"
	var subnets struct {
		Zones []string `xml:"subnetSet>item>availabilityZone"`
	}
	if e := c.callEC2(ctx, spec, ec2Filter("default-for-az", "true"), &subnets); e != nil {
		return nil, lookupError(e, "ec2:DescribeSubnets")
	}
	slices.Sort(zones.Names)
	withDefault := slices.DeleteFunc(slices.Clone(zones.Names), func(zone string) bool {
		return !slices.Contains(subnets.Zones, zone)
	})
	if len(withDefault) == 0 {
		return zones.Names, nil
	}
	return withDefault, nil
}

func ec2Filter(name, value string) url.Values {
	return url.Values{"Filter.1.Name": {name}, "Filter.1.Value.1": {value}}
}

// Exports returns the values that the region's CloudFormation stacks export, by name.
func (c *Client) Exports(ctx context.Context) (map[string]string, error) {
	spec := callSpec{name: "ListExports", verb: "list CloudFormation's exports", policy: readPolicy}
	type export struct{ Name, Value string }
	nameOf := func(e export) string { return e.Name }
	pages := paginate(spec, nameOf, func(token *string) ([]export, *string, *Error) {
		var out struct {
			Exports   []export `xml:"ListExportsResult>Exports>member"`
			NextToken *string  `xml:"ListExportsResult>NextToken"`
		}
		if e := c.callCloudFormation(ctx, spec, url.Values{"NextToken": {aws.ToString(token)}}, &out); e != nil {
			return nil, nil, withPermissionHint(e, "cloudformation:ListExports")
		}
		return out.Exports, out.NextToken, nil
	})
	exports := map[string]string{}
	for page, err := range pages {
		if err != nil {
			return nil, err
		}
		for _, export := range page {
			exports[export.Name] = export.Value
		}
	}
	return exports, nil
}

// StackOutputs returns the outputs of a CloudFormation stack, by name. It reads them as
// roleARN, unless that is empty. A stack that does not exist has the kind NotFound.
func (c *Client) StackOutputs(ctx context.Context, stack, roleARN string) (map[string]string, error) {
	if stack == "" { // which would describe them all
		return nil, invalid("the name of the stack is empty")
	}
	role, e := c.assumeRole(ctx, roleARN)
	if e != nil {
		return nil, lookupError(e, "sts:AssumeRole")
	}
	spec := callSpec{name: "DescribeStacks", verb: "read the stack", subject: stack, policy: readPolicy}
	var out struct {
		Stacks []struct {
			StackStatus string
			Outputs     []struct{ OutputKey, OutputValue string } `xml:"Outputs>member"`
		} `xml:"DescribeStacksResult>Stacks>member"`
	}
	call := cloudFormationCall(spec, url.Values{"StackName": {stack}}, &out)
	call.credentials = role
	if e := c.callSigned(ctx, spec, call); e != nil {
		if e.Code == "ValidationError" && strings.Contains(e.Message, "does not exist") {
			e.Kind = fail.NotFound
		}
		return nil, lookupError(e, "cloudformation:DescribeStacks")
	}
	if len(out.Stacks) == 0 || out.Stacks[0].StackStatus == "DELETE_COMPLETE" {
		return nil, &Error{Kind: fail.NotFound, Action: spec.action(), Message: "it does not exist"}
	}
	outputs := map[string]string{}
	for _, output := range out.Stacks[0].Outputs {
		outputs[output.OutputKey] = output.OutputValue
	}
	return outputs, nil
}

// assumeRole gives nil, which stands for the client's own credentials, if roleARN is empty.
func (c *Client) assumeRole(ctx context.Context, roleARN string) (aws.CredentialsProvider, *Error) {
	if roleARN == "" {
		return nil, nil
	}
	spec := callSpec{name: "AssumeRole", verb: "assume the role", subject: roleARN, policy: readPolicy}
	in := &sts.AssumeRoleInput{RoleArn: &roleARN, RoleSessionName: aws.String("ccctl")}
	out, e := invoke(ctx, c, spec, c.sts().AssumeRole, in)
	if e != nil {
		return nil, e
	}
	role := out.Credentials
	if role == nil {
		return nil, &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer holds no credentials"}
	}
	return credentials.NewStaticCredentialsProvider(
		aws.ToString(role.AccessKeyId), aws.ToString(role.SecretAccessKey), aws.ToString(role.SessionToken)), nil
}

func lookupError(e *Error, permission string) error { return orNil(withPermissionHint(e, permission)) }

// withPermissionHint replaces the usual hint of a denial, which is about resource types.
func withPermissionHint(e *Error, permission string) *Error {
	if e != nil && e.Code == "UnauthorizedOperation" { // EC2's AccessDenied
		e.Kind = fail.Denied
	}
	if e != nil && (e.Code == "AccessDenied" || e.Code == "UnauthorizedOperation") {
		e.Hint = "allow " + permission + "; to see all that a template needs, run: ccctl policy -f FILE"
	}
	return e
}
