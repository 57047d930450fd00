package cloud

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"ccctl/internal/fail"
)

// S3's codes that callers act on.
const (
	// CodeNoSuchKey is the only answer that proves an object missing.
	CodeNoSuchKey    = "NoSuchKey"
	CodeNoSuchBucket = "NoSuchBucket"
	// CodePreconditionFailed may also answer the retry of a write whose first attempt arrived.
	CodePreconditionFailed = "PreconditionFailed"
)

var wrongRegionCodes = []string{"PermanentRedirect", "AuthorizationHeaderMalformed", "IllegalLocationConstraint"}

// slowestUpload, in bytes a second, sets how long a large object may take.
const slowestUpload = 100_000

// Bucket is an S3 bucket in any region. Each of its writes is conditional, and none of
// its errors has the kind NotFound, which is about resources. It is safe for concurrent use.
type Bucket struct {
	name string
	// client has a limiter of its own, as S3 and Cloud Control are throttled apart.
	client *Client
	api    atomic.Pointer[s3.Client]
}

// Object is an object in a bucket. List leaves Data out.
type Object struct {
	Key, ETag string
	Data      []byte
}

// Bucket returns the bucket of that name, and makes no call. The sandbox has none.
func (c *Client) Bucket(name string) (*Bucket, error) {
	if c.opts.Transport != nil {
		return nil, invalid("the sandbox has no S3, so it cannot use the bucket %s", name)
	}
	return c.UploadBucket(name), nil
}

// moveTo aims the next calls at a region. An endpoint that is set for S3 alone wins
// over Options.Endpoint, as few emulators serve both it and Cloud Control.
func (b *Bucket) moveTo(region string) {
	cfg := b.client.sdkConfig()
	cfg.Region = region
	b.client.overrideEndpoint(&cfg.BaseEndpoint)
	b.api.Store(s3.NewFromConfig(cfg, func(o *s3.Options) { o.UsePathStyle = o.BaseEndpoint != nil }))
}

// Region is the client's, until a call has shown that the bucket is in another.
func (b *Bucket) Region() string { return b.api.Load().Options().Region }

// URL is the s3:// address of a key.
func (b *Bucket) URL(key string) string { return "s3://" + b.name + "/" + key }

// Get reads an object whole.
func (b *Bucket) Get(ctx context.Context, key string) (Object, error) {
	object := Object{Key: key}
	spec := b.spec("GetObject", "read", key)
	err := b.call(ctx, spec, func(ctx context.Context, api *s3.Client) error {
		out, err := api.GetObject(ctx, &s3.GetObjectInput{Bucket: &b.name, Key: &key})
		if err != nil {
			return err
		}
		defer out.Body.Close()
		object.ETag = aws.ToString(out.ETag)
		object.Data, err = io.ReadAll(out.Body)
		if err != nil {
			return &smithyhttp.RequestSendError{Err: err} // so that it is retried
		}
		return requireETag(object.ETag)
	})
	return object, err
}

// requireETag keeps the next write from being sent with no condition.
func requireETag(etag string) error {
	if etag == "" {
		return errors.New("the answer has no ETag, so it may not be from S3")
	}
	return nil
}

// Put writes an object only if the one in the bucket has its ETag, or for an
// empty ETag only if there is none. It returns the new ETag.
func (b *Bucket) Put(ctx context.Context, object Object) (string, error) {
	in := s3.PutObjectInput{Bucket: &b.name, Key: &object.Key, IfMatch: optional(object.ETag)}
	if object.ETag == "" {
		in.IfNoneMatch = aws.String("*")
	}
	spec := b.spec("PutObject", "write", object.Key)
	spec.policy.timeout += time.Duration(len(object.Data)/slowestUpload) * time.Second
	var etag string
	err := b.call(ctx, spec, func(ctx context.Context, api *s3.Client) error {
		in.Body = bytes.NewReader(object.Data)
		out, err := api.PutObject(ctx, &in)
		if err != nil {
			return err
		}
		etag = aws.ToString(out.ETag)
		return requireETag(etag)
	})
	return etag, err
}

