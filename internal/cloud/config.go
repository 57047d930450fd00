package cloud

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"os"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sso"
	"github.com/aws/aws-sdk-go-v2/service/ssooidc"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go/logging"
)

const (
	sandboxRegion = "us-east-1"
	sandboxURL    = "http://sandbox.invalid"
	idleConns     = 128 // the SDK keeps 10, so parallel reads would keep reconnecting
)

// ConfiguredRegion is the region that Connect would use, or "" when none is set.
// Unlike Connect, it never looks for credentials.
func ConfiguredRegion(ctx context.Context, opts Options) (string, error) {
	cfg, err := loadConfig(ctx, opts)
	if err != nil || cfg.Region == "" {
		return "", err
	}
	return cfg.Region, CheckRegion(cfg.Region)
}

func loadConfig(ctx context.Context, opts Options) (aws.Config, error) {
	if opts.Transport != nil {
		region := cmp.Or(opts.Region, os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION"), sandboxRegion)
		return aws.Config{
			Region:       region,
			Credentials:  credentials.NewStaticCredentialsProvider("sandbox", "sandbox", ""),
			BaseEndpoint: aws.String(sandboxURL),
			HTTPClient:   &http.Client{Transport: opts.Transport},
		}, nil
	}
	// The SDK builds the clients that sign in before it reads AWS_ENDPOINT_URL, so
	// they would go to AWS, where the AWS CLI's do not. Loading again tells them.
	cfg, err := loadShared(ctx, opts, nil)
	static := aws.IsCredentialsProvider(cfg.Credentials, credentials.StaticCredentialsProvider{})
	if err == nil && cfg.BaseEndpoint != nil && !static {
		cfg, err = loadShared(ctx, opts, cfg.BaseEndpoint)
	}
	if err != nil {
		return cfg, configError(err)
	}
	return cfg, nil
}

// loadShared reads the environment and the shared files. Signing in goes to
// endpoint, if there is one and the service has none of its own.
func loadShared(ctx context.Context, opts Options, endpoint *string) (aws.Config, error) {
	redirect := func(base **string) { *base = cmp.Or(*base, endpoint) }
	redirected := func(client *sts.Client) *sts.Client {
		return sts.New(client.Options(), func(o *sts.Options) { redirect(&o.BaseEndpoint) })
	}
	return config.LoadDefaultConfig(ctx,
		config.WithLogger(logging.Nop{}), // the SDK would write its own warnings to standard error
		config.WithRegion(opts.Region),
		config.WithSharedConfigProfile(opts.Profile),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			// An hour, as in the AWS CLI; the SDK would ask for MFA every 15 minutes.
			o.Duration = cmp.Or(o.Duration, time.Hour)
			o.TokenProvider = opts.MFACode
			if o.TokenProvider == nil {
				o.TokenProvider = noMFACode
			}
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = redirected(client)
			}
		}),
		config.WithWebIdentityRoleCredentialOptions(func(o *stscreds.WebIdentityRoleOptions) {
			if client, ok := o.Client.(*sts.Client); ok {
				o.Client = redirected(client)
			}
		}),
		config.WithSSOProviderOptions(func(o *ssocreds.Options) {
			if client, ok := o.Client.(*sso.Client); ok {
				o.Client = sso.New(client.Options(), func(o *sso.Options) { redirect(&o.BaseEndpoint) })
			}
		}),
		config.WithSSOTokenProviderOptions(func(o *ssocreds.SSOTokenProviderOptions) {
			if client, ok := o.Client.(*ssooidc.Client); ok {
				o.Client = ssooidc.New(client.Options(), func(o *ssooidc.Options) { redirect(&o.BaseEndpoint) })
			}
		}),
	)
}

func noMFACode() (string, error) {
	return "", errors.New("the profile needs an MFA code, and there is no terminal to ask on")
}

func withConnectionPool(client aws.HTTPClient) aws.HTTPClient {
	buildable, ok := client.(*awshttp.BuildableClient)
	if !ok {
		buildable = awshttp.NewBuildableClient()
	}
	return buildable.WithTransportOptions(func(t *http.Transport) {
		t.MaxIdleConns, t.MaxIdleConnsPerHost = idleConns, idleConns
	})
}
