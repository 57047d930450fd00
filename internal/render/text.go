package render

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// needsEscape reports whether a character could move a terminal's cursor or reorder its text.
func needsEscape(r rune) bool {
	separatorOrBidi := r >= 0x2028 && r <= 0x202e
	bidiIsolate := r >= 0x2066 && r <= 0x2069
	return unicode.IsControl(r) || separatorOrBidi || bidiIsolate || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// Escape makes text from a file or from AWS safe to print as one line.
func Escape(text string) string { return escape(text, "") }

// EscapeLines is Escape for text whose line breaks and tabs should stay.
func EscapeLines(text string) string { return escape(text, "\n\t") }

// escape spells characters as JSON does, so that escaped JSON is still the same JSON.
func escape(text, keep string) string {
	if !strings.ContainsFunc(text, needsEscape) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t", r); {
		case !needsEscape(r) || strings.ContainsRune(keep, r):
			b.WriteRune(r)
		case i >= 0:
			b.WriteString(`\` + "nrt"[i:i+1])
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	return b.String()
}

// TextWidth is the number of terminal columns that text takes.
func TextWidth(text string) int { return ansi.StringWidth(text) }

// Truncate cuts text to a number of columns, ending it with an ellipsis.
func Truncate(text string, width int) string { return ansi.Truncate(text, width, "…") }

// Wrap breaks text at spaces so that, with indent before each line, it fits in width.
func Wrap(text, indent string, width int) string {
	var b strings.Builder
	for paragraph := range strings.Lines(text) {
		used := 0
		for word := range strings.FieldsSeq(paragraph) {
			switch size := TextWidth(word); {
			case used == 0:
				b.WriteString(indent)
				used = len(indent) + size
			case used+1+size > width:
				b.WriteString("\n" + indent)
				used = len(indent) + size
			default:
				b.WriteByte(' ')
				used += 1 + size
			}
			b.WriteString(word)
		}
		b.WriteByte('\n')
	}
	return b.String()
}
