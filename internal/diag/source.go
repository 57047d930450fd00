package diag

import (
	"slices"
	"strings"
	"sync"
)

// Source is the text that findings point into. It is safe for concurrent use.
type Source struct {
	Name string
	Text string

	mu     sync.Mutex
	lines  []string
	hidden map[int32][]Range
}

// Hide marks a range as secret, so that no excerpt shows it.
func (r Range) Hide() {
	s := r.Source
	if s == nil || r.Line == 0 {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.hidden == nil {
		s.hidden = map[int32][]Range{}
	}
	s.hidden[r.Line] = append(s.hidden[r.Line], r)
}

// Excerpt returns the range's line cut in three: before, inside and after the
// range. Hidden ranges are masked unless showSecrets is set.
func (r Range) Excerpt(showSecrets bool) (before, inside, after string, ok bool) {
	s := r.Source
	if s == nil || r.Line < 1 {
		return "", "", "", false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lines == nil {
		s.lines = strings.Split(s.Text, "\n")
	}
	if int(r.Line) > len(s.lines) {
		return "", "", "", false
	}
	line := []rune(s.lines[r.Line-1])
	secret := make([]bool, len(line))
	if !showSecrets {
		for _, h := range s.hidden[r.Line] {
			from, to := h.bounds(len(line))
			copy(secret[from:to], slices.Repeat([]bool{true}, to-from))
		}
	}
	from, to := r.bounds(len(line))
	return masked(line[:from], secret[:from]), masked(line[from:to], secret[from:to]), masked(line[to:], secret[to:]), true
}

func (r Range) bounds(length int) (from, to int) {
	from = min(max(int(r.Column)-1, 0), length)
	return from, min(from+max(int(r.Width), 1), length)
}

func masked(text []rune, secret []bool) string {
	var b strings.Builder
	for i, c := range text {
		switch {
		case !secret[i]:
			b.WriteRune(c)
		case i == 0 || !secret[i-1]:
			b.WriteString(Mask)
		}
	}
	return b.String()
}
