package render

import (
	"fmt"
	"strings"

	"ccctl/internal/fail"
)

// Notef tells the user something that --quiet silences.
func (p *Printer) Notef(format string, args ...any) {
	if !p.opts.Quiet {
		p.labelled(p.Err.Faint, "note", fmt.Sprintf(format, args...))
	}
}

// Warnf prints a warning.
func (p *Printer) Warnf(format string, args ...any) {
	p.labelled(p.Err.Warning, "warning", fmt.Sprintf(format, args...))
}

// Error prints a failure with secrets masked, and each line of hint as a next step.
func (p *Printer) Error(message, hint string) {
	width, _ := p.stderr.size()
	p.Message(paragraph(p.Err.Error("error:"), p.redact(message), width) + hintLines(p.Err, hint, width))
}

// Refusals prints why a plan must not run. A hint that the next one has too is given once.
func (p *Printer) Refusals(refusals []*fail.Error) {
	for i, refusal := range refusals {
		hint := fail.HintOf(refusal)
		if i+1 < len(refusals) && hint == fail.HintOf(refusals[i+1]) {
			hint = ""
		}
		p.Error(refusal.Message, hint)
	}
}

// Debug prints a line of --debug output with secrets masked.
func (p *Printer) Debug(line string) {
	if p.opts.Debug {
		p.Message(paragraph(p.Err.Faint("debug:"), p.redact(line), 0))
	}
}

func (p *Printer) labelled(paint Paint, label, text string) {
	width, _ := p.stderr.size()
	p.Message(paragraph(paint(label+":"), p.redact(text), width))
}

// paragraph writes text after a label, with its later lines indented. A width of 0 leaves long lines whole.
func paragraph(label, text string, width int) string {
	var b strings.Builder
	start := label + " "
	for line := range strings.SplitSeq(EscapeLines(text), "\n") {
		b.WriteString(fitLine(start+line, "  ", width))
		start = "  "
	}
	return b.String()
}

func hintLines(palette Palette, hint string, width int) string {
	var b strings.Builder
	for line := range strings.Lines(hint) {
		b.WriteString(fitLine("  "+palette.Hint("hint:")+" "+Escape(strings.TrimSuffix(line, "\n")), "    ", width))
	}
	return b.String()
}

// fitLine breaks a long line between words. A suggested command gets a line of its own and stays whole, to be pasted.
func fitLine(line, indent string, width int) string {
	if width == 0 || TextWidth(line) <= width {
		return line + "\n"
	}
	if words, command, found := strings.Cut(line, ": ccctl "); found && strings.Contains(strings.TrimSpace(words), " ") {
		return fitLine(words+":", indent, width) + indent + "ccctl " + command + "\n"
	}
	margin := line[:len(line)-len(strings.TrimLeft(line, " "))]
	return margin + strings.TrimPrefix(Wrap(line, indent, width), indent)
}
