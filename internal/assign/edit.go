// Package assign applies --set, --set-file and --unset to a document, by its schema.
package assign

import (
	"errors"
	"fmt"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// Edit is one --set, --set-file or --unset.
type Edit struct {
	Selector document.Selector
	Label    string // the flag and its path, never its value
	text     string // the value, or the contents of file
	file     string // for --set-file
	unset    bool
}

// Set reads PATH=VALUE.
func Set(arg string) (Edit, error) { return assignment("--set", arg) }

// SetFile reads PATH=FILE and, through read, the file. The text is taken as it
// is, except that a file of one line loses its line end, as a password should.
func SetFile(arg string, read func(name string) (string, error)) (Edit, error) {
	e, err := assignment("--set-file", arg)
	if err != nil {
		return e, err
	}
	e.file = e.text
	if e.file == "" {
		return e, fmt.Errorf("%s: the file name is missing", e.Label)
	}
	e.text, err = read(e.file)
	if err != nil {
		return e, fmt.Errorf("%s: %w", e.Label, err)
	}
	if line, rest, _ := strings.Cut(e.text, "\n"); rest == "" {
		e.text = strings.TrimSuffix(line, "\r")
	}
	return e, nil
}

// Unset reads PATH.
func Unset(arg string) (Edit, error) {
	selector, err := document.ParseSelector(arg)
	if err != nil {
		return Edit{}, fmt.Errorf("--unset: %w", err)
	}
	return Edit{Selector: selector, Label: "--unset " + arg, unset: true}, nil
}

// CutFileURL returns the PATH of file://PATH or fileb://PATH, by which the AWS CLI names a file.
func CutFileURL(arg string) (path string, ok bool) {
	scheme, path, _ := strings.Cut(arg, "://")
	return path, path != "" && (scheme == "file" || scheme == "fileb")
}

// LooksLikeFile reports whether the edit is a --set whose value the AWS CLI would read from a file.
func (e Edit) LooksLikeFile() bool {
	_, ok := CutFileURL(e.text)
	return ok && e.file == ""
}

// Removes reports whether the edit is an --unset.
func (e Edit) Removes() bool { return e.unset }

func assignment(flag, arg string) (Edit, error) {
	selector, value, err := document.ParseAssignment(arg)
	if err != nil {
		return Edit{}, fmt.Errorf("%s: %w", flag, err)
	}
	return Edit{Selector: selector, Label: flag + " " + arg[:len(arg)-len(value)-1], text: value}, nil
}

// value reads the edit's text as the type that the shape gives.
func (e Edit) value(s *schema.Shape, at document.Path) (*document.Node, error) {
	n, err := e.parse(s)
	if err != nil {
		return nil, err
	}
	n, problems := s.Conform(n, at)
	return n, problems.Err()
}

func (e Edit) parse(s *schema.Shape) (*document.Node, error) {
	untyped := len(s.TypeNames()) == 0
	takesText := untyped || s.Wants("string")
	takesJSON := untyped || s.Wants("object") || s.Wants("array")
	trimmed := strings.TrimSpace(e.text)
	bracketed := strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[")
	switch {
	case e.text == "" && takesText:
		return document.NewString(""), nil
	case trimmed == "" && !takesText:
		return nil, errors.New("the value is empty; to remove the property, use --unset")
	case takesJSON && takesText && bracketed:
		if n, err := document.ParseJSON(e.text); err == nil {
			return n, nil
		}
		return document.NewString(e.text), nil
	case takesJSON && !takesText && (bracketed || e.file != ""):
		return e.parseDocument()
	case e.file != "" && takesText:
		return document.NewString(e.text), nil
	}
	return document.Plain(e.text), nil
}

// parseDocument reads JSON or YAML. Its error leaves out the text, which may be a secret.
func (e Edit) parseDocument() (*document.Node, error) {
	name := e.file
	if name == "" {
		name = e.Label
	}
	docs, problems := document.Parse(name, []byte(e.text))
	if problems != nil {
		first := problems[0]
		return nil, fmt.Errorf("the value is not valid JSON: %s (line %d, column %d)",
			first.Message, first.At.Line, first.At.Column)
	}
	if len(docs) > 1 {
		return nil, errors.New("the value holds more than one document")
	}
	return docs[0], nil
}
