package artifact

import (
	"archive/zip"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// content is what one object holds.
type content interface {
	// name is the same exactly when the content is.
	name() string
	write(context.Context, io.Writer) error
}

func readContent(
	ctx context.Context, path string, info fs.FileInfo, kind contentKind, skip func(string) bool,
) (content, error) {
	if info.IsDir() {
		return readFolder(ctx, path, info, skip)
	}
	f, err := readFile(ctx, path, info)
	if err != nil || kind != zipped {
		return f, err
	}
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case isZip(path):
		return f, nil
	case ext == ".zip" || ext == ".jar":
		return nil, fmt.Errorf("%s is named as an archive, and is damaged or not one", path)
	}
	return archive{{filepath.Base(path), f}}, nil
}

func isZip(path string) bool {
	r, err := zip.OpenReader(path)
	if err == nil {
		r.Close()
	}
	return err == nil
}

// file is a file on disk, with the SHA-256 that it had when it was read.
type file struct {
	path, sum  string
	executable bool
}

func readFile(ctx context.Context, path string, info fs.FileInfo) (file, error) {
	sum, err := copyFile(ctx, io.Discard, path)
	return file{path: path, sum: sum, executable: info.Mode()&0o100 != 0}, err
}

// copyFile returns the SHA-256 of what it copied.
func copyFile(ctx context.Context, w io.Writer, path string) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	sum := sha256.New()
	_, err = io.Copy(io.MultiWriter(w, sum), f)
	return fmt.Sprintf("%x", sum.Sum(nil)), err
}

// name keeps a plain extension, by which Glue and Flink tell what a file is.
func (f file) name() string {
	ext := strings.ToLower(filepath.Ext(f.path))
	if strings.Trim(ext, ".abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return f.sum
	}
	return f.sum + ext
}

func (f file) write(ctx context.Context, w io.Writer) error {
	sum, err := copyFile(ctx, w, f.path)
	if err == nil && sum != f.sum {
		return fmt.Errorf("%s has changed since the plan was made", f.path)
	}
	return err
}

// archive is a zip that is still to be written.
type archive []entry

type entry struct {
	name string
	file file
}

func (e entry) mode() fs.FileMode {
	if e.file.executable {
		return 0o755
	}
	return 0o644
}

// name goes by the entries and not by the zip's bytes, so a plan
// compresses nothing, and a new compressor changes no key.
func (a archive) name() string {
	sum := sha256.New()
	for _, e := range a {
		fmt.Fprintf(sum, "%s %o %s\x00", e.file.sum, e.mode(), e.name)
	}
	return fmt.Sprintf("%x.zip", sum.Sum(nil))
}

func (a archive) write(ctx context.Context, w io.Writer) error {
	// Zip times start with 1980, and a month later no time zone falls before that.
	modified := time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)
	out := zip.NewWriter(w)
	for _, e := range a {
		header := &zip.FileHeader{Name: e.name, Method: zip.Deflate, Modified: modified}
		header.SetMode(e.mode())
		body, err := out.CreateHeader(header)
		if err != nil {
			return err
		}
		if err := e.file.write(ctx, body); err != nil {
			return err
		}
	}
	return out.Close()
}

func readFolder(ctx context.Context, dir string, info fs.FileInfo, skip func(string) bool) (content, error) {
	w := folderWalk{skip: skip}
	if err := w.add(ctx, dir, "", []fs.FileInfo{info}); err != nil {
		return nil, err
	}
	if len(w.entries) == 0 {
		return nil, fmt.Errorf("the folder %s holds no file", dir)
	}
	return w.entries, nil
}

// folderWalk follows links, as aws cloudformation package does and filepath.WalkDir does not.
type folderWalk struct {
	skip    func(string) bool
	entries archive
}

// add takes in, in name order, the files under dir, which is the last of parents and is called prefix in the zip.
func (w *folderWalk) add(ctx context.Context, dir, prefix string, parents []fs.FileInfo) error {
	children, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, child := range children {
		onDisk := filepath.Join(dir, child.Name())
		if child.Name() == ".git" || w.skip != nil && w.skip(onDisk) {
			continue
		}
		if err := w.addChild(ctx, onDisk, path.Join(prefix, child.Name()), parents); err != nil {
			return err
		}
	}
	return nil
}

func (w *folderWalk) addChild(ctx context.Context, onDisk, name string, parents []fs.FileInfo) error {
	info, err := os.Stat(onDisk)
	switch {
	case err != nil:
		return err
	case isAmong(info, parents):
		return fmt.Errorf("%s is a link to a folder that holds it", onDisk)
	case info.IsDir():
		return w.add(ctx, onDisk, name, append(slices.Clip(parents), info))
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file", onDisk)
	}
	f, err := readFile(ctx, onDisk, info)
	w.entries = append(w.entries, entry{name, f})
	return err
}

func isAmong(info fs.FileInfo, others []fs.FileInfo) bool {
	return slices.ContainsFunc(others, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
}
