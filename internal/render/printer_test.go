package render

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/event"
	"ccctl/internal/resource"
	"ccctl/internal/testenv"
)

func printed(t *testing.T, opts Options, use func(*Printer)) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	p, err := New(&out, &errs, opts)
	if err != nil {
		t.Fatal(err)
	}
	use(p)
	return out.String(), errs.String()
}

func TestFormatsAndQueries(t *testing.T) {
	list := []resource.Resource{
		{Type: "T", Identifier: "a", Properties: testenv.Doc(t, `{"N": 9223372036854775807, "L": ["x", {"y": "<&>"}]}`)},
		{Type: "T", Identifier: "b", Properties: testenv.Doc(t, `{"N": 7}`)},
	}
	for _, c := range []struct {
		format      Format
		query, want string
	}{
		{ID, "", "a\nb\n"},
		{ID, "[?Properties.N == `7`]", "b\n"},
		{Text, "[0].Properties.N", "9223372036854775807\n"},
		{Text, "[0].Properties.L", "x\n{\"y\":\"<&>\"}\n"},
		{Text, "[0].Missing", ""},
		{JSONL, "Properties.N", "9223372036854775807\n7\n"},
		{JSON, "[1].Properties", "{\n  \"N\": 7\n}\n"},
		{JSON, "[?Identifier == 'c']", "[]\n"},
		{YAML, "[1:]", "- Identifier: b\n  Properties:\n    \"N\": 7\n  Type: T\n"},
		{Tabular, "[].{id: Identifier, n: Properties.N}", "ID  N\na   9223372036854775807\nb   7\n"},
	} {
		got, _ := printed(t, Options{Format: c.format, Query: c.query}, func(p *Printer) {
			if err := p.Print(list, View{}); err != nil {
				t.Error(err)
			}
		})
		if got != c.want {
			t.Errorf("-o %s --query %s:\n%s\nwant\n%s", c.format, c.query, got, c.want)
		}
	}
}

func TestABadQueryIsRefusedBeforeAnythingRuns(t *testing.T) {
	if _, err := New(nil, nil, Options{Query: "a[?"}); err == nil || !strings.Contains(err.Error(), "--query") {
		t.Errorf("got %v", err)
	}
}

func FuzzYAMLReadsBackTheSame(f *testing.F) {
	for _, seed := range []string{"", "no", "1.10", "012", "2012-10-17", "1e3", "0x1F", "12:30", "a: b", "a #b", "- a", "*", "<<", "~", "“q”", "\u00a0a",
		"a\nb", "a\nb\n", "a\n\n", " a\nb", "a\n  b\n\nc", "a\n---\nb", "a\r\nb", "\x1b[2J", "\u0085", "\u2028", "é😀", "10.0.0.0/16", strings.Repeat("k", 2000)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text = strings.ToValidUTF8(text, "?")
		value := document.NewString(text)
		n := document.NewObject(document.Field{Key: text, Value: document.NewList(value, document.NewObject(document.Field{Key: "k", Value: value}))})
		written := YAMLText(n, newPalette(stream{}, "never"))
		if got := testenv.Doc(t, written); !document.Equal(got, n) {
			t.Errorf("%q read back as %s", written, got.JSON())
		}
		var other map[string][]any
		if err := yaml.Unmarshal([]byte(written), &other); err != nil || len(other[text]) != 2 || other[text][0] != text {
			t.Errorf("%q is %v to the YAML library: %v", written, other, err)
		}
	})
}

func TestNoControlCharacterGetsThrough(t *testing.T) {
	const hostile = "a\x1b]0;x\x07\u009b\r\u202e"
	for _, format := range []Format{Default, JSON, JSONL, YAML, Tabular} {
		stdout, stderr := printed(t, Options{Format: format}, func(p *Printer) {
			_ = p.Print(resource.Resource{Identifier: hostile, Properties: document.NewObject(document.Field{Key: hostile, Value: document.NewString(hostile + "\nb")})}, View{})
			p.Error(hostile, hostile)
			p.Progress(hostile).Done(hostile)
			p.Findings(diag.List{diag.Errorf(diag.Range{Source: &diag.Source{Name: hostile, Text: hostile}, Line: 1, Column: 1}, hostile)})
		})
		if strings.ContainsAny(stdout+stderr, "\x1b\x07\u009b\r\u202e") || !strings.Contains(stdout, `\u001b`) {
			t.Errorf("-o %s: %q %q", format, stdout, stderr)
		}
	}
}

func TestSecretsAreMaskedInMessages(t *testing.T) {
	const message = `bad "pa\"ssword" and 12 for Resource source-2, see request 512-12`
	for show, want := range map[bool]string{false: `bad "********" and ******** for Resource ********-2, see request 512-12`, true: message} {
		_, got := printed(t, Options{ShowSecrets: show}, func(p *Printer) {
			p.Handle(event.Secrets{`pa"ssword`, "12", "source", ""})
			p.Error(message, "")
		})
		if got != "error: "+want+"\n" {
			t.Errorf("show %v: %s", show, got)
		}
	}
}

func TestQuietKeepsWarningsAndErrors(t *testing.T) {
	_, got := printed(t, Options{Quiet: true}, func(p *Printer) {
		p.Notef("n")
		p.Progress("p").Done("d")
		p.Warnf("w")
		p.Error("e", "h")
	})
	if want := "warning: w\nerror: e\n  hint: h\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestATableFitsButKeepsWhatPeopleCopy(t *testing.T) {
	id := strings.Repeat("i", 30)
	table := Table{Headers: []string{"ID", "NAME", "STATUS"}, Rows: [][]string{{id, strings.Repeat("名", 30), "ACTIVE"}}, Whole: []int{0}}
	for _, width := range []int{30, 45, 60, 80} {
		text, _ := table.render(newPalette(stream{}, "never"), width)
		for line := range strings.Lines(text) {
			if TextWidth(line) > width {
				t.Errorf("over %d columns: %q", width, line)
			}
		}
		if !strings.Contains(text, id) || strings.Contains(text, "ACTIVE") != (width >= 45) {
			t.Errorf("at %d columns:\n%s", width, text)
		}
	}
}

func TestACutNameKeepsItsEnd(t *testing.T) {
	table := Table{Rows: [][]string{{"/aws/lambda/some-long-function-a"}, {"a sentence that goes on for too long"}}}
	if text, _ := table.render(newPalette(stream{}, "never"), 18); text != "/aws/lambda…tion-a\na sentence that g…\n" {
		t.Errorf("got:\n%s", text)
	}
}

func TestAFindingShowsItsLineWithoutSecrets(t *testing.T) {
	doc := testenv.Doc(t, `{"Password": "hunter2", "Nime": 1}`)
	doc.Get("Password").At.Hide()
	_, got := printed(t, Options{}, func(p *Printer) {
		p.Findings(diag.List{diag.Errorf(doc.Field("Nime").At, "no such property").WithSuggestion("Name")})
	})
	const want = `test.yaml:1:25: error: no such property
  1 | {"Password": ********, "Nime": 1}
    |                        ^^^^^^
  hint: did you mean "Name"?
`
	if got != want {
		t.Errorf("got\n%s", got)
	}
}
