package validate

import (
	"fmt"
	"strconv"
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

	mu         sync.Mutex // held for a whole check
	links      map[*document.Node]*jsonschema.Schema
	subschemas []*document.Node // a compiled schema's Location is its index here
	stepsLeft  int              // in this check
	timedOut   map[string]bool  // the patterns that timed out in this check
}

// checkers maps each *schema.Type to its *checker.
var checkers sync.Map

func newChecker(t *schema.Type) *checker {
	return &checker{document: t.Document, links: map[*document.Node]*jsonschema.Schema{}}
}

func checkerOf(t *schema.Type) *checker {
	c, ok := checkers.Load(t)
	if !ok {
		c, _ = checkers.LoadOrStore(t, newChecker(t))
	}
	return c.(*checker)
}

// link is the extension that stands for a subschema until it is needed.
type link struct {
	checker *checker
	sub     *document.Node
	target  *jsonschema.Schema
	err     error
}

func (l *link) Validate(ctx jsonschema.ValidationContext, v any) error {
	l.checker.stepsLeft--
	if l.checker.stepsLeft < 0 {
		return nil
	}
	if l.target == nil && l.err == nil {
		l.target, l.err = l.checker.compile(l.sub)
	}
	if l.err != nil {
		return ctx.Error(notChecked, "%v", l.err)
	}
	return ctx.Validate(l.target, "", v, "")
}

func (c *checker) link(sub *document.Node) *jsonschema.Schema {
	if sub == nil {
		return nil
	}
	s, ok := c.links[sub]
	if !ok {
		s = c.withLocation(new(*emptySchema()), sub)
		s.Extensions = map[string]jsonschema.ExtSchema{"link": &link{checker: c, sub: sub}}
		c.links[sub] = s
	}
	return s
}

func (c *checker) linkAll(list *document.Node) []*jsonschema.Schema {
	var all []*jsonschema.Schema
	for _, sub := range list.Elements() {
		all = append(all, c.link(sub))
	}
	return all
}

// withLocation names a compiled schema so that its errors lead back to its subschema.
func (c *checker) withLocation(s *jsonschema.Schema, sub *document.Node) *jsonschema.Schema {
	s.Location = strconv.Itoa(len(c.subschemas))
	c.subschemas = append(c.subschemas, sub)
	return s
}

// compile compiles the keywords of one subschema, and links those inside it.
func (c *checker) compile(sub *document.Node) (*jsonschema.Schema, error) {
	if ref := sub.Get("$ref"); ref != nil {
		target, _ := schema.Resolve(c.document, ref.Scalar())
		if target == nil {
			return nil, fmt.Errorf("the schema refers to %s, which it does not hold", ref.JSON())
		}
		return c.link(target), nil
	}
	compiled, err := compileAssertions(sub)
	if err != nil {
		return nil, err
	}
	s := c.withLocation(compiled, sub)
	s.OneOf = c.linkAll(sub.Get("oneOf"))
	s.AnyOf = c.linkAll(sub.Get("anyOf"))
	s.AllOf = c.linkAll(sub.Get("allOf"))
	s.Not = c.link(sub.Get("not"))
	s.Contains = c.link(sub.Get("contains"))
	s.If = c.link(sub.Get("if"))
	s.Then = c.link(sub.Get("then"))
	s.Else = c.link(sub.Get("else"))
	if items := sub.Get("items"); items.Is(document.List) {
		s.Items = c.linkAll(items)
	} else if items != nil {
		s.Items = c.link(items)
	}
	c.linkMembers(s, sub)
	if sub.Get("pattern") != nil || sub.Get("patternProperties") != nil {
		s.Extensions = map[string]jsonschema.ExtSchema{"patterns": patterns{checker: c, sub: sub}}
	}
	return s, nil
}

func (c *checker) linkMembers(s *jsonschema.Schema, sub *document.Node) {
	s.Required = sub.Get("required").Texts()
	s.PropertyNames = c.link(sub.Get("propertyNames"))
	if members := sub.Get("properties").Members(); members != nil {
		s.Properties = make(map[string]*jsonschema.Schema, len(members))
		for _, f := range members {
			s.Properties[f.Key] = c.link(f.Value)
		}
	}
	if sub.Get("patternProperties") == nil {
		others := c.additionalMembers(sub)
		if others != nil {
			s.AdditionalProperties = others
		}
	}
	for _, f := range sub.Get("dependencies").Members() {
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

// additionalMembers is the schema of the members that sub does not name, or nil.
// A closed object gets one that fails, since the library would otherwise give
// one message for all the unknown keys.
func (c *checker) additionalMembers(sub *document.Node) *jsonschema.Schema {
	additional := sub.Get("additionalProperties")
	if additional.Scalar() != "false" {
		return c.link(additional)
	}
	s, ok := c.links[additional]
	if !ok {
		s = c.withLocation(new(*emptySchema()), sub)
		s.Location += "/additionalProperties"
		s.Always = new(false)
		c.links[additional] = s
	}
	return s
}
