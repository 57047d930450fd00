package validate

import (
	"fmt"
	"strconv"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
)

func typeInWords(name string) string {
	switch name {
	case "array":
		return "a list"
	case "integer":
		return "a whole number"
	case "object":
		return "an object"
	case "null":
		return name
	}
	return "a " + name
}

func kindOf(n *document.Node) string { return typeInWords(n.Kind.String()) }

// quote writes a value as a message shows it.
func quote(n *document.Node) string {
	if n.Is(document.String) {
		return strconv.Quote(shorten(n.Text))
	}
	return shorten(n.JSON())
}

func shorten(text string) string { return diag.Shorten(text, 100) }

// some lists alternatives, cutting a long list short.
func some(words []string) string {
	const most = 25
	if len(words) > most {
		return fmt.Sprintf("%s or %d more", strings.Join(words[:most/2], ", "), len(words)-most/2)
	}
	return diag.Join(words, "or")
}

// bound is a numeric keyword in plain digits, or "".
func bound(sub *document.Node, keyword string) string {
	return document.CanonicalNumber(sub.Get(keyword).Scalar())
}

func between(low, high string) string {
	switch {
	case low == "":
		return "at most " + high
	case high == "":
		return "at least " + low
	case low == high:
		return "exactly " + low
	}
	return "from " + low + " to " + high
}

func numberRange(sub *document.Node) string {
	if sub.Get("exclusiveMinimum") == nil && sub.Get("exclusiveMaximum") == nil {
		return between(bound(sub, "minimum"), bound(sub, "maximum"))
	}
	var parts []string
	for _, side := range [...]struct{ keyword, words string }{
		{"minimum", "at least "},
		{"exclusiveMinimum", "more than "},
		{"maximum", "at most "},
		{"exclusiveMaximum", "less than "},
	} {
		if limit := bound(sub, side.keyword); limit != "" {
			parts = append(parts, side.words+limit)
		}
	}
	return diag.Join(parts, "and")
}
