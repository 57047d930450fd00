package document

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func parsed(t *testing.T, text string) string {
	t.Helper()
	docs, problems := Parse("f", []byte(text))
	if problems != nil {
		t.Errorf("%q: %v", text, problems)
	}
	all := make([]string, len(docs))
	for i, doc := range docs {
		all[i] = doc.JSON()
	}
	return strings.Join(all, " ")
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"[012345678901, 1.10, no, 2012-10-17, 0x1F, 0o17, +1, .5, 1_000, .inf]": `["012345678901",1.10,"no","2012-10-17",31,15,1,0.5,"1_000",".inf"]`,
		"[True, ~, null, 'true', !!str 1, !!int '1', 9223372036854775808]":      `[true,null,null,"true","1",1,9223372036854775808]`,

		"a: &x {b: 1, c: 2}\nd: {<<: *x, c: 3}":          `{"a":{"b":1,"c":2},"d":{"c":3,"b":1}}`,
		"- &x {a: 1}\n- &y {a: 2, b: 2}\n- <<: [*x, *y]": `[{"a":1},{"a":2,"b":2},{"a":1,"b":2}]`,
		"a: !GetAtt B.Arn\nb: !Ref C":                    `{"a":{"Fn::GetAtt":"B.Arn"},"b":{"Ref":"C"}}`,
		"---\na: 1\n---\n---\nb: 2\n...\n---\n":          `{"a":1} {"b":2}`,
		"# note\n%YAML 1.2\n---\na: 1":                   `{"a":1}`,
		"\ufeffa: 1\n\ufeff---\nb: 2":                    `{"a":1} {"b":2}`,
		"a: x\u2028y\nb: \"x\u0085y\"":                   "{\"a\":\"x\u2028y\",\"b\":\"x\u0085y\"}",
		"a: “Hello”, he said":                            `{"a":"“Hello”, he said"}`,
		"{\"a\": \"\\ud83d\\ude00\\/\"}\n{\"b\": 1e2}":   `{"a":"😀/"} {"b":1e2}`,
		`{"a": 2012-10-17, b: [1, 2,]} # YAML after all`: `{"a":"2012-10-17","b":[1,2]}`,
	} {
		if got := parsed(t, text); got != want {
			t.Errorf("%q\n got: %s\nwant: %s", text, got, want)
		}
	}
}

