package validate

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// checker is a type's schema as jsonschema runs it. Compiling a large schema
// whole takes far longer than checking a file, so every subschema starts as a
// link, and is compiled when a value first reaches it.
type checker struct {
	document *document.Node

	mu     sync.Mutex // held for a whole check
	links  map[*document.Node]*jsonschema.Schema
	places []*document.Node // a compiled schema's Location is its index here
	steps  int              // left in this check
	slow   map[string]bool  // the patterns that timed out in this check
}

// checkers maps each *schema.Type to its *checker.
var checkers sync.Map

func checkerOf(t *schema.Type) *checker {
	c, ok := checkers.Load(t)
	if !ok {
		c, _ = checkers.LoadOrStore(t, &checker{document: t.Document, links: map[*document.Node]*jsonschema.Schema{}})
	}
	return c.(*checker)
}

// link is the extension that stands for a subschema until it is needed.
type link struct {
	checker *checker
	place   *document.Node
	target  *jsonschema.Schema
	err     error
}

func (l *link) Validate(ctx jsonschema.ValidationContext, v any) error {
	if l.checker.steps--; l.checker.steps < 0 {
		return nil
	}
	if l.target == nil && l.err == nil {
		l.target, l.err = l.checker.compile(l.place)
	}
	if l.err != nil {
		return ctx.Error(notChecked, "%v", l.err)
	}
	return ctx.Validate(l.target, "", v, "")
}

func (c *checker) link(place *document.Node) *jsonschema.Schema {
	if place == nil {
		return nil
	}
	s, ok := c.links[place]
	if !ok {
		s = c.located(anything(), place)
		s.Extensions = map[string]jsonschema.ExtSchema{"link": &link{checker: c, place: place}}
		c.links[place] = s
	}
	return s
}

func (c *checker) linkAll(list *document.Node) []*jsonschema.Schema {
	var all []*jsonschema.Schema
	for _, place := range list.Elements() {
		all = append(all, c.link(place))
	}
	return all
}

// located copies a compiled schema and names it so that its errors lead back to place.
func (c *checker) located(compiled *jsonschema.Schema, place *document.Node) *jsonschema.Schema {
	s := *compiled
	s.Location = strconv.Itoa(len(c.places))
	c.places = append(c.places, place)
	return &s
}

// compile compiles the keywords of one place, and links its subschemas.
func (c *checker) compile(place *document.Node) (*jsonschema.Schema, error) {
	if ref := place.Get("$ref"); ref != nil {
		target, _ := schema.Resolve(c.document, ref.Scalar())
		if target == nil {
			return nil, fmt.Errorf("the schema refers to %s, which it does not hold", ref.JSON())
		}
		return c.link(target), nil
	}
	compiled, err := compileAssertions(place)
	if err != nil {
		return nil, err
	}
	s := c.located(compiled, place)
	s.OneOf, s.AnyOf, s.AllOf = c.linkAll(place.Get("oneOf")), c.linkAll(place.Get("anyOf")), c.linkAll(place.Get("allOf"))
	s.Not, s.Contains = c.link(place.Get("not")), c.link(place.Get("contains"))
	s.If, s.Then, s.Else = c.link(place.Get("if")), c.link(place.Get("then")), c.link(place.Get("else"))
	if items := place.Get("items"); items.Is(document.List) {
		s.Items = c.linkAll(items)
	} else if items != nil {
		s.Items = c.link(items)
	}
	c.linkMembers(s, place)
	if place.Get("pattern") != nil || place.Get("patternProperties") != nil {
		s.Extensions = map[string]jsonschema.ExtSchema{"patterns": patterns{c, place}}
	}
	return s, nil
}

func (c *checker) linkMembers(s *jsonschema.Schema, place *document.Node) {
	s.Required = place.Get("required").Texts()
	s.PropertyNames = c.link(place.Get("propertyNames"))
	if members := place.Get("properties").Members(); members != nil {
		s.Properties = make(map[string]*jsonschema.Schema, len(members))
		for _, f := range members {
			s.Properties[f.Key] = c.link(f.Value)
		}
	}
	if place.Get("patternProperties") == nil {
		if others := c.otherMembers(place); others != nil {
			s.AdditionalProperties = others
		}
	}
	for _, f := range place.Get("dependencies").Members() {
		if s.Dependencies == nil {
			s.Dependencies = map[string]any{}
		}
		if f.Value.Is(document.List) {
			s.Dependencies[f.Key] = f.Value.Texts()
		} else {
			s.Dependencies[f.Key] = c.link(f.Value)
		}
	}
}

// otherMembers is the schema of the members that place does not name, or nil.
// A closed object gets one that fails, since the library would otherwise give
// one message for all the unknown keys.
func (c *checker) otherMembers(place *document.Node) *jsonschema.Schema {
	additional := place.Get("additionalProperties")
	if additional.Scalar() != "false" {
		return c.link(additional)
	}
	s, ok := c.links[additional]
	if !ok {
		s = c.located(anything(), place)
		s.Location, s.Always = s.Location+"/additionalProperties", new(false)
		c.links[additional] = s
	}
	return s
}

// assertions maps the JSON text of some keywords to the function that compiles
// them once. Most places in most types say the same few things.
var assertions sync.Map

var anything = sync.OnceValue(func() *jsonschema.Schema {
	s, _ := compileText("{}") // a constant, which compiles
	return s
})

// compileAssertions compiles the keywords of a place that hold no subschema.
func compileAssertions(place *document.Node) (*jsonschema.Schema, error) {
	own := place
	if place.Is(document.Object) {
		own = document.NewObject()
	}
	for _, f := range place.Fields {
		switch f.Key {
		case "type", "enum", "const", "format", "minLength", "maxLength", "minItems", "maxItems", "uniqueItems",
			"minProperties", "maxProperties", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf":
			own.Fields = append(own.Fields, f)
		}
	}
	if _, found := hugeNumber(own); found {
		return nil, fmt.Errorf("its schema holds a number of more than %d digits", document.MaxDigits)
	}
	text := own.JSON()
	once, ok := assertions.Load(text)
	if !ok {
		once, _ = assertions.LoadOrStore(text, sync.OnceValues(func() (*jsonschema.Schema, error) { return compileText(text) }))
	}
	return once.(func() (*jsonschema.Schema, error))()
}

func compileText(text string) (*jsonschema.Schema, error) {
	const url = "schema:///place.json"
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

// hugeNumber finds a number that would make the library's exact arithmetic panic.
func hugeNumber(n *document.Node) (at document.Path, found bool) {
	n.Walk(func(p document.Path, value *document.Node) bool {
		if !found && value.Is(document.Number) && !document.NumberInRange(value.Text) {
			at, found = append(at, p...), true
		}
		return !found
	})
	return at, found
}
