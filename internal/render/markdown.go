package render

import (
	"slices"
	"strings"

	"ccctl/internal/plan"
)

// Markdown is the format of a plan in a pull request.
const Markdown Format = "markdown"

// plansMarkdown keeps every text of the user's inside a fence, where Markdown, HTML and mentions mean nothing.
func (p *Printer) plansMarkdown(plans []*plan.Plan) string {
	style := PlanStyle{Palette: newPalette(stream{}, "never"), Verbose: p.opts.Verbose}
	harmless, destructive := style.shown(plans)
	var text strings.Builder
	for _, one := range slices.Concat(harmless, destructive) {
		w := planWriter{PlanStyle: style}
		w.plan(one)
		for _, warning := range planWarnings(one) {
			w.WriteString("! warning: " + Escape(warning) + "\n")
		}
		for line := range strings.Lines(w.String()) {
			text.WriteString(signFirst(line))
		}
		text.WriteByte('\n')
	}
	if text.Len() == 0 {
		return "**No changes.**\n"
	}
	body := strings.TrimSuffix(text.String(), "\n")
	fence := "```"
	for strings.Contains(body, fence) {
		fence += "`"
	}
	return "**Plan: " + planSummary(plans) + ".**\n\n" + fence + "diff\n" + body + fence + "\n"
}

// signFirst moves a line's sign to the margin, where a diff's colours look for it.
func signFirst(line string) string {
	rest := strings.TrimLeft(line, " ")
	sign, after, _ := strings.Cut(rest, " ")
	switch sign {
	case "~":
		sign = "!"
	case "+", "-":
	default:
		return line
	}
	return sign + line[:len(line)-len(rest)] + " " + after
}
