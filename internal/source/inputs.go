package source

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"ccctl/internal/batch"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/manifest"
)

// Parsed is the documents of a file, or why it could not be read or parsed.
type Parsed struct {
	Path string
	Docs []*document.Node
	Err  error
}

// Parse reads and parses one file.
func (l Loader) Parse(ctx context.Context, path string) Parsed {
	docs, err := l.Documents(ctx, path)
	return Parsed{Path: path, Docs: docs, Err: err}
}

// ParseAll parses the files that the arguments of -f stand for, each once. A file in
// a folder that is about something else is passed over with a note.
func (l Loader) ParseAll(ctx context.Context, paths []string) ([]Parsed, error) {
	return mapParsed(ctx, l, paths, func(file Parsed) Parsed { return file })
}

// mapParsed is ParseAll that keeps only what use makes of each file, so that
// the documents of a large folder are never all in memory. It calls use in parallel.
func mapParsed[T any](ctx context.Context, l Loader, paths []string, use func(Parsed) T) ([]T, error) {
	in, err := l.findInputs(paths)
	if err != nil {
		return nil, err
	}
	given, err := l.givenType(ctx)
	if err != nil {
		return nil, err
	}
	isInput := func(doc *document.Node) bool { return !manifest.Unrelated(doc, given) }
	results := make([]T, len(in.files))
	err = batch.Each(ctx, len(in.files), batch.Order{Limit: runtime.GOMAXPROCS(0) + 1}, func(i int) error {
		file := in.files[i]
		parsed := l.Parse(ctx, file.path)
		// One that cannot be read or parsed is kept, since it may be a broken template.
		file.skipped = !file.named && parsed.Err == nil && !slices.ContainsFunc(parsed.Docs, isInput)
		if !file.skipped {
			results[i] = use(parsed)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var kept []T
	for i, file := range in.files {
		if file.skipped {
			l.Events.Notef("skipped %s: it is not a template, and names no resource type", file.path)
		} else {
			kept = append(kept, results[i])
		}
	}
	return kept, in.checkFolders()
}

// inputs are the files that the arguments of -f stand for, each once, and the folders among the arguments.
type inputs struct {
	files       []*inputFile
	folders     []inputFolder
	byRealPath  map[string]*inputFile
	realFolders map[string]string // a cache of realPath
}

type inputFile struct {
	path    string
	named   bool // it was an argument itself, so it is never skipped
	skipped bool
}

type inputFolder struct {
	path  string
	files []*inputFile
}

func (l Loader) findInputs(paths []string) (*inputs, error) {
	in := &inputs{byRealPath: map[string]*inputFile{}, realFolders: map[string]string{}}
	for _, path := range paths {
		path = LocalPath(path)
		if !IsFolder(path) {
			in.add(path).named = true
			continue
		}
		found, err := l.filesUnder(path)
		if err != nil {
			return nil, err
		}
		folder := inputFolder{path: path}
		for _, file := range found {
			folder.files = append(folder.files, in.add(file))
		}
		in.folders = append(in.folders, folder)
	}
	return in, nil
}

// add returns the earlier entry for a path that names its file again.
func (in *inputs) add(path string) *inputFile {
	folder := filepath.Dir(path)
	if in.realFolders[folder] == "" {
		in.realFolders[folder] = realPath(folder)
	}
	key := filepath.Join(in.realFolders[folder], filepath.Base(path)) // a link to a file has a record of its own
	if in.byRealPath[key] == nil {
		in.byRealPath[key] = &inputFile{path: path}
		in.files = append(in.files, in.byRealPath[key])
	}
	return in.byRealPath[key]
}

// checkFolders refuses a folder whose files were all skipped.
func (in *inputs) checkFolders() error {
	for _, folder := range in.folders {
		if !slices.ContainsFunc(folder.files, func(file *inputFile) bool { return !file.skipped }) {
			return fail.Invalidf("the folder %s holds no resource and no template", folder.path).
				WithHint("if its files hold bare properties, give TYPE on the command line")
		}
	}
	return nil
}
