package sandbox_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/sandbox"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
	"ccctl/internal/validate"
)

// TestCorpusLifecycle takes each real desired state through create, get, update,
// list and delete, under AWS's own schemas.
func TestCorpusLifecycle(t *testing.T) {
	types := testenv.AWSTypes(t)
	rows := testenv.Rows[struct {
		ID, Type string
		Desired  *document.Node
	}](t, "corpus/valid.jsonl")
	c := connect(t, "", sandbox.Options{Schemas: schemasFrom(types)})
	var whole, unlisted, unreadable, notUpdated int
	for _, row := range rows {
		typ := types[row.Type]
		switch {
		case typ.Lacks(schema.Read):
			unreadable++
		case typ.Lacks(schema.List):
			unlisted++
		default:
			whole++
		}
		t.Run(row.ID, func(t *testing.T) {
			c.TB, c.typeName = t, row.Type
			desired := validate.Properties(typ, row.Desired, validate.Options{}).Request
			if updated := runLifecycle(c, typ, desired); !updated {
				notUpdated++
			}
		})
	}
	got := fmt.Sprintf("%d documents with read and list handlers, %d with no list handler, %d with no read handler",
		whole, unlisted, unreadable)
	wantEqual(t, got, "1528 documents with read and list handlers, 53 with no list handler, 16 with no read handler")
	const maxNotUpdated = 247 // no update handler, nothing that can change, or no patch that can pass
	if notUpdated > maxNotUpdated {
		t.Errorf("%d documents were not updated, want at most %d", notUpdated, maxNotUpdated)
	}
}

func runLifecycle(c client, typ *schema.Type, desired *document.Node) (updated bool) {
	id := c.mustSucceed(c.create(desired.JSON()))
	if typ.Lacks(schema.Read) {
		c.mustSucceed(c.delete(id))
		return false
	}
	read := c.read(id)
	if found := typ.WriteOnly.In(read); found != nil {
		c.Errorf("%s returns the write-only %v", typ.Name, found)
	}
	desired.Walk(func(p document.Path, n *document.Node) bool {
		if n.IsScalar() && !typ.WriteOnly.Covers(p) && !document.Equal(n, read.Find(p)) {
			c.Errorf("%s %s was %s and reads as %s", typ.Name, p, n.JSON(), read.Find(p).JSON())
		}
		return true
	})
	for _, v := range validate.Violations(typ, read) {
		if v.Value.IsScalar() {
			c.Errorf("%s %s breaks %s: %s", typ.Name, v.Path, v.Keyword, v.Value.JSON())
		}
	}
	if !typ.Lacks(schema.Update) {
		updated = rewrite(c, typ, id, desired, read)
	}
	if !typ.Lacks(schema.List) && !slices.Contains(c.list(listModel(typ, read, desired)), id) {
		c.Errorf("%s %s is not listed", typ.Name, id)
	}
	c.mustSucceed(c.delete(id))
	wantPrefix(c, errorText(c.get(id)), "ResourceNotFoundException")
	return updated
}

// rewrite sends every value that can change again, which must leave the resource as it was.
func rewrite(c client, typ *schema.Type, id string, desired, before *document.Node) (updated bool) {
	var steps []string
	for _, f := range desired.Fields {
		if p := (document.Path{f.Key}); !typ.CreateOnly.Has(p) && !typ.CreateOnly.Below(p) && !typ.ReadOnly.Has(p) {
			steps = append(steps, `{"op":"add","path":"`+p.Pointer()+`","value":`+f.Value.JSON()+`}`)
		}
	}
	if steps == nil {
		return false
	}
	e, err := c.update(id, "["+strings.Join(steps, ",")+"]")
	// As in AWS, no patch passes when a required value can be neither read nor sent.
	cannotResend := slices.ContainsFunc(typ.WriteOnly.In(desired), func(p document.Path) bool {
		return typ.CreateOnly.Covers(p) || typ.CreateOnly.Below(p[:1])
	})
	if cannotResend && strings.Contains(errorText(e, err), "required key") {
		return false
	}
	wantEqual(c, c.read(c.mustSucceed(e, err)).Canonical(), before.Canonical())
	return true
}

// listModel gives each key that listing requires, from the resource where it can.
func listModel(typ *schema.Type, read, desired *document.Node) string {
	model := document.NewObject()
	for _, variant := range typ.ListModel().Variants() {
		for _, key := range variant.Required {
			if len(validate.ListModelViolations(typ, model)) == 0 {
				break
			}
			value := cmp.Or(read.Get(key), desired.Get(key))
			if allowed := typ.ListModel().Declared(key).Enum(); value == nil && allowed != nil {
				value = allowed[0]
			}
			model.Set(key, cmp.Or(value, document.NewString("any")))
		}
	}
	return model.JSON()
}
