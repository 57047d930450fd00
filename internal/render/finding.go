package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ccctl/internal/diag"
)

// Findings prints findings on the message stream, each with its source line and next step.
func (p *Printer) Findings(findings diag.List) {
	if len(findings) > 0 {
		width, _ := p.stderr.size()
		p.Message(p.findings(findings, p.Err, width))
	}
}

// FindingsAsData is Findings on the data stream, for the command whose result they are.
func (p *Printer) FindingsAsData(findings diag.List) error {
	return p.Data(p.findings(findings, p.Out, p.Width()))
}

func (p *Printer) findings(findings diag.List, palette Palette, width int) string {
	var b strings.Builder
	hintShown := map[string]bool{}
	for _, f := range findings {
		paint := palette.Error
		if f.Severity == diag.Warning {
			paint = palette.Warning
		}
		line := paint(string(f.Severity)+":") + " " + Escape(f.Message)
		if at := f.At.String(); at != "" {
			line = palette.Bold(Escape(at)+":") + " " + line
		}
		b.WriteString(fitLine(line, "  ", width))
		b.WriteString(p.excerpt(f.At, palette, paint, width))
		if hintShown[f.SharedHint] {
			f.SharedHint = ""
		}
		hintShown[f.SharedHint] = f.Severity == diag.Error
		b.WriteString(hintLines(palette, f.Hints(), width))
	}
	return b.String()
}

// excerpt shows a range in its line, cut to the part around it when the line is long.
func (p *Printer) excerpt(at diag.Range, palette Palette, paint Paint, width int) string {
	before, inside, after, ok := at.Excerpt(p.ShowSecrets())
	if !ok || strings.TrimSpace(before+inside+after) == "" {
		return ""
	}
	gutter := fmt.Sprintf("  %d | ", at.Line)
	const defaultWidth = 160
	room := max(cmp.Or(width, defaultWidth)-len(gutter), 20)
	clean := func(text string) string { return Escape(strings.ReplaceAll(text, "\t", "  ")) }
	before, inside, after = clean(before), clean(inside), clean(after)
	size := TextWidth(before)
	if size > room/2 && size+TextWidth(inside) > room {
		before = ansi.TruncateLeft(before, size-room/2+1, "…")
	}
	column := TextWidth(before)
	carets := strings.Repeat("^", max(min(TextWidth(inside), room-column), 1))
	return palette.Faint(gutter) + Truncate(before+inside+after, room) + "\n" +
		palette.Faint(strings.Repeat(" ", len(gutter)-2)+"| ") + strings.Repeat(" ", column) + paint(carets) + "\n"
}
