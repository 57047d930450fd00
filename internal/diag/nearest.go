package diag

import (
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that name most likely means, if any is close
// enough to be a slip. Letter case and word separators only break ties.
func Nearest(name string, candidates []string) (string, bool) {
	folded := fold(name)
	length := utf8.RuneCountInString(folded)
	best, bestScore, found := "", [2]int{}, false
	for _, c := range candidates {
		plain := fold(c)
		other := utf8.RuneCountInString(plain)
		limit := max(1, (max(length, other)+1)/3)
		if max(length-other, other-length) > limit {
			continue
		}
		d := edits(folded, plain)
		if d > limit || d >= max(length, other) {
			continue
		}
		score := [2]int{d, edits(name, c)}
		if !found || score[0] < bestScore[0] || score[0] == bestScore[0] && score[1] < bestScore[1] {
			best, bestScore, found = c, score, true
		}
	}
	return best, found
}

// Distance counts the slips between two names, apart from letter case and word separators.
func Distance(a, b string) int { return edits(fold(a), fold(b)) }

// fold makes retention_in_days and RetentionInDays the same.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// edits counts two swapped neighbours as one slip, as a typist would.
func edits(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && len(a) == len(b) {
		for i := 0; i+1 < len(a); i++ {
			if a[i] != b[i] {
				if a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
					return 1
				}
				break
			}
		}
	}
	return d
}
