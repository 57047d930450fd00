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
	// Signing in is set up during the load, so what the load finds out takes another.
	cfg, err := loadShared(ctx, opts, signIn{})
	static := aws.IsCredentialsProvider(cfg.Credentials, credentials.StaticCredentialsProvider{})
	found := signIn{endpoint: cfg.BaseEndpoint, durations: roleDurations(cfg)}
	if err == nil && !static && (found.endpoint != nil || len(found.durations) > 0) {
		cfg, err = loadShared(ctx, opts, found)
	}
	if err != nil {
		return cfg, configError(err)
	}
	return cfg, nil
}

// signIn holds the settings that the AWS CLI signs in with, and the SDK would not.
type signIn struct {
	// endpoint is AWS_ENDPOINT_URL, which the SDK reads only after it has built the clients that sign in.
	endpoint *string
	// durations holds duration_seconds by role. The SDK drops any under 16 minutes.
	durations map[string]time.Duration
}

func roleDurations(cfg aws.Config) map[string]time.Duration {
	durations := map[string]time.Duration{}
	for _, source := range cfg.ConfigSources {
		shared, ok := source.(config.SharedConfig)
		if !ok {
			continue
		}
		for profile := &shared; profile != nil; profile = profile.Source {
			if profile.RoleDurationSeconds != nil {
				durations[profile.RoleARN] = *profile.RoleDurationSeconds
			}
		}
	}
	return durations
}

// loadShared reads the environment and the shared files.
func loadShared(ctx context.Context, opts Options, settings signIn) (aws.Config, error) {
	redirect := func(base **string) { *base = cmp.Or(*base, settings.endpoint) }
	redirected := func(client *sts.Client) *sts.Client {
		return sts.New(client.Options(), func(o *sts.Options) { redirect(&o.BaseEndpoint) })
	}
	return config.LoadDefaultConfig(ctx,
		config.WithLogger(logging.Nop{}), // the SDK would write its own warnings to standard error
		config.WithRegion(opts.Region),
		config.WithSharedConfigProfile(opts.Profile),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) {
			// An hour by default, as in the AWS CLI; the SDK would ask for MFA every 15 minutes.
			o.Duration = cmp.Or(o.Duration, settings.durations[o.RoleARN], time.Hour)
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
	return "", errors.New("cannot ask for the profile's MFA code: not a terminal")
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
