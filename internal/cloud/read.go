package cloud

import (
	"cmp"
	"context"
	"iter"
	"time"
	"unicode/utf8"

	"ccctl/internal/fail"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol"
	"github.com/aws/aws-sdk-go-v2/service/cloudcontrol/types"
)

const (
	maxIdentifier = 1024
	// readLag is how long a read may go on missing what a write has made.
	readLag = 10 * time.Second
)

// Resource is a resource as the service describes it.
type Resource struct {
	Type, Identifier string
	// Properties is JSON text, "{}" when the service sent none.
	Properties string
}

func newResource(typeName string, d types.ResourceDescription) Resource {
	properties := cmp.Or(aws.ToString(d.Properties), "{}")
	return Resource{Type: typeName, Identifier: aws.ToString(d.Identifier), Properties: properties}
}

// CheckIdentifier refuses an identifier that the service would.
func CheckIdentifier(id string) error {
	switch n := utf8.RuneCountInString(id); {
	case n == 0:
		return invalid("the identifier is empty")
	case n > maxIdentifier:
		return invalid("the identifier has %d characters, and the service's limit is %d", n, maxIdentifier)
	}
	return nil
}

// Get reads one resource.
func (c *Client) Get(ctx context.Context, typeName, id string) (Resource, error) {
	if err := CheckIdentifier(id); err != nil {
		return Resource{}, err
	}
	in := &cloudcontrol.GetResourceInput{
		TypeName: &typeName, Identifier: &id,
		RoleArn: optional(c.opts.RoleARN), TypeVersionId: optional(c.opts.TypeVersion),
	}
	spec := callSpec{name: "GetResource", verb: "get", typeName: typeName, subject: id, policy: readPolicy}
	out, e := invoke(ctx, c, spec, c.api.GetResource, in)
	if e != nil {
		return Resource{}, e
	}
	if out.ResourceDescription == nil {
		return Resource{}, &Error{Kind: fail.Failed, Action: spec.action(), Message: "the answer describes no resource"}
	}
	r := newResource(typeName, *out.ResourceDescription)
	r.Identifier = cmp.Or(r.Identifier, id)
	return r, nil
}

// ReadBack is Get for a resource that a write has just made: reads can lag, so
// NotFound is retried for some seconds. If it fails, the write still succeeded.
func (c *Client) ReadBack(ctx context.Context, typeName, id string) (Resource, error) {
	return c.getWithRetry(ctx, typeName, id, min(readLag, cmp.Or(c.opts.CallTimeout, readLag)))
}

// getWithRetry is Get with NotFound retried for as long as lag.
func (c *Client) getWithRetry(ctx context.Context, typeName, id string, lag time.Duration) (Resource, error) {
	end := time.Now().Add(lag)
	for n := 2; ; n++ {
		r, err := c.Get(ctx, typeName, id)
		left := time.Until(end)
		if !IsNotFound(err) || left <= 0 {
			return r, err
		}
		if !Sleep(ctx, min(c.opts.backoff(n), left)) {
			return r, contextError(ctx)
		}
	}
}

// List yields every page of a type's resources that is not empty, and asks for
// a page only when the last has been taken. model is JSON text or empty. An
// error ends the listing; one that would never end gives Partial.
func (c *Client) List(ctx context.Context, typeName, model string) iter.Seq2[[]Resource, error] {
	spec := callSpec{name: "ListResources", verb: "list", typeName: typeName, policy: readPolicy}
	key := func(r Resource) string { return r.Identifier }
	return paginate(spec, key, func(token *string) ([]Resource, *string, *Error) {
		out, e := invoke(ctx, c, spec, c.api.ListResources, &cloudcontrol.ListResourcesInput{
			TypeName: &typeName, ResourceModel: optional(model), NextToken: token,
			RoleArn: optional(c.opts.RoleARN), TypeVersionId: optional(c.opts.TypeVersion),
		})
		if e != nil {
			return nil, nil, e
		}
		page := make([]Resource, len(out.ResourceDescriptions))
		for i, d := range out.ResourceDescriptions {
			page[i] = newResource(typeName, d)
		}
		return page, out.NextToken, nil
	})
}
