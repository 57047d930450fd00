package cloud

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// leftoverLag is how long to look for a resource before creating it again.
const leftoverLag = 2 * time.Second

// leftover finds out what a create that ended badly left behind. One read that
// finds nothing may be lag, so it counts only if the desired state chose the
// name: a second create of that name can collide, but not make a duplicate.
func (c *Client) leftover(ctx context.Context, r Request, desired string) Leftover {
	if r.Operation != Create || r.Identifier == "" || r.ErrorCode == CodeAlreadyExists {
		return NothingLeft
	}
	named := namedBy(desired, r.Identifier)
	var lag time.Duration
	if named && retriable(r) {
		lag = leftoverLag
	}
	_, err := c.getWithin(ctx, r.Type, r.Identifier, lag)
	switch {
	case err == nil:
		return Left
	case IsNotFound(err) && named && r.Status == StatusFailed && r.ErrorCode != "NotStabilized":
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

// resolveConflict returns the request that already holds w's client token, if
// that request is the same write. The service does not show a request's body,
// so the proof is its result.
func (c *Client) resolveConflict(ctx context.Context, w *Write, conflict *Error) (Request, *Error) {
	_, after, _ := strings.Cut(conflict.Message, "RequestToken ")
	token, _, _ := strings.Cut(after, " ")
	if token = strings.Trim(token, `.,'"()`); !validToken(token) {
		conflict.Hint = "the client token was used in the last 36 hours; before choosing another, look for its request with: ccctl requests"
		return Request{}, conflict
	}
	// Another token would make a second resource if this is the same write after all.
	unproven := func(why error) (Request, *Error) {
		if ctx.Err() != nil {
			conflict.Kind = stopped(ctx).Kind
		}
		conflict.Message += "\nthat request may be a different write: " + why.Error()
		conflict.Hint = "before choosing another token, see what it did with: ccctl wait " + token
		return Request{}, conflict
	}
	r, e := c.status(ctx, token)
	switch {
	case e != nil:
		return unproven(e)
	case !w.mayBe(r):
		conflict.Hint = "the client token was used for a different write in the last 36 hours (" + r.Action() + "); choose another"
		return Request{}, conflict
	case !w.Replay && w.Operation != Delete:
		w.note("the client token belongs to request %s; checking whether that is the same write", token)
		if r, e = c.follow(ctx, r, nil); e != nil {
			return unproven(e)
		}
		if err := c.proveSame(ctx, w, r.Identifier); err != nil {
			return unproven(err)
		}
	}
	if w.Conflicted != nil {
		w.Conflicted()
	}
	w.note("resuming request %s, which is the same write", token)
	return r, nil
}

// mayBe reports whether r is w's operation on w's resource, as far as r says.
func (w *Write) mayBe(r Request) bool {
	id := cmp.Or(w.Identifier, w.Expected)
	return r.Operation == w.Operation && r.Type == w.Type &&
		(w.Replay || id == "" || r.Identifier == id || r.Identifier == "" && w.Operation == Create)
}

// proveSame fails unless the resource is as w would leave it. A value that
// cannot be read back, such as a write-only one, makes it fail.
func (c *Client) proveSame(ctx context.Context, w *Write, id string) error {
	resource, err := c.ReadBack(ctx, w.Type, id)
	switch {
	case err != nil:
		return err
	case w.Operation == Create && w.Made == nil:
		return errors.New("its result was not compared")
	case w.Operation == Create:
		return w.Made(resource)
	}
	patch, err := jsonpatch.DecodePatch([]byte(w.Body))
	if err != nil {
		return err
	}
	// A test describes the resource before the write.
	patch = slices.DeleteFunc(patch, func(op jsonpatch.Operation) bool { return op.Kind() == "test" })
	live := []byte(resource.Properties)
	patched, err := patch.ApplyWithOptions(live, &jsonpatch.ApplyOptions{AllowMissingPathOnRemove: true})
	if err != nil || !jsonpatch.Equal(live, patched) {
		return errors.New("the resource does not read as this patch would leave it")
	}
	return nil
}
