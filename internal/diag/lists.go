package diag

import (
	"fmt"
	"slices"
)

// Count writes a number with a regular noun, as in "1 file" and "3 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// Distinct drops repeats, and keeps the order.
func Distinct(words []string) []string {
	return DistinctBy(words, func(word string) string { return word })
}

// DistinctBy is Distinct for items that are the same when their keys are.
func DistinctBy[T any](items []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool {
		again := seen[key(item)]
		seen[key(item)] = true
		return again
	})
}

// AsWarnings returns the findings with none of them an error.
func (l List) AsWarnings() List {
	l = slices.Clone(l)
	for i := range l {
		l[i].Severity = Warning
	}
	return l
}
