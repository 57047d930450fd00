package cloud

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"
)

// Leftover says what a failed create left behind under Request.Identifier.
type Leftover int

const (
	// NothingLeft is also the answer for AlreadyExists, whose identifier names
	// someone else's resource.
	NothingLeft Leftover = iota
	// MaybeLeft means that the request named a resource that could not be read.
	MaybeLeft
	// Left means that the resource exists.
	Left
)

// leftoverLag is how long to look for a resource before creating it again.
const leftoverLag = 2 * time.Second

// findLeftover finds out what a create that ended badly left behind. One read that
// finds nothing may be lag, so it counts only if the desired state chose the
// name: a second create of that name can collide, but not make a duplicate.
func (c *Client) findLeftover(ctx context.Context, r Request, desired string) Leftover {
	if r.Operation != Create || r.Identifier == "" || r.ErrorCode == CodeAlreadyExists {
		return NothingLeft
	}
	named := namedBy(desired, r.Identifier)
	var lag time.Duration
	if named && canResubmit(r) {
		lag = leftoverLag
	}
	_, err := c.getWithRetry(ctx, r.Type, r.Identifier, lag)
	failedOutright := r.Status == StatusFailed && r.ErrorCode != "NotStabilized"
	switch {
	case err == nil:
		return Left
	case IsNotFound(err) && named && failedOutright:
		return NothingLeft
	}
	return MaybeLeft
}

// namedBy reports whether every part of id is a top-level value of desired.
func namedBy(desired, id string) bool {
	var properties map[string]any
	_ = json.Unmarshal([]byte(desired), &properties) // what is not an object names nothing
	given := map[string]bool{}
	for _, v := range properties {
		if s, ok := v.(string); ok {
			given[s] = true
		}
	}
	return !slices.ContainsFunc(strings.Split(id, "|"), func(part string) bool { return !given[part] })
}
