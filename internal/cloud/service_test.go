package cloud

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
)

// The expected hosts are those of each service's own SDK client. No call is made.
func TestHostsOfServices(t *testing.T) {
	fips := cloudcontrol.EndpointResolverOptions{UseFIPSEndpoint: aws.FIPSEndpointStateEnabled}
	dualStack := cloudcontrol.EndpointResolverOptions{UseDualStackEndpoint: aws.DualStackEndpointStateEnabled}
	for _, test := range []struct {
		service      service
		region, want string
		options      cloudcontrol.EndpointResolverOptions
	}{
		{service: ec2Service, region: "eu-west-1", want: "ec2.eu-west-1.amazonaws.com"},
		{service: ssmService, region: "cn-north-1", want: "ssm.cn-north-1.amazonaws.com.cn"},
		{ssmService, "us-east-1", "ssm-fips.us-east-1.amazonaws.com", fips},
		{ssmService, "us-gov-east-1", "ssm.us-gov-east-1.amazonaws.com", fips},
		{ssmService, "us-east-1", "ssm.us-east-1.api.aws", dualStack},
		{secretsService, "us-gov-east-1", "secretsmanager-fips.us-gov-east-1.amazonaws.com", fips},
		{secretsService, "us-east-1", "secretsmanager.us-east-1.amazonaws.com", dualStack},
	} {
		api := cloudcontrol.New(cloudcontrol.Options{EndpointOptions: test.options})
		c := &Client{session: &session{}, region: test.region, api: api}
		if got, err := c.endpointOf(t.Context(), test.service); got != "https://"+test.want {
			t.Errorf("got %s, %v; want %s", got, err, test.want)
		}
	}
}

// CloudFormation's own client is linked only here, as the judge of where its calls go.
func TestCloudFormationsHostsAreTheSDKs(t *testing.T) {
	regions := []string{"us-east-1", "eu-west-1", "cn-north-1", "us-gov-west-1", "us-iso-east-1", "eusc-de-east-1"}
	for _, region := range regions {
		for _, mode := range []struct{ fips, dualStack bool }{{}, {fips: true}, {dualStack: true}, {true, true}} {
			params := cloudformation.EndpointParameters{Region: &region, UseFIPS: &mode.fips, UseDualStack: &mode.dualStack}
			want, wantErr := cloudformation.NewDefaultEndpointResolverV2().ResolveEndpoint(t.Context(), params)
			var options cloudcontrol.Options
			if mode.fips {
				options.EndpointOptions.UseFIPSEndpoint = aws.FIPSEndpointStateEnabled
			}
			if mode.dualStack {
				options.EndpointOptions.UseDualStackEndpoint = aws.DualStackEndpointStateEnabled
			}
			c := &Client{session: &session{}, region: region, api: cloudcontrol.New(options)}
			got, err := c.endpointOf(t.Context(), cloudFormationService)
			if (err != nil) != (wantErr != nil) || err == nil && got != want.URI.String() {
				t.Errorf("%s, %+v: got %q, %v; want %q, %v", region, mode, got, err, want.URI.String(), wantErr)
			}
		}
	}
}
