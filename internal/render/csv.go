package render

import (
	"encoding/csv"
	"strings"
	"unicode"

	"ccctl/internal/document"
)

// csv writes the table for a spreadsheet, with no cell cut.
func (t Table) csv() string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	for _, row := range t.withHeaders() {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = asText(EscapeLines(cell))
		}
		_ = w.Write(cells) // a Builder cannot fail
	}
	w.Flush()
	return b.String()
}

// asText puts an apostrophe before what a spreadsheet would run as a formula. Anyone who can
// name or tag a resource chooses these cells. A negative number is no formula.
func asText(cell string) string {
	const formulaStarts = "=+-@＝＋－＠"
	trimmed := strings.TrimLeftFunc(cell, unicode.IsSpace)
	_, isNumber := document.ParseNumber(cell)
	isNegative := isNumber && strings.HasPrefix(cell, "-")
	isFormula := strings.IndexAny(trimmed, formulaStarts) == 0 && !isNegative
	if isFormula || strings.IndexAny(cell, "\t\n") == 0 {
		return "'" + cell
	}
	return cell
}
