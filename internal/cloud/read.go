package cloud

import (
	"cmp"
	"context"
	"fmt"
	"hash/maphash"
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
	// maxEmptyPages in a row are taken for a listing that will never end.
	maxEmptyPages = 2000
)

// Resource is a resource as the service describes it.
type Resource struct {
	Type, Identifier string
	// Properties is JSON text, "{}" when the service sent none.
	Properties string
}

func newResource(typeName string, d types.ResourceDescription) Resource {
	return Resource{Type: typeName, Identifier: aws.ToString(d.Identifier), Properties: cmp.Or(aws.ToString(d.Properties), "{}")}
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
		TypeName: &typeName, Identifier: &id, RoleArn: optional(c.opts.RoleARN), TypeVersionId: optional(c.opts.TypeVersion),
	}
	var out *cloudcontrol.GetResourceOutput
	op := operation{name: "GetResource", verb: "get", typeName: typeName, subject: id, policy: readPolicy}
	if e := c.call(ctx, op, func(ctx context.Context) (err error) {
		out, err = c.api.GetResource(ctx, in)
		return err
	}); e != nil {
		return Resource{}, e
	}
	if out.ResourceDescription == nil {
		return Resource{}, &Error{Kind: fail.Failed, Action: op.action(), Message: "the answer describes no resource"}
	}
	r := newResource(typeName, *out.ResourceDescription)
	r.Identifier = cmp.Or(r.Identifier, id)
	return r, nil
}

// ReadBack is Get for a resource that a write has just made: reads can lag, so
// NotFound is retried for some seconds. If it fails, the write still succeeded.
func (c *Client) ReadBack(ctx context.Context, typeName, id string) (Resource, error) {
	return c.getWithin(ctx, typeName, id, min(readLag, cmp.Or(c.opts.Patience, readLag)))
}

func (c *Client) getWithin(ctx context.Context, typeName, id string, lag time.Duration) (Resource, error) {
	end := time.Now().Add(lag)
	for n := 2; ; n++ {
		r, err := c.Get(ctx, typeName, id)
		left := time.Until(end)
		if !IsNotFound(err) || left <= 0 {
			return r, err
		}
		if !Sleep(ctx, min(backoff(n), left)) {
			return r, stopped(ctx)
		}
	}
}

// List yields every page of a type's resources that is not empty, and asks for
// a page only when the last has been taken. model is JSON text or empty. An
// error ends the listing; one that would never end gives Partial.
func (c *Client) List(ctx context.Context, typeName, model string) iter.Seq2[[]Resource, error] {
	return func(yield func([]Resource, error) bool) {
		op := operation{name: "ListResources", verb: "list", typeName: typeName, policy: readPolicy}
		in := &cloudcontrol.ListResourcesInput{
			TypeName: &typeName, ResourceModel: optional(model),
			RoleArn: optional(c.opts.RoleARN), TypeVersionId: optional(c.opts.TypeVersion),
		}
		pages(op, yield, func(r Resource) string { return r.Identifier }, func(token *string) ([]Resource, *string, *Error) {
			in.NextToken = token
			var out *cloudcontrol.ListResourcesOutput
			if e := c.call(ctx, op, func(ctx context.Context) (err error) {
				out, err = c.api.ListResources(ctx, in)
				return err
			}); e != nil {
				return nil, nil, e
			}
			page := make([]Resource, len(out.ResourceDescriptions))
			for i, d := range out.ResourceDescriptions {
				page[i] = newResource(typeName, d)
			}
			return page, out.NextToken, nil
		})
	}
}

// pages follows next tokens to the end. It keeps only hashes, so memory does
// not grow with the size of tokens or pages.
func pages[T any](op operation, yield func([]T, error) bool, key func(T) string, fetch func(token *string) ([]T, *string, *Error)) {
	seed := maphash.MakeSeed()
	pageOf := map[uint64]uint64{} // a token, and the page that it came with
	var token *string
	for empty := 0; ; {
		page, next, e := fetch(token)
		if e != nil {
			yield(nil, e)
			return
		}
		var content uint64
		for _, item := range page {
			content += maphash.String(seed, key(item))
		}
		token = optional(aws.ToString(next))
		hash := maphash.String(seed, aws.ToString(token))
		earlier, repeated := pageOf[hash]
		pageOf[hash] = content
		if empty++; len(page) > 0 {
			empty = 0
			if (!repeated || earlier != content) && !yield(page, nil) {
				return
			}
		}
		switch {
		case token == nil:
			return
		case repeated:
			yield(nil, &Error{Kind: fail.Partial, Action: op.action(), Message: "the service repeated a page token, so the listing may be incomplete"})
			return
		case empty == maxEmptyPages:
			yield(nil, &Error{Kind: fail.Partial, Action: op.action(), Message: fmt.Sprintf("gave up after %d empty pages in a row", empty)})
			return
		}
	}
}
