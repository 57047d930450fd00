package explain

import (
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// EditorSchema turns a resource schema into plain JSON Schema (draft 7) that
// covers both bare properties and a file with Type and Properties.
func EditorSchema(t *schema.Type) *document.Node {
	doc := withDescriptions(t)
	standard := strings.Fields(`title description definitions $ref type enum const default examples format
		oneOf anyOf allOf not properties patternProperties additionalProperties required dependencies
		propertyNames minProperties maxProperties items contains minItems maxItems uniqueItems
		pattern minLength maxLength minimum maximum exclusiveMinimum exclusiveMaximum multipleOf`)
	schema.WalkSchemas(doc, func(n *document.Node) {
		n.Fields = slices.DeleteFunc(n.Fields, func(f document.Field) bool { return !slices.Contains(standard, f.Key) })
		dropJavaPatterns(n)
	})

	// The properties stay where references expect them. What the root demands
	// of them moves to a definition, which either form of file can then use.
	const rootName = "ccctlProperties"
	root, members := document.NewObject(), document.NewObject()
	for _, f := range slices.Clone(doc.Fields) {
		if !slices.Contains([]string{"title", "description", "definitions", "properties"}, f.Key) {
			root.Set(f.Key, f.Value)
			doc.Delete(f.Key)
		}
	}
	for _, name := range doc.Get("properties").Keys() {
		members.Set(name, reference("properties", name))
	}
	root.Set("type", document.NewString("object"))
	root.Set("properties", members)
	if !doc.Get("definitions").Is(document.Object) {
		doc.Set("definitions", document.NewObject())
	}
	doc.Get("definitions").Set(rootName, root)

	wrapper := object("Type", object("const", document.NewString(t.Name)))
	wrapper.Set("Properties", reference("definitions", rootName))
	wrapper.Set("Identifier", object("type", document.NewString("string")))
	for _, name := range wrapper.Keys() {
		// A property of the same name must not constrain the wrapper's key.
		if own := doc.Get("properties").Get(name); own != nil {
			members.Set(name, own)
			doc.Get("properties").Set(name, object("anyOf", document.NewList(own, wrapper.Get(name))))
		}
	}
	isWrapped := object("required", document.NewList(document.NewString("Type")))
	isWrapped.Set("properties", object("Type", wrapper.Get("Type")))
	doc.Set("if", isWrapped)
	doc.Set("then", object("properties", wrapper))
	doc.Set("else", reference("definitions", rootName))
	doc.Set("title", document.NewString(t.Name))
	draft := document.NewString("http://json-schema.org/draft-07/schema#")
	doc.Fields = slices.Insert(doc.Fields, 0, document.Field{Key: "$schema", Value: draft})
	return doc
}

func object(key string, value *document.Node) *document.Node {
	return document.NewObject(document.Field{Key: key, Value: value})
}

func reference(path ...string) *document.Node {
	return object("$ref", document.NewString("#"+document.Path(path).Pointer()))
}

// dropJavaPatterns removes the patterns that an editor would refuse or misread. ccctl validate still checks them.
func dropJavaPatterns(n *document.Node) {
	if pattern := n.Get("pattern"); pattern != nil && !isPortable(pattern.Text) {
		n.Delete("pattern")
	}
	keyed := n.Get("patternProperties")
	if !slices.ContainsFunc(keyed.Keys(), func(pattern string) bool { return !isPortable(pattern) }) {
		return
	}
	values := document.NewList()
	for _, f := range keyed.Fields {
		values.Items = append(values.Items, f.Value)
	}
	n.Delete("patternProperties")
	n.Set("additionalProperties", object("anyOf", values))
}

// isPortable accepts only syntax that means the same in Java and JavaScript.
func isPortable(pattern string) bool {
	if _, err := regexp.Compile(pattern); err != nil {
		return false
	}
	for i := 0; i+1 < len(pattern); i++ {
		switch pair := pattern[i : i+2]; {
		case pair[0] == '\\':
			i++
			if !strings.Contains(`dDwWsSbnrt^$\.*+?()[]{}|/-`, pair[1:]) {
				return false
			}
		case pair == "(?" && !strings.HasPrefix(pattern[i:], "(?:"), pair == "[:", pair == "&&":
			return false
		}
	}
	return true
}
