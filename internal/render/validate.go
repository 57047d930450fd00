package render

import (
	"cmp"
	"fmt"
	"strings"

	"ccctl/internal/diag"
)

// GitHub is the format of workflow annotations, which only findings have.
const GitHub Format = "github"

// PrintFindings prints findings as the result of a command, in the chosen format.
func (p *Printer) PrintFindings(findings diag.List) error {
	if p.opts.Format == GitHub {
		return p.Data(annotations(findings))
	}
	return p.Print([]diag.Finding(findings), View{
		Human:   func() error { return p.FindingsAsData(findings) },
		IDField: "File",
	})
}

// FindingsSummary tells people how a check of some files ended.
func (p *Printer) FindingsSummary(findings diag.List, files int) {
	readByPeople := p.ForPeople() || p.opts.Format == GitHub
	if p.opts.Quiet || !readByPeople {
		return
	}
	var counts []string
	for _, severity := range []diag.Severity{diag.Error, diag.Warning} {
		if n := findings.Count(severity); n > 0 {
			counts = append(counts, diag.Count(n, string(severity)))
		}
	}
	p.Message(fmt.Sprintf("checked %s: %s\n", diag.Count(files, "file"), cmp.Or(strings.Join(counts, ", "), "valid")))
}

// annotations writes one workflow command for each finding. Text from a file
// is escaped, so that it cannot start a command of its own.
func annotations(findings diag.List) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	separators := strings.NewReplacer(":", "%3A", ",", "%2C")
	var b strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&b, "::%s file=%s", f.Severity, Escape(separators.Replace(data.Replace(f.At.File()))))
		if f.At.Line > 0 {
			fmt.Fprintf(&b, ",line=%d,col=%d", f.At.Line, f.At.Column)
		}
		fmt.Fprintf(&b, "::%s\n", Escape(data.Replace(strings.TrimSpace(f.Message+"\n"+f.Hints()))))
	}
	return b.String()
}
