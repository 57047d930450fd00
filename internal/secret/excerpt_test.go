package secret

import (
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

// excerpt is the line of the first fault in text. Any type but the thing is unknown.
func excerpt(t *testing.T, text string) (line string, shown bool) {
	thing := testenv.Schema(t, `{"typeName": "Test::Shop::Thing", "properties": {"Pin": {}, "Name": {}},
		"writeOnlyProperties": ["/properties/Pin"]}`, schema.Folder)
	given := thing
	if strings.Contains(text, "Type:") {
		given = nil
	}
	_, findings := document.Parse("f", []byte(text))
	HideByName(findings, given, func(name string) *schema.Type {
		return map[string]*schema.Type{thing.Name: thing}[name]
	})
	before, inside, after, ok := findings[0].At.Excerpt(false)
	return before + inside + after, ok
}

func TestSecretsAreHiddenInFilesThatDoNotParse(t *testing.T) {
	for _, text := range []string{
		"Pin: a\nPin: hunter",
		`{"Pin": "hunter",}`,
		"Pin: “hunter”",
		"Pin: 'hunter",
		"Pin: \"a\n  hunter\\q\"",
		"Pin: |\n  a\n\thunter",
		"Pin: |\n  a\nhunter\nName: b",
		"Pin: |\n    a: b\n  c: hunter",
		"{\"Pin\":\n  \"hunter\",}",
		"Type: Test::Shop::Thing\nProperties:\n  Users:\n\t- Pin: hunter",
		"DbPasword: hunter: x",
		`[{"op": "add", "value": "hunter", "path": "/Pin",}]`,
		"Default: hunter: x\nNoEcho: true",
	} {
		if line, shown := excerpt(t, text); !shown || strings.Contains(line, "hunter") {
			t.Errorf("%q shows %q", text, line)
		}
	}
}

func TestOtherLinesAreShownOnlyWhenEveryTypeIsKnown(t *testing.T) {
	for text, want := range map[string]string{
		"Pin: |\n  hunter\nName: “plain”":          "Name: “plain”",
		"Type: Test::Shop::Thing\nDefault: a: b":   "Default: a: b",
		"Type: Test::Shop::Thin\nName: hunter: x":  "",
		"Type: something else\nName: hunter: more": "",
	} {
		if line, _ := excerpt(t, text); line != want {
			t.Errorf("%q shows %q, want %q", text, line, want)
		}
	}
}
