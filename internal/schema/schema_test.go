package schema_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

const widget = `{
  "typeName": "Test::Shop::Widget",
  "definitions": {
    "Part": {"type": "object", "additionalProperties": false, "required": ["Url"],
      "properties": {"Secret": {"type": "string"}, "Url": {"type": "string"}, "Id": {"type": "string"}, "Inner": {"$ref": "#/definitions/Part", "description": "nested"}}},
    "Loop": {"$ref": "#/definitions/Loop"}
  },
  "properties": {
    "Text": {"type": "string"}, "Count": {"type": "integer"}, "Ratio": {"type": "number"}, "On": {"type": "boolean"},
    "Port": {"type": ["integer", "string"]}, "Level": {"enum": [1, 2]}, "Release": {"const": "1.0"}, "Free": {"type": "object"},
    "Empty": {"type": "object", "additionalProperties": false},
    "Labels": {"type": "object", "patternProperties": {".+": {"type": "string"}}},
    "Either": {"oneOf": [{"properties": {"A": {"type": "string"}}}, {"properties": {"B": {"type": "integer"}}}]},
    "Parts": {"type": "array", "insertionOrder": false, "items": {"$ref": "#/definitions/Part"}},
    "Loop": {"$ref": "#/definitions/Loop"}, "Gone": {"$ref": "#/definitions/Gone"}
  },
  "primaryIdentifier": ["/properties/Text", "/properties/Count"],
  "readOnlyProperties": ["/properties/Parts/*/Id", "/properties/Parts/*/Url"],
  "writeOnlyProperties": ["/properties/Parts/*/Secret"],
  "handlers": {"create": {"timeoutInMinutes": 5}, "read": {}}
}`

func TestTheSchemaTypesEachScalar(t *testing.T) {
	root := testenv.Schema(t, widget, schema.Folder).Root()
	for input, want := range map[string]string{
		"Text: 012345678901":            `{"Text":"012345678901"}`,
		"Text: 1.10":                    `{"Text":"1.10"}`,
		"Text: True":                    `{"Text":"True"}`,
		"Text: 0x1F":                    `{"Text":"0x1F"}`,
		"Text: 12345e678901":            `{"Text":"12345e678901"}`,
		`Count: "80"`:                   `{"Count":80}`,
		"Count: 7.0":                    `{"Count":7}`,
		"Count: 9223372036854775807":    `{"Count":9223372036854775807}`,
		`Ratio: "1.50"`:                 `{"Ratio":1.50}`,
		`On: "True"`:                    `{"On":true}`,
		"On: no":                        `{"On":false}`,
		`On: "no"`:                      `{"On":"no"}`,
		"Port: 80":                      `{"Port":80}`,
		"Port: 1.10":                    `{"Port":"1.10"}`,
		"Release: 1.0":                  `{"Release":"1.0"}`,
		`Level: "2"`:                    `{"Level":2}`,
		"Labels: {a: 1, Ref: b}":        `{"Labels":{"a":"1","Ref":"b"}}`,
		`Either: {A: 1, B: "2"}`:        `{"Either":{"A":"1","B":2}}`,
		"Parts: [{Inner: {Url: 5}}]":    `{"Parts":[{"Inner":{"Url":"5"}}]}`,
		"Free: {a: 007, b: 7, c: no}":   `{"Free":{"a":"007","b":7,"c":"no"}}`,
		"Free: {Resources: {Ref: a}}":   `{"Free":{"Resources":{"Ref":"a"}}}`,
		"{Loop: 1, Gone: 2, Text: ~}\n": `{"Loop":1,"Gone":2,"Text":null}`,
	} {
		got, problems := root.Conform(testenv.Doc(t, input), nil)
		if problems != nil || got.JSON() != want {
			t.Errorf("%s gave %s, %v; want %s", input, got.JSON(), problems, want)
		}
	}
}

func TestConformRefusesWhatMustNeverBeSent(t *testing.T) {
	root := testenv.Schema(t, widget, schema.Folder).Root()
	for input, want := range map[string]string{
		"Text:":                   "has no value",
		"Text: !Ref Name":         "CloudFormation function",
		"Free: {a: {Fn::Sub: x}}": "CloudFormation function",
		`Text: "********"`:        "mask",
		"Count: 1e9999999":        "limit",
		`Ratio: "1e9999999"`:      "limit",
	} {
		if _, problems := root.Conform(testenv.Doc(t, input), nil); !strings.Contains(problems.Error(), want) {
			t.Errorf("%s gave %v, want %q", input, problems, want)
		}
	}
}

func TestKindsOfObject(t *testing.T) {
	root := testenv.Schema(t, widget, schema.Folder).Root()
	for name, want := range map[string][2]bool{"Free": {true, false}, "Empty": {}, "Labels": {false, true}, "Either": {}, "Text": {}} {
		if s := root.Member(name); [2]bool{s.IsFreeForm(), s.IsMap()} != want {
			t.Errorf("%s: free-form %v, map %v; want %v", name, s.IsFreeForm(), s.IsMap(), want)
		}
	}
	inner := root.At(document.Path{"Parts", "3", "Inner", "Inner"})
	if inner.Description != "nested" || !inner.Requires("Url") || !root.Member("Parts").IsUnordered() {
		t.Errorf("a recursive reference lost its keywords: %+v", inner)
	}
}

func TestPropertyLists(t *testing.T) {
	typ := testenv.Schema(t, widget, schema.Folder)
	doc := testenv.Doc(t, "{Text: a, Count: 2, Parts: [{Url: u}, {Secret: hunter2}]}")
	if got := typ.Masked(doc, nil).JSON(); got != `{"Text":"a","Count":2,"Parts":[{"Url":"u"},{"Secret":"********"}]}` {
		t.Errorf("masked: %s", got)
	}
	typ.MarkWriteOnly(doc, nil)
	if got := doc.Secrets(); !slices.Equal(got, []string{"hunter2"}) {
		t.Errorf("secrets: %q", got)
	}
	if id, ok := typ.IdentifierOf(doc); id != "a|2" || !ok {
		t.Errorf("identifier: %q", id)
	}
	if typ.IsInput(document.Path{"Parts", "0", "Id"}) || !typ.IsInput(document.Path{"Parts", "0", "Url"}) {
		t.Error("only a read-only property that is also required is an input")
	}
}

func TestOnlyAWSCanSayThatATypeIsUnsupported(t *testing.T) {
	const bare = `{"typeName": "Test::Shop::Bare", "properties": {}}`
	if typ := testenv.Schema(t, bare, schema.Snapshot); typ.Unsupported() || typ.Lacks(schema.List) || typ.Operations() != nil {
		t.Error("the snapshot's silence was taken for an answer")
	}
	if typ := testenv.Schema(t, bare, schema.Described); !typ.Unsupported() || typ.Operations() == nil {
		t.Error("a schema from AWS with no handlers is unsupported")
	}
	typ := testenv.Schema(t, widget, schema.Described)
	if !typ.Lacks(schema.Update) || typ.Timeout(schema.Create) != 5*time.Minute || typ.Timeout(schema.Read) != 2*time.Hour {
		t.Errorf("handlers: %+v", typ.Handlers)
	}
}
