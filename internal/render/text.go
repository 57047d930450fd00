package render

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// unsafe reports whether a character could move a terminal's cursor or reorder its text.
func unsafe(r rune) bool {
	return unicode.IsControl(r) || r >= 0x2028 && (r <= 0x202e || r >= 0x2066 && r <= 0x2069 || r == 0xfeff || r == 0xfffe || r == 0xffff)
}

// Escape makes text from a file or from AWS safe to print as one line.
func Escape(text string) string { return escape(text, "") }

// EscapeLines is Escape for text whose line breaks and tabs should stay.
func EscapeLines(text string) string { return escape(text, "\n\t") }

// escape spells characters as JSON does, so that escaped JSON is still the same JSON.
func escape(text, keep string) string {
	if !strings.ContainsFunc(text, unsafe) && utf8.ValidString(text) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		switch i := strings.IndexRune("\n\r\t", r); {
		case !unsafe(r) || strings.ContainsRune(keep, r):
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

// Hide registers write-only values for Redact to mask.
func (p *Printer) Hide(secrets ...string) {
	if p.opts.ShowSecrets {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	all := slices.Clone(p.secrets)
	for _, secret := range secrets {
		if strings.TrimSpace(secret) != "" {
			// A service may quote the value as it was sent, inside JSON.
			quoted := document.NewString(secret).JSON()
			all = append(all, secret, strings.TrimSpace(secret), quoted[1:len(quoted)-1])
		}
	}
	// Longest first, so that one secret inside another leaves no part showing.
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	p.secrets = slices.Compact(all)
}

// Redact masks the hidden values in text that came from the service.
func (p *Printer) Redact(text string) string {
	p.mu.Lock()
	secrets := p.secrets
	p.mu.Unlock()
	for _, secret := range secrets {
		text = mask(text, secret)
	}
	return text
}

// mask replaces a secret that could be part of an ordinary word or number only
// where it stands alone, or "1" and "source" would garble every message.
func mask(text, secret string) string {
	const short, longestWord = 6, 12
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '*' }
	switch isWord := !strings.ContainsFunc(secret, func(r rune) bool { return !unicode.IsLetter(r) }); {
	case len(secret) < short:
	case isWord && len(secret) <= longestWord:
		inWord = func(r rune, _ int) bool { return unicode.IsLetter(r) }
	default:
		return strings.ReplaceAll(text, secret, diag.Mask)
	}
	parts := strings.Split(text, secret)
	var b strings.Builder
	for i, part := range parts[:len(parts)-1] {
		b.WriteString(part)
		if inWord(utf8.DecodeLastRuneInString(b.String())) || inWord(utf8.DecodeRuneInString(parts[i+1])) {
			b.WriteString(secret)
		} else {
			b.WriteString(diag.Mask)
		}
	}
	return b.String() + parts[len(parts)-1]
}
