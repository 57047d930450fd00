package cmd

import (
	"ccctl/internal/batch"
	"ccctl/internal/fail"
)

func commonCode(kinds []fail.Kind, sent bool) fail.Kind {
	kind := batch.Common(kinds...)
	if sent && (kind == fail.Invalid || kind == fail.NotAllowed) {
		return fail.Failed
	}
	return kind
}
