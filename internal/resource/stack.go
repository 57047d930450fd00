package resource

import (
	"context"
	"errors"
	"fmt"

	"ccctl/internal/cloud"
	"ccctl/internal/stack"
)

// FailedInStack reports whether a request failed for a reason that only its stack's events give.
func FailedInStack(r cloud.Request) bool {
	return r.Type == stack.TypeName && r.ErrorCode == "NotStabilized" && r.Identifier != ""
}

// addStackReasons adds those reasons to the message of err, in place, and to that of the request.
func (c *Client) addStackReasons(ctx context.Context, r cloud.Request, err error) cloud.Request {
	const mostShown = 10
	service, ok := errors.AsType[*cloud.Error](err)
	if !ok || !FailedInStack(r) {
		return r
	}
	failures, err := c.Cloud.StackFailures(ctx, r.Identifier)
	if err != nil {
		service.Message += fmt.Sprintf("\nthe reason is in the stack's events, which could not be read: %v", err)
	}
	for _, f := range failures[:min(len(failures), mostShown)] {
		service.Message += fmt.Sprintf("\n%s: %s: %s", f.Resource, f.Status, f.Reason)
	}
	if len(failures) > 0 {
		r.Message = failures[0].Reason
	}
	return r
}
