package resource

import (
	"context"
	"fmt"
	"time"

	"ccctl/internal/cloud"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/plan"
)

// When an update seems not to have been applied, the read may be stale. It is
// repeated after staleReadPause, and then after twice as long each time.
const (
	staleReadPause = 500 * time.Millisecond
	staleRereads   = 3
)

// ReadBack reads what the request r, planned from in, has written. If that fails
// the write still counts: it warns, and gives the resource with no properties.
func (c *Client) ReadBack(ctx context.Context, in plan.Input, r cloud.Request) (live Resource, ok bool) {
	defer c.Events.Start(&event.Task{Name: in.Name, Action: "read " + r.Type + " " + r.Identifier})()
	for rereads := 0; ; rereads++ {
		live, err := c.ReadNew(ctx, in.Type, r.Identifier)
		if err != nil {
			c.Events.Warnf("%s%s, but could not read it back\n%v", event.Prefix(in.Name), DoneText(r), err)
			return Resource{Type: r.Type, Identifier: r.Identifier, Properties: document.NewObject()}, false
		}
		if rereads == staleRereads || !looksStale(in, live) {
			return live, true
		}
		cloud.Sleep(ctx, staleReadPause<<rereads) // an interrupt fails the next read
	}
}

func looksStale(in plan.Input, live Resource) bool {
	if in.Live == nil {
		return false
	}
	_, notApplied := plan.CompareAfterWrite(in, live.Properties)
	return len(notApplied) > 0
}

// NotApplied words a value that reads back as it did before the write.
func (c *Client) NotApplied(r plan.Respelling) string {
	if isAbsent(r.Sent) {
		return fmt.Sprintf("AWS did not apply the removal of %s: it still reads %s", r.Label, c.quote(r, r.Read))
	}
	return fmt.Sprintf(
		"AWS did not apply %s: sent %s, but it still reads %s",
		r.Label,
		c.quote(r, r.Sent),
		c.quote(r, r.Read),
	)
}

// Respelled words a value that reads back neither as it was sent nor as it was before.
func (c *Client) Respelled(r plan.Respelling) string {
	if isAbsent(r.Sent) {
		return fmt.Sprintf("AWS fills in %s as %s, which was not given", r.Label, c.quote(r, r.Read))
	}
	return fmt.Sprintf("AWS gives %s back as %s, not %s", r.Label, c.quote(r, r.Read), c.quote(r, r.Sent))
}

func isAbsent(n *document.Node) bool { return n == nil || isEmptyList(n) }

// quote is one side of a difference. Each side gives the other away, so a secret in either masks both.
func (c *Client) quote(r plan.Respelling, side *document.Node) string {
	const longest = 120
	secret := r.Sent.IsSensitive() || r.Read.IsSensitive()
	switch {
	case isAbsent(side):
		return "nothing"
	case secret && !c.ShowSecrets:
		return diag.Mask
	}
	return diag.Shorten(side.JSON(), longest)
}
