package cloud

import (
	"context"
	"strings"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sts"
)

// Identity is who the calls are made as.
type Identity struct {
	Account, Partition, ARN string
}

// Identity asks STS once and remembers the answer, or the failure. It gives up
// quickly, so a caller that can do without should go on unless IsFatal says
// otherwise, as it does of any account but the expected one.
func (c *Client) Identity(ctx context.Context) (Identity, error) {
	if e := c.checkAccount(ctx); e != nil {
		return Identity{}, e
	}
	id, e := c.cachedIdentity(ctx)
	return id, orNil(e)
}

func (c *Client) cachedIdentity(ctx context.Context) (Identity, *Error) {
	c.identityMu.Lock()
	defer c.identityMu.Unlock()
	if c.identity != nil {
		return *c.identity, nil
	}
	if c.identityErr != nil {
		return Identity{}, c.identityErr.clone()
	}
	id, e := c.fetchIdentity(ctx)
	switch {
	case e == nil:
		c.identity = &id
	case ctx.Err() == nil:
		c.identityErr = e.clone()
	}
	return id, e
}

func (c *Client) fetchIdentity(ctx context.Context) (Identity, *Error) {
	spec := callSpec{name: "GetCallerIdentity", verb: "find the account", policy: optionalPolicy}
	if c.opts.Account != "" {
		spec.verb = "check --account"
		spec.policy = statusPolicy
	}
	api := c.sts()
	var out *sts.GetCallerIdentityOutput
	e := c.retry(ctx, spec, func(ctx context.Context) (err error) {
		out, err = api.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
		return err
	})
	if e != nil {
		if e.Kind == fail.NotFound { // an endpoint without STS says nothing about a resource
			e.Kind = fail.Failed
		}
		return Identity{}, e
	}
	id := Identity{Account: aws.ToString(out.Account), Partition: "aws", ARN: aws.ToString(out.Arn)}
	if id.Account == "" {
		return Identity{}, &Error{Kind: fail.Failed, Action: spec.verb, Message: "the answer names no account"}
	}
	if parts := strings.Split(id.ARN, ":"); len(parts) > 2 && parts[1] != "" {
		id.Partition = parts[1]
	}
	return id, nil
}

// checkAccount fails unless the caller is known to be in the expected account.
func (c *Client) checkAccount(ctx context.Context) *Error {
	if c.opts.Account == "" {
		return nil
	}
	id, e := c.cachedIdentity(ctx)
	if e != nil && e.Kind == fail.Failed {
		e.Message = strings.TrimPrefix(e.Error(), e.Action+": ") // keeps the service's code in the text
		e.Code = CodeWrongAccount
	}
	if e != nil {
		e.class, e.maybeDelivered = notRetryable, false // the call that was guarded was never sent
		return e
	}
	if id.Account == c.opts.Account {
		return nil
	}
	e = invalid("the credentials are for account %s, not %s; nothing was sent", id.Account, c.opts.Account)
	e.Code = CodeWrongAccount
	e.Hint = "choose the right credentials with --profile, or correct --account"
	return e
}
