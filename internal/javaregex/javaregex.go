// Package javaregex matches text as java.util.regex does, since that is the
// dialect of the patterns in resource schemas.
package javaregex

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/dlclark/regexp2/v2"
)

// ErrTimeout means that a match timed out, so its result is not known.
var ErrTimeout = errors.New("the pattern took too long to match")

const matchTimeout = 400 * time.Millisecond

// Regexp is a compiled pattern. It is safe for concurrent use.
type Regexp struct {
	linear       *regexp.Regexp
	backtracking *regexp2.Regexp
}

// compiled maps a pattern to the function that compiles it once: many types share their patterns.
var compiled sync.Map

// Compile translates a Java pattern. The result is kept, so calling it again costs little.
func Compile(pattern string) (*Regexp, error) {
	once, ok := compiled.Load(pattern)
	if !ok {
		once, _ = compiled.LoadOrStore(pattern, sync.OnceValues(func() (*Regexp, error) { return compile(pattern) }))
	}
	return once.(func() (*Regexp, error))()
}

// compile prefers Go's engine, which runs in linear time, wherever it can express the pattern.
func compile(pattern string) (*Regexp, error) {
	expr, err := translate(pattern, goEngine)
	if err != nil {
		return nil, err
	}
	// The empty group stops Go from building a one-pass matcher, which takes
	// milliseconds for a pattern such as ^\p{L}{1,256}$.
	linear, err := regexp.Compile("()(?:" + expr + ")")
	if err == nil && !strings.Contains(expr, `\b`) {
		return &Regexp{linear: linear}, nil
	}
	expr, err = translate(pattern, backtrackingEngine)
	if err != nil {
		return nil, err
	}
	re, err := regexp2.Compile(expr)
	if err != nil {
		return nil, errors.New("the pattern is not one that can be read")
	}
	re.MatchTimeout = matchTimeout
	return &Regexp{linear: linear, backtracking: re}, nil
}

// Find reports whether the pattern matches anywhere in text, as Matcher.find
// does. Its only error is ErrTimeout.
func (r *Regexp) Find(text string) (bool, error) {
	// A pattern with \b has both engines, since Go's \b knows only ASCII words.
	if r.linear != nil && (r.backtracking == nil || !strings.ContainsFunc(text, isNonASCIIWordChar)) {
		return r.linear.MatchString(text), nil
	}
	found, err := r.backtracking.MatchString(text)
	if err != nil {
		return false, ErrTimeout // the library's own error quotes the text, which may be a secret
	}
	return found, nil
}

func isNonASCIIWordChar(c rune) bool {
	return c > unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

// Find compiles pattern and looks for it in text. An error means that the result is not known.
func Find(pattern, text string) (bool, error) {
	re, err := Compile(pattern)
	if err != nil {
		return false, err
	}
	return re.Find(text)
}

func syntaxError(format string, args ...any) error {
	return fmt.Errorf("the pattern has "+format, args...)
}
