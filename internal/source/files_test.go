package source

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"ccctl/internal/assign"
	"ccctl/internal/schema"
	"ccctl/internal/testenv"
)

func holding(data string) *Files { return &Files{Stdin: strings.NewReader(data)} }

func TestEveryFileGivenAsAValueIsDecodedAlike(t *testing.T) {
	const want = " pässword "
	typ := testenv.Schema(t, `{"typeName": "Test::Shop::Thing",
		"properties": {"Pw": {"type": "string"}}}`, schema.Folder)
	for name, form := range map[string]encoding.Encoding{
		"UTF-8":             unicode.UTF8,
		"UTF-8 with a mark": unicode.UTF8BOM,
		"UTF-16LE":          unicode.UTF16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":          unicode.UTF16(unicode.BigEndian, unicode.UseBOM),
	} {
		for _, end := range []string{"", "\n", "\r\n"} {
			data, _ := form.NewEncoder().String(want + end)

			values, err := Parameters{Files: []string{"Pw=-"}}.read(t.Context(), holding(data))
			if values["Pw"] != want {
				t.Errorf("--param-file in %s, %q: got %q, %v", name, end, values["Pw"], err)
			}
			edit, err := assign.SetFile("Pw=-", func(path string) (string, error) {
				return holding(data).ReadText(t.Context(), path)
			})
			if err != nil {
				t.Fatal(err)
			}
			result, err := assign.Apply(typ, nil, nil, []assign.Edit{edit})
			if got := result.Document.Get("Pw").Scalar(); got != want {
				t.Errorf("--set-file in %s, %q: got %q, %v", name, end, got, err)
			}
			lines, err := holding(data).ReadLines(t.Context(), Stdin)
			if !slices.Equal(lines, []string{want}) {
				t.Errorf("identifiers in %s, %q: got %q, %v", name, end, lines, err)
			}
		}
	}
}

func TestAValueThatIsNotTextIsRefused(t *testing.T) {
	for name, data := range map[string]string{"Latin-1": "p\xe4ss", "UTF-16 with no mark": "p\x00w\x00"} {
		_, err := holding(data).ReadText(t.Context(), Stdin)
		if err == nil || !strings.Contains(err.Error(), "not UTF-8 text") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
