package document

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Path locates one value: keys, and list indexes in decimal.
type Path []string

// Key returns a new path one member deeper.
func (p Path) Key(key string) Path { return append(slices.Clip(p), key) }

// Index returns a new path one list item deeper.
func (p Path) Index(i int) Path { return p.Key(strconv.Itoa(i)) }

// HasPrefix reports whether p is at or under parent.
func (p Path) HasPrefix(parent Path) bool {
	return len(p) >= len(parent) && slices.Equal(p[:len(parent)], parent)
}

// Overlaps reports whether either path is at or under the other.
func (p Path) Overlaps(other Path) bool { return p.HasPrefix(other) || other.HasPrefix(p) }

// Pointer writes the path as a JSON pointer; the root is "".
func (p Path) Pointer() string {
	var b strings.Builder
	for _, step := range p {
		b.WriteByte('/')
		b.WriteString(strings.ReplaceAll(strings.ReplaceAll(step, "~", "~0"), "/", "~1"))
	}
	return b.String()
}

// String writes the path as users type it: Rules[0].Labels["a.b/c"].
func (p Path) String() string {
	var b strings.Builder
	for i, step := range p {
		switch {
		case step == "*", step != "" && allDigits(step):
			b.WriteString("[" + step + "]")
		case step == "" || strings.ContainsFunc(step, needsQuotes):
			b.WriteString("[" + string(appendString(nil, step)) + "]")
		case i > 0:
			b.WriteString("." + step)
		default:
			b.WriteString(step)
		}
	}
	return b.String()
}

// JoinPaths writes each path as String does, with a separator between them.
func JoinPaths(paths []Path, separator string) string {
	names := make([]string, len(paths))
	for i, p := range paths {
		names[i] = p.String()
	}
	return strings.Join(names, separator)
}

func needsQuotes(r rune) bool { return r <= ' ' || strings.ContainsRune(`.[]="/`, r) }

// ParsePointer reads a JSON pointer.
func ParsePointer(pointer string) (Path, error) {
	if pointer == "" {
		return nil, nil
	}
	if pointer[0] != '/' {
		return nil, fmt.Errorf("the pointer %q must start with /", pointer)
	}
	p := Path(strings.Split(pointer[1:], "/"))
	for i, step := range p {
		if strings.Count(step, "~") != strings.Count(step, "~0")+strings.Count(step, "~1") {
			return nil, fmt.Errorf("in the pointer %q, write ~ as ~0 and / as ~1", pointer)
		}
		p[i] = strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")
	}
	return p, nil
}
