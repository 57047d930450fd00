package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"ccctl/schemas/pack"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "source")
	tree := fstest.MapFS{}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestSourcesMergeIntoFacts(t *testing.T) {
	lint := folder(t, map[string]string{
		cfnLintIndex: `types = {"Test::Shop::Widget": "abc", "Module": "def"}`,
		"resources/abc.json": `{"typeName": "Test::Shop::Widget", "description": "prose", "requiredXor": ["a"], "properties": {
			"description": {"type": "integer", "title": "prose", "maxLength": 5, "minLength": 1, "format": "json"}}}`,
		"patches/extensions/all/test_shop_widget/a.json": `[{"op": "add", "path": "/properties/description/maxLength", "value": 5}]`,
		"patches/providers/all/test_shop_widget/a.json": `[{"op": "test", "path": "/properties/description/type", "value": "string"},
			{"op": "replace", "path": "/properties/description/type", "value": "integer"}]`,
	})
	older := folder(t, map[string]string{
		"widget.json": `{"typeName": "Test::Shop::Widget", "properties": {"Old": {}}, "handlers": {"list": {"handlerSchema":
			{"description": "prose", "properties": {"Old": {"$ref": "resource-schema.json#/properties/Old"}}}}}}`,
		"gadget.json": `{"typeName": "Test::Shop::Gadget", "properties": {}}`,
	})
	data, err := generate([]string{lint, older}, "2026-01-02", "test")
	if err != nil {
		t.Fatal(err)
	}
	if again, _ := generate([]string{lint, older}, "2026-01-02", "test"); !bytes.Equal(data, again) {
		t.Error("the same sources gave other bytes")
	}
	p, err := pack.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(p.Entries) != 2 {
		t.Fatalf("%+v, %v", p, err)
	}
	entry, _ := p.Find("Test::Shop::Widget")
	const want = `{"typeName":"Test::Shop::Widget","properties":{"description":{"type":"string","minLength":1}},` +
		`"handlers":{"list":{"handlerSchema":{"properties":{"Old":{}}}}}}`
	if got, _ := p.Read(entry); got != want || entry.Operations != "list" {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
