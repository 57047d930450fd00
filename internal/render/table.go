package render

import (
	"slices"
	"strings"

	"ccctl/internal/document"
)

// Table is rows of plain text. Printing escapes the cells.
type Table struct {
	Headers []string // nil prints none
	Rows    [][]string
	// Whole lists the columns that people copy from, which are never cut.
	Whole []int
	// Paint, if set, picks a cell's colour; nil leaves it plain.
	Paint func(palette Palette, column int, cell string) Paint
}

// Table prints aligned columns. On a terminal the widest are cut to fit, and the last left out if need be.
func (p *Printer) Table(t Table) error { return p.Data(t.render(p.Out, p.Width())) }

const gap = 2

func (t Table) render(palette Palette, limit int) string {
	var rows [][]string
	if t.Headers != nil {
		rows = append(rows, t.Headers)
	}
	var widths []int
	rows = append(rows, t.Rows...)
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
	if limit > 0 {
		widths = t.fit(widths, limit)
	}
	var b strings.Builder
	for i, row := range rows {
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
			if i == 0 && t.Headers != nil {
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
		b.WriteByte('\n')
	}
	return b.String()
}

// fit narrows the widest columns, and gives a width of 0 to those left out.
func (t Table) fit(natural []int, limit int) []int {
	const minWidth = 12
	for {
		widths := slices.Clone(natural)
		total := -gap
		lastOptional := -1
		for column, width := range widths {
			widths[column] = min(width, limit)
			if slices.Contains(t.Whole, column) {
				widths[column] = width
			} else if width > 0 && column > 0 {
				lastOptional = column
			}
			if width > 0 {
				total += widths[column] + gap
			}
		}
		for ; total > limit; total-- {
			widest := -1
			for column, width := range widths {
				canShrink := width > minWidth && !slices.Contains(t.Whole, column)
				if canShrink && (widest < 0 || width >= widths[widest]) {
					widest = column
				}
			}
			if widest < 0 {
				break
			}
			widths[widest]--
		}
		if total <= limit || lastOptional < 0 {
			return widths
		}
		natural[lastOptional] = 0
	}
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
