package document

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Selector is a PATH as a user writes it, dotted or as a JSON pointer. It
// becomes a Path only against a schema and a document.
type Selector []Step

// Step is one part of a Selector. Whether Name is a key, a list index, a tag
// or "*" depends on what it is applied to.
type Step struct {
	Name  string
	Match bool // [Name=Value]: the list item whose member Name is Value
	Value string
}

// ParseSelector reads Layers[0], Rules[Id=logs].Status, Labels["a.b/c"] or /Labels/a.b~1c.
func ParseSelector(text string) (Selector, error) {
	s, rest, err := scanSelector(text, "")
	if err == nil && rest != "" {
		err = fmt.Errorf("unexpected %q", rest)
	}
	if err != nil {
		return nil, fmt.Errorf("bad path %q: %w", text, err)
	}
	return s, nil
}

// ParseAssignment cuts PATH=VALUE at the first = that is outside brackets.
// Its errors never repeat the value, which may be a secret.
func ParseAssignment(text string) (Selector, string, error) {
	s, rest, err := scanSelector(text, "=")
	value, found := strings.CutPrefix(rest, "=")
	if err == nil && !found {
		err = errors.New("expected PATH=VALUE")
	}
	if err != nil {
		shown, _ := cutBefore(text, "=: ") // the last two are slips for the first
		return nil, "", fmt.Errorf("bad path %q: %w", shown, err)
	}
	return s, value, nil
}

// scanSelector reads steps up to the end of text or a character in stop.
func scanSelector(text, stop string) (s Selector, rest string, err error) {
	if strings.HasPrefix(text, "/") {
		pointer, rest := cutBefore(text, stop)
		p, err := ParsePointer(pointer)
		for _, name := range p {
			s = append(s, Step{Name: name})
		}
		return s, rest, err
	}
	rest = text
	for len(s) == 0 || strings.HasPrefix(rest, ".") || strings.HasPrefix(rest, "[") {
		var step Step
		switch {
		case strings.HasPrefix(rest, "["):
			step, rest, err = scanBracket(rest[1:])
		case len(s) == 0:
			step, rest, err = scanName(rest, stop)
		default:
			step, rest, err = scanName(rest[1:], stop)
		}
		if err != nil {
			return nil, "", err
		}
		s = append(s, step)
	}
	return s, rest, nil
}

func scanName(text, stop string) (step Step, rest string, err error) {
	name, rest := cutBefore(text, ".[]"+stop)
	if name == "" {
		return step, "", errors.New("a name is missing")
	}
	return Step{Name: name}, rest, nil
}

func scanBracket(text string) (step Step, rest string, err error) {
	step.Name, rest, err = scanWord(text, "=]")
	if err != nil {
		return step, "", err
	}
	rest, step.Match = strings.CutPrefix(rest, "=")
	if step.Match {
		step.Value, rest, err = scanWord(rest, "]")
		if err != nil {
			return step, "", err
		}
	}
	rest, closed := strings.CutPrefix(rest, "]")
	if !closed {
		return step, "", errors.New("a [ is not closed")
	}
	return step, rest, nil
}

// scanWord reads a quoted string, or bare text up to a character in stop.
func scanWord(text, stop string) (word, rest string, err error) {
	switch {
	case strings.HasPrefix(text, `"`):
		decoder := jsontext.NewDecoder(strings.NewReader(text))
		token, err := decoder.ReadToken()
		if err != nil {
			return "", "", errors.New("a quoted name is not closed, or has a bad escape")
		}
		return token.String(), text[decoder.InputOffset():], nil
	case strings.HasPrefix(text, "'"):
		word, rest, closed := strings.Cut(text[1:], "'")
		if !closed {
			return "", "", errors.New("a quoted name is not closed")
		}
		return word, rest, nil
	}
	word, rest = cutBefore(text, stop)
	if word == "" {
		return "", "", errors.New("brackets need an index, a quoted key or Member=value")
	}
	return word, rest, nil
}

func cutBefore(text, chars string) (before, rest string) {
	if i := strings.IndexAny(text, chars); i >= 0 {
		return text[:i], text[i:]
	}
	return text, ""
}
