package schemas_test

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/schemas"
)

func TestSnapshotHoldsFactsOnly(t *testing.T) {
	snapshot, err := schemas.Snapshot()
	if err != nil {
		t.Fatal(err)
	}
	if len(snapshot.Entries) < 1551+19 { // as README.md says; one rebuilt from AWS has more
		t.Errorf("only %d types", len(snapshot.Entries))
	}
	for _, entry := range snapshot.Entries {
		schema.WalkSchemas(testenv.Type(t, entry.Name).Document, func(n *document.Node) {
			for _, prose := range []string{"description", "title", "$comment", "examples"} {
				if n.Get(prose) != nil {
					t.Errorf("%s has a %s", entry.Name, prose)
				}
			}
		})
	}
}
