package render

import (
	"cmp"
	"fmt"
	"strings"

	"ccctl/internal/diag"
)

// GitHub is the format of workflow annotations, which only findings have.
const GitHub Format = "github"

// ReportsToCI reports whether the format is a CI system's own, whose log people still read.
func (p *Printer) ReportsToCI() bool { return p.opts.Format == GitHub || p.opts.Format == SARIF }

// PrintFindings prints findings as the result of a command, in the chosen format. version is ccctl's.
func (p *Printer) PrintFindings(findings diag.List, version string) error {
	switch p.opts.Format {
	case GitHub:
		return p.Data(annotations(findings))
	case SARIF:
		return p.printSARIF(findings, version)
	}
	return p.Print([]diag.Finding(findings), View{
		Human:   func() error { return p.FindingsAsData(findings) },
		IDField: "File",
	})
}

// FindingsSummary tells people how a check of some files ended.
func (p *Printer) FindingsSummary(findings diag.List, files int) {
	readByPeople := p.ForPeople() || p.ReportsToCI()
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
