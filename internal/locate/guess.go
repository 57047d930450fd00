package locate

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

// maxGuesses bounds the reads that are tried for one type before it is listed.
const maxGuesses = 6

// guesses lists the identifiers that the resource would have if it were of a type, the likeliest first.
func (a ARN) guesses(t *schema.Type) []string {
	if identifiedByARN(t) {
		return []string{a.String()}
	}
	var ids []string
	if mayBeARN(t) {
		ids = append(ids, a.String())
	}
	if form := quirks.IdentifierForm(t.Name); form != "" {
		filler := strings.NewReplacer("{region}", a.Region, "{account}", a.Account, "{resource}", a.Resource)
		return []string{filler.Replace(form)}
	}
	for _, parts := range t.AdditionalIdentifiers {
		if isARNProperty(parts) {
			id := document.NewObject()
			id.SetAt(parts[0], document.NewString(a.String()))
			ids = append(ids, id.JSON())
		}
	}
	if len(t.Identifier) == 1 {
		ids = append(ids, a.nameGuesses(t)...)
	} else {
		ids = append(ids, a.compositeGuesses(t)...)
	}
	ids = diag.Distinct(ids)
	return ids[:min(len(ids), maxGuesses)]
}

// nameGuesses are the pieces of the ARN that may be a whole identifier.
func (a ARN) nameGuesses(t *schema.Type) []string {
	words := a.words()
	if len(words) == 0 {
		return nil
	}
	var ids []string
	fit, values := a.fit(templateOf(t.Name))
	if len(values) > 0 {
		last := values[len(values)-1]
		ids = append(ids, last)
		if !strings.HasPrefix(last, "/") {
			ids = append(ids, "/"+last)
		}
	}
	if fit == exactly && len(ids) > 0 {
		return ids[:1]
	}
	ids = append(ids, words[len(words)-1])
	if len(words) > 2 { // a name may be followed by a serial number, or hold a separator
		_, rest, _ := strings.Cut(withoutWildcard(a.Resource), words[0])
		ids = append(ids, words[1], rest[1:])
	}
	return ids
}

// compositeGuesses fills an identifier's parts with the ARN's words, in each order.
// A part that is a choice, such as a scope, takes each of its values.
func (a ARN) compositeGuesses(t *schema.Type) []string {
	const maxFree = 3
	choices := make([][]string, len(t.Identifier))
	free := 0
	for i, p := range t.Identifier {
		for _, value := range t.Root().At(p).Enum() {
			choices[i] = append(choices[i], value.Scalar())
		}
		if choices[i] == nil {
			free++
		}
	}
	words := a.words()
	if free > min(len(words), maxFree) {
		return nil
	}
	values := words[len(words)-free:]
	if _, variables := a.fit(templateOf(t.Name)); len(variables) == free {
		values = variables
	} else if len(words) == 2*free && wordNames(words[max(len(words)-2, 0)], t.Noun()) == exactly {
		values = a.pairedValues()
	}
	return arrange(nil, choices, values)
}

// arrange gives each identifier that starts with done, takes the parts that have choices from those,
// and uses each of the values once for the rest.
func arrange(done []string, choices [][]string, values []string) []string {
	if len(choices) == 0 {
		return []string{strings.Join(done, "|")}
	}
	var ids []string
	for _, choice := range choices[0] {
		ids = append(ids, arrange(append(slices.Clip(done), choice), choices[1:], values)...)
	}
	if choices[0] != nil {
		return ids
	}
	for i, value := range values {
		rest := slices.Concat(values[:i], values[i+1:])
		ids = append(ids, arrange(append(slices.Clip(done), value), choices[1:], rest)...)
	}
	return ids
}
