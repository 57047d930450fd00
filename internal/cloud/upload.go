package cloud

import (
	"context"
	"io"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
)

// UploadBucket is Bucket for local files, which the sandbox does accept.
func (c *Client) UploadBucket(name string) *Bucket {
	b := &Bucket{name: name, client: &Client{session: c.session, region: c.region, limiter: newLimiter()}}
	b.moveTo(c.region)
	return b
}

// Has reports whether an object is known to exist. S3 answers for a missing
// one with a denial unless the caller may list the bucket, so any failure is a no.
func (b *Bucket) Has(ctx context.Context, key string) bool {
	spec := b.spec("HeadObject", "find", key)
	spec.policy = optionalPolicy
	err := b.call(ctx, spec, func(ctx context.Context, api *s3.Client) error {
		out, err := api.HeadObject(ctx, &s3.HeadObjectInput{Bucket: &b.name, Key: &key})
		if err != nil {
			return err
		}
		return requireETag(aws.ToString(out.ETag))
	})
	return err == nil
}

// Upload writes an object whose key is made from its content, so one that is already there is left as it is.
func (b *Bucket) Upload(ctx context.Context, key string, body io.ReaderAt, size int64) error {
	spec := b.spec("PutObject", "upload", key)
	spec.policy.timeout += time.Duration(size/slowestUpload) * time.Second
	err := b.call(ctx, spec, func(ctx context.Context, api *s3.Client) error {
		out, err := api.PutObject(ctx, &s3.PutObjectInput{
			Bucket: &b.name, Key: &key, IfNoneMatch: aws.String("*"), Body: io.NewSectionReader(body, 0, size),
		})
		if err != nil {
			return err
		}
		return requireETag(aws.ToString(out.ETag))
	})
	if CodeOf(err) == CodePreconditionFailed {
		return nil
	}
	return err
}

// S3Host is the name of S3 itself in the client's region, whatever endpoint is set.
func (c *Client) S3Host(ctx context.Context) (string, error) {
	endpoint, err := s3.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, s3.EndpointParameters{Region: &c.region})
	if err != nil {
		return "", invalid("cannot tell where S3 is in %s: %v", c.region, err)
	}
	return endpoint.URI.Host, nil
}
