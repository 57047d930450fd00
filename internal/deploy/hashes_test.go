package deploy_test

import (
	"fmt"
	"strings"
	"testing"

	"ccctl/internal/deploy"
	"ccctl/internal/engine/enginetest"
	"ccctl/internal/sandbox"
)

// sharingASecret is a template whose things each have another password, made from one NoEcho value.
func sharingASecret(count int) string {
	resources := []string{"Host: {}"}
	for i := range count {
		resources = append(resources, fmt.Sprintf(`R%d: {Password: !Sub "${Secret}@${Host}/%[1]d."}`, i))
	}
	return things(resources...)
}

func TestUnchangedSecretsAreNotHashedOneByOne(t *testing.T) {
	const count, digests = 64, 8
	const quickToHash = `{"Version": 1, "Name": "stack", "Region": "us-east-1", "Endpoint": "sandbox", "Resources": {},
		"Hashing": {"Method": "pbkdf2-sha256", "Iterations": 1, "Salt": "0123456789abcdef"}}`
	enginetest.OnFakeClock(t, sandbox.Options{}, func(w *enginetest.World) {
		w.File("stack.yaml.ccctl.json", quickToHash)
		apply := func(text string, wantWrites, mostHashes int) {
			t.Helper()
			var planned deploy.Planned
			_, err := w.Run(text, func(p deploy.Planned) { planned = p })
			w.Must(err)
			if len(w.Writes()) != wantWrites || planned.HashesComputed() > mostHashes {
				t.Fatalf("%d writes and %d hashes, want %d and at most %d",
					len(w.Writes()), planned.HashesComputed(), wantWrites, mostHashes)
			}
		}
		text := sharingASecret(count)
		apply(text, count+1, count+digests)
		before := w.RecordText()
		apply(text, 0, digests)
		if w.RecordText() != before {
			t.Error("an unchanged apply changed the record")
		}

		text = strings.Replace(text, "/7.", "/seven.", 1)
		apply(text, 1, count/2)
		w.WantWrites("/seven.")
		apply(text, 0, digests)

		w.Args.Parameters.Values = []string{"Secret=another-secret"}
		apply(text, count, count+2*digests)
		apply(text, 0, digests)
	})
}
