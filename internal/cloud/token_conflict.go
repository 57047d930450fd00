package cloud

import (
	"context"
	"errors"
	"slices"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// resolveConflict returns the request that already holds w's client token, if
// that request is the same write. The service does not show a request's body,
// so its result is compared instead.
func (c *Client) resolveConflict(ctx context.Context, w *Write, conflict *Error) (Request, *Error) {
	_, after, _ := strings.Cut(conflict.Message, "RequestToken ")
	token, _, _ := strings.Cut(after, " ")
	token = strings.Trim(token, `.,'"()`)
	if !validToken(token) {
		conflict.Hint = "the client token was used in the last 36 hours; " +
			"before choosing another, look for its request with: " + c.Target().Command("requests")
		return Request{}, conflict
	}
	// Another token would make a second resource if this is the same write after all.
	cannotVerify := func(reason error) (Request, *Error) {
		if ctx.Err() != nil {
			conflict.Kind = contextError(ctx).Kind
		}
		conflict.Message += "\nthat request may be a different write: " + reason.Error()
		conflict.Hint = "before choosing another token, see what it did with: " + c.Target().Command("wait", token)
		return Request{}, conflict
	}
	r, e := c.status(ctx, token)
	switch {
	case e != nil:
		return cannotVerify(e)
	case !w.mayMatch(r):
		conflict.Hint = "the client token was used for a different write in the last 36 hours (" +
			r.Action() + "); choose another"
		return Request{}, conflict
	case !w.Replay && w.Operation != Delete:
		w.note("the client token belongs to request %s; checking whether that is the same write", token)
		r, e = c.poll(ctx, r, nil)
		if e != nil {
			return cannotVerify(e)
		}
		if err := c.verifyResult(ctx, w, r.Identifier); err != nil {
			return cannotVerify(err)
		}
	}
	if w.OnTokenConflict != nil {
		w.OnTokenConflict()
	}
	w.note("resuming request %s, which is the same write", token)
	return r, nil
}

// mayMatch reports whether r is w's operation on w's resource, as far as r says.
func (w *Write) mayMatch(r Request) bool {
	if r.Operation != w.Operation || r.Type != w.Type {
		return false
	}
	id := w.target()
	notYetNamed := w.Operation == Create && r.Identifier == ""
	return w.Replay || id == "" || r.Identifier == id || notYetNamed
}

// verifyResult fails unless the resource is as w would leave it. A value that
// cannot be read back, such as a write-only one, makes it fail.
func (c *Client) verifyResult(ctx context.Context, w *Write, id string) error {
	resource, err := c.ReadBack(ctx, w.Type, id)
	switch {
	case err != nil:
		return err
	case w.Operation == Create && w.VerifyCreated == nil:
		return errors.New("its result was not compared")
	case w.Operation == Create:
		return w.VerifyCreated(resource)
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
