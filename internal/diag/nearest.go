package diag

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate that name most likely means, if any is close
// enough to be a typo. Letter case and word separators only break ties.
func Nearest(name string, candidates []string) (string, bool) {
	folded := fold(name)
	length := utf8.RuneCountInString(folded)
	var best string
	var bestScore []int // nil until a candidate is close enough
	for _, c := range candidates {
		foldedCandidate := fold(c)
		candidateLength := utf8.RuneCountInString(foldedCandidate)
		limit := max(1, (max(length, candidateLength)+1)/3)
		if max(length-candidateLength, candidateLength-length) > limit {
			continue
		}
		d := editDistance(folded, foldedCandidate)
		if d > limit || d >= max(length, candidateLength) {
			continue
		}
		score := []int{d, editDistance(name, c)}
		if bestScore == nil || slices.Compare(score, bestScore) < 0 {
			best, bestScore = c, score
		}
	}
	return best, bestScore != nil
}

// Distance counts the edits between two names, apart from letter case and word separators.
func Distance(a, b string) int { return editDistance(fold(a), fold(b)) }

// fold makes retention_in_days and RetentionInDays the same.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == ' ' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// editDistance is the Levenshtein distance, but two swapped neighbours alone count as one edit.
func editDistance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && isTransposition(a, b) {
		return 1
	}
	return d
}

func isTransposition(a, b string) bool {
	if len(a) != len(b) {
		return false
	}
	for i := 0; i+1 < len(a); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:]
		}
	}
	return false
}
