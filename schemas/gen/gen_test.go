package main

import (
	"bytes"
	"compress/gzip"
	"os"
	"path/filepath"
	"strings"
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

func specSource(t *testing.T, resources string) string {
	t.Helper()
	var data bytes.Buffer
	w := gzip.NewWriter(&data)
	_, _ = w.Write([]byte(`{"schema": {"resource": {"entities": [` + resources + `]}}}`))
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(folder(t, map[string]string{specFile: data.String()}), specFile)
}

const specWidget = `{"cloudFormationType": "Test::Shop::Widget", "primaryIdentifier": ["Id"],
	"attributes": {"Id": {"type": {"type": "string"}}},
	"properties": {"Size": {"type": {"type": "integer"}, "required": true, "causesReplacement": "yes"}}}`

func TestALostPropertyStopsTheBuild(t *testing.T) {
	cut := folder(t, map[string]string{"w.json": `{"typeName": "Test::Shop::Widget", "properties": {"Id": {}}}`})
	older := folder(t, map[string]string{"w.json": `{"typeName": "Test::Shop::Widget", "properties": {"Size": {}}}`})
	_, err := generate([]string{cut, older, specSource(t, specWidget)}, "", "")
	if err == nil || !strings.Contains(err.Error(), "would lack Size") {
		t.Errorf("got %v", err)
	}
}

func TestARebuildKeepsOnlyTheSpecsTypesOfTheLastSnapshot(t *testing.T) {
	source := func(name string) string {
		return folder(t, map[string]string{"a.json": `{"typeName": "Test::Shop::` + name + `", "properties": {}}`})
	}
	last, err := generate([]string{source("Gone"), specSource(t, specWidget)}, "", "")
	if err != nil {
		t.Fatal(err)
	}
	lastPath := filepath.Join(folder(t, map[string]string{"snapshot.pack": string(last)}), "snapshot.pack")
	data, err := generate([]string{source("New"), lastPath}, "", "")
	if err != nil {
		t.Fatal(err)
	}
	p, err := pack.Open(bytes.NewReader(data), int64(len(data)))
	if err != nil || len(p.Entries) != 2 {
		t.Fatalf("%+v, %v", p, err)
	}
	const want = `{"typeName":"Test::Shop::Widget","fromServiceSpec":true,"type":"object",` +
		`"properties":{"Id":{"type":"string"},"Size":{"type":"integer"}},"additionalProperties":false,"required":["Size"],` +
		`"primaryIdentifier":["/properties/Id"],"readOnlyProperties":["/properties/Id"],` +
		`"createOnlyProperties":["/properties/Size"]}`
	if got, _ := p.Read(p.Entries[1]); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestFirstParagraph(t *testing.T) {
	for markdown, want := range map[string]string{
		"See [the `guide`](https://a.example/b_(c)) .\n\nMore.": "See the `guide`.",
		"> A note.\n\nThe name.":                                "The name.",
		"One of:\n\n- A\n- B\n\nMore.":                          "One of:\n- A\n- B",
		"http://a.example/page.html":                            "",
	} {
		if got := firstParagraph(markdown); got != want {
			t.Errorf("%q gave %q", markdown, got)
		}
	}
}
