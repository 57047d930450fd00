package plan

import (
	"testing"

	"ccctl/internal/testenv"
)

func TestRawPatch(t *testing.T) {
	for _, c := range [][2]string{
		{"[{op: add, path: /Layers/-, value: 1.10}, {op: move, from: /Note, path: /Role}]",
			"update Layers[1]: null > 1.10; Note: a > null; Role: null > a"},
		{"[{op: add, path: /Part, value: {Id: b}}]",
			"replace Part: {Id:a} > {Id:b} !"},
		{"[{op: add, path: /Arn, value: x}]",
			"Arn is read-only, so it cannot be updated"},
		{"[{op: replace, path: /Password, value: x}]",
			"Password is write-only, so the service takes only the add operation for it"},
		{"[{op: add, path: /Size}]",
			`the add operation needs "value"`},
		{"[{op: remove, path: Size}]",
			`"path" must be a JSON pointer to a property, such as /Tags/0/Value`},
		{"[7]",
			`"op" must be add, remove, replace, move, copy or test`},
	} {
		patch, want := c[0], c[1]
		in := widgetInput(t, "Note: a, Layers: [a], Part: {Id: a}", "")
		ops, findings := ParsePatch(in.Type, testenv.Doc(t, patch))
		if findings != nil {
			expect(t, patch, findings[0].Message, want)
		} else if p, _ := FromPatch(in, ops); p.Err() != nil {
			expect(t, patch, p.Err().Error(), want)
		} else {
			expect(t, patch, string(p.Action)+" "+changesOf(p), want)
		}
	}
}
