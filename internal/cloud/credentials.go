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
	instanceRoleDeadline = 3 * time.Second
	signInDeadline       = 2 * time.Minute // long enough to type an MFA code
	orSandbox            = ", or add --sandbox to try ccctl without an account"
)

// credentialSource looks for credentials ahead of a call, so that their absence
// is told apart from a failure of the call and is found out only once.
type credentialSource struct {
	provider aws.CredentialsProvider
	profile  string
	// lastResort is set when nothing is configured, which leaves the instance role.
	lastResort bool

	mu     sync.Mutex
	worked bool
	absent *Error
}

func newCredentialSource(cfg *aws.Config, profile string) *credentialSource {
	s := &credentialSource{profile: cmp.Or(profile, os.Getenv("AWS_PROFILE"))}
	if aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)) {
		// Off EC2 the SDK would spend seconds on retries; the AWS CLI tries once.
		once := imds.NewFromConfig(*cfg, func(o *imds.Options) { o.Retryer = aws.NopRetryer{} })
		cfg.Credentials = aws.NewCredentialsCache(ec2rolecreds.New(func(o *ec2rolecreds.Options) { o.Client = once }))
		s.lastResort = true
	}
	s.provider = cfg.Credentials
	return s
}

func (s *credentialSource) check(ctx context.Context) *Error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.absent != nil {
		return s.absent.clone()
	}
	deadline := signInDeadline
	if s.lastResort {
		deadline = instanceRoleDeadline
	}
	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	_, err := s.provider.Retrieve(limited)
	switch {
	case err == nil:
		s.worked = true
		return nil
	case ctx.Err() != nil:
		return stopped(ctx)
	}
	e := s.explain(err)
	if !s.worked {
		s.absent = e.clone()
	}
	return e
}

// renew drops cached credentials that the service says have expired.
func (s *credentialSource) renew() {
	if cache, ok := s.provider.(*aws.CredentialsCache); ok {
		cache.Invalidate()
	}
}

func (s *credentialSource) explain(err error) *Error {
	e := &Error{Kind: fail.Denied, Code: CodeNoCredentials, cause: err}
	_, badToken := errors.AsType[*ssocreds.InvalidTokenError](err)
	_, refused := errors.AsType[*ssotypes.UnauthorizedException](err)
	switch {
	case s.lastResort && !s.worked:
		e.Message = "no AWS credentials found"
		e.Hint = "set AWS_PROFILE or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY" + orSandbox
	case badToken || refused || strings.Contains(err.Error(), "SSO token"): // an sso-session's errors have no type
		e.Message = "the SSO login has expired or was never made"
		e.Hint = "run: aws sso login"
		if s.profile != "" {
			e.Hint += " --profile " + s.profile
		}
	default:
		e.Message = "cannot get AWS credentials: " + strings.TrimPrefix(err.Error(), "failed to refresh cached credentials, ")
		e.Hint = "check the profile's settings" + orSandbox
	}
	return e
}

// noRegion names missing credentials too, so that a newcomer hears of both at once.
func (s *credentialSource) noRegion(ctx context.Context) *Error {
	if s.lastResort {
		if e := s.check(ctx); e != nil && e.Code == CodeNoCredentials {
			e.Message = "no AWS credentials or region found"
			e.Hint = "set AWS_PROFILE (or AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY) and AWS_REGION" + orSandbox
			return e
		}
	}
	return &Error{Kind: fail.Invalid, Code: CodeNoRegion, Message: "no AWS region is set", Hint: "give --region or set AWS_REGION" + orSandbox}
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
