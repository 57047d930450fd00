package render

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
)

// change writes one change: on a line if it fits, and otherwise line by line under its label.
func (w *planWriter) change(c plan.Change) {
	if c.WriteOnly != "" {
		head := w.label("~", w.Palette.Changed, Escape(c.Label)+":")
		w.endLine(head+" "+w.Palette.Added("("+c.WriteOnly+")"), w.remarks(c))
		return
	}
	before, after := c.Sides()
	sign, paint := "~", w.Palette.Changed
	if before == nil {
		sign, paint = "+", w.Palette.Added
	} else if after == nil {
		sign, paint = "-", w.Palette.Removed
	}
	head := w.label(sign, paint, Escape(c.Label)+":")
	oldText := valueLines(before)
	newText := valueLines(after)
	remarks := w.remarks(c)

	if short, ok := w.inline(before, after, oldText, newText); ok && w.fits(head+" "+short) {
		w.endLine(head+" "+short, remarks)
		return
	}
	if oldText == newText && strings.Contains(oldText, diag.Mask) { // the line diff would be empty
		head += " (a secret in it changes)"
	}
	w.endLine(head, remarks)
	if before != nil && after != nil {
		w.lineDiff(oldText, newText)
		return
	}
	for line := range strings.Lines(oldText + newText) {
		w.diffLine(sign, paint, line)
	}
}

// label writes the first lines of a path that is too long for one, broken before dots, and returns the last.
func (w *planWriter) label(sign string, paint Paint, text string) string {
	line := sign + " "
	for i, part := range strings.Split(text, ".") {
		if i > 0 {
			part = "." + part
		}
		if i > 0 && w.Width > 0 && !w.fits("  "+line+part) {
			w.WriteString("  " + paint(line) + "\n")
			line = "    "
		}
		line += part
	}
	return "  " + paint(line)
}

func (w *planWriter) remarks(c plan.Change) string {
	var all []string
	if c.Forces {
		all = append(all, w.Palette.Error("(forces replacement)"))
	} else if c.Conditional {
		all = append(all, w.Palette.Warning("(may need a replacement)"))
	}
	if c.Note != "" {
		all = append(all, w.Palette.Faint("("+Escape(c.Note)+")"))
	}
	return strings.Join(all, " ")
}

func (w *planWriter) endLine(line, remarks string) {
	switch {
	case remarks == "":
	case w.Width == 0 || w.fits(line+" "+remarks):
		line += " " + remarks
	default:
		line += "\n      " + remarks
	}
	w.WriteString(line + "\n")
}

func (w *planWriter) fits(line string) bool {
	const defaultWidth = 120
	return TextWidth(line) <= cmp.Or(w.Width, defaultWidth)
}

// inline gives "old → new" for values of one line that are not lists or objects with content.
func (w *planWriter) inline(before, after *document.Node, oldText, newText string) (string, bool) {
	var sides []string
	for _, side := range []struct {
		n     *document.Node
		text  string
		paint Paint
	}{{before, oldText, w.Palette.Removed}, {after, newText, w.Palette.Added}} {
		if hasChildren(side.n) || strings.Count(side.text, "\n") > 1 {
			return "", false
		}
		if side.n != nil {
			sides = append(sides, side.paint(strings.TrimSuffix(side.text, "\n")))
		}
	}
	return strings.Join(sides, " → "), true
}

// lineDiff writes the lines that differ, with a little around them.
func (w *planWriter) lineDiff(oldText, newText string) {
	const context = 2
	// The library's own edits always apply.
	diff, _ := udiff.ToUnifiedDiff("", "", oldText, udiff.Lines(oldText, newText), context)
	for i, hunk := range diff.Hunks {
		if i > 0 || hunk.FromLine > 1 {
			w.diffLine(" ", w.Palette.Faint, "…")
		}
		for _, line := range hunk.Lines {
			switch line.Kind {
			case udiff.Delete:
				w.diffLine("-", w.Palette.Removed, line.Content)
			case udiff.Insert:
				w.diffLine("+", w.Palette.Added, line.Content)
			default:
				w.diffLine(" ", w.Palette.Faint, line.Content)
			}
		}
	}
}

func (w *planWriter) diffLine(sign string, paint Paint, line string) {
	w.WriteString("  " + paint(strings.TrimSuffix(sign+"   "+line, "\n")) + "\n")
}

// valueLines writes a value as plain YAML, and long text as its own lines.
func valueLines(n *document.Node) string {
	if n == nil {
		return ""
	}
	if n.Is(document.String) && strings.Contains(strings.TrimSuffix(n.Text, "\n"), "\n") {
		return EscapeLines(n.Text) + "\n" // so a final line break shows, as an empty line
	}
	if n.HasUnknown() {
		n = n.Clone()
		n.Walk(func(_ document.Path, n *document.Node) bool {
			if n.Is(document.Unknown) {
				*n = document.Node{Kind: document.Number, Text: unknownText(n)} // written bare, as no string would be
			}
			return true
		})
	}
	return PlainYAML(n)
}

func unknownText(n *document.Node) string {
	return "(" + Escape(cmp.Or(n.Raw, "known after apply")) + ")"
}

// PlainYAML is YAMLText with no colour.
func PlainYAML(n *document.Node) string {
	return YAMLText(n, Palette{Key: plain, Text: plain, Literal: plain})
}
