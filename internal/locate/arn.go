// Package locate finds the resource that an ARN or a name stands for. It guesses
// from schemas and ARN templates, and believes only what a read confirms.
package locate

import (
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/cloud"
	"ccctl/internal/fail"
)

// ARN is an Amazon Resource Name. Its Region and Account may be empty.
type ARN arn.ARN

// IsARN reports whether text is meant as an ARN, well formed or not.
func IsARN(text string) bool { return arn.Is(text) }

// ParseARN reads an ARN.
func ParseARN(text string) (ARN, error) {
	parts, ok := arn.Parse(text)
	if !ok || parts.Partition == "" || parts.Service == "" || parts.Resource == "" {
		return ARN{}, fail.Invalidf("%q is not an ARN", text).
			WithHint("an ARN has the form arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")
	}
	a := ARN(parts)
	if a.Region == "" {
		return a, nil
	}
	return a, cloud.CheckRegion(a.Region)
}

// AsARN is ParseARN for text that may as well be an identifier.
func AsARN(text string) (ARN, bool) {
	a, err := ParseARN(text)
	return a, err == nil
}

func (a ARN) String() string {
	return strings.Join([]string{"arn", a.Partition, a.Service, a.Region, a.Account, a.Resource}, ":")
}

// withoutWildcard drops the ending that a log group's ARN has in some places and not in others.
func withoutWildcard(text string) string { return strings.TrimSuffix(text, ":*") }

// is reports whether text is this ARN.
func (a ARN) is(text string) bool { return withoutWildcard(text) == withoutWildcard(a.String()) }

func (a ARN) words() []string { return wordsOf(withoutWildcard(a.Resource)) }

func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == '/' || r == ':' })
}

// squash turns log-group, log_group and LogGroup into one word.
func squash(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "-", ""), "_", ""))
}

// likeness is how well something about a type agrees with an ARN.
type likeness int

const (
	unlike likeness = iota
	partly
	exactly
)

// names says how well a word of the ARN, such as "role", names a type's noun. The last word is the resource's own name.
func (a ARN) names(noun string) likeness {
	words := a.words()
	best := unlike
	for _, word := range words[:max(len(words)-1, 0)] {
		best = max(best, wordNames(word, noun))
	}
	return best
}

func wordNames(word, noun string) likeness {
	const shortest = 3
	word, noun = squash(word), squash(noun)
	if slices.Contains([]string{noun, noun + "s", noun + "es", strings.TrimSuffix(noun, "y") + "ies"}, word) {
		return exactly
	}
	word = strings.TrimSuffix(word, "s")
	if len(word) >= shortest && (strings.HasSuffix(noun, word) || strings.HasSuffix(word, noun)) {
		return partly
	}
	return unlike
}

// fit says how well the ARN fits a template, and gives the values of the variables in its resource part.
// The fit is partial if the last holds a slash: that may be a path in a name, or the ARN of a child.
func (a ARN) fit(template string) (likeness, []string) {
	fields := strings.SplitN(template, ":", 6)
	if len(fields) < 6 || fields[2] != a.Service {
		return unlike, nil
	}
	literals := strings.Split(fields[5], "${")
	pattern := regexp.QuoteMeta(literals[0])
	for i, rest := range literals[1:] {
		variable := `([^:/]+)`
		if i == len(literals)-2 {
			variable = `([^:]+)`
		}
		_, literal, _ := strings.Cut(rest, "}")
		pattern += variable + regexp.QuoteMeta(literal)
	}
	match := regexp.MustCompile("^" + pattern + "$").FindStringSubmatch(withoutWildcard(a.Resource))
	switch {
	case match == nil:
		return unlike, nil
	case len(match) > 1 && strings.Contains(match[len(match)-1], "/"):
		return partly, match[1:]
	}
	return exactly, match[1:]
}
