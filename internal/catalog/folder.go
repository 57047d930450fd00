package catalog

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/schema"
	"ccctl/schemas/pack"
)

// folder is the user's own schemas. A nil folder holds nothing.
type folder struct {
	dir string
	// known holds the files that are named as AWS names those of a snapshot
	// type. Only the others have to be read to learn what they describe.
	known  map[string]bool
	others func() (map[string]*schema.Type, error)
}

func openFolder(dir string, snapshot *pack.Pack) (*folder, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot read the schema folder: %w", err)
	}
	f := &folder{dir: dir, known: map[string]bool{}}
	var others []string
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() || !strings.EqualFold(filepath.Ext(name), ".json") || name[0] == '.' {
			continue
		}
		if e, ok := snapshot.Find(typeOfFile(name)); ok && name == fileName(e.Name) {
			f.known[name] = true
		} else {
			others = append(others, name)
		}
	}
	f.others = sync.OnceValues(func() (map[string]*schema.Type, error) {
		types := map[string]*schema.Type{}
		for _, name := range others {
			t, err := f.read(name)
			if err == nil {
				types[strings.ToLower(t.Name)] = t
			} else if !errors.Is(err, schema.ErrNotASchema) {
				return types, err // it might have been the type that is wanted
			}
		}
		return types, nil
	})
	return f, nil
}

func (f *folder) read(name string) (*schema.Type, error) {
	path := filepath.Join(f.dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := schema.Parse(string(data), schema.Folder)
	if err != nil {
		return nil, fmt.Errorf("cannot use the schema %s: %w", path, err)
	}
	t.SchemaDir = f.dir
	return t, nil
}

// load returns nil and no error for a type that the folder does not hold.
func (f *folder) load(name string) (*schema.Type, error) {
	if f == nil {
		return nil, nil
	}
	if file := fileName(name); f.known[file] {
		t, err := f.read(file)
		if err == nil && !strings.EqualFold(t.Name, name) {
			return nil, fmt.Errorf("the schema %s describes %s, not %s", filepath.Join(f.dir, file), t.Name, name)
		}
		return t, err
	}
	types, err := f.others()
	if t := types[strings.ToLower(name)]; t != nil {
		return t, nil
	}
	return nil, err
}

// names lists the folder's types, in lower case.
func (f *folder) names() []string {
	if f == nil {
		return nil
	}
	types, _ := f.others() // Load reports a damaged file
	names := slices.Collect(maps.Keys(types))
	for file := range f.known {
		names = append(names, typeOfFile(file))
	}
	slices.Sort(names)
	return names
}
