package catalog

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"ccctl/internal/schema"
)

// MaxAge is how long a registry's answer may plan a live write.
const MaxAge = 24 * time.Hour

// describedFolder holds the registry's answers, as it gave them:
// <endpoint>/<region>/<public, or an account>/<type>.json. The number is the format.
const describedFolder = "described-1"

const public = "public"

// Scope names one registry.
type Scope struct {
	Endpoint string // "" for AWS itself
	Region   string
	// Account, if known, limits private types to that account's. Otherwise
	// offline commands take the newest from any account.
	Account string
}

// cache is the answers of one registry. A nil cache holds nothing.
type cache struct {
	dir     string
	account string
}

func newCache(cacheDir string, s Scope) *cache {
	endpoint := "aws"
	if s.Endpoint != "" {
		endpoint = fmt.Sprintf("%.8x", sha256.Sum256([]byte(s.Endpoint)))
	}
	return &cache{filepath.Join(cacheDir, describedFolder, endpoint, s.Region), s.Account}
}

func openCache(opts Options) *cache {
	if opts.CacheDir == "" || opts.Registry == nil {
		return nil
	}
	if _, err := os.Stat(filepath.Join(opts.CacheDir, describedFolder)); err != nil {
		return nil
	}
	scope, ok := opts.Registry.Scope()
	if !ok {
		return nil
	}
	return newCache(opts.CacheDir, scope)
}

// files lists the entries that match a file name pattern, as owner/file.
func (c *cache) files(pattern string) []string {
	if c == nil {
		return nil
	}
	matches, _ := fs.Glob(os.DirFS(c.dir), "*/"+pattern) // a type name cannot make a bad pattern
	return slices.DeleteFunc(matches, func(match string) bool {
		owner := path.Dir(match)
		return owner != public && c.account != "" && owner != c.account
	})
}

func (c *cache) find(name string) []candidate {
	var found []candidate
	for _, file := range c.files(fileName(name)) {
		if entry, ok := c.entry(path.Dir(file), name); ok {
			found = append(found, entry)
		}
	}
	return found
}

func (c *cache) entry(owner, name string) (candidate, bool) {
	file := filepath.Join(c.dir, owner, fileName(name))
	info, err := os.Stat(file)
	if err != nil {
		return candidate{}, false
	}
	return candidate{name, info.ModTime(), func() (*schema.Type, error) {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		return parseNamed(string(data), name, schema.Described)
	}}, true
}

// fresh returns an entry that is valid and not older than MaxAge, or nil.
func (c *cache) fresh(owner, name string) *schema.Type {
	entry, ok := c.entry(owner, name)
	age := time.Since(entry.fetched)
	if !ok || age > MaxAge || age < -time.Minute {
		return nil
	}
	t, _ := entry.load() // a damaged entry is a miss
	return t
}

// names lists the cached types, in lower case.
func (c *cache) names() []string {
	var names []string
	for _, file := range c.files("*.json") {
		names = append(names, typeOfFile(path.Base(file)))
	}
	return names
}

// refresh returns a schema fit to plan a live write: the user's own, a cached
// one under a day old, or the registry's. It asks once for each type. On an
// error, fallback gives the cached schema.
func (c *Catalog) refresh(ctx context.Context, name string) (*schema.Type, error) {
	registry := c.opts.Registry
	exact, err := c.Resolve(name)
	if unknown, ok := errors.AsType[*UnknownError](err); ok {
		exact = c.registryName(unknown)
	}
	if exact == "" {
		return nil, err
	}
	return c.refreshed.get(exact, func() (*schema.Type, error) {
		if t, err := c.folder.load(exact); t != nil || err != nil {
			return t, err
		}
		var cached *cache
		if scope, ok := registry.Scope(); ok && c.opts.CacheDir != "" {
			cached = newCache(c.opts.CacheDir, scope)
		}
		if t := cached.lookup(ctx, exact, registry); t != nil {
			return t, nil
		}
		text, private, err := registry.Describe(ctx, exact)
		if err != nil {
			return nil, err
		}
		t, err := parseNamed(string(text), exact, schema.Described)
		if err != nil {
			return nil, fmt.Errorf("the registry's schema cannot be used: %w", err)
		}
		cached.store(ctx, t.Name, text, private, registry)
		return t, nil
	})
}

// fallback is Load for a live command whose refresh failed. It skips the
// private types of other accounts, when the registry can say whose this one is.
func (c *Catalog) fallback(ctx context.Context, name string) (*schema.Type, error) {
	cached := c.cache()
	if !cached.holdsPrivate(Normalize(name)) {
		return c.Load(name)
	}
	account, err := c.opts.Registry.Account(ctx)
	if err != nil {
		return c.Load(name)
	}
	own := &Catalog{
		opts:     c.opts,
		folder:   c.folder,
		snapshot: c.snapshot,
		download: c.download,
		cache:    func() *cache { return &cache{cached.dir, account} },
	}
	return own.Load(name)
}

func (c *cache) holdsPrivate(name string) bool {
	isPrivate := func(file string) bool { return path.Dir(file) != public }
	return schema.IsTypeName(name) && slices.ContainsFunc(c.files(fileName(name)), isPrivate)
}

// lookup asks whose account this is only when some account has the type cached.
func (c *cache) lookup(ctx context.Context, name string, registry Registry) *schema.Type {
	if c == nil {
		return nil
	}
	if c.holdsPrivate(name) {
		if account, err := registry.Account(ctx); err == nil {
			if t := c.fresh(account, name); t != nil {
				return t
			}
		}
	}
	return c.fresh(public, name)
}

// store keeps an answer if it can: a cache that cannot be written only costs the next call.
func (c *cache) store(ctx context.Context, name string, text []byte, private bool, registry Registry) {
	if c == nil {
		return
	}
	owner := public
	if private {
		account, err := registry.Account(ctx)
		if err != nil || account != filepath.Base(account) {
			return
		}
		owner = account
	}
	_ = writeFile(filepath.Join(c.dir, owner, fileName(name)), text)
}
