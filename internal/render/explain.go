package render

import (
	"cmp"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/explain"
	"ccctl/internal/schema"
)

// Explanation prints a type or a property for people. A tree gives each field one line.
func (p *Printer) Explanation(e explain.Explanation, tree bool) error {
	const maxWidth = 100
	w := explainWriter{palette: p.Out, width: min(cmp.Or(p.Width(), maxWidth), maxWidth)}
	if e.Path == "" {
		w.WriteString(w.palette.Title(e.Type) + "\n")
	} else {
		w.WriteString(w.palette.Faint(e.Type) + "\n")
		w.heading(dotted(e.Path), e.Field, "")
	}
	w.paragraph(e.Description, "  ")
	w.facts(e.Field, "  ", len(e.Enum))
	if e.Path == "" {
		w.overview(e)
	}
	if len(e.Fields) > 0 {
		w.WriteString("\n" + w.palette.Title("Properties") + "\n")
	}
	if tree {
		w.tree(e.Fields, "  ")
	} else {
		w.details(e.Fields)
	}
	if e.Documentation != "" {
		w.WriteString("\n" + w.palette.Faint(Escape(e.Documentation)) + "\n")
	}
	return p.Data(w.String())
}

type explainWriter struct {
	strings.Builder
	palette Palette
	width   int
}

func dotted(pointer string) string {
	p, _ := document.ParsePointer(pointer) // it was written from a path
	return p.String()
}

func (w *explainWriter) overview(e explain.Explanation) {
	parts := make([]string, len(e.Identifier))
	for i, pointer := range e.Identifier {
		parts[i] = dotted(pointer)
	}
	w.WriteByte('\n')
	for _, row := range [][2]string{
		{"Operations:   ", schema.DescribeOperations(e.Operations)},
		{"Identifier:   ", strings.Join(parts, "|")},
		{"Listing needs:", explain.Choice(e.ListNeeds)},
	} {
		if row[1] != "" {
			w.WriteString(w.palette.Bold(row[0]) + " " + Escape(row[1]) + "\n")
		}
	}
}

func (w *explainWriter) heading(name string, f explain.Field, indent string) {
	w.WriteString(indent + w.palette.Key(Escape(name)) + "  " + Escape(f.DataType))
	if len(f.Marks) > 0 {
		w.WriteString("  " + w.palette.Changed(strings.Join(f.Marks, ", ")))
	}
	if f.SameAs != nil {
		w.WriteString("  " + w.palette.Faint("as in "+Escape(cmp.Or(dotted(*f.SameAs), "the resource itself"))))
	}
	w.WriteByte('\n')
}

func (w *explainWriter) paragraph(text, indent string) {
	w.WriteString(Wrap(EscapeLines(text), indent, w.width))
}

func (w *explainWriter) facts(f explain.Field, indent string, maxValues int) {
	var facts []string
	if len(f.Enum) > 0 {
		facts = append(facts, "one of: "+f.Values(maxValues))
	}
	if len(f.Alternatives) > 1 {
		facts = append(facts, "give "+explain.Choice(f.Alternatives))
	}
	if len(f.RefersTo) > 0 {
		facts = append(facts, "refers to: "+f.Targets())
	}
	facts = append(facts, f.Limits...)
	if f.Default != nil {
		facts = append(facts, "default: "+f.Default.JSON())
	}
	for _, fact := range facts {
		text := indent + Escape(fact) + "\n"
		if !strings.Contains(fact, "pattern ") { // wrapping would change the spaces in a pattern
			text = Wrap(Escape(fact), indent, w.width)
		}
		w.WriteString(paintLines(w.palette.Faint, text))
	}
}

func (w *explainWriter) details(fields []explain.Field) {
	const maxValues = 30
	for _, f := range fields {
		w.heading(f.Name, f, "  ")
		w.paragraph(f.Summary(), "      ")
		w.facts(f, "      ", maxValues)
	}
}

func (w *explainWriter) tree(fields []explain.Field, indent string) {
	for _, f := range fields {
		w.heading(f.Name, f, indent)
		w.tree(f.Fields, indent+"  ")
	}
}
