package cloud

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/feature/ec2/imds"
	ssotypes "github.com/aws/aws-sdk-go-v2/service/sso/types"
)

const (
	instanceRoleTimeout = 3 * time.Second
	signInTimeout       = 2 * time.Minute // long enough to type an MFA code
	orSandbox           = ", or add --sandbox to try ccctl without an account"
)

// credentialSource looks for credentials ahead of a call, so that their absence
// is told apart from a failure of the call and is found out only once.
type credentialSource struct {
	provider aws.CredentialsProvider
	profile  string
	// instanceRoleOnly is set when nothing is configured, which leaves the instance role.
	instanceRoleOnly bool

	mu        sync.Mutex
	retrieved bool   // credentials have been retrieved at least once
	firstErr  *Error // why the first retrieval failed, if it did
}

func newCredentialSource(cfg *aws.Config, profile string) *credentialSource {
	s := &credentialSource{profile: cmp.Or(profile, os.Getenv("AWS_PROFILE"))}
	if aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)) {
		// Off EC2 the SDK would spend seconds on retries; the AWS CLI tries once.
		noRetries := imds.NewFromConfig(*cfg, func(o *imds.Options) { o.Retryer = aws.NopRetryer{} })
		role := ec2rolecreds.New(func(o *ec2rolecreds.Options) { o.Client = noRetries })
		cfg.Credentials = aws.NewCredentialsCache(role)
		s.instanceRoleOnly = true
	}
	s.provider = cfg.Credentials
	return s
}

func (s *credentialSource) check(ctx context.Context) *Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.firstErr != nil {
		return s.firstErr.clone()
	}
	timeout := signInTimeout
	if s.instanceRoleOnly {
		timeout = instanceRoleTimeout
	}
	retrieveCtx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	_, err := s.provider.Retrieve(retrieveCtx)
	switch {
	case err == nil:
		s.retrieved = true
		return nil
	case ctx.Err() != nil:
		return contextError(ctx)
	}
	e := s.describeFailure(err)
	if !s.retrieved {
		s.firstErr = e.clone()
	}
	return e
}

// renew drops cached credentials that the service says have expired.
func (s *credentialSource) renew() {
	if cache, ok := s.provider.(*aws.CredentialsCache); ok {
		cache.Invalidate()
	}
}

func (s *credentialSource) describeFailure(err error) *Error {
	e := &Error{Kind: fail.Denied, Code: CodeNoCredentials, cause: err}
	_, badToken := errors.AsType[*ssocreds.InvalidTokenError](err)
	_, unauthorized := errors.AsType[*ssotypes.UnauthorizedException](err)
	switch {
	case s.instanceRoleOnly && !s.retrieved:
		e.Message = "no AWS credentials found"
		e.Hint = "set AWS_PROFILE or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" + orSandbox
	case badToken || unauthorized || strings.Contains(err.Error(), "SSO token"): // an sso-session's errors have no type
		e.Message = "the SSO login has expired or was never made"
		e.Hint = "run: " + ssoLogin(s.profile)
	default:
		reason := strings.TrimPrefix(err.Error(), "failed to refresh cached credentials, ")
		e.Message = "cannot get AWS credentials: " + reason
		e.Hint = "check the profile's settings" + orSandbox
	}
	return e
}

// noRegion names missing credentials too, so that a newcomer hears of both at once.
func (s *credentialSource) noRegion(ctx context.Context) *Error {
	if s.instanceRoleOnly {
		if e := s.check(ctx); e != nil && e.Code == CodeNoCredentials {
			e.Message = "no AWS credentials or region found"
			e.Hint = "set AWS_PROFILE (or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY) and AWS_REGION" + orSandbox
			return e
		}
	}
	return &Error{
		Kind:    fail.Invalid,
		Code:    CodeNoRegion,
		Message: "no AWS region is set",
		Hint:    "give --region or set AWS_REGION" + orSandbox,
	}
}

func configError(err error) *Error {
	e := &Error{Kind: fail.Denied, Code: CodeNoCredentials, cause: err}
	if missing, ok := errors.AsType[config.SharedConfigProfileNotExistError](err); ok {
		e.Message = fmt.Sprintf("the AWS profile %q does not exist", missing.Profile)
		e.Hint = "see the profiles with: aws configure list-profiles" + orSandbox
		return e
	}
	e.Message = "cannot load the AWS configuration: " + err.Error()
	e.Hint = "check the shared config and the AWS_* variables" + orSandbox
	return e
}
