package diag

import (
	"fmt"
	"strings"
)

// Join writes words as prose does: "a, b or c".
func Join(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Some lists up to most words, and counts the rest: "a, b and 3 more".
func Some(words []string, most int) string {
	if len(words) <= most {
		return strings.Join(words, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(words[:most], ", "), len(words)-most)
}

// Shorten keeps up to longest characters of text, and puts "..." for the rest.
func Shorten(text string, longest int) string {
	count := 0
	for i := range text {
		count++
		if count > longest {
			return text[:i] + "..."
		}
	}
	return text
}
