package render

import (
	"strings"
	"unicode"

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
}

// value writes n where the cursor is, and its further lines after indent.
func (w *yamlWriter) value(n *document.Node, indent string) {
	switch {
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
		w.WriteString(map[bool]string{true: "|\n", false: "|-\n"}[endsLine])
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
	const longestSimpleKey = 1000
	key := YAMLString(f.Key)
	if len(key) > longestSimpleKey {
		w.WriteString("? " + w.palette.Key(key) + "\n" + indent + ":")
	} else {
		w.WriteString(w.palette.Key(key) + ":")
	}
	if len(f.Value.Members())+len(f.Value.Elements()) > 0 {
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
	for i, r := range text {
		if i == 0 && !unicode.IsLetter(r) && r != '/' && r != '_' && r != '$' && !startsLikeAnID(text) {
			return false
		}
		if !unicode.IsPrint(r) {
			return false
		}
	}
	return !strings.HasSuffix(text, " ") && !strings.HasSuffix(text, ":") && !strings.Contains(text, ": ") && !strings.Contains(text, " #")
}

// startsLikeAnID accepts text that begins with a digit but that no YAML reads
// as a number or a date, such as a CIDR block.
func startsLikeAnID(text string) bool {
	return text[0] >= '0' && text[0] <= '9' && strings.ContainsAny(text, "/ghijklmnpqrsuvwy")
}