// Delete removes an object if it still has its ETag. One that is already gone is no error.
func (b *Bucket) Delete(ctx context.Context, object Object) error {
	in := &s3.DeleteObjectInput{Bucket: &b.name, Key: &object.Key, IfMatch: &object.ETag}
	err := b.call(ctx, b.spec("DeleteObject", "delete", object.Key), func(ctx context.Context, api *s3.Client) error {
		_, err := api.DeleteObject(ctx, in)
		return err
	})
	if CodeOf(err) == CodeNoSuchKey {
		return nil
	}
	return err
}

// List returns the objects whose keys start with prefix, in the order of their keys.
func (b *Bucket) List(ctx context.Context, prefix string) ([]Object, error) {
	var objects []Object
	spec := b.spec("ListObjectsV2", "list", prefix)
	in := &s3.ListObjectsV2Input{Bucket: &b.name, Prefix: &prefix}
	for {
		var page *s3.ListObjectsV2Output
		err := b.call(ctx, spec, func(ctx context.Context, api *s3.Client) (err error) {
			page, err = api.ListObjectsV2(ctx, in)
			return err
		})
		if err != nil {
			return nil, err
		}
		for _, item := range page.Contents {
			objects = append(objects, Object{Key: aws.ToString(item.Key), ETag: aws.ToString(item.ETag)})
		}
		if !aws.ToBool(page.IsTruncated) {
			return objects, nil
		}
		if aws.ToString(page.NextContinuationToken) == aws.ToString(in.ContinuationToken) {
			return nil, &Error{Kind: fail.Failed, Action: spec.action(), Message: "the listing does not advance"}
		}
		in.ContinuationToken = page.NextContinuationToken
	}
}

func (b *Bucket) spec(name, verb, key string) callSpec {
	return callSpec{name: name, verb: verb, subject: b.URL(key), policy: readPolicy}
}

// call is Client.call, made once more if S3 says that the bucket is in another region.
func (b *Bucket) call(ctx context.Context, spec callSpec, send func(context.Context, *s3.Client) error) error {
	sendHere := func(ctx context.Context) error { return send(ctx, b.api.Load()) }
	tried := b.Region()
	e := b.client.call(ctx, spec, sendHere)
	if region := b.regionAfter(ctx, e); region != tried && CheckRegion(region) == nil {
		b.moveTo(region)
		e = b.client.call(ctx, spec, sendHere)
	}
	if e == nil {
		return nil
	}
	status, _ := replyOf(e)
	switch {
	case e.Kind == fail.NotFound:
		e.Kind = fail.Failed
	case e.Code == "AccessDenied":
		e.Hint = "" // the usual one is about resource types
	case status == http.StatusForbidden:
		e.Kind = fail.Denied
	}
	return e
}

// regionAfter is the bucket's region as far as a failed call reveals it, or "".
func (b *Bucket) regionAfter(ctx context.Context, e *Error) string {
	if e == nil {
		return ""
	}
	if _, region := replyOf(e); region != "" || !slices.Contains(wrongRegionCodes, e.Code) {
		return region
	}
	// HeadBucket names the region even when it fails.
	in := &s3.HeadBucketInput{Bucket: &b.name}
	out, e := invoke(ctx, b.client, b.spec("HeadBucket", "find", ""), b.api.Load().HeadBucket, in)
	if e == nil {
		return aws.ToString(out.BucketRegion)
	}
	_, region := replyOf(e)
	return region
}

// replyOf returns what the HTTP response behind an error says, if there was one.
func replyOf(e *Error) (status int, bucketRegion string) {
	failed, ok := errors.AsType[*smithyhttp.ResponseError](e)
	if !ok || failed.Response == nil || failed.Response.Response == nil {
		return 0, ""
	}
	return failed.HTTPStatusCode(), failed.Response.Header.Get("X-Amz-Bucket-Region")
}
