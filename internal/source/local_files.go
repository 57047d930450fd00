package source

import (
	"context"
	"path/filepath"
	"slices"

	"ccctl/internal/artifact"
	"ccctl/internal/diag"
	"ccctl/internal/event"
	"ccctl/internal/record"
)

// pack puts an address in S3 in the place of each local path in a file.
func (l Loader) pack(ctx context.Context, file *File) {
	// A record changes with every apply, so a folder that held one would never be the same twice.
	packer := artifact.Packer{Target: l.Uploads, Dir: filepath.Dir(file.Path), Skip: record.OwnsFile}
	if record.IsStream(file.Path) {
		packer.Dir = "."
	}
	file.Artifacts = packer.Template(ctx, file.Template)
	for i, r := range file.Resources {
		file.Resources[i].Artifacts = packer.Resource(ctx, r.Type.Name, r.Properties)
		file.Artifacts = append(file.Artifacts, file.Resources[i].Artifacts...)
	}
	if l.Uploads.Bucket == "" {
		return
	}
	// Many of these addresses are write-only, which would otherwise mask them in every message.
	l.Events(event.Identifier(l.Uploads.Bucket))
	for _, a := range file.Artifacts {
		l.Events(event.Identifier(l.Uploads.URL(a.Key)))
	}
}

// acceptLocalPaths readies a file for validate, which has no bucket. A missing file may be built later.
func (l Loader) acceptLocalPaths(ctx context.Context, path string, file File) diag.List {
	packed := File{Path: path, Template: file.Template, Resources: slices.Clone(file.Resources)}
	l.pack(ctx, &packed)
	return packed.Artifacts.Findings().AsWarnings()
}

func (f File) withoutArtifacts() File {
	f.Artifacts = nil
	f.Resources = slices.Clone(f.Resources)
	for i := range f.Resources {
		f.Resources[i].Artifacts = nil
	}
	return f
}

// Artifacts are the local files that the file names, whatever its conditions are.
func (d Desired) Artifacts() artifact.Set { return d.artifacts }

// checkArtifacts says why some local files cannot be uploaded.
func (l Loader) checkArtifacts(artifacts artifact.Set) diag.List {
	findings := artifacts.Findings()
	if l.Uploads.Bucket != "" {
		return findings
	}
	for _, a := range artifacts {
		const message = "%s is a local path, and uploading it needs --s3-bucket"
		findings = append(findings, diag.Errorf(a.At, message, a.Property).WithPath(a.Property.Pointer()).
			WithHint("give apply or diff --s3-bucket BUCKET, with a bucket of yours in the same region"))
	}
	return findings
}
