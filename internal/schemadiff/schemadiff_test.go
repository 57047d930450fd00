package schemadiff

import (
	"fmt"
	"strings"
	"testing"

	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func typeWith(t *testing.T, body string) []*schema.Type {
	t.Helper()
	typ := testenv.Schema(t, testenv.Doc(t, "{typeName: 'Test::Shop::Widget', "+body+"}").JSON(), schema.Folder)
	return []*schema.Type{typ}
}

func describe(changes []Change) string {
	var lines []string
	for _, c := range changes {
		lines = append(lines, fmt.Sprintf("%s %s: %s%s", c.Change, c.Path, c.Detail, map[bool]string{true: "!"}[c.Breaking]))
	}
	return strings.Join(lines, "; ")
}

func TestChangesToOneProperty(t *testing.T) {
	for _, c := range [][3]string{
		{"{description: a, enum: [x, z]}", "{description: b, enum: [z, x], minLength: 0}", ""},
		{"{enum: [x, z]}", "{enum: [x, w]}", "changed /A: value no longer allowed: z!; changed /A: value now allowed: w"},
		{"{maximum: 9223372036854775807}", "{maximum: 9223372036854775806}", "changed /A: maximum was 9223372036854775807, now 9223372036854775806!"},
		{"{minLength: 2, maxLength: 5}", "{minLength: 1}", "changed /A: minLength was 2, now 1; changed /A: maxLength was 5, now not set"},
		{"{}", "{pattern: a}", "changed /A: pattern was not set, now a!"},
		{"{type: integer}", "{type: number}", "changed /A: type now allowed: number"},
		{"{type: [string, object]}", "{type: string}", "changed /A: type no longer allowed: object!"},
		{"{items: {properties: {B: {}, C: {}}}}", "{items: {required: [B, E], properties: {B: {}, D: {}, E: {}}}}",
			"changed /A/*/B: now required!; removed /A/*/C: property removed!; added /A/*/D: new property; added /A/*/E: new required property!"},
	} {
		got := describe(Compare(typeWith(t, "properties: {A: "+c[0]+"}"), typeWith(t, "properties: {A: "+c[1]+"}")))
		if got != c[2] {
			t.Errorf("%s to %s:\ngot  %s\nwant %s", c[0], c[1], got, c[2])
		}
	}
}

func TestChangesToAType(t *testing.T) {
	old := typeWith(t, "properties: {A: {type: string}}, handlers: {read: {}, update: {}}")
	current := typeWith(t, `definitions: {S: {type: string}}, properties: {A: {$ref: '#/definitions/S'}},
		createOnlyProperties: [/properties/A], handlers: {read: {}, list: {}}`)
	const want = "changed : no longer supports update!; changed : now supports list; changed /A: now create-only!"
	if got := describe(Compare(old, current)); got != want {
		t.Errorf("got %s", got)
	}
	if got := describe(append(Compare(nil, old), Compare(old, nil)...)); got != "added : new type; removed : type removed!" {
		t.Errorf("got %s", got)
	}
}
