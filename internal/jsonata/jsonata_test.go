package jsonata

import (
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/testenv"
)

func evaluate(source string, input *document.Node) (*document.Node, error) {
	expression, err := Compile(source)
	if err != nil {
		return nil, err
	}
	return expression.Evaluate(input, map[string]string{"region": "eu-west-1"})
}

func TestEvaluate(t *testing.T) {
	input := testenv.Doc(t, `{Name: Ab, Size: 2, Gone: null, Parts: [{Id: a}, {Id: b}], Text: "a\nb"}`)
	for source, want := range map[string]string{
		`$lowercase(Name) & "." & $region`: `"ab.eu-west-1"`,
		`Size * 1.5`:                       `3`,
		`Parts.Id`:                         `["a","b"]`,
		`$exists(Gone)`:                    `false`,
		"$replace(Text, /\n/, '-')":        `"a-b"`,
	} {
		got, err := evaluate(source, input)
		if err != nil || got.JSON() != want {
			t.Errorf("%s: got %s (%v), want %s", source, got.JSON(), err, want)
		}
	}
}

func TestAnExpressionWithNoValueIsAnError(t *testing.T) {
	const panics = `$pad(Name, 1e18)`
	for _, source := range []string{`$nonsense(Name`, `$nonsense(Name)`, `Missing`, `Name + 1`, panics} {
		if got, err := evaluate(source, testenv.Doc(t, "{Name: a}")); err == nil {
			t.Errorf("%s: got %s", source, got.JSON())
		}
	}
}

func TestOnlyAResultOfSensitiveInputIsSensitive(t *testing.T) {
	input := testenv.Doc(t, "{Name: a}")
	if got, _ := evaluate(`[$uppercase(Name)]`, input); got.IsSensitive() {
		t.Error("the result of public input is marked")
	}
	input.MarkSensitive()
	if got, _ := evaluate(`[$uppercase(Name)]`, input); !got.IsSensitive() {
		t.Error("the mark was lost")
	}
}
