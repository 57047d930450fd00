package cmd

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/guard"
	"ccctl/internal/record"
)

// stdinName is what findings call standard input.
const stdinName = "<stdin>"

// readFile reads a file, or standard input for "-", and returns the name that
// findings give it. It stops just past the size limit, which document.Parse names.
func (e *env) readFile(path string) (name string, data []byte, err error) {
	read := func(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, document.MaxFileSize+1)) }
	if path == "-" {
		if e.stdinIsData {
			return stdinName, nil, fail.Invalidf("standard input can be read only once")
		}
		e.stdinIsData = true
		data, err = guard.Interruptibly(e.ctx, func() ([]byte, error) { return read(e.stdin) })
		return stdinName, data, err
	}
	// A path may be a pipe, as under <(command), whose writer takes its time.
	data, err = guard.Interruptibly(e.ctx, func() ([]byte, error) {
		f, err := os.Open(path)
		if err != nil {
			return nil, unreadable(path, err)
		}
		defer f.Close()
		data, err := read(f)
		if err != nil {
			return nil, unreadable(path, err)
		}
		return data, nil
	})
	return path, data, err
}

// readWhole is readFile for text that is not parsed as a document, and so must not come back cut short.
func (e *env) readWhole(path string) ([]byte, error) {
	name, data, err := e.readFile(path)
	if len(data) > document.MaxFileSize {
		return nil, fail.Invalidf("%s is over the limit of 16 MiB", name)
	}
	return data, err
}

func unreadable(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		path, err = cause.Path, cause.Err
	}
	return fail.Invalidf("cannot read %s: %w", path, err)
}

// readDocuments reads and parses a file. Faults in it come back as a diag.List.
func (e *env) readDocuments(path string) ([]*document.Node, error) {
	name, data, err := e.readFile(path)
	if err != nil {
		return nil, err
	}
	docs, problems := document.Parse(name, data)
	return docs, problems.Err()
}

// expandFolders replaces each folder among paths by the YAML and JSON files
// under it, in name order. Hidden files and folders, and records, are passed over.
func expandFolders(paths []string) ([]string, error) {
	var files []string
	for _, root := range paths {
		if info, err := os.Stat(root); root == "-" || err != nil || !info.IsDir() {
			files = append(files, root)
			continue
		}
		before := len(files)
		err := fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
			hidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), ".")
			switch {
			case err != nil:
				return unreadable(root, err)
			case hidden && entry.IsDir():
				return fs.SkipDir
			case !hidden && !entry.IsDir() && !record.IsFileName(path) && slices.Contains(inputExtensions(), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), "."))):
				files = append(files, filepath.Join(root, path))
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
		if len(files) == before {
			return nil, fail.Invalidf("the folder %s holds no .%s file", root, strings.Join(inputExtensions(), " or ."))
		}
	}
	return files, nil
}

func inputExtensions() []string { return []string{"yaml", "yml", "json", "template"} }
