package javaregex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	lineEnds   = `\n\r\x{85}\x{2028}\x{2029}`
	anyChar    = `[\x{0}-\x{10FFFF}]`
	maxNesting = 100
)

// translator rewrites a Java pattern in the syntax that Go and regexp2 share.
// What only regexp2 can do is written with lookaround, which Go then refuses.
type translator struct {
	rest       string
	lookaround bool // write $ and \b exactly, in a way that Go cannot read
	flags      flags
	groups     []string // the names of the capturing groups so far
	depth      int
	err        error
}

type flags struct{ dotAll, multiline bool }

func translate(pattern string, lookaround bool) (string, error) {
	t := translator{rest: unquote(pattern), lookaround: lookaround}
	expr := t.sequence()
	if t.rest != "" {
		t.fail("a ) that closes nothing")
	}
	return expr, t.err
}

// unquote replaces each \Q...\E with its escaped characters.
func unquote(pattern string) string {
	var b strings.Builder
	for {
		before, after, found := strings.Cut(pattern, `\`)
		b.WriteString(before)
		switch {
		case !found:
			return b.String()
		case after == "":
			return b.String() + `\`
		case after[0] == 'Q':
			var quoted string
			quoted, pattern, _ = strings.Cut(after[1:], `\E`)
			for _, c := range quoted {
				fmt.Fprintf(&b, `\x{%X}`, c)
			}
		default:
			b.WriteString(`\` + after[:1])
			pattern = after[1:]
		}
	}
}

// fail keeps the first fault and ends the input, so that every loop stops.
func (t *translator) fail(format string, args ...any) string {
	if t.err == nil {
		t.err = syntaxError(format, args...)
	}
	t.rest = ""
	return ""
}

func (t *translator) take(prefix string) (found bool) {
	t.rest, found = strings.CutPrefix(t.rest, prefix)
	return found
}

func (t *translator) next() rune {
	c, size := utf8.DecodeRuneInString(t.rest)
	t.rest = t.rest[size:]
	return c
}

// until reads up to and past a closing character.
func (t *translator) until(closer string) string {
	text, rest, found := strings.Cut(t.rest, closer)
	if t.rest = rest; !found {
		return t.fail("no closing %s", closer)
	}
	return text
}

// sequence reads alternatives up to a closing bracket or the end.
func (t *translator) sequence() string {
	var b strings.Builder
	for t.rest != "" && t.rest[0] != ')' {
		if t.take("|") {
			b.WriteByte('|')
		} else {
			b.WriteString(t.quantified(t.atom()))
		}
	}
	return b.String()
}

func (t *translator) atom() string {
	if t.rest[0] == '{' {
		t.quantified("") // Java applies it to nothing, as in a+{1,255}
		return ""
	}
	switch c := t.next(); c {
	case '(':
		return t.group()
	case '[':
		return t.class().expr()
	case '\\':
		return t.escape()
	case '*', '+', '?':
		return t.fail("a %c that repeats nothing", c)
	case '.':
		if t.flags.dotAll {
			return anyChar
		}
		return "[^" + lineEnds + "]"
	case '^':
		if t.flags.multiline {
			return `(?:(?:\A|(?<=[` + lineEnds + `]))(?!\z)(?!(?<=\r)\n))`
		}
		return `(?:\A)`
	case '$':
		if t.flags.multiline {
			return `(?:(?=[` + lineEnds + `]|\z)(?!(?<=\r)\n))`
		}
		return t.end()
	default:
		return literal(c)
	}
}

// end is Java's $, which also matches before a final line break.
func (t *translator) end() string {
	const finalBreak = `(?:\r\n|[` + lineEnds + `])?\z`
	if t.lookaround || t.rest != "" && !strings.ContainsAny(t.rest[:1], ")|$") {
		return `(?:(?=` + finalBreak + `)(?!(?<=\r)\n))`
	}
	return "(?:" + finalBreak + ")"
}

func (t *translator) quantified(atom string) string {
	switch {
	case t.take("{"):
		low, high, comma := strings.Cut(t.until("}"), ",")
		atom += "{" + t.count(low)
		if comma {
			atom += ","
		}
		if high != "" {
			atom += t.count(high)
		}
		atom += "}"
	case t.rest != "" && strings.ContainsAny(t.rest[:1], "*+?"):
		atom += string(t.next())
	default:
		return atom
	}
	switch {
	case t.take("?"):
		return atom + "?"
	case t.take("+"):
		return "(?>" + atom + ")"
	}
	return atom
}

func (t *translator) count(digits string) string {
	n, err := strconv.ParseUint(digits, 10, 31)
	if err != nil {
		return t.fail("a { that is not a count")
	}
	return strconv.FormatUint(n, 10)
}

func (t *translator) group() string {
	outer := t.flags
	opening := t.opening()
	if strings.HasSuffix(opening, ")") {
		return strings.TrimPrefix(opening, "(?)") // flags that hold to the end of the enclosing group
	}
	if t.depth++; t.depth > maxNesting {
		return t.fail("too many levels of brackets")
	}
	body := t.sequence()
	if !t.take(")") {
		return t.fail("no closing )")
	}
	t.flags = outer
	t.depth--
	return opening + body + ")"
}

func (t *translator) opening() string {
	for _, kind := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?>"} {
		if t.take(kind) {
			return "(" + kind
		}
	}
	switch {
	case t.take("?<"):
		t.groups = append(t.groups, t.until(">"))
	case t.take("?"):
		return t.inlineFlags()
	default:
		t.groups = append(t.groups, "")
	}
	return "("
}

// inlineFlags passes on only i: the others change how this translator writes . ^ and $.
func (t *translator) inlineFlags() string {
	on, kept := true, ""
	for {
		switch c := t.next(); c {
		case ')', ':':
			return "(?" + kept + string(c)
		case '-':
			on = false
		case 's':
			t.flags.dotAll = on
		case 'm':
			t.flags.multiline = on
		case 'i':
			if kept = "i"; !on {
				kept = "-i"
			}
		case 'u':
		default:
			return t.fail("a flag that is not supported")
		}
	}
}

// escape reads what follows a backslash outside a class.
func (t *translator) escape() string {
	const word = `[\p{L}\p{Nd}_]`
	switch {
	case t.take("A"), t.take("G"):
		return `(?:\A)`
	case t.take("z"):
		return `(?:\z)`
	case t.take("Z"):
		return t.end()
	case !t.lookaround && t.take("b"):
		return `(?:\b)`
	case t.take("b"):
		return `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`
	case t.take("B"):
		return `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`
	case t.take("R"):
		return `(?:\r\n|[\x{B}\f` + lineEnds + `])`
	case t.take("k<"):
		return backReference(slices.Index(t.groups, t.until(">")) + 1)
	case t.rest != "" && t.rest[0] >= '1' && t.rest[0] <= '9':
		n := int(t.next() - '0')
		for t.rest != "" && isDigit(rune(t.rest[0])) && n*10+int(t.rest[0]-'0') <= len(t.groups) {
			n = n*10 + int(t.next()-'0')
		}
		return backReference(n)
	}
	if s, ok := t.namedSet(); ok {
		return s.expr()
	}
	return literal(t.escapedChar())
}

func backReference(group int) string { return `\k<` + strconv.Itoa(group) + ">" }

func isDigit(c rune) bool { return c >= '0' && c <= '9' }

func isAlphanumeric(c rune) bool { return isDigit(c) || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' }

func literal(c rune) string {
	if isAlphanumeric(c) {
		return string(c)
	}
	return `\x{` + strconv.FormatInt(int64(c), 16) + "}"
}
