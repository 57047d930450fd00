package document

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"ccctl/internal/diag"
)

const jsonSpace = " \t\r\n"

// ParseJSON reads exactly one JSON value, with no positions: a schema, a reply,
// a policy held in a string.
func ParseJSON(text string) (*Node, error) {
	docs, problem := readJSON(nil, text)
	switch {
	case problem != nil:
		return nil, errors.New(problem.Message)
	case len(docs) != 1:
		return nil, errors.New("invalid JSON: expected one value")
	}
	return docs[0], nil
}

// jsonError says why text is not JSON.
type jsonError struct {
	diag.Finding
	mayBeYAML bool // the text is worth a try as YAML
}

type jsonReader struct {
	decoder *jsontext.Decoder
	text    string
	cursor  cursor
	nodes   int
}

func readJSON(src *diag.Source, text string) ([]*Node, *jsonError) {
	// keyIndex finds duplicate keys, with the positions of both.
	decoder := jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))
	r := jsonReader{decoder: decoder, text: text, cursor: cursor{src: src}}
	var docs []*Node
	for r.next() < len(text) {
		doc, problem := r.value(1)
		if problem != nil {
			return nil, problem
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// next is the offset of the first character after the last token that is not space.
func (r *jsonReader) next() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], jsonSpace))
}

// scalar reads a string, number or literal. Its text shares the input's memory where it can.
func (r *jsonReader) scalar() (Node, *jsonError) {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return Node{}, r.syntaxError(err)
	}
	end := int(r.decoder.InputOffset())
	text := r.text[end-len(raw) : end]
	n := Node{Kind: Number, Text: text, Raw: text, At: r.cursor.span(end-len(raw), end)}
	switch text[0] {
	case '"':
		n = Node{Kind: String, Text: text[1 : len(text)-1], At: n.At}
		if strings.IndexByte(text, '\\') >= 0 {
			unquoted, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
			n.Text = string(unquoted)
		}
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind = Null
		n.Text = ""
	}
	return n, nil
}

func (r *jsonReader) value(depth int) (*Node, *jsonError) {
	r.nodes++
	if r.nodes > MaxNodes {
		return nil, &jsonError{Finding: tooManyNodes(diag.Range{Source: r.cursor.src})}
	}
	kind := r.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		n, problem := r.scalar()
		return &n, problem
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.syntaxError(err)
	}
	end := int(r.decoder.InputOffset())
	n := &Node{At: r.cursor.span(end-1, end)}
	maxDepth := MaxDepth
	if r.cursor.src == nil {
		maxDepth *= 2 // a reply or a printed plan wraps the user's value in a few more levels
	}
	if depth > maxDepth {
		return nil, &jsonError{Finding: tooDeep(n.At)}
	}
	fill := r.items
	if kind == '{' {
		fill = r.members
	}
	if problem := fill(n, depth); problem != nil {
		return nil, problem
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.syntaxError(err)
	}
	return n, nil
}

func (r *jsonReader) items(n *Node, depth int) *jsonError {
	n.Kind = List
	for r.decoder.PeekKind() != ']' {
		item, problem := r.value(depth + 1)
		if problem != nil {
			return problem
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (r *jsonReader) members(n *Node, depth int) *jsonError {
	var index keyIndex
	n.Kind = Object
	for r.decoder.PeekKind() != '}' {
		key, problem := r.scalar()
		if problem != nil {
			return problem
		}
		value, problem := r.value(depth + 1)
		if problem != nil {
			return problem
		}
		first := index.add(n, Field{Key: key.Text, At: key.At, Value: value})
		if first != nil {
			return &jsonError{Finding: duplicateKey(key.Text, key.At, first.At)}
		}
	}
	return nil
}

// syntaxError names the usual causes. It rules out a try as YAML for those that
// YAML would read as something that the writer did not mean.
func (r *jsonReader) syntaxError(err error) *jsonError {
	offset := len(strings.TrimRight(r.text, jsonSpace))
	message := "" // stays empty if the text ends too early
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		offset = min(int(syntax.ByteOffset), len(r.text))
		message = syntax.Err.Error()
	}
	at := r.cursor.span(offset, offset+1)
	before, rest := r.text[:offset], r.text[offset:]
	first, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(before)
	unclosed := first == '\n' && strings.Contains(message, "in string")
	afterQuote := before[strings.LastIndexByte(before, '"')+1:]
	closedByCurly := (unclosed || message == "") && strings.ContainsAny(afterQuote, curlyQuotes)
	startsValue := unicode.IsSpace(last) && strings.ContainsRune("{[-0123456789", first)

	var problem jsonError
	switch {
	case r.atTrailingComma():
		problem.Finding = trailingComma(r.cursor.span(r.next(), r.next()+1))
	case strings.ContainsRune(curlyQuotes, first), closedByCurly:
		problem.Finding = curlyQuote(at)
	case message == "":
		problem.Finding = diag.Errorf(at, "invalid JSON: it ends too early").
			WithHint("look for a bracket or quote that is not closed")
		problem.mayBeYAML = true
	case unclosed:
		problem.Finding = diag.Errorf(at, "invalid JSON: a quote is not closed on this line").
			WithHint(`close it, or write a line break as \n`)
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		problem.Finding = slashComment(at)
	case first > unicode.MaxASCII && unicode.IsSpace(first):
		problem.Finding = oddSpace(at, first)
	case strings.Contains(message, "expecting ','") && (first == '"' || startsValue):
		problem.Finding = diag.Errorf(at, "invalid JSON: a comma is missing before this").WithHint("add one")
	case strings.Contains(message, "escape"):
		problem.Finding = diag.Errorf(at, "invalid JSON: a backslash starts an escape, and this is not a valid one").
			WithHint(`write \\ for a backslash`)
		problem.mayBeYAML = true
	case strings.Contains(message, "expecting ':'"):
		problem.Finding = diag.Errorf(at, "invalid JSON: a colon is missing before this").WithHint("add one")
		problem.mayBeYAML = true
	default: // the library's message quotes the text, which may be a secret
		problem.Finding = diag.Errorf(at, "invalid JSON: this character cannot stand here").
			WithHint("put text in double quotes, and check the brackets and commas")
		problem.mayBeYAML = true
	}
	return &problem
}

func (r *jsonReader) atTrailingComma() bool {
	after, isComma := strings.CutPrefix(r.text[r.next():], ",")
	after = strings.TrimLeft(after, jsonSpace)
	return isComma && (strings.HasPrefix(after, "}") || strings.HasPrefix(after, "]"))
}
