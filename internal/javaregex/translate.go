package javaregex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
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
	rest   string // the part of the pattern that is still to be read
	engine engine
	flags  flags
	groups []string // the names of the capturing groups so far
	depth  int
	err    error
}

type flags struct{ dotAll, multiline bool }

// engine is the matcher that a translation is for.
type engine int

const (
	goEngine           engine = iota
	backtrackingEngine        // gets $ and \b exactly, with lookaround that Go cannot read
)

func translate(pattern string, target engine) (string, error) {
	t := translator{rest: unquote(pattern), engine: target}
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

// fail keeps the first error and ends the input, so that every loop stops.
func (t *translator) fail(format string, args ...any) string {
	if t.err == nil {
		t.err = syntaxError(format, args...)
	}
	t.rest = ""
	return ""
}

func (t *translator) peek(prefix string) bool { return strings.HasPrefix(t.rest, prefix) }

// peekAny reports whether the next character is one of chars.
func (t *translator) peekAny(chars string) bool {
	return t.rest != "" && strings.ContainsAny(t.rest[:1], chars)
}

// accept consumes prefix if it comes next.
func (t *translator) accept(prefix string) (found bool) {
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
	t.rest = rest
	if !found {
		return t.fail("no closing %s", closer)
	}
	return text
}

// sequence reads alternatives up to a closing bracket or the end.
func (t *translator) sequence() string {
	var b strings.Builder
	for t.rest != "" && t.rest[0] != ')' {
		if t.accept("|") {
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
	c := t.next()
	switch c {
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
	endsBranch := t.rest == "" || t.peekAny(")|$")
	if t.engine == backtrackingEngine || !endsBranch {
		return `(?:(?=` + finalBreak + `)(?!(?<=\r)\n))`
	}
	return "(?:" + finalBreak + ")"
}

func (t *translator) quantified(atom string) string {
	switch {
	case t.accept("{"):
		low, high, comma := strings.Cut(t.until("}"), ",")
		atom += "{" + t.count(low)
		if comma {
			atom += ","
		}
		if high != "" {
			atom += t.count(high)
		}
		atom += "}"
	case t.peekAny("*+?"):
		atom += string(t.next())
	default:
		return atom
	}
	switch {
	case t.accept("?"):
		return atom + "?"
	case t.accept("+"):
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
	t.depth++
	if t.depth > maxNesting {
		return t.fail("too many levels of brackets")
	}
	body := t.sequence()
	if !t.accept(")") {
		return t.fail("no closing )")
	}
	t.flags = outer
	t.depth--
	return opening + body + ")"
}

func (t *translator) opening() string {
	for _, kind := range [...]string{"?:", "?=", "?!", "?<=", "?<!", "?>"} {
		if t.accept(kind) {
			return "(" + kind
		}
	}
	switch {
	case t.accept("?<"):
		t.groups = append(t.groups, t.until(">"))
	case t.accept("?"):
		return t.inlineFlags()
	default:
		t.groups = append(t.groups, "")
	}
	return "("
}

// inlineFlags passes on only i: the others change how this translator writes . ^ and $.
func (t *translator) inlineFlags() string {
	on := true
	kept := ""
	for {
		c := t.next()
		switch c {
		case ')', ':':
			return "(?" + kept + string(c)
		case '-':
			on = false
		case 's':
			t.flags.dotAll = on
		case 'm':
			t.flags.multiline = on
		case 'i':
			kept = "i"
			if !on {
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
	case t.accept("A"), t.accept("G"):
		return `(?:\A)`
	case t.accept("z"):
		return `(?:\z)`
	case t.accept("Z"):
		return t.end()
	case t.accept("b"):
		if t.engine == goEngine {
			return `(?:\b)`
		}
		return `(?:(?<=` + word + `)(?!` + word + `)|(?<!` + word + `)(?=` + word + `))`
	case t.accept("B"):
		return `(?:(?<=` + word + `)(?=` + word + `)|(?<!` + word + `)(?!` + word + `))`
	case t.accept("R"):
		return `(?:\r\n|[\x{B}\f` + lineEnds + `])`
	case t.accept("k<"):
		return backReference(slices.Index(t.groups, t.until(">")) + 1)
	case t.peekAny("123456789"):
		n := int(t.next() - '0')
		for t.peekAny("0123456789") && n*10+int(t.rest[0]-'0') <= len(t.groups) {
			n = n*10 + int(t.next()-'0')
		}
		return backReference(n)
	}
	s, ok := t.namedSet()
	if ok {
		return s.expr()
	}
	return literal(t.escapedChar())
}

func backReference(group int) string { return `\k<` + strconv.Itoa(group) + ">" }

func isAlphanumeric(c rune) bool {
	return c <= unicode.MaxASCII && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

func literal(c rune) string {
	if isAlphanumeric(c) {
		return string(c)
	}
	return `\x{` + strconv.FormatInt(int64(c), 16) + "}"
}
