// Package schemasrc reads a whole set of schemas from a URL, a zip or a folder.
package schemasrc

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"ccctl/internal/schema"
	"ccctl/schemas/pack"
)

// The limits on a set. AWS's own zip is about 3 MiB, and 14 MiB unpacked.
const (
	maxZipSize   = 64 << 20
	maxTotalSize = 256 << 20
	maxFiles     = 20_000
)

// Set is the schemas of one source.
type Set struct {
	Types []*schema.Type
	Date  time.Time // of its newest file
}

// Read loads every schema of a source. Progress, if not nil, follows a
// download; its total is -1 when the server does not say.
func Read(ctx context.Context, source string, progress func(done, total int64)) (*Set, error) {
	files, err := open(ctx, source, progress)
	if err != nil {
		return nil, err
	}
	var names []string
	err = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := strings.HasPrefix(path.Base(name), ".") // archivers and editors leave these beside the real files
		if err == nil && !entry.IsDir() && !hidden && strings.EqualFold(path.Ext(name), ".json") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	set, err := ReadFiles(files, names)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source, err)
	}
	return set, nil
}

// IsURL reports whether a source is downloaded.
func IsURL(source string) bool {
	return strings.HasPrefix(source, "https://") || strings.HasPrefix(source, "http://")
}

func open(ctx context.Context, source string, progress func(done, total int64)) (fs.FS, error) {
	var data []byte
	var err error
	if IsURL(source) {
		data, err = download(ctx, source, progress)
	} else if info, statErr := os.Stat(source); statErr != nil {
		err = statErr
	} else if info.IsDir() {
		return os.DirFS(source), nil
	} else if info.Size() > maxZipSize {
		err = errTooBig(source)
	} else {
		data, err = os.ReadFile(source)
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, fmt.Errorf("cannot read %s: %w", source, cause.Err)
	} else if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, fmt.Errorf("%s is not a zip file, or is cut short", source)
	}
	return archive, nil
}

func errTooBig(source string) error {
	return fmt.Errorf("%s is over the limit of %d MiB", source, maxZipSize>>20)
}

// ReadFiles parses the named files. One that is not JSON fails the whole set;
// JSON that is not a resource schema is skipped.
func ReadFiles(files fs.FS, names []string) (*Set, error) {
	if len(names) > maxFiles {
		return nil, fmt.Errorf("over the limit of %d files", maxFiles)
	}
	set := &Set{}
	seen := map[string]bool{}
	total := 0
	for _, name := range names {
		text, modified, err := readFile(files, name)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		total += len(text)
		if total > maxTotalSize {
			return nil, fmt.Errorf("over the limit of %d MiB once unpacked", maxTotalSize>>20)
		}
		t, err := schema.Parse(text, schema.Download)
		switch {
		case errors.Is(err, schema.ErrNotASchema):
			continue
		case err != nil:
			return nil, fmt.Errorf("%s: %w", name, err)
		case !seen[strings.ToLower(t.Name)]:
			seen[strings.ToLower(t.Name)] = true
			set.Types = append(set.Types, t)
		}
		if modified.After(set.Date) {
			set.Date = modified
		}
	}
	if len(set.Types) == 0 {
		return nil, errors.New("it holds no resource schemas")
	}
	return set, nil
}

func readFile(files fs.FS, name string) (string, time.Time, error) {
	f, err := files.Open(name)
	if err != nil {
		return "", time.Time{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return "", time.Time{}, err
	}
	data, err := io.ReadAll(io.LimitReader(f, pack.MaxSchemaSize+1))
	if len(data) > pack.MaxSchemaSize {
		err = fmt.Errorf("over the limit of %d MiB for one schema", pack.MaxSchemaSize>>20)
	}
	return string(data), info.ModTime(), err
}

// Pack writes the set in the format of the snapshot and of the cache.
func (s *Set) Pack(source string) ([]byte, error) {
	schemas := make([]pack.Schema, len(s.Types))
	for i, t := range s.Types {
		var operations []string
		for _, op := range t.Operations() {
			operations = append(operations, string(op))
		}
		schemas[i] = pack.Schema{Name: t.Name, Operations: strings.Join(operations, ","), Text: t.Document.JSON()}
	}
	return pack.Build(s.Date.UTC().Format(time.DateOnly), source, schemas)
}
