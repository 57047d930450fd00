package render

import (
	"strings"

	"ccctl/internal/plan"
)

// Markdown is the format of a plan in a pull request.
const Markdown Format = "markdown"

// plansMarkdown keeps every text of the user's inside a fence, where Markdown, HTML and mentions mean nothing.
func plansMarkdown(plans []*plan.Plan) string {
	var unchanged int
	var text strings.Builder
	w := planWriter{palette: newPalette(stream{}, "never")}
	for _, p := range plans {
		if !p.Differs() && len(planWarnings(p)) == 0 {
			unchanged++
			continue
		}
		w.Reset()
		w.plan(p)
		for _, warning := range planWarnings(p) {
			w.WriteString("! warning: " + Escape(warning) + "\n")
		}
		for line := range strings.Lines(w.String()) {
			text.WriteString(signFirst(line))
		}
		text.WriteByte('\n')
	}
	if unchanged == len(plans) {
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
