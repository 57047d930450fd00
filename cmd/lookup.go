package cmd

import (
	"context"
	"errors"
	"os"
	"path/filepath"

	"ccctl/internal/catalog"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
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

// openCatalog leaves out the answers of every registry when scope is nil.
func (e *env) openCatalog(scope func() (catalog.Scope, bool)) (*catalog.Catalog, error) {
	c, err := catalog.Open(catalog.Options{SchemaDir: e.flags.schemaDir, CacheDir: cacheDir(), Scope: scope})
	if err != nil {
		return nil, usagef("%w", err)
	}
	return c, nil
}

// registryScope names the registry from the configuration alone. The sandbox
// has none: it answers from the schemas at hand, so there is nothing to keep.
func (e *env) registryScope() (catalog.Scope, bool) {
	if e.flags.sandbox {
		return catalog.Scope{}, false
	}
	client, err := e.client()
	if err != nil || client.Region() == "" || e.flags.typeVersion != "" {
		return catalog.Scope{}, false
	}
	return catalog.Scope{Endpoint: client.SchemaEndpoint(), Region: client.Region(), Account: e.flags.account}, true
}

// offlineType returns the newest schema at hand for a TYPE as users write it.
// It uses no network and no credentials.
func (e *env) offlineType(name string) (*schema.Type, error) {
	c, err := e.catalog()
	if err != nil {
		return nil, err
	}
	t, err := c.Load(name)
	return t, e.typeError(err, false)
}

// typeError fits an error of the catalog to this command. settled is as in catalog.UnknownError.
func (e *env) typeError(err error, settled bool) error {
	if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok {
		return &catalog.UnknownError{Name: unknown.Name, Suggestion: unknown.Suggestion, Settled: settled, Skippable: e.validates}
	}
	if err != nil {
		return usagef("%w", err)
	}
	return nil
}

// currentType returns the schema to validate or plan with against the service.
// If it cannot be refreshed, it warns once and gives what there is. An unknown
// type gives a *catalog.UnknownError, whose Finding can place it in a file.
func (e *env) currentType(name string) (*schema.Type, error) {
	c, err := e.catalog()
	if err != nil {
		return nil, err
	}
	t, refreshErr := c.Refresh(e.ctx, name, registry{e})
	if refreshErr == nil || e.ctx.Err() != nil {
		return t, e.ctx.Err()
	}
	t, err = c.Fallback(e.ctx, name, registry{e})
	_, unknown := errors.AsType[*catalog.UnknownError](err)
	_, notAsked := errors.AsType[*catalog.UnknownError](refreshErr)
	switch {
	case notAsked:
		return nil, e.typeError(refreshErr, true)
	case unknown && cloud.CodeOf(refreshErr) == cloud.CodeTypeNotFound:
		return nil, e.typeError(err, !e.flags.sandbox) // the sandbox knows only the types at hand
	case unknown || err == nil:
		e.warnStale.Do(func() { e.warnNotRefreshed(t, refreshErr) })
	}
	return t, e.typeError(err, false)
}

// warnNotRefreshed says what is used in place of the registry's schema. t is nil if there is nothing.
func (e *env) warnNotRefreshed(t *schema.Type, cause error) {
	if t == nil {
		e.out.Warnf("could not ask the registry about the type\n%v", cause)
		return
	}
	using := "the copy at hand"
	if t.Origin == schema.Snapshot {
		using = "the embedded snapshot"
	}
	if cloud.IsFatal(cause) { // the same error ends the command, in full
		e.out.Warnf("could not refresh the schema; using %s", using)
	} else {
		e.out.Warnf("could not refresh the schema; using %s\n%v", using, cause)
	}
}

// typeName returns the exact name of a TYPE, for a call that needs no schema.
// It asks the registry only about a type that is not at hand.
func (e *env) typeName(name string) (string, error) {
	c, err := e.catalog()
	if err != nil {
		return "", err
	}
	exact, err := c.Resolve(name)
	if err == nil {
		return exact, nil
	}
	// Someone who may not describe a private type may still be allowed to use it.
	if unknown, ok := errors.AsType[*catalog.UnknownError](err); ok && unknown.Suggestion == "" && schema.IsTypeName(name) {
		if _, err := c.Refresh(e.ctx, name, registry{e}); cloud.KindOf(err) == fail.Denied && !cloud.IsFatal(err) {
			return name, nil
		}
	}
	t, err := e.currentType(name)
	if err != nil {
		return "", err
	}
	return t.Name, nil
}

// registry connects only when the catalog has to ask.
type registry struct{ e *env }

func (r registry) Scope() (catalog.Scope, bool) { return r.e.registryScope() }

func (r registry) Describe(ctx context.Context, name string) ([]byte, bool, error) {
	client, err := r.e.client()
	if err != nil {
		return nil, false, err
	}
	described, err := client.DescribeType(ctx, name)
	return described.Schema, described.Private, err
}

func (r registry) Account(ctx context.Context) (string, error) {
	client, err := r.e.client()
	if err != nil {
		return "", err
	}
	identity, err := client.Identity(ctx)
	return identity.Account, err
}
