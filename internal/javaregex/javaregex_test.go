package javaregex

import (
	"errors"
	"strings"
	"testing"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		pattern        string
		accept, reject []string
	}{
		{`b`, []string{"abc"}, []string{"B"}},
		{`^a$`, []string{"a", "a\n", "a\r\n", "a\u0085"}, []string{"a\n\n", "\na"}},
		{`^a\Z`, []string{"a", "a\n"}, []string{"ab"}},
		{`^a\z`, []string{"a"}, []string{"a\n"}},
		{`^a$\n`, []string{"a\n"}, []string{"a"}},
		{`(?m)^b$`, []string{"a\nb\nc"}, []string{"ab"}},
		{`^.$`, []string{"é", "😀"}, []string{"\r", "\u2028"}},
		{`^(?s:.).$`, []string{"\na"}, []string{"a\r"}},
		{`^\s\S\d\D\w\W$`, []string{"\va1aa "}, []string{"\u00a0a1aa ", " a١aa ", " a1aé "}},
		{`^[^\W_]+$`, []string{"a1"}, []string{"_", "é"}},
		{`^[\w-.]+$`, []string{"a-."}, []string{"/"}},
		{`^[]a]$`, []string{"]"}, []string{"b"}},
		{`^[a-c[x-z]]$`, []string{"y"}, []string{"m"}},
		{`^[a-z&&[^aeiou]]+$`, []string{"xyz"}, []string{"xaz", "X"}},
		{`^[^a[^bc]]$`, []string{"b"}, []string{"a", "d"}},
		{`^(?!aws:).+`, []string{"env"}, []string{"aws:x"}},
		{`(?<![-.])$`, []string{"a"}, []string{"a-"}},
		{`^[\uD800\uDC00-\uDBFF\uDFFF]$`, []string{"😀"}, []string{"a"}},
		{`^\p{Alnum}\p{Graph}\pL\P{L}\p{IsGreek}$`, []string{"a!é1λ"}, []string{"é!é1λ", "a é1λ"}},
		{`^a+{1,2}$`, []string{"aaaa"}, []string{""}},
		{`^a{2,2000}$`, []string{strings.Repeat("a", 2000)}, []string{"a", strings.Repeat("a", 2001)}},
		{`^a*+a`, nil, []string{"aaa"}},
		{`^(a|b)(?<second>c)\1\k<second>$`, []string{"acac"}, []string{"acbc"}},
		{`(?i)^abc$`, []string{"AbC"}, []string{"abd"}},
		{`^\Q.+\E\_\x41\0101\cJ$`, []string{".+_AA\n"}, []string{"ab_AA\n"}},
		{`\bé`, []string{"a é"}, []string{"aé"}},
	} {
		checkVerdicts(t, c.pattern, c.accept, c.reject)
	}
}

func checkVerdicts(t *testing.T, pattern string, accept, reject []string) {
	t.Helper()
	for want, texts := range map[bool][]string{true: accept, false: reject} {
		for _, text := range texts {
			if got, err := Find(pattern, text); got != want || err != nil {
				t.Errorf("Find(%q, %q) = %v, %v; want %v", pattern, text, got, err, want)
			}
		}
	}
}

func TestBadPatternsAreErrors(t *testing.T) {
	for _, pattern := range []string{
		`(`, `)`, `[`, `[]`, `*`, `a{`, `a{x}`, `a{3,1}`, `[z-a]`, `\`, `\y`, `\u12`, `\x{110000}`, `\p{Nothing}`, `(?x)a`, `(?`,
		strings.Repeat("(", 5000), strings.Repeat("[", 5000),
	} {
		if _, err := Compile(pattern); err == nil {
			t.Errorf("Compile(%.20q) gave no error", pattern)
		}
	}
}

func TestBacktrackingIsGivenUp(t *testing.T) {
	text := strings.Repeat("a", 60) + "!"
	if found, err := Find(`^(a+)+$`, text); found || err != nil {
		t.Errorf("a pattern that Go can run gave %v, %v", found, err)
	}
	if found, err := Find(`^\b(a+)+$`, text); found || err != nil {
		t.Errorf("a word boundary in ASCII text gave %v, %v", found, err)
	}
	if _, err := Find(`^(?!b)(a+/?){3,1016}$`, text); !errors.Is(err, ErrTimeout) {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestJavasVerdicts(t *testing.T) {
	type row struct {
		Pattern        string
		Accept, Reject []string
	}
	verdicts := 0
	for _, r := range testenv.Rows[row](t, "corpus/patterns.jsonl") {
		checkVerdicts(t, r.Pattern, r.Accept, r.Reject)
		verdicts += len(r.Accept) + len(r.Reject)
	}
	t.Logf("%d verdicts", verdicts)
	if verdicts != 10_916 {
		t.Error("docs/figures.md says 10,916")
	}
}

func TestEveryPatternOfAWSCompiles(t *testing.T) {
	for name, typ := range testenv.AWSTypes(t) {
		schema.WalkSchemas(typ.Document, func(n *document.Node) {
			for _, pattern := range append(n.Get("patternProperties").Keys(), n.Get("pattern").Scalar()) {
				if _, err := Compile(pattern); err != nil {
					t.Errorf("%s: %s: %v", name, pattern, err)
				}
			}
		})
	}
}

// FuzzTranslate looks for panics, and for patterns on which the two engines disagree.
func FuzzTranslate(f *testing.F) {
	f.Add(`^[\p{L}\s_.:/=+\-@]{1,128}$`, "é x")
	f.Add(`^(?!aws:)[a-z&&[^b]]+\Z`, "abc\n")
	f.Add(`(a|\Qb\E)*?\1\uD83D\uDE00{2,}`, "aa")
	f.Fuzz(func(t *testing.T, pattern, text string) {
		re, err := compile(pattern)
		if err != nil {
			return
		}
		got, err := re.Find(text)
		if err != nil || re.linear == nil || strings.ContainsAny(text, "\r\n\u0085\u2028\u2029") || strings.Contains(pattern, "(?") {
			return
		}
		other, err := compile("(?=)(?:" + pattern + ")")
		if err != nil {
			return
		}
		if want, err := other.Find(text); err == nil && got != want {
			t.Errorf("%q on %q: Go says %v and regexp2 says %v", pattern, text, got, want)
		}
	})
}
