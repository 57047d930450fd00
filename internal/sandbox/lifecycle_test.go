package sandbox_test

import (
	"strings"
	"testing"

	"ccctl/internal/sandbox"
)

func TestLifecycle(t *testing.T) {
	for name, dir := range map[string]string{"memory": "", "disk": t.TempDir()} {
		t.Run(name, func(t *testing.T) {
			c := connect(t, logGroup, sandbox.Options{Dir: dir})
			id := c.mustSucceed(c.create(`{"LogGroupName":"audit"}`))
			arn := c.read(id).Get("Arn").Scalar()
			wantPrefix(t, arn, "arn:aws:logs:us-east-1:123456789012:")
			c.mustSucceed(c.update(id, `[{"op":"add","path":"/RetentionInDays","value":7}]`))
			wantEqual(t, c.read(id).Canonical(), `{"Arn":"`+arn+`","LogGroupName":"audit","RetentionInDays":7}`)
			wantEqual(t, strings.Join(c.list(""), " "), "audit")
			c.mustSucceed(c.delete(id))
			wantPrefix(t, errorText(c.get(id)), "ResourceNotFoundException")
			wantEqual(t, len(c.list("")), 0)
		})
	}
}
