package diag

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	names := []string{"Name", "Names", "Tags", "RetentionInDays", "KmsKeyId", "Id", "GET", "get"}
	for name, want := range map[string]string{
		"name": "Name", "Namess": "Names", "Tgas": "Tags", "RetentionDays": "RetentionInDays", "retention_in_days": "RetentionInDays",
		"KMSKeyID": "KmsKeyId", "GEt": "GET", "geT": "get", "Owner": "", "x": "", "": "", "Nämé": "",
	} {
		if got, found := Nearest(name, names); got != want || found != (want != "") {
			t.Errorf("Nearest(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestExcerpt(t *testing.T) {
	source := &Source{Name: "f", Text: "first\né: secret, b: wrong # note"}
	at := Range{source, 2, 15, 5}
	excerpt := func(r Range, showSecrets bool) string {
		before, inside, after, _ := r.Excerpt(showSecrets)
		return before + "|" + inside + "|" + after
	}
	plain := excerpt(at, false)
	Range{source, 2, 4, 6}.Hide()
	for _, c := range []struct{ got, want string }{
		{plain, "é: secret, b: |wrong| # note"},
		{excerpt(at, false), "é: " + Mask + ", b: |wrong| # note"},
		{excerpt(Range{source, 2, 6, 2}, false), "é: " + Mask + "||, b: wrong # note"},
		{excerpt(at, true), plain},
		{excerpt(Range{source, 1, 4, 99}, false), "fir|st|"},
		{excerpt(Range{source, 1, 99, 1}, false), "first||"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
	for _, r := range []Range{{}, {source, 0, 0, 0}, {source, 3, 1, 1}} {
		if _, _, _, ok := r.Excerpt(false); ok {
			t.Errorf("%v has an excerpt", r)
		}
	}
	if got := excerpt(Range{&Source{Text: strings.Repeat("x", 50_000)}, 1, 25_000, 1}, false); len(got) != 2003 {
		t.Errorf("a long line gave %d characters", len(got))
	}
}

func TestList(t *testing.T) {
	source := &Source{Name: "f"}
	list := List{Warningf(Range{source, 2, 1, 1}, "later")}
	if list.Err() != nil {
		t.Error("a warning is no error")
	}
	list = append(list, Errorf(Range{source, 1, 9, 1}, "earlier").WithPath("/A").WithSuggestion("B"), Errorf(Range{}, "nowhere"))
	list.Sort()
	if got := list.Err().Error(); got != "nowhere\nf:1:9: earlier\nf:2:1: later" {
		t.Errorf("got %q", got)
	}
	const want = `{"File":"f","Line":1,"Column":9,"Path":"/A","Severity":"error","Message":"earlier","Suggestion":"B","Hint":"did you mean \"B\"?"}`
	if got, err := json.Marshal(list[1]); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}