func TestSavedFormsReadAlike(t *testing.T) {
	const want = `{"Clé":"Grüße こんにちは мир 😀","Text":"a\nb\n","List":[1,"é"]}`
	encoded := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			text, _ = unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))
			return text
		}
	}
	forms := map[string]func(string) string{
		"clean":     func(text string) string { return text },
		"BOM":       func(text string) string { return "\ufeff" + text },
		"CRLF":      func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
		"CR":        func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"markers":   func(text string) string { return "---\n" + text + "---\n" },
		"blanks":    func(text string) string { return "\n\n" + text + "\n  \n" },
		"UTF-16 LE": encoded(unicode.LittleEndian),
		"UTF-16 BE": encoded(unicode.BigEndian),
	}
	for _, text := range []string{
		"Clé: Grüße こんにちは мир 😀\nText: |\n  a\n  b\nList:\n  - 1\n  - é\n",
		"{\n\t\"Clé\": \"Grüße こんにちは мир \\ud83d\\ude00\",\n\t\"Text\": \"a\\nb\\n\",\n\t\"List\": [1,\t\"\\u00e9\"]\n}\n",
	} {
		for name, save := range forms {
			if got := parsed(t, save(text)); got != want {
				t.Errorf("%s gave %s", name, got)
			}
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "f:1:1: the file is empty",
		"# nothing\n---\n":         "f:1:1: the file is empty",
		"a: 1\nb: 2\na: 3":         `f:3:1: duplicate key "a", first given on line 1`,
		`{"é": 1, "é": 2}`:         `f:1:10: duplicate key "é"`,
		"a: 'x\u2028y'\na: 2":      "f:2:1: duplicate key",
		"a:\n\tb: 1":               "f:2:1: a tab in the indentation",
		"{\"a\": [1,\n]}":          "f:1:9: trailing comma",
		"a: \"x\",\nb: 2":          "f:1:7: trailing comma",
		"a: “x”":                   "f:1:4: curly quotes",
		"a: \"x”\nb: 1":            "f:1:4: curly quotes",
		"{“a”: 1}":                 "f:1:2: curly quotes",
		"{\"a\": \"x”,\n\"b\": 1}": "f:1:11: curly quotes",
		"a:\u00a01\nb: 2":          "f:1:3: a non-breaking or wide space",
		"{\"a\":\u00a01}":          "f:1:6: a non-breaking or wide space",
		"a: caf\xe9":               "f:1:7: the file is not UTF-8",
		"a\x00:\x00":               "f: the file is binary",
		"a: \x1b[0m":               "f:1:4: the file holds a control character",
		"{\"a\": [1\n2]}":          "f:2:1: invalid JSON: a comma is missing",
		"{\"a\": \"x\ny\"}":        "f:1:9: invalid JSON: a quote is not closed",
		`{"a" "b"}`:                "f:1:6: invalid JSON: a colon is missing",
		`{"a": @b}`:                "f:1:7: invalid JSON: this character cannot stand here",
		`{"a": 1`:                  "f:1:8: invalid JSON: it ends too early",
		`{"a": "C:\dir"}`:          "f:1:10: invalid JSON: a backslash",
		"// note\n{}":              "f:1:1: JSON has no comments",
		"```yaml\na: 1\n```":       "f:1:1: the file starts with a Markdown code fence",
		"a: 1\n<<<<<<< HEAD\nb: 1": "f:2:1: the file has a merge conflict",
		`a: "\ud83d\ude00"`:        "f:1:7: in YAML an escape is a whole character",
		"a: {} # c\n # b\n  c: 1":  "f:3:3: this is indented under a value that is already complete",
		"a: *":                     "f:1:4: YAML reads * as the start of an alias",
		"a: {{ name }}":            "f:1:5: a key must be text",
		"a: 1\nb:2\nc: 3":          "f:2:1: this key has no colon",
		"a:\n  b: 1\n c: 2":        "f:3:2: this does not line up",
		"a: 'x":                    "f:1:4: this quote is not closed",
		"<<: 1":                    "f:1:1: << merges an object",
		"a: &a [*a]":               "f:1:8: the alias *a is inside its own anchor",
	} {
		if docs, problems := Parse("f", []byte(text)); docs != nil || len(problems) != 1 || !strings.HasPrefix(problems[0].String(), want) {
			t.Errorf("%q gave %v, want %s", text, problems, want)
		}
	}
}

func TestPositionsCountCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"é: 1\nb: {😀: [x, 'yz']}":                    "2:12 4",
		"{\"é\": 1,\n\t\"b\": {\"😀\": [0, \"yz\"]}}": "2:17 4",
	} {
		docs, _ := Parse("f", []byte(text))
		if at := docs[0].Find(Path{"b", "😀", "1"}).At; fmt.Sprintf("%d:%d %d", at.Line, at.Column, at.Width) != want {
			t.Errorf("%q: at %v, %d wide; want %s", text, at, at.Width, want)
		}
	}
}

