package source

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/record"
)

// Extensions lists the endings of the files that a folder stands for.
func Extensions() []string { return []string{"yaml", "yml", "json", "template"} }

// HasExtension reports whether a path ends as an input file does.
func HasExtension(path string) bool {
	return slices.Contains(Extensions(), strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
}

// IsFolder reports whether an argument of -f names a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(LocalPath(path))
	return path != Stdin && err == nil && info.IsDir()
}

// filesUnder lists the files under a folder that end as input does, in name order.
// Hidden files and folders, and records, are passed over.
func (l Loader) filesUnder(folder string) ([]string, error) {
	w := walker{events: l.Events, visited: map[string]bool{}}
	if err := w.walk(folder); err != nil {
		return nil, err
	}
	if len(w.files) == 0 {
		return nil, fail.Invalidf("the folder %s holds no .%s file", folder, strings.Join(Extensions(), " or ."))
	}
	return w.files, nil
}

// walker gathers the files under a folder. It follows links, and enters each folder once.
type walker struct {
	events  event.Sink
	visited map[string]bool // by real path
	files   []string
}

func (w *walker) walk(folder string) error {
	resolved := realPath(folder)
	if w.visited[resolved] {
		return nil
	}
	w.visited[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return Unreadable(folder, err)
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := w.visit(filepath.Join(folder, entry.Name()), entry); err != nil {
			return err
		}
	}
	return nil
}

func (w *walker) visit(path string, entry fs.DirEntry) error {
	info, err := os.Stat(path)
	isFolder := err == nil && info.IsDir()
	switch {
	case entry.IsDir():
		return w.walk(path)
	case isFolder && contains(realPath(path), realPath(filepath.Dir(path))):
		w.events.Notef("skipped %s: it is a link to a folder that it is in", path)
	case isFolder:
		w.events.Notef("following the link %s", path)
		return w.walk(path)
	case record.IsFileName(path):
	case err == nil && !info.Mode().IsRegular(): // a pipe would never end
		w.events.Notef("skipped %s: it is not a regular file", path)
	case HasExtension(path):
		w.files = append(w.files, path)
	case err != nil:
		w.events.Warnf("skipped a link that leads nowhere: %v", Unreadable(path, err))
	}
	return nil
}

// realPath is absolute and has no links, as far as they can be resolved.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

func contains(folder, path string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
