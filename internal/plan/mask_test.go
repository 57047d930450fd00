package plan

import (
	"encoding/json"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

func expectHidden(t *testing.T, p *Plan, secrets ...string) {
	t.Helper()
	shown, _ := json.Marshal(p)
	for _, secret := range secrets {
		if strings.Contains(string(shown), secret) {
			t.Errorf("%s shows: %s", secret, shown)
		}
	}
}

func TestMarkedValuesAreMasked(t *testing.T) {
	in := widgetInput(t, "Note: old-secret, Layers: [a, older]", "Note: x-hunter2, Layers: [a, hunter2]")
	in.Desired.Get("Note").MarkSensitive()
	in.Desired.Get("Layers").Items[1].MarkSensitive()
	p := Compute(in)
	expectHidden(t, p, "hunter2", "old")
	if !strings.Contains(p.Body(), "x-hunter2") {
		t.Errorf("the secret is not sent: %s", p.Body())
	}
}

func TestMarksSurviveInJSONText(t *testing.T) {
	for _, mark := range []document.Mark{document.Sensitive, document.WriteOnly} {
		in := widgetInput(t, `Note: '{"a": 1, "b": 2}'`, `Note: '{"a": 4, "b": "hunter2"}'`)
		in.Desired.Get("Note").Mark = mark
		in.Ignore = []document.Selector{{{Name: "Note"}, {Name: "a"}}}
		p := Compute(in)
		expect(t, "action", string(p.Action), "update")
		expectHidden(t, p, "hunter2")
	}
}

func TestMarksSurviveEachOperationOfAUsersPatch(t *testing.T) {
	in := widgetInput(t, "Note: hunter2", "")
	in.Live.MarkSensitive()
	patch := testenv.Doc(t, "[{op: add, path: /Size, value: 1}, {op: move, from: /Note, path: /Role}]")
	ops, _ := ParsePatch(in.Type, patch)
	p, state := FromPatch(in, ops)
	expectHidden(t, p, "hunter2")
	expect(t, "state", bare(state.Masked().Canonical()), "{Role:********,Size:1}")
}
