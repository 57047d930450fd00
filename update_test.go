//go:build unix

package main

import (
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
)

func TestUpdateWarnsOfValuesThatDidNotTake(t *testing.T) {
	const key = "arn:aws:kms:us-east-1:123456789012:key/"
	s := serveLogGroups(t, 1, sandbox.Options{Read: func(_, _ string, stored *document.Node) *document.Node {
		stored.Set("RetentionInDays", document.NewInt(14)) // a handler that ignores it
		if id := stored.Get("KmsKeyId"); id != nil {
			id.Text = strings.ToLower(id.Text)
		}
		return stored
	}})
	out, err := s.command("update logs/loggroup g000000 --set RetentionInDays=30 --set Tags.a=b --set KmsKeyId=" + key + "A").CombinedOutput()
	if err != nil || strings.Count(string(out), "warning:") != 2 {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, want := range []string{
		"warning: AWS did not apply RetentionInDays: sent 30, but it still reads 14",
		`warning: AWS gives KmsKeyId back as "` + key + `a", not "` + key + `A"`,
	} {
		if !strings.Contains(string(out), want) {
			t.Errorf("no %q in\n%s", want, out)
		}
	}
}