func TestLimits(t *testing.T) {
	bomb := func(first, next string) string {
		text := "a0: &a0 " + first + "\n"
		for i := 1; i < 30; i++ {
			text += fmt.Sprintf("a%d: &a%[1]d "+next+"\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
		}
		return text
	}
	nested := func(levels int) string { return strings.Repeat("[", levels) + strings.Repeat("]", levels) }
	for name, c := range map[string]struct{ text, want string }{
		"size":            {strings.Repeat("#", MaxFileSize+1), "16 MiB"},
		"JSON depth":      {nested(MaxDepth + 1), "200 levels"},
		"YAML depth":      {"a: " + nested(MaxDepth), "200 levels"},
		"endless depth":   {"a: " + strings.Repeat("[", 100_000), "200 levels"},
		"depth by alias":  {"a: &a " + nested(150) + "\nb: " + strings.Replace(nested(150), "[]", "[*a]", 1), "200 levels"},
		"alias bomb":      {bomb("[x]", "[%s]"), "million nodes"},
		"merge bomb":      {bomb("{x: 1}", "{<<: [%s]}"), "million nodes"},
		"text bomb":       {bomb(strings.Repeat("x", 10_000), "[%s]"), "16 MiB"},
		"JSON nodes":      {"[" + strings.Repeat("1,", MaxNodes) + "1]", "million nodes"},
		"YAML list nodes": {strings.Repeat("- x\n", MaxNodes), "million nodes"},
	} {
		if _, problems := Parse("f", []byte(c.text)); len(problems) != 1 || !strings.Contains(problems[0].Message, c.want) {
			t.Errorf("%s gave %v", name, problems)
		}
	}
	for _, text := range []string{nested(MaxDepth), "a: " + nested(MaxDepth-1), "a: |\n" + strings.Repeat(" - ,\n", MaxNodes+1)} {
		if _, problems := Parse("f", []byte(text)); problems != nil {
			t.Errorf("%.20q is within the limits, but gave %v", text, problems)
		}
	}
}

func TestTheParserIsCutOffBeforeItBuildsMillionsOfNodes(t *testing.T) {
	// Only a parser that reads to the end finds the bracket that is not closed.
	_, problems := Parse("f", []byte("a: {"+strings.Repeat("x,", 4*MaxNodes)))
	if len(problems) != 1 || !strings.Contains(problems[0].Message, "million nodes") {
		t.Errorf("got %v", problems)
	}
}

func TestTheHeapLimitLeavesRoomForMaxNodes(t *testing.T) {
	// Keys and anchors cost the parser memory without counting as nodes.
	var text strings.Builder
	text.WriteString("a: {")
	for i := range MaxNodes - 2 {
		fmt.Fprintf(&text, "&%s %[1]s: &_ ,", strconv.FormatInt(int64(i), 36))
	}
	text.WriteString("}")
	if !needsHeapLimit(text.String()) {
		t.Fatal("the text does not reach the heap limit's reader")
	}
	if _, problems := Parse("f", []byte(text.String())); problems != nil {
		t.Error(problems)
	}
}

// FuzzParse checks that any bytes give documents or findings, and that
// documents come back unchanged from JSON.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"a: &x {b: [1, 'c,''d', \"e\\\",\"]}\n<<: *x\n---\n- !Ref y\n- - z: |\n      - t\n  - u\n    - v\n", `{"a": [1e3, "\u00e9", null]}`,
		"\xff\xfea\x00:\x00 \x001\x00", "? a\n: b\n", "&k a:\n  !t b: c # d: e\n  f:\n    g\n   h\n", "a: [b, # c, d\n  e]\n",
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		docs, problems := Parse("f", data)
		if (docs == nil) == (problems == nil) {
			t.Fatalf("got %v and %v", docs, problems)
		}
		for _, problem := range problems {
			problem.At.Excerpt(false)
		}
		for _, doc := range docs {
			if again, err := ParseJSON(doc.JSON()); err != nil || !Equal(doc, again) {
				t.Fatalf("%s came back as %s, %v", doc.JSON(), again.JSON(), err)
			}
		}
	})
}

func BenchmarkRefuseTinyNodes(b *testing.B) {
	data := []byte(strings.Repeat("- x\n", MaxFileSize/4))
	for b.Loop() {
		if _, problems := Parse("f", data); problems == nil {
			b.Fatal("it was not refused")
		}
	}
}
