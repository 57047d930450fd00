package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ccctl/internal/diag"
)

// The limits on input.
const (
	MaxFileSize = 16 << 20
	MaxDepth    = 200
	MaxNodes    = 1_000_000
	MaxRequest  = 262_144 // characters in a desired state or a patch, set by the service
)

// Parse reads every document of a YAML or JSON file, whatever its name. It
// returns at least one document, or findings that say why not.
func Parse(name string, data []byte) ([]*Node, diag.List) {
	src, problems := decode(name, data)
	if problems != nil {
		return nil, problems
	}
	docs, problems := parseText(src)
	if problems != nil {
		if i := strings.Index(src.Text, "<<<<<<< "); i >= 0 && startsLine(src.Text, i) {
			return nil, diag.List{diag.Errorf(span(src, i, i+7), "the file has a merge conflict").
				WithHint("resolve it, and remove the markers")}
		}
		problems.Sort()
		return nil, slices.Compact(problems) // an alias repeats the problems of its anchor
	}
	if len(docs) == 0 {
		return nil, diag.List{diag.Errorf(diag.Range{Source: src, Line: 1, Column: 1}, "the file is empty").
			WithHint("write {} if it is meant to give no values")}
	}
	return docs, nil
}

func startsLine(text string, offset int) bool { return offset == 0 || text[offset-1] == '\n' }

// parseText prefers JSON for text that looks like it, since YAML would accept
// some of its mistakes and refuse some of its escapes.
func parseText(src *diag.Source) ([]*Node, diag.List) {
	body := strings.TrimLeft(src.Text, " \t\n")
	for strings.HasPrefix(body, "---") {
		body = strings.TrimLeft(body[3:], " \t\n")
	}
	if problem, found := checkFirstLine(src, body); found {
		return nil, diag.List{problem}
	}
	if !strings.HasPrefix(body, "{") && !strings.HasPrefix(body, "[") {
		return parseYAML(src)
	}
	docs, jsonErr := readJSON(src, blankMarkers(src.Text))
	if jsonErr == nil {
		return docs, nil
	}
	if !jsonErr.mayBeYAML {
		return nil, diag.List{jsonErr.Finding}
	}
	docs, problems := parseYAML(src)
	if problems != nil && strings.HasPrefix(strings.TrimLeft(body, "{[ \t\n"), `"`) {
		return nil, diag.List{jsonErr.Finding}
	}
	return docs, problems
}

// checkFirstLine reports a first line that is neither YAML nor JSON.
func checkFirstLine(src *diag.Source, body string) (diag.Finding, bool) {
	at := func(length int) diag.Range {
		offset := strings.Index(src.Text, body[:length])
		return span(src, offset, offset+length)
	}
	switch {
	case strings.HasPrefix(body, "```"):
		return diag.Errorf(at(3), "the file starts with a Markdown code fence").WithHint("remove the ``` lines"), true
	case strings.HasPrefix(body, "//") || strings.HasPrefix(body, "/*"):
		return slashComment(at(2)), true
	}
	return diag.Finding{}, false
}

// blankMarkers overwrites YAML's document markers with spaces, so that JSON
// between them keeps its positions.
func blankMarkers(text string) string {
	if !strings.HasPrefix(text, "---") && !strings.Contains(text, "\n---") {
		return text
	}
	return strings.ReplaceAll("\n"+text, "\n---", "\n   ")[1:]
}

// DecodeText reads UTF-8, or what a byte order mark says, and drops the mark. ok is false for binary data.
func DecodeText(data []byte) (text string, ok bool) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return string(data), err == nil && bytes.IndexByte(data, 0) < 0
}

