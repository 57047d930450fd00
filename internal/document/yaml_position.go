package document

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/diag"
)

// at gives a node's range. YAML reports only where a node starts, so the width
// is worked out; where that is unsure it errs towards the end of the line,
// because a secret is masked by its range.
func (r *yamlReader) at(y *yaml.Node) diag.Range {
	at := diag.Range{Source: r.src, Line: int32(y.Line), Column: int32(y.Column), Width: 1}
	if y.Kind != yaml.ScalarNode {
		return at
	}
	bare := y.Anchor == "" && y.Style&yaml.TaggedStyle == 0
	switch {
	case bare && isPlain(y):
		at.Width = width(y.Value)
	case bare && y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && r.quotedAsIs(y):
		at.Width = width(y.Value) + 2
	default:
		at.Width = int32(len(r.line(y.Line)))
	}
	return at
}

// quotedAsIs reports whether a quoted scalar is written with no escapes.
func (r *yamlReader) quotedAsIs(y *yaml.Node) bool {
	const longLine = 4096
	line := r.line(y.Line)
	if len(line) > longLine {
		return false
	}
	quote := "'"
	if y.Style&yaml.DoubleQuotedStyle != 0 {
		quote = `"`
	}
	return strings.HasPrefix(fromColumn(line, y.Column), quote+y.Value+quote)
}

// lineEnds takes a quarter of the memory of strings.Split, which matters for millions of short lines.
func lineEnds(text string) []int32 {
	ends := make([]int32, 0, strings.Count(text, "\n")+1)
	end := int32(-1)
	for line := range strings.SplitSeq(text, "\n") {
		end += int32(len(line)) + 1
		ends = append(ends, end)
	}
	return ends
}

// line returns the text of a line, counted from 1, or "" if there is none.
func (r *yamlReader) line(number int) string {
	if number < 1 || number > len(r.lineEnds) {
		return ""
	}
	start := int32(0)
	if number > 1 {
		start = r.lineEnds[number-2] + 1
	}
	return r.src.Text[start:r.lineEnds[number-1]]
}

func fromColumn(line string, column int) string {
	for i := range line {
		column--
		if column < 1 {
			return line[i:]
		}
	}
	return ""
}

// syntaxError puts the parser's error in the user's terms.
func (r *yamlReader) syntaxError(err error) diag.Finding {
	var load *yaml.LoadError
	if !errors.As(err, &load) {
		return diag.Errorf(diag.Range{Source: r.src}, "invalid YAML: %v", err)
	}
	position := func(line, column int) diag.Range {
		return diag.Range{Source: r.src, Line: int32(line), Column: int32(column), Width: 1}
	}
	message := load.Message
	at := position(load.Mark.Line, load.Mark.Column)
	started := at
	if load.ContextMark.Line > 0 {
		started = position(load.ContextMark.Line, load.ContextMark.Column)
	}
	line := r.line(load.Mark.Line)
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	rest := fromColumn(line, load.Mark.Column)
	inQuotes := strings.Contains(load.ContextMsg, "quoted scalar")
	mentions := func(text string) bool { return strings.Contains(message, text) }
	switch {
	case mentions("depth"):
		return tooDeep(at)
	case mentions("control characters"):
		offset := max(0, strings.IndexFunc(r.src.Text, isControl))
		return diag.Errorf(span(r.src, offset, offset+1), "the file holds a control character").
			WithHint(`remove it, or write it as an escape such as \u001b inside double quotes`)
	case mentions("Unicode character escape"):
		return diag.Errorf(at, "in YAML an escape is a whole character, not half of a surrogate pair").
			WithHint(`write the character itself, or an escape such as \U0001F600`)
	case strings.Contains(indent, "\t") || mentions("tab character"):
		return diag.Errorf(at, "a tab in the indentation, which YAML does not allow").WithHint("indent with spaces")
	case strings.TrimSpace(rest) == ",":
		return trailingComma(at)
	case mentions("unknown anchor"):
		return diag.Errorf(at, "this alias names no earlier anchor").WithHint("quote a value that starts with *")
	case strings.Contains(load.ContextMsg, "alias"):
		return diag.Errorf(started, "YAML reads * as the start of an alias").WithHint(`quote the value, as in "*"`)
	case strings.ContainsAny(line, curlyQuotes):
		return curlyQuote(at)
	case strings.ContainsAny(r.line(int(started.Line)), curlyQuotes) && inQuotes:
		return curlyQuote(started)
	case inQuotes && mentions("unexpected"):
		return diag.Errorf(started, "this quote is not closed")
	case mentions("escape") || mentions("hexdecimal") || mentions("hexadecimal"):
		return diag.Errorf(at, "a backslash inside double quotes starts an escape, and this is not a valid one").
			WithHint(`use single quotes, or write \\`)
	case mentions("expected ',' or"):
		return diag.Errorf(started, "this bracket is not closed, or a comma is missing inside it")
	case mentions("expected node content"):
		return diag.Errorf(at, "a value is missing here").
			WithHint("look for a bracket that is not closed, or a comma too many")
	case mentions("cannot start any token"):
		return diag.Errorf(at, "an unquoted value cannot start with this character").WithHint("put the value in quotes")
	}
	for _, number := range []int{load.Mark.Line, int(started.Line), load.Mark.Line - 1} {
		if before, _, found := strings.Cut(r.line(number), "\u00a0"); found {
			return oddSpace(position(number, utf8.RuneCountInString(before)+1), '\u00a0')
		}
	}
	switch {
	case r.followsEmptyBrackets(load.Mark.Line):
		return diag.Errorf(at, "this is indented under a value that is already complete").
			WithHint("remove the {} or [] above it")
	case mentions("mapping values are not allowed"):
		return diag.Errorf(at, "a key cannot start here").
			WithHint(`check the indentation and the colon on the line before, or quote a value that holds ": "`)
	case mentions("could not find expected ':'"):
		return diag.Errorf(started, "this key has no colon and space after it")
	case mentions("did not find expected key") || mentions("did not find expected '-'"):
		return diag.Errorf(at, "this does not line up with what comes before it").
			WithHint("check the indentation and the quotes")
	}
	return diag.Errorf(at, "invalid YAML: %s", message)
}

func isControl(c rune) bool { return unicode.IsControl(c) && !unicode.IsSpace(c) }

// followsEmptyBrackets reports whether a line is indented under a "Name: {}", as
// when a starter file's first optional property is uncommented.
func (r *yamlReader) followsEmptyBrackets(number int) bool {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	for above := number - 1; above > 0; above-- {
		code, _, _ := strings.Cut(r.line(above), "#")
		code = strings.TrimRight(code, " ")
		if code != "" {
			endsEmpty := strings.HasSuffix(code, " {}") || strings.HasSuffix(code, " []")
			return endsEmpty && indent(code) < indent(r.line(number))
		}
	}
	return false
}
