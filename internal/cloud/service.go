package cloud

import (
	"context"
	"os"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
)

// service describes an AWS service of which ccctl needs a call or two. Its SDK client is left
// out, as EC2's would double the binary, and the others build all their shapes at start-up.
type service struct {
	id     string // as in AWS_ENDPOINT_URL_ID and the shared config's services section
	name   string // in its host name and in a signature
	target string // the prefix of X-Amz-Target, in the JSON protocol
	// fipsInGovCloud means that its ordinary GovCloud host is its FIPS one too.
	fipsInGovCloud bool
	// dualStack means that its ordinary hosts answer on IPv6 too.
	dualStack bool
}

var (
	ec2Service            = service{id: "EC2", name: "ec2", fipsInGovCloud: true}
	cloudFormationService = service{id: "CloudFormation", name: "cloudformation", fipsInGovCloud: true}
	ssmService            = service{id: "SSM", name: "ssm", target: "AmazonSSM", fipsInGovCloud: true}
	secretsService        = service{id: "Secrets Manager", name: "secretsmanager", target: "secretsmanager", dualStack: true}
)

// endpointOf is the service's URL, with no slash at the end.
func (c *Client) endpointOf(ctx context.Context, s service) (string, error) {
	base := c.configuredEndpoint(ctx, s)
	c.overrideEndpoint(&base)
	if base != nil {
		return strings.TrimRight(*base, "/"), nil
	}
	// Cloud Control's rules know each partition's domain, and its hosts differ only in their first word.
	options := c.api.Options().EndpointOptions
	fips := options.UseFIPSEndpoint == aws.FIPSEndpointStateEnabled
	dualStack := options.UseDualStackEndpoint == aws.DualStackEndpointStateEnabled && !s.dualStack
	if s.fipsInGovCloud && strings.HasPrefix(c.region, "us-gov-") && !dualStack {
		fips = false
	}
	params := cloudcontrol.EndpointParameters{Region: &c.region, UseFIPS: &fips, UseDualStack: &dualStack}
	endpoint, err := cloudcontrol.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, params)
	if err != nil {
		return "", err
	}
	return strings.Replace(endpoint.URI.String(), "cloudcontrolapi", s.name, 1), nil
}

// endpointSource is the environment or the shared config.
type endpointSource interface {
	GetIgnoreConfiguredEndpoints(context.Context) (ignore, found bool, err error)
	GetServiceBaseEndpoint(ctx context.Context, serviceID string) (endpoint string, found bool, err error)
}

// configuredEndpoint follows the SDK's order: the service's variable, AWS_ENDPOINT_URL,
// the profile's entry for the service, and the profile's endpoint_url.
func (c *Client) configuredEndpoint(ctx context.Context, s service) *string {
	ignoreSettled := false
	for _, source := range c.cfg.ConfigSources {
		source, ok := source.(endpointSource)
		if !ok {
			continue
		}
		ignore, found, _ := source.GetIgnoreConfiguredEndpoints(ctx) // neither source can fail
		if ignore && !ignoreSettled {
			break
		}
		ignoreSettled = ignoreSettled || found
		if endpoint, found, _ := source.GetServiceBaseEndpoint(ctx, s.id); found {
			return &endpoint
		}
		if os.Getenv("AWS_ENDPOINT_URL") != "" { // the environment comes first, and has had its turn
			break
		}
	}
	return c.cfg.BaseEndpoint
}
