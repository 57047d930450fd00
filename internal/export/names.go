package export

import (
	"cmp"
	"strconv"
	"strings"

	"ccctl/internal/arn"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
)

// longestStem leaves a logical name readable, and far within CloudFormation's 255 characters.
const longestStem = 48

// nameSet hands out the names of a template's resources and parameters, which must all differ.
type nameSet map[string]int

func (s nameSet) take(wanted string) string {
	name := wanted
	for s[name] > 0 {
		s[wanted]++
		name = wanted + strconv.Itoa(s[wanted])
	}
	s[name]++
	return name
}

// assignNames calls each item after its own name and its type: JobsQueue. One with no
// name takes that of the nearest named resource that it refers to. The items are in dependency order.
func assignNames(items []*item, place Place) nameSet {
	names := nameSet{}
	own, inherited := map[*item]string{}, map[*item]string{}
	for _, it := range items {
		own[it] = place.stemOf(cmp.Or(it.tag("Name"), it.ownName(), it.otherName()))
		stem := own[it]
		for _, stems := range []map[*item]string{own, inherited} {
			for _, need := range it.needs[:len(it.needs)-len(it.dependsOn)] {
				stem = cmp.Or(stem, stems[need])
			}
		}
		inherited[it] = stem
		inStack := pascalCase(it.tag("aws:cloudformation:logical-id"))
		it.name = names.take(cmp.Or(inStack, withNoun(stem, it.Type.Noun())))
	}
	return names
}

// withNoun adds the noun to a stem that does not say it already.
func withNoun(stem, noun string) string {
	if strings.HasPrefix(stem, noun) || strings.HasSuffix(strings.ToLower(stem), strings.ToLower(noun)) {
		return stem
	}
	return stem + noun
}

// ownName is the name that the resource was given, or "".
func (it *item) ownName() string {
	for _, f := range it.properties.Fields {
		if quirks.IsOwnName(it.Type, f.Key) && f.Value.Is(document.String) {
			return f.Value.Text
		}
	}
	if len(it.Type.Identifier) == 1 && !arn.Is(it.Identifier) {
		return it.properties.Find(it.Type.Identifier[0]).Scalar()
	}
	return ""
}

// otherName is a name that a type keeps in a property of its own choice, or in its one object of settings.
func (it *item) otherName() string {
	if namedBy := rules().NamedBy.of(it.Type); len(namedBy) > 0 {
		return it.properties.Get(namedBy[0].Members).Scalar()
	}
	for _, f := range it.properties.Fields {
		if !strings.Contains(f.Key, it.Type.Noun()) {
			continue
		}
		for _, inner := range f.Value.Fields {
			if quirks.IsOwnName(it.Type, inner.Key) {
				return inner.Value.Scalar()
			}
		}
	}
	return ""
}

// accountWideName is the property that a copy in the same account must go without, or "".
func (it *item) accountWideName() string {
	if len(rules().AccountWideNames.of(it.Type)) == 0 {
		return ""
	}
	for _, f := range it.properties.Fields {
		if quirks.IsOwnName(it.Type, f.Key) {
			return f.Key
		}
	}
	return ""
}

// stemOf leaves out the account and region, which the name of a copy would not have.
func (place Place) stemOf(name string) string {
	stem := ""
	for _, p := range place.split(name) {
		stem += pascalCase(p.text)
	}
	return stem[:min(len(stem), longestStem)]
}

func pascalCase(text string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(text, func(c rune) bool { return c > 'z' || !isAlphanumeric(byte(c)) }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}
