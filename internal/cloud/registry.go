package cloud

import (
	"context"
	"fmt"
	"strings"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudformation"
	cfntypes "github.com/aws/aws-sdk-go-v2/service/cloudformation/types"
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
	if e := c.guardAccount(ctx); e != nil {
		return Identity{}, e
	}
	id, e := c.whoAmI(ctx)
	return id, orNil(e)
}

func (c *Client) whoAmI(ctx context.Context) (Identity, *Error) {
	c.identityMu.Lock()
	defer c.identityMu.Unlock()
	if c.identity != nil {
		return *c.identity, nil
	}
	if c.identityErr != nil {
		return Identity{}, c.identityErr.clone()
	}
	id, e := c.askIdentity(ctx)
	switch {
	case e == nil:
		c.identity = &id
	case ctx.Err() == nil:
		c.identityErr = e.clone()
	}
	return id, e
}

func (c *Client) askIdentity(ctx context.Context) (Identity, *Error) {
	op := operation{name: "GetCallerIdentity", verb: "find the account", policy: optionalPolicy}
	if c.opts.Account != "" {
		op.verb, op.policy = "check --account", statusPolicy
	}
	api := c.sts()
	var out *sts.GetCallerIdentityOutput
	if e := c.retry(ctx, op, func(ctx context.Context) (err error) {
		out, err = api.GetCallerIdentity(ctx, &sts.GetCallerIdentityInput{})
		return err
	}); e != nil {
		if e.Kind == fail.NotFound { // an endpoint without STS says nothing about a resource
			e.Kind = fail.Failed
		}
		return Identity{}, e
	}
	id := Identity{Account: aws.ToString(out.Account), Partition: "aws", ARN: aws.ToString(out.Arn)}
	if id.Account == "" {
		return Identity{}, &Error{Kind: fail.Failed, Action: op.verb, Message: "the answer names no account"}
	}
	if parts := strings.Split(id.ARN, ":"); len(parts) > 2 && parts[1] != "" {
		id.Partition = parts[1]
	}
	return id, nil
}

// guardAccount fails unless the caller is known to be in the expected account.
func (c *Client) guardAccount(ctx context.Context) *Error {
	if c.opts.Account == "" {
		return nil
	}
	id, e := c.whoAmI(ctx)
	if e != nil && e.Kind == fail.Failed {
		e.Code, e.Message = CodeWrongAccount, strings.TrimPrefix(e.Error(), e.Action+": ")
	}
	if e != nil {
		e.fault, e.unanswered = final, false // the call that was guarded was never sent
		return e
	}
	if id.Account == c.opts.Account {
		return nil
	}
	return &Error{
		Kind:    fail.Invalid,
		Code:    CodeWrongAccount,
		Message: fmt.Sprintf("the credentials are for account %s, not %s; nothing was sent", id.Account, c.opts.Account),
		Hint:    "choose the right credentials with --profile, or correct --account",
	}
}

// TypeSchema is the registry's entry for a type.
type TypeSchema struct {
	Schema []byte
	// Private is set for a type that only this account has in this form.
	Private bool
}

// DescribeType fetches a type's schema; the name must be spelt exactly. A type
// that the registry lacks gives CodeTypeNotFound. It gives up quickly, and once
// the registry has proved unusable it fails without another call.
func (c *Client) DescribeType(ctx context.Context, typeName string) (TypeSchema, error) {
	if down := c.registryDown.Load(); down != nil {
		return TypeSchema{}, down.clone()
	}
	in := &cloudformation.DescribeTypeInput{
		Type: cfntypes.RegistryTypeResource, TypeName: &typeName, VersionId: optional(c.opts.TypeVersion),
	}
	var out *cloudformation.DescribeTypeOutput
	op := operation{name: "DescribeType", verb: "describe", typeName: typeName, policy: optionalPolicy}
	e := c.call(ctx, op, func(ctx context.Context) (err error) {
		out, err = c.registry().DescribeType(ctx, in)
		return err
	})
	if e == nil && aws.ToString(out.Schema) == "" {
		e = &Error{Kind: fail.Failed, Action: op.action(), Message: "the answer holds no schema"}
	}
	if e == nil {
		private := out.Visibility == cfntypes.VisibilityPrivate || !strings.HasPrefix(typeName, "AWS::")
		return TypeSchema{Schema: []byte(*out.Schema), Private: private}, nil
	}
	if e.Code == "AccessDenied" {
		e.Hint = "allow cloudformation:DescribeType, or give schemas with --schema-dir"
	}
	aboutThisCall := e.Code == CodeTypeNotFound || e.Code == "CFNRegistry" || e.Code == "ValidationError" || e.fault == throttled
	if !aboutThisCall && ctx.Err() == nil {
		c.registryDown.Store(e.clone())
	}
	return TypeSchema{}, e
}
