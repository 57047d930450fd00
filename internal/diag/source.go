package diag

import (
	"slices"
	"strings"
	"sync"
)

const longestLine = 1 << 20

// Source is the text that findings point into. It is safe for concurrent use.
type Source struct {
	Name string
	Text string

	mu       sync.Mutex
	lines    []string          // Text, split on first use
	hidden   map[int32][]Range // by line number
	withheld bool              // no line is shown
	last     sourceLine        // cached, as a minified file has all its findings on one line
}

// sourceLine is one line, ready to be cut into an excerpt.
type sourceLine struct {
	number int32
	text   []rune
	secret []bool // for each rune of text
}

// Hide marks a range as secret, so that no excerpt shows it.
func (r Range) Hide() {
	s := r.Source
	if s == nil || r.Line == 0 || r.Width == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hidden == nil {
		s.hidden = map[int32][]Range{}
	}
	s.hidden[r.Line] = append(s.hidden[r.Line], r)
	s.last = sourceLine{}
}

// HideRest marks as secret the rest of the line, from the range's start.
func (r Range) HideRest() {
	r.Width = longestLine
	r.Hide()
}

// IsHidden reports whether the range starts in a secret, which a message must then not quote either.
func (r Range) IsHidden() bool {
	if r.Source == nil {
		return false
	}
	r.Source.mu.Lock()
	defer r.Source.mu.Unlock()
	return slices.ContainsFunc(r.Source.hidden[r.Line], func(hidden Range) bool {
		return hidden.Column <= r.Column && r.Column < hidden.Column+hidden.Width
	})
}

// Withhold leaves findings with no excerpt, for a text in which secrets cannot be told from the rest.
func (s *Source) Withhold() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.withheld = true
}

func (s *Source) isWithheld() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.withheld
}

// SoundsSecret reports whether a name that no schema explains suggests a secret.
func SoundsSecret(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"passw", "pasw", "secret", "token", "credential"}, func(part string) bool {
		return strings.Contains(name, part)
	})
}

// Excerpt returns the range's line cut in three: before, inside and after the
// range, each of at most 1,000 characters. Hidden ranges are masked unless
// showSecrets is set. A line of over 1 MiB has no excerpt.
func (r Range) Excerpt(showSecrets bool) (before, inside, after string, ok bool) {
	const longest = 1000
	if r.Source == nil || (r.Source.isWithheld() && !showSecrets) {
		return "", "", "", false
	}
	line, ok := r.Source.line(r.Line)
	part := func(from, to int) string {
		to = min(to, from+longest)
		if showSecrets {
			return string(line.text[from:to])
		}
		return line.masked(from, to)
	}
	from, to := r.bounds(len(line.text))
	return part(max(from-longest, 0), from), part(from, to), part(to, len(line.text)), ok
}

// EndColumn is the column just past the range, which never runs beyond its line.
func (r Range) EndColumn() int32 {
	line, _ := r.Source.line(r.Line)
	_, to := r.bounds(len(line.text))
	return max(int32(to)+1, r.Column)
}

func (s *Source) line(number int32) (sourceLine, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lines == nil {
		s.lines = strings.Split(s.Text, "\n")
	}
	if number < 1 || int(number) > len(s.lines) || len(s.lines[number-1]) > longestLine {
		return sourceLine{}, false
	}
	if s.last.number != number {
		text := []rune(s.lines[number-1])
		s.last = sourceLine{number, text, make([]bool, len(text))}
		for _, h := range s.hidden[number] {
			from, to := h.bounds(len(text))
			if startsComment(text[to:]) { // YAML takes the end of an unquoted "pass #word" for one
				to = len(text)
			}
			for i := from; i < to; i++ {
				s.last.secret[i] = true
			}
		}
	}
	return s.last, true
}

func startsComment(text []rune) bool {
	i := slices.IndexFunc(text, func(c rune) bool { return c != ' ' })
	return i >= 0 && text[i] == '#'
}

func (r Range) bounds(length int) (from, to int) {
	from = min(max(int(r.Column)-1, 0), length)
	return from, min(from+max(int(r.Width), 1), length)
}

// masked gives a part of the line, with one mask where each secret starts.
func (l sourceLine) masked(from, to int) string {
	var b strings.Builder
	for i := from; i < to; i++ {
		switch {
		case !l.secret[i]:
			b.WriteRune(l.text[i])
		case i == 0 || !l.secret[i-1]:
			b.WriteString(Mask)
		}
	}
	return b.String()
}
