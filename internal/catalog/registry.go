package catalog

import (
	"context"

	"ccctl/internal/cloud"
)

// Registry is an account's CloudFormation registry in one region.
type Registry interface {
	// Scope is false for a registry whose answers should not be kept.
	Scope() (Scope, bool)
	Describe(ctx context.Context, name string) (text []byte, private bool, err error)
	Account(ctx context.Context) (string, error)
}

// CloudRegistry is the Registry that a cloud.Client reaches. It connects only when it is asked.
type CloudRegistry struct {
	Connect func() (*cloud.Client, error)
	// OnlyAccount is the account that the user named, or "".
	OnlyAccount string
	// Uncached is for answers that are not worth keeping, or are for one version of a type.
	Uncached bool
}

// Scope names the registry from the configuration alone.
func (r CloudRegistry) Scope() (Scope, bool) {
	if r.Uncached {
		return Scope{}, false
	}
	client, err := r.Connect()
	if err != nil {
		return Scope{}, false
	}
	return Scope{Endpoint: client.SchemaEndpoint(), Region: client.Region(), Account: r.OnlyAccount}, true
}

// Describe calls DescribeType.
func (r CloudRegistry) Describe(ctx context.Context, name string) ([]byte, bool, error) {
	client, err := r.Connect()
	if err != nil {
		return nil, false, err
	}
	described, err := client.DescribeType(ctx, name)
	return described.Schema, described.Private, err
}

// Account asks whose credentials these are.
func (r CloudRegistry) Account(ctx context.Context) (string, error) {
	client, err := r.Connect()
	if err != nil {
		return "", err
	}
	identity, err := client.Identity(ctx)
	return identity.Account, err
}
