package schema

import (
	"net/url"
	"strconv"
	"strings"

	"ccctl/internal/document"
)

type shapes struct{ root, listModel *Shape }

// builder makes each subschema into a Shape once.
type builder struct {
	doc   *document.Node
	built map[*document.Node]*Shape
	// aliases are copies of a referenced shape that carry their own description
	// or order. They are filled in last, when every target is complete.
	aliases []alias
}

type alias struct {
	shape, target *Shape
	siblings      *document.Node // the object that holds the $ref, and the keywords beside it
}

func buildShapes(doc *document.Node) shapes {
	b := builder{doc: doc, built: map[*document.Node]*Shape{}}
	s := shapes{root: b.shape(doc, "")}
	if model := doc.Get("handlers").Get("list").Get("handlerSchema"); model != nil {
		s.listModel = b.shape(model, "/handlers/list/handlerSchema")
	}
	for _, a := range b.aliases {
		*a.shape = *a.target
		a.shape.annotate(a.siblings)
	}
	return s
}

func (b *builder) shape(n *document.Node, pointer string) *Shape {
	if s, ok := b.built[n]; ok {
		return s
	}
	if n.Get("$ref") != nil {
		return b.reference(n, pointer)
	}
	s := &Shape{Pointer: pointer, Node: n}
	b.built[n] = s
	s.annotate(n)
	for _, f := range n.Members() {
		switch f.Key {
		case "type":
			s.Types = f.Value.Texts()
			if f.Value.Is(document.String) {
				s.Types = []string{f.Value.Text}
			}
		case "required":
			s.Required = f.Value.Texts()
		case "properties":
			s.Properties = b.properties(f, pointer)
		case "patternProperties":
			s.Patterns = b.properties(f, pointer)
		case "additionalProperties":
			s.Closed = f.Value.Scalar() == "false"
			if len(f.Value.Fields) > 0 {
				s.Additional = b.shape(f.Value, pointer+"/additionalProperties")
			}
		case "items":
			if f.Value.Is(document.Object) {
				s.Items = b.shape(f.Value, pointer+"/items")
			}
		case "oneOf":
			s.OneOf = b.branches(f, pointer)
		case "anyOf":
			s.AnyOf = b.branches(f, pointer)
		case "allOf":
			s.AllOf = b.branches(f, pointer)
		}
	}
	return s
}

// annotate reads the keywords that count even beside a $ref.
func (s *Shape) annotate(n *document.Node) {
	if text := n.Get("description").Scalar(); text != "" {
		s.Description = text
	}
	if order := n.Get("insertionOrder"); order != nil {
		s.Unordered = order.Text == "false"
	}
	s.AttributeList = s.AttributeList || n.Get("arrayType").Scalar() == "AttributeList"
}

// MaxRefChain is how many $refs in a row are followed before they count as a loop.
const MaxRefChain = 32

// reference follows a chain of $ref. One that dangles or loops allows anything.
func (b *builder) reference(n *document.Node, pointer string) *Shape {
	target, at := n, pointer
	for range MaxRefChain {
		if target.Get("$ref") == nil {
			break
		}
		target, at = Resolve(b.doc, target.Get("$ref").Scalar())
	}
	if target == nil || target.Get("$ref") != nil {
		return &Shape{Pointer: pointer, Node: document.NewObject()}
	}
	if len(n.Fields) == 1 {
		return b.shape(target, at)
	}
	s := &Shape{}
	b.built[n] = s
	resolved := b.shape(target, at)
	b.aliases = append(b.aliases, alias{shape: s, target: resolved, siblings: n})
	return s
}

// Resolve returns what a $ref names in a resource schema, and its pointer; nil if it dangles.
func Resolve(doc *document.Node, ref string) (*document.Node, string) {
	_, fragment, found := strings.Cut(ref, "#")
	if unescaped, err := url.PathUnescape(fragment); err == nil {
		fragment = unescaped
	}
	p, err := document.ParsePointer(fragment)
	if !found || err != nil {
		return nil, ""
	}
	return doc.Find(p), fragment
}

func (b *builder) properties(f document.Field, pointer string) []Property {
	all := make([]Property, len(f.Value.Fields))
	for i, member := range f.Value.Fields {
		at := pointer + document.Path{f.Key, member.Key}.Pointer()
		all[i] = Property{Name: member.Key, Shape: b.shape(member.Value, at)}
	}
	return all
}

func (b *builder) branches(f document.Field, pointer string) []*Shape {
	all := make([]*Shape, len(f.Value.Items))
	for i, branch := range f.Value.Items {
		all[i] = b.shape(branch, pointer+"/"+f.Key+"/"+strconv.Itoa(i))
	}
	return all
}

// WalkSchemas calls visit on n and on every schema inside it, parents first. It
// goes by position, since a property may itself be named like a keyword.
func WalkSchemas(n *document.Node, visit func(*document.Node)) {
	if !n.Is(document.Object) {
		return
	}
	visit(n)
	for _, f := range n.Fields {
		switch f.Key {
		case "properties", "patternProperties", "definitions", "dependencies":
			for _, member := range f.Value.Fields {
				WalkSchemas(member.Value, visit)
			}
		case "items", "additionalProperties", "contains", "propertyNames",
			"not", "if", "then", "else", "oneOf", "anyOf", "allOf":
			WalkSchemas(f.Value, visit)
			for _, item := range f.Value.Items {
				WalkSchemas(item, visit)
			}
		case "handlers":
			WalkSchemas(f.Value.Get("list").Get("handlerSchema"), visit)
		}
	}
}
