package javaregex

import (
	"regexp"
	"regexp/syntax"
	"strconv"
	"strings"
	"sync"
)

// maxRepeat is the highest bound that Outline keeps.
const maxRepeat = 64

var boundedRepeat = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\d+,\d+\}`) })

// Outline gives a pattern's structure, for making text that may match it. It
// allows more than the pattern does, since lookaround and high repeat bounds
// are left out, so what is made from it must be checked with Find.
func Outline(pattern string) (*syntax.Regexp, error) {
	expr, err := translate(pattern, goEngine)
	if err != nil {
		return nil, err
	}
	expr = boundedRepeat().ReplaceAllStringFunc(withoutLookaround(expr), func(repeat string) string {
		low, high, _ := strings.Cut(strings.TrimSuffix(repeat, "}"), ",")
		if n, _ := strconv.Atoi(high); n > maxRepeat {
			return low + ",}"
		}
		return repeat
	})
	return syntax.Parse(strings.ReplaceAll(expr, "(?>", "(?:"), syntax.Perl)
}

// withoutLookaround relies on the translation having escaped every literal bracket.
func withoutLookaround(expr string) string {
	var b strings.Builder
	depth := 0 // of brackets, within a lookaround
	for i := range len(expr) {
		switch rest := expr[i:]; {
		case depth > 0 && rest[0] == '(':
			depth++
		case depth > 0 && rest[0] == ')':
			depth--
		case depth > 0:
		case strings.HasPrefix(rest, "(?="), strings.HasPrefix(rest, "(?!"), strings.HasPrefix(rest, "(?<"):
			b.WriteString("(?:)")
			depth = 1
		default:
			b.WriteByte(rest[0])
		}
	}
	return b.String()
}