// decode turns bytes into UTF-8 text with plain line ends.
func decode(name string, data []byte) (*diag.Source, diag.List) {
	src := &diag.Source{Name: name}
	wholeFile := diag.Range{Source: src}
	if len(data) > MaxFileSize {
		return nil, diag.List{diag.Errorf(wholeFile, "the file is over the limit of 16 MiB")}
	}
	text, ok := DecodeText(data)
	if !ok {
		return nil, diag.List{diag.Errorf(wholeFile, "the file is binary, or UTF-16 with no byte order mark").
			WithHint("save it as UTF-8")}
	}
	src.Text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	// Files that were joined each bring their own byte order mark.
	src.Text = strings.ReplaceAll(strings.TrimLeft(src.Text, "\ufeff"), "\n\ufeff", "\n")
	if !utf8.ValidString(src.Text) {
		offset := firstInvalidByte(src.Text)
		at := span(src, offset, offset+1)
		const format = "the file is not UTF-8: it has the byte 0x%02X, as in Latin-1 or Windows-1252"
		return nil, diag.List{diag.Errorf(at, format, src.Text[offset]).WithHint("save it as UTF-8")}
	}
	return src, nil
}

// firstInvalidByte returns the offset at which text stops being UTF-8.
func firstInvalidByte(text string) int {
	offset := 0
	for {
		r, size := utf8.DecodeRuneInString(text[offset:])
		if r == utf8.RuneError && size <= 1 {
			return offset
		}
		offset += size
	}
}

// span is the range between two byte offsets of src.
func span(src *diag.Source, from, to int) diag.Range { return (&cursor{src: src}).span(from, to) }

// cursor turns byte offsets into ranges, cheaply when they come in order.
type cursor struct {
	src          *diag.Source
	offset       int
	line, column int32 // counted from 0
}

func (c *cursor) span(from, to int) diag.Range {
	if c.src == nil {
		return diag.Range{}
	}
	text := c.src.Text
	from, to = min(from, len(text)), min(to, len(text))
	if from < c.offset {
		*c = cursor{src: c.src}
	}
	passed := text[c.offset:from]
	if i := strings.LastIndexByte(passed, '\n'); i >= 0 {
		c.line += int32(strings.Count(passed, "\n"))
		c.column = 0
		passed = passed[i+1:]
	}
	c.offset = from
	c.column += width(passed)
	return diag.Range{Source: c.src, Line: c.line + 1, Column: c.column + 1, Width: width(text[from:to])}
}

func width(text string) int32 { return int32(utf8.RuneCountInString(text)) }

func tooDeep(at diag.Range) diag.Finding {
	return diag.Errorf(at, "the document is nested past the limit of %d levels", MaxDepth)
}

func tooManyNodes(at diag.Range) diag.Finding {
	return diag.Errorf(at, "the file is over the limit of a million nodes (1000000), with its aliases expanded")
}

func duplicateKey(key string, at, first diag.Range) diag.Finding {
	return diag.Errorf(at, "duplicate key %q, first given on line %d", key, first.Line).WithHint("keep one of the two")
}

const curlyQuotes = "“”‘’„‚"

func curlyQuote(at diag.Range) diag.Finding {
	return diag.Errorf(at, "curly quotes, as a word processor makes them, do not quote anything").
		WithHint(`use straight quotes ("), around the curly ones if those belong to the text`)
}

func slashComment(at diag.Range) diag.Finding {
	return diag.Errorf(at, "JSON has no comments").
		WithHint("remove it, or write the file in YAML, whose comments start with #")
}

func trailingComma(at diag.Range) diag.Finding {
	return diag.Errorf(at, "trailing comma").WithHint("remove it")
}

// keyIndex finds an object's keys without the quadratic cost of a scan.
type keyIndex map[string]int

// add appends a field, or returns the earlier one with the same key.
func (k *keyIndex) add(object *Node, f Field) (earlier *Field) {
	const scanLimit = 16
	if len(object.Fields) < scanLimit {
		earlier = object.Field(f.Key)
	} else {
		if *k == nil {
			*k = keyIndex{}
		}
		for i := len(*k); i < len(object.Fields); i++ {
			(*k)[object.Fields[i].Key] = i
		}
		if i, ok := (*k)[f.Key]; ok {
			earlier = &object.Fields[i]
		}
	}
	if earlier == nil {
		object.Fields = append(object.Fields, f)
	}
	return earlier
}
