package engine

import (
	"context"

	"ccctl/internal/artifact"
	"ccctl/internal/cloud"
)

// UploadingTo returns an engine that uploads local files to the argument of --s3-bucket. It makes no call.
func (e Engine) UploadingTo(ctx context.Context, bucket string) (Engine, error) {
	target, err := artifact.ParseTarget(bucket)
	if err != nil {
		return e, err
	}
	client, err := e.Connect()
	if err != nil {
		return e, err
	}
	target.Partition = cloud.PartitionOf(client.Cloud.Region())
	target.Host, err = client.Cloud.S3Host(ctx)
	e.Loader.Uploads = target
	return e, err
}
