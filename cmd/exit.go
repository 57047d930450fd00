package cmd

import (
	"context"
	"errors"

	"ccctl/internal/fail"
	"ccctl/internal/render"
)

// exitCode is the one place where errors become exit codes, which are a released interface.
func exitCode(ctx context.Context, err error) int {
	if errors.Is(err, render.ErrClosedPipe) {
		return 0
	}
	switch fail.KindOf(err) {
	case fail.None:
		return 0
	case fail.Invalid:
		return 2
	case fail.Different:
		return 3
	case fail.NotFound:
		return 4
	case fail.Denied:
		return 5
	case fail.NotAllowed:
		return 6
	case fail.TimedOut:
		return 7
	case fail.Partial:
		return 8
	case fail.Interrupted:
		if terminated(ctx) {
			return 143
		}
		return 130
	}
	return 1
}
