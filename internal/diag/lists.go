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

// DistinctBy is Distinct for words that are the same when their keys are.
func DistinctBy(words []string, key func(string) string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		again := seen[key(word)]
		seen[key(word)] = true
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
