package validate

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
)

// assertions maps the JSON text of some keywords to the function that compiles
// them once. Most subschemas in most types say the same few things.
var assertions sync.Map

var emptySchema = sync.OnceValue(func() *jsonschema.Schema {
	s, _ := compileText("{}") // a constant, which compiles
	return s
})

// compileAssertions compiles the keywords of sub that hold no further subschema. Each
// compilation is slow, so a plain type and size, which are all that most have, are set afterwards.
func compileAssertions(sub *document.Node) (*jsonschema.Schema, error) {
	own := sub
	if sub.Is(document.Object) {
		own = document.NewObject()
	}
	var sizes []document.Field
	var types []string
	for _, f := range sub.Fields {
		if f.Key == "type" && slices.Contains(plainTypes(), f.Value.Scalar()) {
			types = []string{f.Value.Text}
			continue
		}
		if _, isCount := countOf(f.Value); isCount && sizeField(emptySchema(), f.Key) != nil {
			sizes = append(sizes, f)
			continue
		}
		switch f.Key {
		case "type", "enum", "const", "format", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
			"minProperties", "maxProperties", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum",
			"multipleOf":
			own.Fields = append(own.Fields, f)
		}
	}
	if _, found := findHugeNumber(own); found {
		return nil, fmt.Errorf("its schema holds a number of more than %d digits", document.MaxDigits)
	}
	text := own.JSON()
	once, ok := assertions.Load(text)
	if !ok {
		compile := sync.OnceValues(func() (*jsonschema.Schema, error) { return compileText(text) })
		once, _ = assertions.LoadOrStore(text, compile)
	}
	compiled, err := once.(func() (*jsonschema.Schema, error))()
	if err != nil {
		return nil, err
	}
	s := *compiled
	if types != nil {
		s.Types = types
	}
	for _, f := range sizes {
		*sizeField(&s, f.Key), _ = countOf(f.Value)
	}
	return &s, nil
}

func plainTypes() []string {
	return []string{"string", "object", "array", "boolean", "integer", "number"}
}

// sizeField is where s keeps a bound on a size, or nil for another keyword.
func sizeField(s *jsonschema.Schema, keyword string) *int {
	switch keyword {
	case "minLength":
		return &s.MinLength
	case "maxLength":
		return &s.MaxLength
	case "minItems":
		return &s.MinItems
	case "maxItems":
		return &s.MaxItems
	case "minProperties":
		return &s.MinProperties
	case "maxProperties":
		return &s.MaxProperties
	}
	return nil
}

func countOf(n *document.Node) (int, bool) {
	if !n.Is(document.Number) {
		return 0, false
	}
	count, err := strconv.Atoi(n.Text)
	return count, err == nil && count >= 0
}

func compileText(text string) (*jsonschema.Schema, error) {
	const url = "schema:///sub.json"
	compiler := jsonschema.NewCompiler()
	compiler.Draft = jsonschema.Draft7
	compiler.LoadURL = func(string) (io.ReadCloser, error) { return nil, errors.ErrUnsupported }
	if err := compiler.AddResource(url, strings.NewReader(text)); err != nil {
		return nil, err
	}
	s, err := compiler.Compile(url)
	if err != nil {
		return nil, fmt.Errorf("its schema is not valid JSON Schema: %s", shorten(text))
	}
	return s, nil
}

// findHugeNumber finds a number that would make the library's exact arithmetic panic.
func findHugeNumber(n *document.Node) (at document.Path, found bool) {
	n.Walk(func(p document.Path, value *document.Node) bool {
		if !found && value.Is(document.Number) && !document.NumberInRange(value.Text) {
			at = append(at, p...)
			found = true
		}
		return !found
	})
	return at, found
}
