package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// charSet is a set of characters: those that items lists in bracket syntax, and
// those that the one-character expressions in others match.
type charSet struct {
	items  string
	others []string
}

func (s charSet) expr() string {
	if s.items == "" {
		return "(?:" + strings.Join(s.others, "|") + ")"
	}
	if len(s.others) == 0 {
		return "[" + s.items + "]"
	}
	return "(?:[" + s.items + "]|" + strings.Join(s.others, "|") + ")"
}

func (s charSet) union(other charSet) charSet {
	return charSet{items: s.items + other.items, others: append(s.others, other.others...)}
}

func (s charSet) negated() charSet {
	if len(s.others) == 0 {
		return charSet{others: []string{"[^" + s.items + "]"}}
	}
	return charSet{others: []string{"(?!" + s.expr() + ")" + anyChar}}
}

// class reads a character class after its opening bracket.
func (t *translator) class() charSet {
	t.depth++
	if t.depth > maxNesting {
		t.fail("too many levels of brackets")
	}
	negate := t.accept("^")
	var s charSet
	var intersected string
	// A ] in first position is an ordinary character.
	for first := true; first || !t.peek("]"); first = false {
		switch {
		case t.rest == "":
			t.fail("no closing ]")
			return s
		case t.accept("["):
			s = s.union(t.class())
		case t.accept("&&"):
			intersected += "(?=" + s.expr() + ")"
			s = charSet{}
		default:
			s = s.union(t.classItem())
		}
	}
	t.next()
	t.depth--
	if intersected != "" {
		s = charSet{others: []string{intersected + s.expr()}}
	}
	if negate {
		return s.negated()
	}
	return s
}

func (t *translator) classItem() charSet {
	low := t.next()
	if low == '\\' {
		s, ok := t.namedSet()
		if ok {
			return s
		}
		low = t.escapedChar()
	}
	if !t.peek("-") || t.peek("-]") || t.peek("-[") {
		return charSet{items: literal(low)}
	}
	t.next()
	high := t.next()
	if high == '\\' {
		high = t.escapedChar()
	}
	if high < low {
		t.fail("a range that runs backwards")
	}
	return charSet{items: literal(low) + "-" + literal(high)}
}

// namedSet reads \d, \p{L} and the like, after the backslash.
func (t *translator) namedSet() (charSet, bool) {
	if !t.peekAny("dDwWsShHvVpP") {
		return charSet{}, false
	}
	letter := t.next()
	negate := unicode.IsUpper(letter)
	name := string(unicode.ToLower(letter))
	if name != "p" {
		return ranges(asciiSet(`\`+name), negate), true
	}
	if t.accept("{") {
		name = t.until("}")
	} else {
		name = string(t.next())
	}
	if pairs := asciiSet(name); pairs != "" {
		return ranges(pairs, negate), true
	}
	name = unicodeName(name)
	if name == "" {
		t.fail(`a \p class that is not supported`)
	}
	return charSet{items: `\` + string(letter) + "{" + name + "}"}, true
}

// asciiSet gives the ends of the ranges, in order, of the classes that Java defines by a list.
func asciiSet(name string) string {
	return map[string]string{
		`\d`:     "09",
		`\w`:     "09AZ__az",
		`\s`:     "\t\r  ",
		`\v`:     "\n\r\u0085\u0085\u2028\u2029",
		`\h`:     "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
		"Lower":  "az",
		"Upper":  "AZ",
		"ASCII":  "\x00\x7f",
		"Alpha":  "AZaz",
		"Digit":  "09",
		"Alnum":  "09AZaz",
		"Punct":  "!/:@[`{~",
		"Graph":  "!~",
		"Print":  " ~",
		"Blank":  "\t\t  ",
		"Cntrl":  "\x00\x1f\x7f\x7f",
		"XDigit": "09AFaf",
		"Space":  "\t\r  ",
	}[name]
}

func ranges(pairs string, negate bool) charSet {
	var s charSet
	add := func(low, high rune) {
		if low <= high {
			s.items += literal(low) + "-" + literal(high)
		}
	}
	ends := []rune(pairs)
	gap := rune(0) // the first character after the last range
	for i := 0; i < len(ends); i += 2 {
		if negate {
			add(gap, ends[i]-1)
			gap = ends[i+1] + 1
		} else {
			add(ends[i], ends[i+1])
		}
	}
	if negate {
		add(gap, unicode.MaxRune)
	}
	return s
}

// unicodeName gives the category or script that Java's name stands for, or "".
func unicodeName(name string) string {
	if _, value, found := strings.Cut(name, "="); found {
		name = value
	}
	name = strings.TrimPrefix(name, "Is")
	if unicode.Categories[name] != nil || unicode.Scripts[name] != nil {
		return name
	}
	return map[string]string{
		"Letter": "L", "Alphabetic": "L", "Digit": "Nd", "Lowercase": "Ll", "Uppercase": "Lu",
		"Punctuation": "P", "Control": "Cc",
	}[name]
}

// escapedChar reads one character after a backslash.
func (t *translator) escapedChar() rune {
	if t.rest == "" {
		t.fail(`a \ at its end`)
	}
	c := t.next()
	if i := strings.IndexRune("tnrfae", c); i >= 0 {
		return rune("\t\n\r\f\a\x1b"[i])
	}
	switch {
	case c == 'u':
		return t.utf16Char()
	case c == 'x' && t.accept("{"):
		return t.number(t.until("}"), 16)
	case c == 'x':
		return t.number(t.digits(2), 16)
	case c == 'c':
		return t.next() ^ 64
	case c == '0':
		length := min(3, len(t.rest)-len(strings.TrimLeft(t.rest, "01234567")))
		if length == 3 && t.rest[0] > '3' {
			length--
		}
		return t.number(t.digits(length), 8)
	case isAlphanumeric(c):
		t.fail(`the unknown escape \%c`, c)
	}
	return c
}

// utf16Char reads the digits of \uXXXX, and joins a surrogate pair as Java does.
func (t *translator) utf16Char() rune {
	c := t.number(t.digits(4), 16)
	before := t.rest
	if utf16.IsSurrogate(c) && t.accept(`\u`) {
		pair := utf16.DecodeRune(c, t.number(t.digits(4), 16))
		if pair != unicode.ReplacementChar {
			return pair
		}
		t.rest = before
	}
	return c
}

func (t *translator) digits(length int) string {
	if len(t.rest) < length {
		return t.fail("an escape that is cut short")
	}
	digits := t.rest[:length]
	t.rest = t.rest[length:]
	return digits
}

func (t *translator) number(digits string, base int) rune {
	n, err := strconv.ParseUint(digits, base, 21)
	if err != nil || n > unicode.MaxRune {
		t.fail("an escape with a bad number")
		return 0
	}
	return rune(n)
}
