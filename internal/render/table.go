package render

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

// Table is rows of plain text. Printing escapes the cells.
type Table struct {
	Headers []string
	// NoHeaders prints none.
	NoHeaders bool
	Rows      [][]string
	// Whole lists the columns that people copy from, which are never cut.
	Whole []int
	// Spare lists the columns that a narrow terminal may lose, the least useful
	// first. By default they are those that are not Whole, from the right.
	Spare []int
	// Foldable, if set, is the header of a Whole column. Where that saves other
	// columns, its long cells go on a line of their own below the row.
	Foldable string
	// Paint, if set, picks a cell's colour; nil leaves it plain.
	Paint func(palette Palette, column int, cell string) Paint
}

// Table prints aligned columns, or CSV. On a terminal the widest are cut to fit, and some left out if need be.
func (p *Printer) Table(t Table) error {
	if p.opts.Format == CSV {
		return p.Data(t.csv())
	}
	text, leftOut := t.render(p.Out, p.Width())
	err := p.Data(text)
	if len(leftOut) > 0 {
		p.Notef("no room for %s; widen the terminal, or use -o yaml", diag.Join(leftOut, "and"))
	}
	return err
}

const gap = 2

func (t Table) showsHeaders() bool { return t.Headers != nil && !t.NoHeaders }

func (t Table) withHeaders() [][]string {
	if t.showsHeaders() {
		return append([][]string{t.Headers}, t.Rows...)
	}
	return slices.Clone(t.Rows)
}

// render also returns the headers of the columns that did not fit within limit, which is 0 for none.
func (t Table) render(palette Palette, limit int) (text string, leftOut []string) {
	rows := t.withHeaders()
	var widths []int
	for i, row := range rows {
		rows[i] = make([]string, len(row))
		for column, cell := range row {
			if column == len(widths) {
				widths = append(widths, 0)
			}
			rows[i][column] = Escape(cell)
			widths[column] = max(widths[column], TextWidth(rows[i][column]))
		}
	}
	folded := -1
	if limit > 0 {
		natural := widths
		widths, folded = t.layout(natural, limit)
		for column, header := range t.Headers {
			if column < len(widths) && widths[column] == 0 && natural[column] > 0 {
				leftOut = append(leftOut, header)
			}
		}
	}
	return t.align(palette, rows, widths, folded), leftOut
}

func (t Table) align(palette Palette, rows [][]string, widths []int, folded int) string {
	var b strings.Builder
	for i, row := range rows {
		below := ""
		if folded >= 0 && TextWidth(row[folded]) > widths[folded] {
			below = "  " + row[folded] + "\n"
			row[folded] = ""
		}
		padding := 0
		for column, cell := range row[:min(len(row), len(widths))] {
			if widths[column] == 0 {
				continue
			}
			shown := Truncate(cell, widths[column])
			if !strings.Contains(cell, " ") { // names and ARNs differ at the end
				shown = cutMiddle(cell, widths[column])
			}
			size := TextWidth(shown)
			if i == 0 && t.showsHeaders() {
				shown = palette.Bold(shown)
			} else if t.Paint != nil {
				if paint := t.Paint(palette, column, cell); paint != nil {
					shown = paint(shown)
				}
			}
			if size > 0 {
				b.WriteString(strings.Repeat(" ", padding) + shown)
				padding = 0
			}
			padding += widths[column] - size + gap
		}
		b.WriteString("\n" + below)
	}
	return b.String()
}

// Cell is a value as a table shows it: a scalar bare, anything deeper as compact JSON.
func Cell(n *document.Node) string {
	if n == nil || n.IsScalar() || n.Is(document.Null) {
		return n.Scalar()
	}
	return n.JSON()
}

// tableOf lays out any value: a list with a row for each item, an object with one for each leaf.
func tableOf(n *document.Node) Table {
	if n.Is(document.Object) {
		t := Table{Headers: []string{"FIELD", "VALUE"}, Whole: []int{0}}
		n.Walk(func(p document.Path, value *document.Node) bool {
			if len(p) > 0 && !hasChildren(value) {
				t.Rows = append(t.Rows, []string{p.String(), Cell(value)})
			}
			return true
		})
		return t
	}
	var t Table
	var keys []string
	for _, item := range items(n) {
		for _, key := range item.Keys() {
			if !slices.Contains(keys, key) {
				keys = append(keys, key)
				if key == "Identifier" {
					t.Whole = []int{len(t.Headers)}
				}
				t.Headers = append(t.Headers, strings.ToUpper(key))
			}
		}
	}
	for _, item := range items(n) {
		cells := items(item)
		if item.Is(document.Object) {
			cells = nil
			for _, key := range keys {
				cells = append(cells, item.Get(key))
			}
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			row[i] = Cell(cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}
