// Package resource works on one resource: it reads it, compares it, checks that
// it has not changed, writes it and reads it back. Every command does so through it.
package resource

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
	"ccctl/internal/shell"
)

// Client works in one account and region. It is safe for concurrent use.
type Client struct {
	Cloud  *cloud.Client
	Events event.Sink
	// Target lets the commands in hints reach the same place.
	Target      shell.Target
	ShowSecrets bool
	Concurrency int

	warnNoAccount sync.Once
	listingsMu    guard.Mutex
	listings      map[string]listing
}

// HidingSecrets returns a client like c, with ShowSecrets off.
func (c *Client) HidingSecrets() *Client {
	return &Client{Cloud: c.Cloud, Events: c.Events, Target: c.Target, Concurrency: c.Concurrency}
}

// Connector gives the command's one Client, which it makes on first use.
type Connector func() (*Client, error)

// Resource is the documented Resource value. Its Properties are nil if it does not exist.
type Resource struct {
	Name       string `json:",omitempty"`
	Type       string
	Identifier string `json:",omitempty"`
	Region     string `json:",omitempty"`
	// ReadIn tells a pipeline the --region of the read. Unlike Region, it does not bind a file to that region.
	ReadIn string `json:",omitempty"`
	// InStack means that a CloudFormation stack holds the resource, and Identifier is the stack's.
	InStack    bool `json:",omitempty"`
	Properties *document.Node
}

// Parse reads the service's description of a resource. With an error, the properties are empty.
func Parse(r cloud.Resource) (Resource, error) {
	parsed := Resource{Type: r.Type, Identifier: r.Identifier, Properties: document.NewObject()}
	properties, err := document.ParseJSON(r.Properties)
	if err == nil && !properties.Is(document.Object) {
		err = errors.New("they are not an object")
	}
	if err != nil {
		return parsed, fmt.Errorf("cannot read the properties of %s %s: %w", r.Type, r.Identifier, err)
	}
	parsed.Properties = properties
	return parsed, nil
}

// Get reads a resource with no need of its schema.
func (c *Client) Get(ctx context.Context, typeName, id string) (Resource, error) {
	return c.parse(c.Cloud.Get(ctx, typeName, id))
}

// Read is Get, with a hint when the identifier may have the wrong form.
func (c *Client) Read(ctx context.Context, t *schema.Type, id string) (Resource, error) {
	r, err := c.Get(ctx, t.Name, id)
	return r, ExplainIdentifier(err, t, id)
}

// ReadNew is Read for a resource that was only just made, which reads may miss for some seconds.
func (c *Client) ReadNew(ctx context.Context, t *schema.Type, id string) (Resource, error) {
	return c.parse(c.Cloud.ReadBack(ctx, t.Name, id))
}

func (c *Client) parse(r cloud.Resource, err error) (Resource, error) {
	if err != nil {
		return Resource{}, err
	}
	c.Events(event.Identifier(r.Identifier))
	return Parse(r)
}

// The times during which someone else may have changed a resource.
const (
	DuringQuestion = "while the question was open"
	DuringEdit     = "while the editor was open"
)

// CheckUnchanged reads a resource again, since a plan made from an old read could
// undo someone else's change.
func (c *Client) CheckUnchanged(ctx context.Context, t *schema.Type, id string, was *document.Node, during string) error {
	now, err := c.Read(ctx, t, id)
	if err != nil {
		return err
	}
	if names := plan.Drifted(t, was, now.Properties); len(names) > 0 {
		return fail.Errorf(
			fail.Failed,
			"%s %s changed %s (%s); nothing was sent",
			t.Name,
			id,
			during,
			strings.Join(names, ", "),
		)
	}
	return nil
}

// ExplainIdentifier gives err a hint with the parts of a composite identifier,
// when the service did not know id: the wrong order reads as not found.
func ExplainIdentifier(err error, t *schema.Type, id string) error {
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok || service.Hint != "" || len(t.Identifier) < 2 {
		return err
	}
	invalid := service.Code == cloud.CodeValidation || service.Code == "InvalidRequest"
	refused := invalid && strings.Contains(strings.ToLower(service.Message), "identifier")
	missing := service.Kind == fail.NotFound && !strings.HasPrefix(id, "{")
	if refused || missing {
		service.Hint = fmt.Sprintf("the identifier of %s has %d parts, in this order: '%s'",
			t.Name, len(t.Identifier), document.JoinPaths(t.Identifier, "|"))
	}
	return err
}

// Export gives a resource in the form that create takes, and says what that leaves out.
func (c *Client) Export(t *schema.Type, r Resource) Resource {
	exported := plan.Export(t, r.Properties)
	if len(exported.WriteOnly) > 0 {
		c.Events.Warnf("write-only values cannot be read, so any of these that were set are missing: %s",
			document.JoinPaths(exported.WriteOnly, ", "))
	}
	if len(exported.LeftOut) > 0 {
		c.Events.Notef("left out, since AWS returns them but would not take them back: %s",
			document.JoinPaths(exported.LeftOut, ", "))
	}
	return Resource{Type: r.Type, Properties: exported.Properties}
}
