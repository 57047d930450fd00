package invent

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"
)

//go:embed formats.txt
var formatsFile string

// rule is one line of formats.txt.
type rule struct {
	types, property, format string
	suffix                  string // the words of a property that starts with *
	isInput                 bool   // the property starts with +
}

var allRules = sync.OnceValue(func() (rules []rule) {
	for line := range strings.Lines(formatsFile) {
		if f := strings.Fields(line); len(f) == 3 && !strings.HasPrefix(line, "#") {
			r := rule{types: f[0], property: f[1], format: f[2]}
			r.property, r.isInput = strings.CutPrefix(r.property, "+")
			if suffix, ok := strings.CutPrefix(r.property, "*"); ok {
				r.suffix = "-" + kebab(suffix)
			}
			rules = append(rules, r)
		}
	}
	return rules
})

func rulesOf(typeName string) (rules []rule) {
	for _, r := range allRules() {
		prefix, glob := strings.CutSuffix(r.types, "*")
		if r.types == typeName || (glob && strings.HasPrefix(typeName, prefix)) {
			rules = append(rules, r)
		}
	}
	return rules
}

// formatsByName lists the formats given for a property or .word by name.
func (g *Generator) formatsByName(property string) (formats []string) {
	for _, r := range g.rules {
		if r.property == property {
			formats = append(formats, r.format)
		}
	}
	return formats
}

// formatsBySuffix lists the formats given for the words that a name ends in.
func (g *Generator) formatsBySuffix(name string) (formats []string) {
	name = "-" + kebab(strings.ReplaceAll(name, "IPv", "Ipv"))
	for _, r := range g.rules {
		if r.suffix != "" && strings.HasSuffix(name, r.suffix) {
			formats = append(formats, r.format)
		}
	}
	return formats
}

// role says which of the resource's own values a top-level property holds: "id"
// for Id, GroupId or SecurityGroupId of a SecurityGroup, and likewise "name"
// and "arn". It is "" for any other property.
func (g *Generator) role(property string) string {
	noun, last := splitLast(kebab(property))
	own := strings.HasSuffix(g.word, strings.ReplaceAll(noun, "-", "")) || (noun == "resource" && last == "arn")
	if own && (last == "id" || last == "name" || last == "arn") {
		return last
	}
	return ""
}

func splitLast(words string) (before, last string) {
	i := strings.LastIndexByte(words, '-')
	return words[:max(i, 0)], words[i+1:]
}

// kebab turns DBInstanceARN into db-instance-arn.
func kebab(name string) string {
	var b strings.Builder
	runes := []rune(name)
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) {
			beforeLower := i+1 < len(runes) && unicode.IsLower(runes[i+1])
			if beforeLower || !unicode.IsUpper(runes[i-1]) {
				b.WriteByte('-')
			}
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return b.String()
}

func singular(name string) string {
	name = strings.TrimSuffix(name, "List")
	if strings.HasSuffix(name, "sses") {
		return strings.TrimSuffix(name, "es")
	}
	return strings.TrimSuffix(name, "s")
}

// NameInARN gives f for arn:aws:lambda:us-east-1:123456789012:function:f:1, and any other text as it is.
func NameInARN(text string) string {
	const resourceField = 5
	fields := strings.Split(text, ":")
	switch {
	case fields[0] != "arn" || len(fields) <= resourceField:
		return text
	case len(fields) > resourceField+1:
		return fields[resourceField+1]
	}
	return text[strings.LastIndexAny(text, ":/")+1:]
}
