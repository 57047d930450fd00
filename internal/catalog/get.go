package catalog

import (
	"context"
	"errors"
	"fmt"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/schema"
)

// Freshness says how far Get goes for a schema.
type Freshness int

const (
	// Cached uses no network and no credentials.
	Cached Freshness = iota
	// Available asks the registry only about a type that is not cached, for a
	// command that neither validates nor plans. A type that may be used but not
	// described gets a blank schema.
	Available
	// Current is fit to plan a write with. If the registry cannot be asked, Get
	// warns once and gives the cached schema.
	Current
	// CurrentOrBlank is Current, but a type that may be newer than every cached
	// schema gets a blank one, and is left for the service to check.
	CurrentOrBlank
)

// Get returns the schema for a name as users write it. A type that no source has gives an *UnknownError.
func (c *Catalog) Get(ctx context.Context, name string, freshness Freshness) (*schema.Type, error) {
	switch freshness {
	case Cached:
		return c.Load(name)
	case Current:
		return c.current(ctx, name)
	case Available:
		exact, err := c.ExactName(ctx, name)
		if err != nil {
			return nil, err
		}
		t, err := c.Load(exact)
		if err == nil && t.SpecOnly {
			return c.improve(ctx, t), nil
		}
		if err == nil {
			return t, nil
		}
		name = exact
	}
	t, err := c.current(ctx, name)
	if unknown, ok := errors.AsType[*UnknownError](err); ok && !unknown.Settled && schema.IsTypeName(name) {
		return schema.Parse(fmt.Sprintf(`{"typeName": %q, "properties": {}}`, name), schema.Snapshot)
	}
	return t, err
}

// improve asks for AWS's own schema of a type that only the spec knows, since that
// says what is secret and what listing needs. Reading can do without it.
func (c *Catalog) improve(ctx context.Context, t *schema.Type) *schema.Type {
	if described, err := c.refresh(ctx, t.Name); err == nil {
		return described
	}
	return t
}

// ExactName returns a type's name as AWS spells it, for a call that needs no
// schema. It asks the registry only about a type that is not cached.
func (c *Catalog) ExactName(ctx context.Context, name string) (string, error) {
	exact, err := c.Resolve(name)
	if err == nil {
		return exact, nil
	}
	// Someone who may not describe a private type may still be allowed to use it.
	unknown, ok := errors.AsType[*UnknownError](err)
	if ok && unknown.Suggestion == "" && schema.IsTypeName(name) {
		_, err := c.refresh(ctx, name)
		if cloud.KindOf(err) == fail.Denied && !cloud.IsFatal(err) {
			return name, nil
		}
	}
	t, err := c.current(ctx, name)
	if err != nil {
		return "", err
	}
	return t.Name, nil
}

func (c *Catalog) current(ctx context.Context, name string) (*schema.Type, error) {
	t, refreshErr := c.refresh(ctx, name)
	if refreshErr == nil || ctx.Err() != nil {
		return t, ctx.Err()
	}
	if notAsked, ok := errors.AsType[*UnknownError](refreshErr); ok {
		return nil, notAsked.asSettled()
	}
	t, err := c.fallback(ctx, name)
	if err == nil && t.SpecOnly && cloud.CodeOf(refreshErr) == cloud.CodeTypeNotFound {
		return nil, fail.Invalidf("%s is not in this region's registry", t.Name).
			WithHint("ccctl knows it from the service spec, which covers other regions too")
	}
	unknown, isUnknown := errors.AsType[*UnknownError](err)
	notInRegistry := isUnknown && cloud.CodeOf(refreshErr) == cloud.CodeTypeNotFound
	switch {
	case notInRegistry && !c.opts.Sandbox:
		return nil, unknown.asSettled()
	case notInRegistry: // which proves nothing, as the sandbox knows only the cached types
	case isUnknown || err == nil:
		c.warnOnce.Do(func() { c.warnNotRefreshed(t, refreshErr) })
	}
	return t, err
}

// warnNotRefreshed says what is used in place of the registry's schema. t is nil if there is nothing.
func (c *Catalog) warnNotRefreshed(t *schema.Type, cause error) {
	if t == nil {
		c.opts.Events.Warnf("could not ask the registry about the type\n%v", cause)
		return
	}
	using := "the cached schema"
	if t.Origin == schema.Snapshot {
		using = "the built-in schema"
	}
	if t.SpecOnly {
		using = "the service spec, which does not say which values are secret, so none is hidden"
	}
	if cloud.IsFatal(cause) { // the same error ends the command, in full
		c.opts.Events.Warnf("could not refresh the schema; using %s", using)
	} else {
		c.opts.Events.Warnf("could not refresh the schema; using %s\n%v", using, cause)
	}
}
