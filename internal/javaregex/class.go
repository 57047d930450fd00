package javaregex

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

// set is a set of characters: those that items lists in bracket syntax, and
// those that the one-character expressions in others match.
type set struct {
	items  string
	others []string
}

func (s set) expr() string {
	if s.items == "" {
		return "(?:" + strings.Join(s.others, "|") + ")"
	}
	if len(s.others) == 0 {
		return "[" + s.items + "]"
	}
	return "(?:[" + s.items + "]|" + strings.Join(s.others, "|") + ")"
}

func (s set) union(other set) set {
	return set{s.items + other.items, append(s.others, other.others...)}
}

func (s set) negated() set {
	if len(s.others) == 0 {
		return set{others: []string{"[^" + s.items + "]"}}
	}
	return set{others: []string{"(?!" + s.expr() + ")" + anyChar}}
}

// class reads a character class after its opening bracket.
func (t *translator) class() set {
	if t.depth++; t.depth > maxNesting {
		t.fail("too many levels of brackets")
	}
	negate := t.take("^")
	var s set
	var intersected string
	for first := true; first || !t.take("]"); first = false {
		switch {
		case t.rest == "":
			t.fail("no closing ]")
			return s
		case t.take("["):
			s = s.union(t.class())
		case t.take("&&"):
			intersected, s = intersected+"(?="+s.expr()+")", set{}
		default:
			s = s.union(t.classItem())
		}
	}
	t.depth--
	if intersected != "" {
		s = set{others: []string{intersected + s.expr()}}
	}
	if negate {
		return s.negated()
	}
	return s
}

func (t *translator) classItem() set {
	low := t.next()
	if low == '\\' {
		if s, ok := t.namedSet(); ok {
			return s
		}
		low = t.escapedChar()
	}
	if strings.HasPrefix(t.rest, "-]") || strings.HasPrefix(t.rest, "-[") || !t.take("-") {
		return set{items: literal(low)}
	}
	high := t.next()
	if high == '\\' {
		high = t.escapedChar()
	}
	if high < low {
		t.fail("a range that runs backwards")
	}
	return set{items: literal(low) + "-" + literal(high)}
}

// namedSet reads \d, \p{L} and the like, after the backslash.
func (t *translator) namedSet() (set, bool) {
	if t.rest == "" || !strings.ContainsAny(t.rest[:1], "dDwWsShHvVpP") {
		return set{}, false
	}
	letter := t.next()
	negate := unicode.IsUpper(letter)
	name := string(unicode.ToLower(letter))
	if name != "p" {
		return ranges(asciiSet(`\`+name), negate), true
	}
	if t.take("{") {
		name = t.until("}")
	} else {
		name = string(t.next())
	}
	if pairs := asciiSet(name); pairs != "" {
		return ranges(pairs, negate), true
	}
	if name = unicodeName(name); name == "" {
		t.fail(`a \p class that is not supported`)
	}
	return set{items: `\` + string(letter) + "{" + name + "}"}, true
}

// asciiSet gives the ends of the ranges, in order, of the classes that Java defines by a list.
func asciiSet(name string) string {
	return map[string]string{
		`\d`: "09", `\w`: "09AZ__az", `\s`: "\t\r  ", `\v`: "\n\r\u0085\u0085\u2028\u2029",
		`\h`:    "\t\t  \u00a0\u00a0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000",
		"Lower": "az", "Upper": "AZ", "ASCII": "\x00\x7f", "Alpha": "AZaz", "Digit": "09", "Alnum": "09AZaz",
		"Punct": "!/:@[`{~", "Graph": "!~", "Print": " ~", "Blank": "\t\t  ", "Cntrl": "\x00\x1f\x7f\x7f",
		"XDigit": "09AFaf", "Space": "\t\r  ",
	}[name]
}

func ranges(pairs string, negate bool) set {
	var s set
	add := func(low, high rune) {
		if low <= high {
			s.items += literal(low) + "-" + literal(high)
		}
	}
	ends, gap := []rune(pairs), rune(0)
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
		"Letter": "L", "Alphabetic": "L", "Digit": "Nd", "Lowercase": "Ll", "Uppercase": "Lu", "Punctuation": "P", "Control": "Cc",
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
	case c == 'x' && t.take("{"):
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
	if before := t.rest; utf16.IsSurrogate(c) && t.take(`\u`) {
		if pair := utf16.DecodeRune(c, t.number(t.digits(4), 16)); pair != unicode.ReplacementChar {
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
