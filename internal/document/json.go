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

// ParseJSON reads exactly one JSON value, with no positions: a schema, a reply,
// a policy held in a string.
func ParseJSON(text string) (*Node, error) {
	docs, fault := readJSON(nil, text)
	switch {
	case fault != nil:
		return nil, errors.New(fault.Message)
	case len(docs) != 1:
		return nil, errors.New("invalid JSON: expected one value")
	}
	return docs[0], nil
}

// jsonFault is why text is not JSON. Unless it is certain, the text may still be YAML.
type jsonFault struct {
	diag.Finding
	certain bool
}

type jsonReader struct {
	decoder *jsontext.Decoder
	text    string
	cursor  cursor
	nodes   int
}

func readJSON(src *diag.Source, text string) ([]*Node, *jsonFault) {
	r := jsonReader{text: text, cursor: cursor{src: src},
		decoder: jsontext.NewDecoder(bytes.NewBufferString(text), jsontext.AllowDuplicateNames(true))}
	var docs []*Node
	for r.next() < len(text) {
		doc, fault := r.value(1)
		if fault != nil {
			return nil, fault
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// next is the offset of the first character after the last token that is not space.
func (r *jsonReader) next() int {
	return len(r.text) - len(strings.TrimLeft(r.text[r.decoder.InputOffset():], " \t\r\n"))
}

// scalar reads a string, number or literal. Its text shares the input's memory where it can.
func (r *jsonReader) scalar() (Node, *jsonFault) {
	raw, err := r.decoder.ReadValue()
	if err != nil {
		return Node{}, r.fault(err)
	}
	end := int(r.decoder.InputOffset())
	text := r.text[end-len(raw) : end]
	n := Node{Kind: Number, Text: text, Raw: text, At: r.cursor.span(end-len(raw), end)}
	switch text[0] {
	case '"':
		n.Kind, n.Text, n.Raw = String, text[1:len(text)-1], ""
		if strings.IndexByte(text, '\\') >= 0 {
			unquoted, _ := jsontext.AppendUnquote(nil, raw) // the decoder has checked it
			n.Text = string(unquoted)
		}
	case 't', 'f':
		n.Kind = Bool
	case 'n':
		n.Kind, n.Text = Null, ""
	}
	return n, nil
}

func (r *jsonReader) value(depth int) (*Node, *jsonFault) {
	if r.nodes++; r.nodes > MaxNodes {
		return nil, &jsonFault{tooManyNodes(diag.Range{Source: r.cursor.src}), true}
	}
	kind := r.decoder.PeekKind()
	if kind != '{' && kind != '[' {
		n, fault := r.scalar()
		return &n, fault
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	end := int(r.decoder.InputOffset())
	n := &Node{At: r.cursor.span(end-1, end)}
	// A reply or a printed plan wraps the user's value in a few more levels.
	if depth > MaxDepth && r.cursor.src != nil || depth > 2*MaxDepth {
		return nil, &jsonFault{tooDeep(n.At), true}
	}
	fill := r.items
	if kind == '{' {
		fill = r.members
	}
	if fault := fill(n, depth); fault != nil {
		return nil, fault
	}
	if _, err := r.decoder.ReadToken(); err != nil {
		return nil, r.fault(err)
	}
	return n, nil
}

func (r *jsonReader) items(n *Node, depth int) *jsonFault {
	for n.Kind = List; r.decoder.PeekKind() != ']'; {
		item, fault := r.value(depth + 1)
		if fault != nil {
			return fault
		}
		n.Items = append(n.Items, item)
	}
	return nil
}

func (r *jsonReader) members(n *Node, depth int) *jsonFault {
	var index keyIndex
	for n.Kind = Object; r.decoder.PeekKind() != '}'; {
		key, fault := r.scalar()
		if fault != nil {
			return fault
		}
		value, fault := r.value(depth + 1)
		if fault != nil {
			return fault
		}
		if first := index.add(n, Field{Key: key.Text, At: key.At, Value: value}); first != nil {
			return &jsonFault{duplicateKey(key.Text, key.At, first.At), true}
		}
	}
	return nil
}

// fault names the usual causes of a syntax error. It is certain of those that
// YAML would read as something that the writer did not mean.
func (r *jsonReader) fault(err error) *jsonFault {
	offset, complaint := len(strings.TrimRight(r.text, " \t\r\n")), ""
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && !errors.Is(err, io.ErrUnexpectedEOF) {
		offset, complaint = min(int(syntax.ByteOffset), len(r.text)), syntax.Err.Error()
	}
	before, rest, at := r.text[:offset], r.text[offset:], r.cursor.span(offset, offset+1)
	first, _ := utf8.DecodeRuneInString(rest)
	last, _ := utf8.DecodeLastRuneInString(before)
	afterComma, isComma := strings.CutPrefix(r.text[r.next():], ",")
	afterComma = strings.TrimLeft(afterComma, " \t\r\n")
	unclosed := first == '\n' && strings.Contains(complaint, "in string")
	switch {
	case isComma && (strings.HasPrefix(afterComma, "}") || strings.HasPrefix(afterComma, "]")):
		return &jsonFault{trailingComma(r.cursor.span(r.next(), r.next()+1)), true}
	case strings.ContainsRune(curlyQuotes, first),
		(unclosed || complaint == "") && strings.ContainsAny(before[strings.LastIndexByte(before, '"')+1:], curlyQuotes):
		return &jsonFault{curlyQuote(at), true}
	case complaint == "":
		return &jsonFault{diag.Errorf(at, "invalid JSON: it ends too early").WithHint("look for a bracket or quote that is not closed"), false}
	case unclosed:
		return &jsonFault{diag.Errorf(at, "invalid JSON: a quote is not closed on this line").WithHint(`close it, or write a line break as \n`), true}
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		return &jsonFault{slashComment(at), true}
	case first > unicode.MaxASCII && unicode.IsSpace(first):
		return &jsonFault{oddSpace(at, first), true}
	case strings.Contains(complaint, "expecting ','") && (first == '"' || unicode.IsSpace(last) && strings.ContainsRune("{[-0123456789", first)):
		return &jsonFault{diag.Errorf(at, "invalid JSON: a comma is missing before this").WithHint("add one"), true}
	case strings.Contains(complaint, "escape"):
		return &jsonFault{diag.Errorf(at, "invalid JSON: a backslash starts an escape, and this is not a valid one").WithHint(`write \\ for a backslash`), false}
	}
	return &jsonFault{diag.Errorf(at, "invalid JSON: %s", complaint), false}
}
