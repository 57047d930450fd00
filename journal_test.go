package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"

	"ccctl/internal/testenv"
)

func TestApplyWithAJournalSurvivesKill(t *testing.T) {
	const moments = 12
	// The padding makes the record too large to be rewritten for each change.
	large := `{"Version": 2, "Name": "stack", "Region": "us-east-1", "Resources": {},
		"Hashing": {"Method": "pbkdf2-sha256", "Iterations": 1, "Salt": "0123456789abcdef"}}` + strings.Repeat(" ", 40_000)
	template := killTemplate("v1")
	var group errgroup.Group
	group.SetLimit(6) // most of a run is waiting
	for moment := 1; moment <= moments; moment++ {
		group.Go(func() error {
			t.Run(fmt.Sprint(moment), func(t *testing.T) {
				k := newKiller(t)
				record := filepath.Join(k.dir, "stack.yaml.ccctl.json")
				if err := os.WriteFile(record, []byte(large), 0o600); err != nil {
					t.Fatal(err)
				}
				k.run(moment, template, "apply")
				if journal := testenv.File(t, record+".journal"); strings.Contains(journal, "correct-horse") {
					t.Fatalf("the secret is in the clear:\n%s", journal)
				}
				k.run(0, template, "apply")
				k.want("v1")
				if files, _ := filepath.Glob(record + "*"); len(files) != 1 {
					t.Errorf("the run left %q", files)
				}
				k.run(0, template, "delete")
				k.want("")
			})
			return nil
		})
	}
	_ = group.Wait()
}
