// Package catalog finds a type's schema: in the user's folder, in the cache, or
// in the embedded snapshot.
package catalog

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"ccctl/internal/event"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
	"ccctl/schemas"
)

// Options say where schemas are kept. An empty field leaves that source out.
type Options struct {
	SchemaDir string
	CacheDir  string
	// Registry is asked by Get. Load only uses its cached answers, and asks for
	// its Scope once, if there are any.
	Registry Registry
	// Sandbox means that the registry knows no more than the other sources do.
	Sandbox bool
	// Skippable means that the command has --no-validate, which an error can then name.
	Skippable bool
	Events    event.Sink
}

// Catalog is safe for concurrent use, and parses each type once.
type Catalog struct {
	opts     Options
	folder   *folder
	snapshot *packed
	download func() *packed // nil when there is none, or it is damaged
	cache    func() *cache  // likewise

	loaded, refreshed memo
	warnOnce          sync.Once
}

// Open prepares a catalog. It reads no schema yet.
func Open(opts Options) (*Catalog, error) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		return nil, err
	}
	date, _ := time.Parse(time.DateOnly, snapshot.Date) // an undated snapshot is simply the oldest
	c := &Catalog{opts: opts, snapshot: &packed{snapshot, schema.Snapshot, date}}
	c.download = sync.OnceValue(func() *packed { return openDownload(opts.CacheDir) })
	c.cache = sync.OnceValue(func() *cache { return openCache(opts) })
	if opts.SchemaDir != "" {
		c.folder, err = openFolder(opts.SchemaDir, snapshot)
		if err != nil {
			return nil, fail.Invalidf("%w", err)
		}
	}
	return c, nil
}

// candidate is one source's copy of a type, not yet read.
type candidate struct {
	name    string // as the source spells it
	fetched time.Time
	load    func() (*schema.Type, error)
}

// candidates lists the copies outside the user's folder, newest first.
func (c *Catalog) candidates(name string) []candidate {
	found := slices.Concat(c.cache().find(name), c.download().find(name), c.snapshot.find(name))
	slices.SortStableFunc(found, func(a, b candidate) int { return b.fetched.Compare(a.fetched) })
	return found
}

// Load returns the newest local schema for a name as users write it, with no
// network. A type that no source has gives an *UnknownError.
func (c *Catalog) Load(name string) (*schema.Type, error) {
	full := Normalize(name)
	return c.loaded.get(full, func() (*schema.Type, error) {
		t, err := c.newest(full)
		switch {
		case err != nil:
			return nil, fail.Invalidf("%w", err)
		case t == nil:
			return nil, c.unknown(name)
		}
		return t, nil
	})
}

// newest returns nil and no error for a type that no source has.
func (c *Catalog) newest(name string) (*schema.Type, error) {
	if !schema.IsTypeName(name) {
		return nil, nil
	}
	if t, err := c.folder.load(name); t != nil || err != nil {
		return t, err
	}
	var lastResort *schema.Type
	for _, found := range c.candidates(name) {
		t, err := found.load()
		switch {
		case err != nil: // a damaged copy is a miss
		case t.SpecOnly: // AWS's own schema is better, however old
			lastResort = t
		default:
			return t, nil
		}
	}
	return lastResort, nil
}

// Resolve returns a type's exact name, without reading its schema if it can.
func (c *Catalog) Resolve(name string) (string, error) {
	if found := c.snapshot.find(Normalize(name)); found != nil {
		return found[0].name, nil
	}
	t, err := c.Load(name)
	if err != nil {
		return "", err
	}
	return t.Name, nil
}

// withColons turns the other separators of a type name or a glob into "::".
func withColons(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "/", "::"), ".", "::")
}

// Normalize writes s3/bucket, S3.Bucket or a short name in the three-part form. Letter case is left alone.
func Normalize(name string) string {
	if full := expandShort(name); full != "" {
		return full
	}
	name = withColons(name)
	if strings.Count(name, "::") == 1 && !isAWS(name) {
		return "AWS::" + name
	}
	return name
}

// memo runs one load for each type, whatever its letter case.
type memo struct{ entries sync.Map }

func (m *memo) get(name string, load func() (*schema.Type, error)) (*schema.Type, error) {
	once, _ := m.entries.LoadOrStore(strings.ToLower(name), sync.OnceValues(load))
	return once.(func() (*schema.Type, error))()
}

// parseNamed reads a schema that is expected to be of one type.
func parseNamed(text, name string, origin schema.Origin) (*schema.Type, error) {
	t, err := schema.Parse(text, origin)
	if err == nil && !strings.EqualFold(t.Name, name) {
		return nil, fmt.Errorf("it describes %s, not %s", t.Name, name)
	}
	return t, err
}

// fileName is AWS's name for a type's file.
func fileName(typeName string) string {
	return strings.ToLower(strings.ReplaceAll(typeName, "::", "-")) + ".json"
}

// typeOfFile undoes fileName, apart from letter case.
func typeOfFile(name string) string {
	return strings.ReplaceAll(strings.TrimSuffix(name, ".json"), "-", "::")
}
