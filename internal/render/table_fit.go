package render

import "slices"

// layout gives each column a width within limit, or 0 to leave it out. If more than the least
// useful column would be lost, the Foldable one gives up its room, and folded is its index; else that is -1.
func (t Table) layout(natural []int, limit int) (widths []int, folded int) {
	widths = t.fit(natural, limit)
	folded = slices.Index(t.Headers, t.Foldable)
	if t.Foldable == "" || folded < 0 || len(natural) == 1 || t.isGoodFit(widths, limit) {
		return widths, -1
	}
	squeezed := slices.Clone(natural)
	squeezed[folded] = min(natural[folded], len(t.Foldable))
	widths = t.fit(squeezed, limit)
	room := widths[folded] + limit - lineWidth(widths)
	for _, row := range t.Rows {
		if size := TextWidth(Escape(row[folded])); size <= room {
			widths[folded] = max(widths[folded], size)
		}
	}
	return widths, folded
}

func (t Table) isGoodFit(widths []int, limit int) bool {
	spare := t.spare(len(widths))
	isLost := func(column int) bool { return widths[column] == 0 }
	return lineWidth(widths) <= limit && !slices.ContainsFunc(spare[min(1, len(spare)):], isLost)
}

func lineWidth(widths []int) int {
	total := -gap
	for _, width := range widths {
		if width > 0 {
			total += width + gap
		}
	}
	return total
}

// fit takes each spare column that there is room for, the most useful first, and gives the others a width of 0.
func (t Table) fit(natural []int, limit int) []int {
	const comfortable, least = 20, 12
	kept := slices.Clone(natural)
	spare := t.spare(len(natural))
	for _, column := range spare {
		kept[column] = 0
	}
	for _, column := range slices.Backward(spare) {
		kept[column] = natural[column]
		if _, fits := t.narrow(kept, limit, comfortable); !fits {
			kept[column] = 0
		}
	}
	widths, _ := t.narrow(kept, limit, min(least, limit))
	return widths
}

func (t Table) spare(columns int) []int {
	if t.Spare != nil {
		return t.Spare
	}
	var spare []int
	for column := columns - 1; column > 0; column-- {
		if !slices.Contains(t.Whole, column) {
			spare = append(spare, column)
		}
	}
	return spare
}

// narrow cuts the widest columns that may be cut, to no less than minWidth.
func (t Table) narrow(natural []int, limit, minWidth int) (widths []int, fits bool) {
	widths = slices.Clone(natural)
	for column, width := range widths {
		if !slices.Contains(t.Whole, column) {
			widths[column] = min(width, limit)
		}
	}
	for total := lineWidth(widths); total > limit; total-- {
		widest := -1
		for column, width := range widths {
			canShrink := width > minWidth && !slices.Contains(t.Whole, column)
			if canShrink && (widest < 0 || width >= widths[widest]) {
				widest = column
			}
		}
		if widest < 0 {
			return widths, false
		}
		widths[widest]--
	}
	return widths, true
}
