package plan

import (
	"strings"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// snapshotType is a type of the embedded snapshot, trusted as if AWS had just described it.
func snapshotType(tb testing.TB, name string) *schema.Type {
	tb.Helper()
	t := *testenv.Type(tb, name)
	if t.HandlersKnown() {
		t.Origin = schema.Folder
	}
	return &t
}

// eachSchemaSet runs a test on the embedded snapshot and, given the corpus, on AWS's own schemas.
func eachSchemaSet(t *testing.T, test func(t *testing.T, load func(name string) *schema.Type)) {
	t.Run("snapshot", func(t *testing.T) {
		loaded := map[string]*schema.Type{}
		test(t, func(name string) *schema.Type {
			if loaded[name] == nil {
				loaded[name] = snapshotType(t, name)
			}
			return loaded[name]
		})
	})
	t.Run("aws", func(t *testing.T) {
		types := testenv.AWSTypes(t)
		test(t, func(name string) *schema.Type { return types[name] })
	})
}

// typed gives a desired state as the commands hand it over.
func typed(t *schema.Type, n *document.Node) *document.Node {
	n, _ = t.Root().Conform(n, nil)
	return n
}

// patched applies a plan's patch with an independent library.
func patched(tb testing.TB, p *Plan, live *document.Node) *document.Node {
	tb.Helper()
	patch, err := jsonpatch.DecodePatch([]byte(p.Body()))
	if err != nil {
		tb.Fatalf("%v: %s", err, p.Body())
	}
	text, err := patch.Apply([]byte(live.JSON()))
	if err != nil {
		tb.Fatalf("%v: %s", err, p.Body())
	}
	after, err := document.ParseJSON(string(text))
	if err != nil {
		tb.Fatal(err)
	}
	return after
}

// changesOf writes a plan's changes in one line.
func changesOf(p *Plan) string {
	var parts []string
	for _, c := range p.Changes {
		text := c.Label + ": " + c.Before.JSON() + " > " + c.After.JSON()
		if c.Unknown {
			text += " ?"
		}
		if c.Forces {
			text += " !"
		}
		parts = append(parts, text)
	}
	return strings.ReplaceAll(strings.Join(parts, "; "), `"`, "")
}

func pointersOf(places []Place) string {
	var all []string
	for _, p := range places {
		all = append(all, p.Path.Pointer())
	}
	return strings.Join(all, " ")
}

func inAccount(id string) func() string { return func() string { return id } }

func testInput(t *schema.Type, live, desired *document.Node) Input {
	return Input{Type: t, Live: live, Desired: desired, Account: inAccount("123456789012"), Region: "us-east-1"}
}
