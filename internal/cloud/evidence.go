package cloud

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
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
	properties, _ := decode([]byte(desired)).(map[string]any)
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
// so the proof is its result: the resource holds all that w asks for.
func (c *Client) resolveConflict(ctx context.Context, w *Write, conflict *Error) (Request, *Error) {
	conflict.Hint = "the client token was used for a different write in the last 36 hours; choose another"
	_, after, _ := strings.Cut(conflict.Message, "RequestToken ")
	token, _, _ := strings.Cut(after, " ")
	if token = strings.Trim(token, `.,'"()`); !validToken(token) {
		return Request{}, conflict
	}
	r, e := c.status(ctx, token)
	if e != nil || r.Operation != w.Operation || r.Type != w.Type {
		return Request{}, conflict
	}
	if !w.Replay {
		if id := cmp.Or(w.Identifier, w.Expected); id != "" && r.Identifier != id && (r.Identifier != "" || w.Operation != Create) {
			return Request{}, conflict
		}
		if w.Operation != Delete {
			w.note("the client token belongs to request %s; checking whether that is the same write", token)
			if r, e = c.follow(ctx, r, nil); e != nil || !c.tookEffect(ctx, w, r.Identifier) {
				if ctx.Err() != nil {
					conflict.Kind = stopped(ctx).Kind
					conflict.Hint = "it is not known whether that is the same write; follow it with: ccctl wait " + token
				}
				return Request{}, conflict
			}
		}
	}
	if w.Conflicted != nil {
		w.Conflicted()
	}
	w.note("resuming request %s, which is the same write", token)
	return r, nil
}

// tookEffect reports whether the resource is as w would leave it. A value that
// cannot be read back, such as a write-only one, makes the answer no.
func (c *Client) tookEffect(ctx context.Context, w *Write, id string) bool {
	resource, err := c.ReadBack(ctx, w.Type, id)
	if err != nil {
		return false
	}
	live := decode([]byte(resource.Properties))
	if w.Operation == Create {
		return holds(live, decode([]byte(w.Body)))
	}
	patch, err := jsonpatch.DecodePatch([]byte(w.Body))
	if err != nil {
		return false
	}
	// A test describes the resource before the write.
	patch = slices.DeleteFunc(patch, func(op jsonpatch.Operation) bool { return op.Kind() == "test" })
	patched, err := patch.ApplyWithOptions([]byte(resource.Properties), &jsonpatch.ApplyOptions{AllowMissingPathOnRemove: true})
	return err == nil && holds(live, decode(patched)) && holds(decode(patched), live)
}

// decode reads JSON with exact numbers. Text that is not JSON gives nil.
func decode(text []byte) any {
	d := json.NewDecoder(bytes.NewReader(text))
	d.UseNumber()
	var v any
	if d.Decode(&v) != nil {
		return nil
	}
	return v
}

// holds reports whether have has all that want says, with lists in any order.
func holds(have, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		object, ok := have.(map[string]any)
		for key, value := range want {
			if !holds(object[key], value) {
				return false
			}
		}
		return ok
	case []any:
		list, ok := have.([]any)
		return ok && len(list) == len(want) && !slices.ContainsFunc(want, func(item any) bool {
			return !slices.ContainsFunc(list, func(candidate any) bool { return holds(candidate, item) })
		})
	}
	return have == want
}
