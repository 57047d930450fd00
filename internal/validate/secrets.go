package validate

import (
	"maps"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
)

// HideByName is for findings in a file whose structure is not known, because it
// does not parse or has no known shape. In their source lines it hides whatever
// follows the name of a write-only property, of given or of a type that the file
// names. given may be nil, and lookup returns nil for an unknown type.
func HideByName(findings diag.List, given *schema.Type, lookup func(name string) *schema.Type) {
	if len(findings) == 0 || findings[0].At.Line == 0 {
		return
	}
	source := findings[0].At.Source
	names := secretNames(given)
	for name := range typesNamedIn(source.Text) {
		maps.Copy(names, secretNames(lookup(name)))
	}
	lines := strings.Split(source.Text, "\n")
	done := map[int32]bool{}
	for _, f := range findings {
		if number := f.At.Line; number > 0 && int(number) <= len(lines) && !done[number] {
			done[number] = true
			hideAfterName(diag.Range{Source: source, Line: number}, lines[number-1], names)
		}
	}
}

func typesNamedIn(text string) map[string]bool {
	const most = 100 // each unknown one costs a search for the nearest
	types := map[string]bool{}
	if !strings.Contains(text, "::") {
		return types
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != ':' && !isWordChar(r) }) {
		if strings.Contains(word, "::") && schema.IsTypeName(word) && len(types) < most {
			types[word] = true
		}
	}
	return types
}

func isWordChar(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// secretNames gives, in lower case, the names of a type's write-only properties and of their members.
func secretNames(t *schema.Type) map[string]bool {
	names := map[string]bool{}
	if t == nil {
		return names
	}
	for _, p := range t.WriteOnly {
		shape := t.Root().At(p)
		for _, name := range append(append(shape.Names(), shape.Item().Names()...), p[len(p)-1]) {
			names[strings.ToLower(name)] = true
		}
	}
	return names
}

func hideAfterName(at diag.Range, line string, names map[string]bool) {
	for rest := line; rest != ""; {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !isWordChar(r) })
		after := strings.TrimLeftFunc(rest, isWordChar)
		word := rest[:len(rest)-len(after)]
		if rest = after; names[strings.ToLower(word)] {
			value := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(rest, `"'”’ `), ":"), " \t")
			at.Column, at.Width = int32(utf8.RuneCountInString(line[:len(line)-len(value)]))+1, int32(len(value))
			at.Hide()
			return
		}
	}
}
