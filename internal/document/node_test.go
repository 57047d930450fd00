package document

import (
	"slices"
	"strings"
	"testing"
)

func mustJSON(t *testing.T, text string) *Node {
	t.Helper()
	n, err := ParseJSON(text)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestEqualAgreesWithCanonical(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{`{"a":1,"b":[7]}`, `{"b":[0.7e1],"a":1.0}`, true},
		{`0`, `-0.0`, true},
		{`9223372036854775807`, `9223372036854775806`, false},
		{`[1,2]`, `[2,1]`, false},
		{`7`, `"7"`, false},
		{`{"a":null}`, `{}`, false},
	} {
		a, b := mustJSON(t, c.a), mustJSON(t, c.b)
		if Equal(a, b) != c.want || (a.Canonical() == b.Canonical()) != c.want {
			t.Errorf("%s and %s: want %v", c.a, c.b, c.want)
		}
	}
	if unknown := (&Node{Kind: Unknown}); Equal(unknown, unknown) || !NewList(unknown).HasUnknown() {
		t.Error("an unknown value equals nothing, and is found inside a list")
	}
}

func TestCloneSharesNothing(t *testing.T) {
	const text = `{"a":[{"b":1}],"c":2}`
	n := mustJSON(t, text)
	c := n.Clone()
	c.Find(Path{"a", "0"}).Set("b", NewBool(true))
	c.Delete("c")
	if n.JSON() != text || c.JSON() != `{"a":[{"b":true}]}` {
		t.Errorf("got %s and %s", n.JSON(), c.JSON())
	}
	for _, p := range []Path{{"a", "1"}, {"a", "-1"}, {"a", "b"}, {"c", "d", "e"}} {
		if n.Find(p) != nil {
			t.Errorf("found something at %s", p)
		}
	}
}

func TestNumbers(t *testing.T) {
	for _, c := range []struct {
		text, canonical  string
		integer, inRange bool
	}{
		{"1.50", "1.5", false, true},
		{"1e6", "1000000", true, true},
		{"-25e-4", "-0.0025", false, true},
		{"9223372036854775807.0", "9223372036854775807", true, true},
		{"1e9999999", "1e9999999", true, false},
		{"1e-9999999", "1e-9999999", false, false},
		{"1e", "1e", false, false},
	} {
		if CanonicalNumber(c.text) != c.canonical || IsInteger(c.text) != c.integer || NumberInRange(c.text) != c.inRange {
			t.Errorf("%s: %s, %v, %v", c.text, CanonicalNumber(c.text), IsInteger(c.text), NumberInRange(c.text))
		}
	}
	if NumberInRange("0e9999999") {
		t.Error("a huge exponent is out of range even on zero, since exact arithmetic still reads it")
	}
}

func TestParseSelector(t *testing.T) {
	for text, want := range map[string]Selector{
		`Layers[0]`:             {{Name: "Layers"}, {Name: "0"}},
		`Rules[Id=logs].Status`: {{Name: "Rules"}, {Name: "Id", Match: true, Value: "logs"}, {Name: "Status"}},
		`Rules[Id="a]b"]`:       {{Name: "Rules"}, {Name: "Id", Match: true, Value: "a]b"}},
		`Labels["a.b/c"]['é"']`: {{Name: "Labels"}, {Name: "a.b/c"}, {Name: `é"`}},
		`/Labels/a.b~1c~0`:      {{Name: "Labels"}, {Name: "a.b/c~"}},
	} {
		if got, err := ParseSelector(text); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gave %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", ".", "a.", "a..b", "a[", "a[]", "a[0", `a["b]`, "a[b=]", "a]", "a[0]b", "/a~2"} {
		if got, err := ParseSelector(text); err == nil {
			t.Errorf("%q gave %v", text, got)
		}
	}
}

func TestParseAssignment(t *testing.T) {
	if s, value, err := ParseAssignment("Rules[Id=a].Filter=b=c"); err != nil || len(s) != 3 || value != "b=c" {
		t.Errorf("got %v, %q, %v", s, value, err)
	}
	if _, _, err := ParseAssignment("Users[0.Password=hunter"); err == nil || strings.Contains(err.Error(), "hunter") {
		t.Errorf("got %v, want an error without the value", err)
	}
}

// FuzzSelector checks that no text panics the parsers, and that both ways of writing a path read back.
func FuzzSelector(f *testing.F) {
	f.Add(`Rules[Id="a\"b"].x['y']=1`, "a.b/c", "0")
	f.Add("/a~1b/~", "", "*")
	f.Fuzz(func(t *testing.T, text, first, second string) {
		_, _ = ParseSelector(text)
		_, _, _ = ParseAssignment(text)
		p := Path{strings.ToValidUTF8(first, ""), strings.ToValidUTF8(second, "")}
		for _, written := range []string{p.String(), p.Pointer()} {
			if s, err := ParseSelector(written); err != nil || !slices.Equal(s, Selector{{Name: p[0]}, {Name: p[1]}}) {
				t.Errorf("%q was written as %s and read as %v, %v", []string(p), written, s, err)
			}
		}
	})
}
