package resource

import (
	"cmp"
	"context"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/fail"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// waitsFor adds to a write's own WaitsFor the failures that any write of its kind is worth repeating after.
func waitsFor(w cloud.Write) func(code, message string) string {
	return func(code, message string) string {
		text := code + ": " + message
		switch {
		case quirks.ParentBusy.Explains(text):
			return "another write to the same parent to end"
		case w.Operation == cloud.Delete && quirks.InUse.Explains(text):
			return "it to be no longer in use"
		case w.Operation == cloud.Create && quirks.NameNotFree.Explains(text):
			return NameToComeFree
		case w.WaitsFor != nil:
			return w.WaitsFor(code, message)
		}
		return ""
	}
}

// NameToComeFree is what a create waits for after the delete of its namesake.
const NameToComeFree = "the name to come free"

// A read that finds nothing is repeated after confirmPause, and then after twice as long each time.
const (
	confirmPause   = 200 * time.Millisecond
	confirmRereads = 4
)

// ReadConfirmed is Read for a resource that is believed to exist. One NotFound
// may be a stale read, so it gives NotFound only when reads over some seconds
// agree, and the type's listing does not have the resource either.
func (c *Client) ReadConfirmed(ctx context.Context, t *schema.Type, id string) (Resource, error) {
	r, err := c.Read(ctx, t, id)
	for rereads := 0; cloud.IsNotFound(err) && rereads < confirmRereads; rereads++ {
		cloud.Sleep(ctx, confirmPause<<rereads) // an interrupt fails the next read
		r, err = c.Read(ctx, t, id)
	}
	if !cloud.IsNotFound(err) {
		return r, err
	}
	if !c.isListed(ctx, t, id) {
		return r, cmp.Or(ctx.Err(), err)
	}
	return r, fail.Errorf(fail.Failed,
		"cannot tell whether %s %s exists: it is listed, but a read does not find it", t.Name, id).
		WithHint("AWS may be catching up with a recent create or delete; try again in two minutes")
}

// listing is the identifiers of one type, shared by the reads that were confirmed together.
type listing struct {
	taken time.Time
	ids   map[string]bool
}

// isListed is false too for a type that cannot be listed, since that proves nothing either way.
func (c *Client) isListed(ctx context.Context, t *schema.Type, id string) bool {
	needsParent := t.ListModel() != nil && len(t.ListModel().Required) > 0
	if t.Lacks(schema.List) || needsParent {
		return false
	}
	asked := time.Now()
	c.listingsMu.Lock()
	defer c.listingsMu.Unlock()
	if known, ok := c.listings[t.Name]; ok && !known.taken.Before(asked) {
		return known.ids[id]
	}
	ids := map[string]bool{}
	for page := range c.Cloud.List(ctx, t.Name, "") {
		for _, r := range page {
			ids[r.Identifier] = true
		}
	}
	if c.listings == nil {
		c.listings = map[string]listing{}
	}
	c.listings[t.Name] = listing{time.Now(), ids}
	return ids[id]
}
