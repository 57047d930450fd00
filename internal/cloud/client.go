// Package cloud sends, pages and polls. It is the only importer of the AWS SDK,
// whose types stop here; documents cross it as JSON text. Every failure it
// returns is an *Error, apart from those that a caller's own hook returned.
package cloud

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// SandboxEndpoint is the Endpoint of a client that was given a Transport.
const SandboxEndpoint = "sandbox"

// Options say where calls go and as whom. An empty field is taken from the
// AWS_* variables and the shared config, as in the AWS CLI.
type Options struct {
	Region, Profile string
	// DefaultRegion, if set, is used when no region is set anywhere.
	DefaultRegion string
	// Endpoint serves Cloud Control and the services that are only read alike.
	Endpoint string
	// RoleARN and TypeVersion go with every resource operation.
	RoleARN, TypeVersion string
	// Account, when set, is the only account in which any call is made.
	Account string
	// CallTimeout, when set, is the most time for one call with all of its retries,
	// and for a read to catch up with a write.
	CallTimeout time.Duration
	// Transport, when set, answers every call, under dummy credentials. The
	// user's config, credentials and endpoints are then ignored; the region is
	// Region, AWS_REGION, AWS_DEFAULT_REGION or us-east-1.
	Transport http.RoundTripper
	// NoJitter leaves the random part out of the pause before a retry, so that a run can be replayed exactly.
	NoJitter bool
	// Debug gets a line for each attempt at a call, from any goroutine. A line
	// holds no document, but may quote the service's error message.
	Debug func(line string)
	// HintFlags are added to the commands that hints suggest.
	HintFlags []string
	// MFACode asks for the code of a profile with mfa_serial.
	MFACode func() (string, error)
}

// Client calls the services in one region. It is safe for concurrent use.
type Client struct {
	*session
	region  string
	api     *cloudcontrol.Client
	limiter *limiter
	// registryDown says why DescribeType is not worth calling again.
	registryDown atomic.Pointer[Error]
}

// session is what the clients of all regions share.
type session struct {
	skew atomic.Int64 // the service's clock, less ours

	opts  Options
	cfg   aws.Config
	creds *credentialSource

	regionsMu sync.Mutex
	regions   map[string]*Client

	identityMu  sync.Mutex
	identity    *Identity
	identityErr *Error
}

// Connect reads the configuration. It calls no service, and credentials are
// first looked for when a call needs them.
func Connect(ctx context.Context, opts Options) (*Client, error) {
	if err := opts.check(); err != nil {
		return nil, err
	}
	cfg, err := loadConfig(ctx, opts)
	if err != nil {
		return nil, err
	}
	s := &session{opts: opts, regions: map[string]*Client{}}
	s.creds = newCredentialSource(&cfg, opts.Profile)
	cfg.Region = cmp.Or(cfg.Region, opts.DefaultRegion)
	if cfg.Region == "" {
		return nil, s.creds.noRegion(ctx)
	}
	if err := CheckRegion(cfg.Region); err != nil {
		return nil, err
	}
	if opts.Transport == nil {
		cfg.HTTPClient = withConnectionPool(cfg.HTTPClient)
	}
	// Retries are made by Client.retry, so the SDK's own, and its quota, are off.
	cfg.Retryer = func() aws.Retryer { return aws.NopRetryer{} }
	cfg.HTTPClient = clockWatcher{cfg.HTTPClient, &s.skew}
	s.cfg = cfg
	return s.InRegion(cfg.Region), nil
}

func (o Options) check() error {
	if o.Endpoint != "" && o.Transport == nil {
		u, err := url.Parse(o.Endpoint)
		isHTTP := err == nil && (u.Scheme == "http" || u.Scheme == "https")
		if !isHTTP || u.Host == "" {
			return invalid("the endpoint %q is not an http or https URL", o.Endpoint)
		}
	}
	twelveDigits := len(o.Account) == 12 && strings.Trim(o.Account, "0123456789") == ""
	if o.Account != "" && !twelveDigits {
		return invalid("the account %q is not twelve digits", o.Account)
	}
	return nil
}

// CheckRegion refuses a name that cannot be a region's.
func CheckRegion(name string) error {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789-"
	if name == "" || len(name) > 63 || strings.Trim(strings.ToLower(name), alphabet) != "" {
		return invalid("%q is not a region name such as us-east-1", name)
	}
	return nil
}

// InRegion returns the one client for a region, with the same credentials.
func (s *session) InRegion(region string) *Client {
	s.regionsMu.Lock()
	defer s.regionsMu.Unlock()
	if c, ok := s.regions[region]; ok {
		return c
	}
	c := &Client{session: s, region: region, limiter: newLimiter()}
	c.api = cloudcontrol.NewFromConfig(c.sdkConfig(), func(o *cloudcontrol.Options) {
		s.overrideEndpoint(&o.BaseEndpoint)
	})
	s.regions[region] = c
	return c
}

func (c *Client) sts() *sts.Client {
	return sts.NewFromConfig(c.sdkConfig(), func(o *sts.Options) { c.overrideEndpoint(&o.BaseEndpoint) })
}

func (c *Client) sdkConfig() aws.Config {
	cfg := c.cfg
	cfg.Region = c.region
	cfg.RetryMaxAttempts = 0 // Client.retry applies it
	return cfg
}

// overrideEndpoint lets Options.Endpoint win over the service-specific variables.
func (s *session) overrideEndpoint(endpoint **string) {
	if s.opts.Endpoint != "" && s.opts.Transport == nil {
		*endpoint = aws.String(s.opts.Endpoint)
	}
}

// Region is where this client's calls go.
func (c *Client) Region() string { return c.region }

// OnlyAccount is Options.Account.
func (c *Client) OnlyAccount() string { return c.opts.Account }

// Endpoint is the URL that Cloud Control calls go to, however it was set. It is
// "" for AWS itself and SandboxEndpoint for a Transport.
func (c *Client) Endpoint() string { return c.endpointName(c.api.Options().BaseEndpoint) }

// SchemaEndpoint is like Endpoint, for DescribeType. It keys the schema cache.
func (c *Client) SchemaEndpoint() string {
	base := c.configuredEndpoint(context.Background(), cloudFormationService)
	c.overrideEndpoint(&base)
	return c.endpointName(base)
}

func (c *Client) endpointName(base *string) string {
	if c.opts.Transport != nil {
		return SandboxEndpoint
	}
	return strings.TrimRight(aws.ToString(base), "/")
}

// optional is nil for the empty string, which the service would refuse.
func optional(s string) *string {
	if s == "" {
		return nil
	}
	return &s
}
