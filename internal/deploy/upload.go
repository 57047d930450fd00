package deploy

import (
	"context"
	"fmt"
	"os"

	"ccctl/internal/artifact"
	"ccctl/internal/batch"
	"ccctl/internal/cloud"
	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
)

// uploadsOf lists the local files that an operation's request needs in S3.
func (d *Deployment) uploadsOf(op Operation) artifact.Set {
	if op.Plan.Action == plan.ActionNone || op.Plan.Action == plan.ActionDelete {
		return nil
	}
	return d.desired.Artifacts().UsedBy(op.Request)
}

// noteUploads names each local file in its plan, where a write-only address shows only as a mask.
func (d *Deployment) noteUploads(changes *ChangeSet) {
	for _, op := range changes.Operations {
		shown := op.Plan
		if op.Replacement != nil {
			shown = op.Replacement.Plan
		}
		for _, a := range d.uploadsOf(op) {
			shown.Notes = append(shown.Notes, a.Path+" is sent as "+d.loader.Uploads.URL(a.Key))
		}
	}
}

// upload puts in S3 the local files that the writes need and the bucket lacks.
func (d *Deployment) upload(ctx context.Context, changes *ChangeSet) error {
	var needed artifact.Set
	for _, op := range changes.Operations {
		needed = append(needed, d.uploadsOf(op)...)
	}
	objects := needed.Objects()
	if len(objects) == 0 {
		return nil
	}
	name := d.loader.Uploads.Bucket
	bucket := d.client.Cloud.UploadBucket(name)
	err := batch.Each(ctx, len(objects), d.unordered(), func(i int) error {
		return d.uploadOne(ctx, bucket, objects[i])
	})
	if cloud.CodeOf(err) == cloud.CodeNoSuchBucket {
		return fail.Invalidf("the bucket %s does not exist, so nothing was sent", name).
			WithHint("files are uploaded before any resource is made, so create the bucket first")
	}
	if region := d.client.Cloud.Region(); err == nil && bucket.Region() != region {
		d.events.Warnf("the bucket %s is in %s, and a service in %s may not read from it",
			name, bucket.Region(), region)
	}
	return err
}

// uploadOne goes through a temporary file, so that what is sent is what was checked, and none of it is held in memory.
func (d *Deployment) uploadOne(ctx context.Context, bucket *cloud.Bucket, a *artifact.Artifact) error {
	defer d.events.Start(&event.Task{Action: "upload " + a.Path})()
	if bucket.Has(ctx, a.Key) {
		return nil
	}
	staged, err := os.CreateTemp("", "ccctl-upload-")
	if err != nil {
		return fmt.Errorf("cannot upload %s: %w", a.Path, err)
	}
	defer os.Remove(staged.Name())
	defer staged.Close()
	if err := a.Write(ctx, staged); err != nil {
		return fmt.Errorf("cannot upload %s: %w", a.Path, err)
	}
	info, err := staged.Stat()
	if err != nil {
		return fmt.Errorf("cannot upload %s: %w", a.Path, err)
	}
	if err := bucket.Upload(ctx, a.Key, staged, info.Size()); err != nil {
		return err
	}
	d.events.Notef("uploaded %s to %s", a.Path, bucket.URL(a.Key))
	return nil
}
