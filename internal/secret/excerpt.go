package secret

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"ccctl/internal/diag"
	"ccctl/internal/schema"
)

// HideByName is for findings in a file whose structure is not known, because it
// does not parse or has no known shape. In their source lines it hides whatever
// follows a name that may be a secret's. If the file's types are not all known,
// nor are those names, and no line is shown. given may be nil, and lookup returns
// nil for an unknown type.
func HideByName(findings diag.List, given *schema.Type, lookup func(name string) *schema.Type) {
	if len(findings) == 0 || findings[0].At.Line == 0 {
		return
	}
	source := findings[0].At.Source
	names, known := secretNamesIn(source.Text, given, lookup)
	if !known {
		source.Withhold()
		return
	}
	lines := strings.Split(source.Text, "\n")
	done := map[int32]bool{}
	for _, f := range findings {
		number := f.At.Line
		if number <= 0 || int(number) > len(lines) || done[number] {
			continue
		}
		done[number] = true
		at := diag.Range{Source: source, Line: number}
		line := lines[number-1]
		if continuesSecret(lines[:number], names) {
			hideFrom(at, line, strings.TrimLeft(line[len(keyOf(line)):], " \t"))
		} else if value, found := afterName(line, names); found {
			hideFrom(at, line, value)
		}
	}
}

// secretNamesIn gives, in lower case, the names under which a file may hold a secret.
func secretNamesIn(
	text string, given *schema.Type, lookup func(name string) *schema.Type,
) (names map[string]bool, known bool) {
	names = secretNames(given)
	types := typesNamedIn(text)
	for name := range types {
		t := lookup(name)
		if t == nil {
			return nil, false
		}
		maps.Copy(names, secretNames(t))
	}
	lower := strings.ToLower(text)
	for name := range maps.Clone(names) {
		if strings.Contains(lower, "/"+name) { // a JSON Patch has the name in its path
			names["value"] = true
		}
	}
	if strings.Contains(lower, "noecho") {
		names["default"] = true
		names["allowedvalues"] = true
	}
	return names, given != nil || len(types) > 0
}

func typesNamedIn(text string) map[string]bool {
	types := map[string]bool{}
	if !strings.Contains(text, "::") {
		return types
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != ':' && !isWordChar(r) }) {
		if strings.Contains(word, "::") && schema.IsTypeName(word) {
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
		for _, name := range slices.Concat(shape.Names(), shape.Item().Names(), []string{p[len(p)-1]}) {
			names[strings.ToLower(name)] = true
		}
	}
	return names
}

// afterName returns the rest of a line, from the value of the first of names in it.
func afterName(line string, names map[string]bool) (value string, found bool) {
	for rest := line; rest != ""; {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !isWordChar(r) })
		after := strings.TrimLeftFunc(rest, isWordChar)
		word := rest[:len(rest)-len(after)]
		rest = after
		inTypeName := strings.HasPrefix(rest, "::") || strings.HasSuffix(line[:len(line)-len(rest)-len(word)], "::")
		if !inTypeName && (names[strings.ToLower(word)] || diag.SoundsSecret(word)) {
			rest = strings.TrimLeft(rest, `"'”’ `)
			rest = strings.TrimPrefix(rest, ":")
			return strings.TrimLeft(rest, " \t"), true
		}
	}
	return "", false
}

// continuesSecret reports whether the last of lines may be part of a secret that
// starts above it: it is indented under one, or follows one with no key of its
// own, as a pasted certificate does.
func continuesSecret(lines []string, names map[string]bool) bool {
	const farthest = 500 // lines back, since each of a thousand findings looks
	depth := math.MaxInt
	for i := len(lines) - 1; i >= max(len(lines)-farthest, 0) && depth > 0; i-- {
		key := keyOf(lines[i])
		indent := key[:len(key)-len(strings.TrimLeft(key, " \t-"))]
		width := len(indent) + 7*strings.Count(indent, "\t") // a tab counts as 8
		if key != "" && width < depth {
			if _, secret := afterName(key, names); secret && i < len(lines)-1 {
				return true
			}
			depth = width
		}
	}
	return false
}

// keyOf is the start of a line as far as the colon after its key, or "".
func keyOf(line string) string {
	key, rest, found := strings.Cut(line, ":")
	endsKey := rest == "" || rest[0] == ' ' || strings.HasSuffix(key, `"`)
	if !found || !endsKey {
		return ""
	}
	return key + ":"
}

// hideFrom hides value, which is the end of the line.
func hideFrom(at diag.Range, line, value string) {
	before := line[:len(line)-len(value)]
	at.Column = int32(utf8.RuneCountInString(before)) + 1
	at.Width = int32(len(value))
	at.Hide()
}
