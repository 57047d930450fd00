package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"ccctl/internal/spec"
	"ccctl/schemas/pack"
)

// blockSize is how much text ends a block. Twice as much would save 2% of the file, and double the cost of a lookup.
const blockSize = 64 << 10

// factsPack builds what internal/spec reads.
func (db *specDB) factsPack(label string) ([]byte, error) {
	var entries []pack.Schema
	var block, arns strings.Builder
	encoder := json.NewEncoder(&block)
	encoder.SetEscapeHTML(false)
	for i, r := range db.resources {
		block.WriteString(r.CloudFormationType + "\t")
		if err := encoder.Encode(db.facts(r)); err != nil {
			return nil, err
		}
		if block.Len() >= blockSize || i == len(db.resources)-1 {
			entries = append(entries, pack.Schema{Name: r.CloudFormationType, Text: block.String()})
			block.Reset()
		}
		if r.ARNTemplate != "" {
			fmt.Fprintf(&arns, "%s\t%s\n", r.CloudFormationType, r.ARNTemplate)
		}
	}
	entries = append(entries, pack.Schema{Name: spec.ARNTable, Text: arns.String()})
	return pack.Build("", label, entries)
}

// factsBuilder numbers the nested objects of one type as it meets them.
type factsBuilder struct {
	db      *specDB
	objects []map[string]spec.Property
	numbers map[string]int // by the definition's ID
}

func (db *specDB) facts(r specResource) spec.Facts {
	b := factsBuilder{db: db, numbers: map[string]int{}}
	facts := spec.Facts{
		Description: firstParagraph(r.Documentation),
		Stateful:    r.IsStateful,
		Tags:        spec.Tags{Property: r.TagInformation.TagPropertyName, Variant: r.TagInformation.Variant},
		Properties:  b.members(r.Properties),
		Attributes:  b.members(r.Attributes),
	}
	facts.Objects = b.objects
	return facts
}

func (b *factsBuilder) members(properties map[string]specProperty) map[string]spec.Property {
	members := map[string]spec.Property{}
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		from := properties[name]
		property := spec.Property{Description: firstParagraph(from.Documentation)}
		if from.CausesReplacement != "no" {
			property.Replacement = spec.Replacement(from.CausesReplacement)
		}
		for _, ref := range from.RelationshipRefs {
			target := spec.Relationship{Type: ref.CloudFormationType, Property: ref.PropertyName}
			if !slices.Contains(property.Relationships, target) {
				property.Relationships = append(property.Relationships, target)
			}
		}
		var definition string
		property.Within, definition = unwrap(from.Type)
		if definition != "" {
			property.Object = b.number(definition)
		}
		members[name] = property
	}
	return members
}

func (b *factsBuilder) number(definition string) int {
	if number, ok := b.numbers[definition]; ok {
		return number
	}
	b.objects = append(b.objects, nil)
	number := len(b.objects)
	b.numbers[definition] = number // before its members, which may refer back to it
	members := b.members(b.db.definitions[definition].Properties)
	b.objects[number-1] = members
	return number
}

// unwrap returns the containers around a value, and the ID of its definition
// if it has one. Of a union it takes the first member that has either.
func unwrap(v specValue) ([]spec.Container, string) {
	if v.Element != nil {
		outer := spec.List
		if v.Type == "map" {
			outer = spec.Map
		}
		inner, definition := unwrap(*v.Element)
		return slices.Insert(inner, 0, outer), definition
	}
	for _, member := range v.Types {
		if within, definition := unwrap(member); within != nil || definition != "" {
			return within, definition
		}
	}
	return nil, v.Reference.ID
}

var (
	markdownLink = regexp.MustCompile(`\[([^\]]*)\]\((?:[^()\s]|\([^()\s]*\))*\)`)
	looseStop    = regexp.MustCompile(` ([.,;:)])(\s|$)`) // the spec leaves a space after code and links
	spaces       = regexp.MustCompile(`[ \t\x{a0}]+`)
	bareURL      = regexp.MustCompile(`^https?://\S+$`)
)

// firstParagraph shortens Markdown to its first paragraph that is not a note,
// with the list that it introduces, and without the targets of links.
func firstParagraph(markdown string) string {
	paragraphs := strings.Split(strings.TrimSpace(markdown), "\n\n")
	first := max(0, slices.IndexFunc(paragraphs, func(p string) bool { return !strings.HasPrefix(p, ">") }))
	text := strings.TrimSpace(strings.TrimPrefix(paragraphs[first], ">"))
	if strings.HasSuffix(text, ":") && first+1 < len(paragraphs) {
		text += "\n" + paragraphs[first+1]
	}
	text = markdownLink.ReplaceAllString(text, "$1")
	text = spaces.ReplaceAllString(text, " ")
	text = looseStop.ReplaceAllString(text, "$1$2")
	return bareURL.ReplaceAllString(text, "")
}
