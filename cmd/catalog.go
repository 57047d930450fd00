package cmd

import (
	"os"
	"path/filepath"

	"ccctl/internal/catalog"
	"ccctl/internal/schema"
)

// cacheDir is "" when the user has no place for one.
func cacheDir() string {
	if dir := os.Getenv("CCCTL_CACHE_DIR"); dir != "" {
		return dir
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "ccctl")
}

// openCatalog leaves out the answers of every registry when registry is nil.
func (e *env) openCatalog(registry catalog.Registry) (*catalog.Catalog, error) {
	return catalog.Open(catalog.Options{
		SchemaDir: e.flags.schemaDir, CacheDir: cacheDir(),
		Registry: registry, Sandbox: e.flags.sandbox, Skippable: e.validates, Events: e.out.Handle,
	})
}

// schema finds the cached schema of a TYPE as users write it.
func (e *env) schema(name string) (*schema.Type, error) {
	types, err := e.catalog()
	if err != nil {
		return nil, err
	}
	return types.Get(e.ctx, name, catalog.Cached)
}
