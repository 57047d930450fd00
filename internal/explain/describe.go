package explain

import (
	"cmp"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/schema"
	"ccctl/internal/spec"
)

// Reference names what a property's value may be: a property or attribute of another type.
type Reference struct{ Type, Property string }

// description is the schema's own text for the shape at p, or else the service spec's.
func description(t *schema.Type, s *schema.Shape, p document.Path) string {
	if own := ownDescription(s); own != "" {
		return own
	}
	return spec.For(t.Name).Description(p)
}

func ownDescription(s *schema.Shape) string {
	if s == nil {
		return ""
	}
	elem, _ := element(s, nil)
	return strings.TrimSpace(cmp.Or(s.Description, elem.Description))
}

// Summary is the first sentence on the property at p, or "".
func Summary(t *schema.Type, p document.Path) string {
	return firstSentence(description(t, t.Root().At(p), p))
}

// Summary is the first sentence of the field's description.
func (f Field) Summary() string { return firstSentence(f.Description) }

func firstSentence(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if sentence, _, found := strings.Cut(line, ". "); found {
		line = sentence + "."
	}
	return strings.TrimSpace(line)
}

func references(t *schema.Type, p document.Path) []Reference {
	var all []Reference
	for _, r := range spec.For(t.Name).Relationships(p) {
		all = append(all, Reference(r))
	}
	return all
}

// Targets lists what the field refers to, as "AWS::IAM::Role Arn, or ...".
func (f Field) Targets() string {
	words := make([]string, len(f.RefersTo))
	for i, r := range f.RefersTo {
		words[i] = r.Type + " " + r.Property
	}
	return strings.Join(words, ", or ")
}

// withDescriptions returns a copy of the type's schema, with the service spec's
// text wherever the schema has none. A definition is described at its first use.
func withDescriptions(t *schema.Type) *document.Node {
	doc := t.Document.Clone()
	describe := func(at document.Path, s *schema.Shape, p document.Path) {
		text := spec.For(t.Name).Description(p)
		if n := doc.Find(at); n.Is(document.Object) && text != "" && ownDescription(s) == "" {
			n.Set("description", document.NewString(text))
		}
	}
	seen := map[string]bool{}
	var walk func(s *schema.Shape, p document.Path)
	walk = func(s *schema.Shape, p document.Path) {
		s, p = element(s, p)
		for _, variant := range s.Variants() {
			at, err := document.ParsePointer(variant.Pointer)
			if err != nil || len(variant.Properties) == 0 || seen[variant.Pointer] {
				continue
			}
			seen[variant.Pointer] = true
			for _, member := range variant.Properties {
				describe(at.Key("properties").Key(member.Name), member.Shape, p.Key(member.Name))
				walk(member.Shape, p.Key(member.Name))
			}
		}
	}
	describe(nil, t.Root(), nil)
	walk(t.Root(), nil)
	return doc
}
