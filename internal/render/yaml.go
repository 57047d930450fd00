package render

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/document"
)

// YAMLText writes a value as coloured YAML that reads back the same in YAML 1.1 and 1.2.
func YAMLText(n *document.Node, palette Palette) string {
	w := yamlWriter{palette: palette}
	w.value(n, "")
	return w.String()
}

type yamlWriter struct {
	strings.Builder
	palette Palette
	// shortForms writes a template's functions as tags, such as !Ref.
	shortForms bool
}

// value writes n where the cursor is, and its further lines after indent.
func (w *yamlWriter) value(n *document.Node, indent string) {
	switch {
	case w.shortForms && n.Short:
		w.function(n, indent)
	case len(n.Members()) > 0:
		for i, f := range n.Fields {
			if i > 0 {
				w.WriteString(indent)
			}
			w.member(f, indent)
		}
	case len(n.Elements()) > 0:
		for i, item := range n.Items {
			if i > 0 {
				w.WriteString(indent)
			}
			w.WriteString("- ")
			w.value(item, indent+"  ")
		}
	case n.Is(document.String) && indent != "" && fitsBlock(n.Text):
		body, endsLine := strings.CutSuffix(n.Text, "\n")
		header := "|-\n"
		if endsLine {
			header = "|\n"
		}
		w.WriteString(header)
		for line := range strings.SplitSeq(body, "\n") {
			if line != "" {
				w.WriteString(indent + w.palette.Text(line))
			}
			w.WriteByte('\n')
		}
	case n.Is(document.String):
		w.WriteString(w.palette.Text(YAMLString(n.Text)) + "\n")
	default:
		w.WriteString(w.palette.Literal(n.JSON()) + "\n")
	}
}

func (w *yamlWriter) member(f document.Field, indent string) {
	const maxSimpleKey = 1000
	key := YAMLString(f.Key)
	if len(key) > maxSimpleKey {
		w.WriteString("? " + w.palette.Key(key) + "\n" + indent + ":")
	} else {
		w.WriteString(w.palette.Key(key) + ":")
	}
	if isTag := w.shortForms && f.Value.Short; hasChildren(f.Value) && !isTag {
		w.WriteString("\n" + indent + "  ")
	} else {
		w.WriteByte(' ')
	}
	w.value(f.Value, indent+"  ")
}

// fitsBlock reports whether text survives a literal block with no indicators.
func fitsBlock(text string) bool {
	body := strings.TrimSuffix(text, "\n")
	return strings.Contains(body, "\n") && body == strings.TrimSpace(body) &&
		!strings.Contains(body, " \n") && EscapeLines(body) == body && !strings.Contains(body, "\n\t")
}

// YAMLString writes text as a one-line scalar, in quotes unless it is safe without.
func YAMLString(text string) string {
	if isPlainSafe(text) {
		return text
	}
	return Escape(document.NewString(text).JSON())
}

func isPlainSafe(text string) bool {
	switch strings.ToLower(text) {
	case "", "null", "true", "false", "yes", "no", "on", "off", "y", "n":
		return false
	}
	first, _ := utf8.DecodeRuneInString(text)
	safeStart := unicode.IsLetter(first) || strings.ContainsRune("/_$", first) || startsLikeAnID(text)
	return safeStart && !hasYAMLSyntax(text) && !strings.ContainsFunc(text, isUnprintable)
}

func isUnprintable(r rune) bool { return !unicode.IsPrint(r) }

// hasYAMLSyntax reports whether YAML would trim text, or read part of it as a key or a comment.
func hasYAMLSyntax(text string) bool {
	return strings.HasSuffix(text, " ") || strings.Contains(text+" ", ": ") || strings.Contains(text, " #")
}

// startsLikeAnID accepts text that begins with a digit but that no YAML reads
// as a number or a date, such as a CIDR block.
func startsLikeAnID(text string) bool {
	return text[0] >= '0' && text[0] <= '9' && strings.ContainsAny(text, "/ghijklmnpqrsuvwy")
}
