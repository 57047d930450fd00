package source

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/record"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Files reads what the user names. It is safe for concurrent use.
type Files struct {
	Stdin     io.Reader
	usedStdin atomic.Bool
}

// UsedStdin reports whether standard input was read as data, so that no answer can come from it.
func (f *Files) UsedStdin() bool { return f.usedStdin.Load() }

// nameOf is what findings call a path.
func nameOf(path string) string {
	if path == Stdin {
		return "<stdin>"
	}
	return path
}

// read stops just past the size limit, which document.Parse names.
func (f *Files) read(ctx context.Context, path string) ([]byte, error) {
	if path == Stdin && f.usedStdin.Swap(true) {
		return nil, fail.Invalidf("standard input can be read only once")
	}
	// Any path may be a pipe, as under <(command), whose writer takes its time.
	return guard.Interruptibly(ctx, func() ([]byte, error) {
		if path == Stdin {
			return readLimited(f.Stdin)
		}
		file, err := os.Open(path)
		if err != nil {
			return nil, Unreadable(path, err)
		}
		defer file.Close()
		data, err := readLimited(file)
		if err != nil {
			return nil, Unreadable(path, err)
		}
		return data, nil
	})
}

func readLimited(r io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(r, document.MaxFileSize+1))
}

// ReadWhole reads text that is not parsed as a document, and so must not come back cut short.
func (f *Files) ReadWhole(ctx context.Context, path string) ([]byte, error) {
	data, err := f.read(ctx, path)
	if len(data) > document.MaxFileSize {
		return nil, fail.Invalidf("%s is over the limit of 16 MiB", nameOf(path))
	}
	return data, err
}

// Documents reads and parses a file. Faults in it come back as a diag.List.
func (f *Files) Documents(ctx context.Context, path string) ([]*document.Node, error) {
	data, err := f.read(ctx, path)
	if err != nil {
		return nil, err
	}
	docs, findings := document.Parse(nameOf(path), data)
	return docs, findings.Err()
}

// Unreadable words the failure to read a file.
func Unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fail.Invalidf("cannot read %s: %w", cause.Path, cause.Err)
	}
	return fail.Invalidf("cannot read %s: %w", path, err)
}

// Extensions lists the endings of the files that a folder stands for.
func Extensions() []string { return []string{"yaml", "yml", "json", "template"} }

// HasExtension reports whether a path ends as an input file does.
func HasExtension(path string) bool {
	return slices.Contains(Extensions(), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

// ExpandFolders replaces each folder among paths by the input files under it,
// in name order. Hidden files and folders, and records, are passed over.
func ExpandFolders(paths []string) ([]string, error) {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, err := filesUnder(path)
		if err != nil {
			return nil, err
		}
		if len(found) == 0 {
			return nil, fail.Invalidf("the folder %s holds no .%s file", path, strings.Join(Extensions(), " or ."))
		}
		files = append(files, found...)
	}
	return files, nil
}

func filesUnder(root string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return Unreadable(root, err)
		}
		hidden := path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && HasExtension(path) && !record.IsFileName(path):
			files = append(files, filepath.Join(root, path))
		}
		return nil
	})
	return files, err
}
