package render

import (
	"fmt"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/schemadiff"
)

// SchemaChanges prints the differences between two releases, under their types.
func (p *Printer) SchemaChanges(changes []schemadiff.Change) error {
	if len(changes) == 0 {
		p.Notef("no differences")
		return nil
	}
	var b strings.Builder
	var types, breaking int
	for i, c := range changes {
		if i == 0 || changes[i-1].Type != c.Type {
			types++
			b.WriteString(p.Out.Bold(c.Type) + "\n")
		}
		paint, sign := p.Out.Changed, "~"
		switch c.Change {
		case schemadiff.Added:
			paint, sign = p.Out.Added, "+"
		case schemadiff.Removed:
			paint, sign = p.Out.Removed, "-"
		}
		if c.Path != "" {
			sign += " " + Escape(dotted(c.Path)) + ":"
		}
		b.WriteString("  " + paint(sign) + " " + Escape(c.Detail))
		if c.Breaking {
			breaking++
			b.WriteString(" " + p.Out.Error("(breaking)"))
		}
		b.WriteByte('\n')
	}
	fmt.Fprintf(&b, "\n%s in %s", diag.Count(len(changes), "change"), diag.Count(types, "type"))
	if breaking > 0 {
		fmt.Fprintf(&b, ", %d breaking", breaking)
	}
	return p.Data(b.String() + "\n")
}
