// Package artifact finds the local files that a template or a resource names, and puts
// in the place of each path the address in S3 that its content will have. It uploads nothing.
package artifact

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Artifact is a local file or folder, at one of the places that name it.
type Artifact struct {
	// Path is as the user wrote it, at At, for Property.
	Path     string
	At       diag.Range
	Property document.Path
	// Key is made from the content. For content that was not read it is a stand-in.
	Key string
	// Findings say why the content cannot be had.
	Findings diag.List
	// Nested are the artifacts that a template names in turn.
	Nested Set

	content content
}

// Write writes the object. It fails if the content is no longer that which Key was made from.
func (a *Artifact) Write(ctx context.Context, w io.Writer) error { return a.content.write(ctx, w) }

// Set is the artifacts of a file.
type Set []*Artifact

// UsedBy keeps the artifacts whose address is in some properties, and so not behind a condition that is false.
func (s Set) UsedBy(properties *document.Node) Set {
	if len(s) == 0 {
		return nil
	}
	text := properties.JSON()
	return slices.DeleteFunc(slices.Clone(s), func(a *Artifact) bool { return !strings.Contains(text, a.Key) })
}

// Objects lists each object to upload once, and a template after all that it names.
func (s Set) Objects() Set {
	var objects Set
	seen := map[string]bool{}
	for _, top := range s {
		for _, a := range append(top.Nested.Objects(), top) {
			if !seen[a.Key] {
				seen[a.Key] = true
				objects = append(objects, a)
			}
		}
	}
	return objects
}

// Findings are those of all the artifacts, nested ones too.
func (s Set) Findings() diag.List {
	var findings diag.List
	for _, a := range s {
		findings = slices.Concat(findings, a.Findings, a.Nested.Findings())
	}
	return findings
}

// Packer rewrites the paths in one file.
type Packer struct {
	Target Target
	// Dir is the folder that paths are relative to.
	Dir string
	// Skip, if set, names the files that are left out of a zipped folder.
	Skip func(path string) bool

	// parents are the templates that this one is nested in.
	parents []fs.FileInfo
	// read has the content of each path, so that a folder which many functions share is read once.
	read map[contentKey]content
}

type contentKey struct {
	path string
	kind contentKind
}

// Template rewrites, in place, the resources of a template.
func (p *Packer) Template(ctx context.Context, doc *document.Node) Set {
	return p.resources(ctx, doc.Get("Resources"))
}

func (p *Packer) resources(ctx context.Context, section *document.Node) Set {
	var set Set
	for _, f := range section.Members() {
		if loop := f.Value.Elements(); strings.HasPrefix(f.Key, "Fn::ForEach::") && len(loop) == 3 {
			set = append(set, p.resources(ctx, loop[2])...)
			continue
		}
		set = append(set, p.Resource(ctx, f.Value.Get("Type").Scalar(), f.Value.Get("Properties"))...)
	}
	return set
}

// Resource rewrites, in place, the properties of one resource. Only a path that is written
// out counts, so no parameter or value from AWS can choose a file to be uploaded.
func (p *Packer) Resource(ctx context.Context, typeName string, properties *document.Node) Set {
	var set Set
	for _, where := range places()[typeName] {
		for _, property := range where.paths() {
			for _, n := range textsAt(properties, property) {
				set = append(set, p.rewrite(ctx, where, property, n)...)
			}
		}
	}
	return set
}

func (p *Packer) rewrite(ctx context.Context, where place, property document.Path, n *document.Node) Set {
	if o, ok := parseS3URL(n.Text); ok && where.Text == "" {
		replace(n, where.value(o, p.Target))
		return nil
	}
	if n.Text == "" || strings.Contains(n.Text, "://") || strings.Contains(n.Text, "{{resolve:") {
		return nil
	}
	a := &Artifact{Path: n.Text, At: n.At, Property: property}
	err := p.load(ctx, a, where.Content)
	mayBeOtherText := where.Text == "s3" && p.Target.Bucket == "" && !strings.HasPrefix(a.Path, ".")
	if mayBeOtherText && errors.Is(err, fs.ErrNotExist) {
		return nil // the schema takes any text here, and nothing says that this is a path
	}
	if err != nil {
		a.Findings = a.findingsOf(err)
	}
	o := object{bucket: p.Target.Bucket}
	if a.content == nil {
		o = object{bucket: "local-files", key: fmt.Sprintf("%x", sha256.Sum256([]byte(n.At.String())))}
	} else {
		o.key = p.Target.Prefix + a.content.name()
	}
	a.Key = o.key
	replace(n, where.value(o, p.Target))
	return Set{a}
}

func parseS3URL(text string) (object, bool) {
	location, isS3 := strings.CutPrefix(text, "s3://")
	location, query, _ := strings.Cut(location, "?")
	bucket, key, _ := strings.Cut(location, "/")
	values, _ := url.ParseQuery(query)
	return object{bucket, key, values.Get("versionId")}, isS3 && bucket != "" && key != ""
}

// replace gives the address no line, or a write-only one would mask the path in the lines that findings show.
func replace(n, value *document.Node) {
	at := diag.Range{Source: n.At.Source}
	value.Walk(func(_ document.Path, part *document.Node) bool {
		part.At = at
		return true
	})
	*n = *value
}

// load sets the artifact's content, if there is a bucket for it.
func (p *Packer) load(ctx context.Context, a *Artifact, kind contentKind) error {
	path := filepath.FromSlash(a.Path)
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.Dir, path)
	}
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir() && (kind == plainFile || kind == nestedTemplate):
		return fmt.Errorf("%s is a folder, and %s takes a file", path, a.Property)
	case !info.IsDir() && !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", path)
	case p.Target.Bucket == "":
		return nil
	case kind == nestedTemplate:
		return p.loadTemplate(ctx, a, path, info)
	}
	key := contentKey{path, kind}
	if p.read[key] == nil {
		found, err := readContent(ctx, path, info, kind, p.Skip)
		if err != nil {
			return err
		}
		if p.read == nil {
			p.read = map[contentKey]content{}
		}
		p.read[key] = found
	}
	a.content = p.read[key]
	return nil
}

func (a *Artifact) findingsOf(err error) diag.List {
	if findings, ok := errors.AsType[diag.List](err); ok {
		return findings
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("cannot read %s: %w", cause.Path, cause.Err)
	}
	finding := diag.Errorf(a.At, "the local path in %s cannot be used: %v", a.Property, err).
		WithPath(a.Property.Pointer())
	if errors.Is(err, fs.ErrNotExist) {
		finding = finding.WithHint("a path is relative to the file that names it; build it first, or correct the path")
	}
	return diag.List{finding}
}
