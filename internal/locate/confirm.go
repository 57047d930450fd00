package locate

import (
	"slices"
	"strings"

	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// proof is how a read shows that a resource has an ARN.
type proof int

const (
	disproved proof = iota
	// byForm means that the read holds no ARN, and this is the one that its identifier would give.
	byForm
	// byValue means that the read holds the ARN, in a property whose name does not say that it is the resource's own.
	byValue
	// byOwnARN means that the read holds it as the resource's own.
	byOwnARN
)

// ownARNPaths lists the properties that are named as a resource's own ARN: Arn, KeyArn
// for an APIKey, or the FunctionArn that identifies a FunctionConfiguration.
func ownARNPaths(t *schema.Type) []document.Path {
	var paths []document.Path
	noun := strings.ToLower(t.Noun())
	for _, p := range t.ReadOnly {
		stem, isARN := strings.CutSuffix(strings.ToLower(p[len(p)-1]), "arn")
		topLevel := len(p) == 1 && strings.HasSuffix(noun, stem)
		nested := len(p) == 2 && strings.EqualFold(p[0], noun) && stem == noun
		identifies := identifiedByARN(t) && slices.Equal(p, t.Identifier[0]) && strings.HasPrefix(noun, stem)
		if isARN && (topLevel || nested || identifies) {
			paths = append(paths, p)
		}
	}
	return paths
}

// ownARNs are the values at ownARNPaths.
func ownARNs(t *schema.Type, properties *document.Node) []string {
	var values []string
	for _, p := range ownARNPaths(t) {
		if value := properties.Find(p).Scalar(); IsARN(value) {
			values = append(values, value)
		}
	}
	return values
}

// generatedTexts are the top-level values that AWS chose.
func generatedTexts(t *schema.Type, properties *document.Node) []string {
	var texts []string
	for _, f := range properties.Members() {
		if t.ReadOnly.Has(document.Path{f.Key}) {
			texts = append(texts, f.Value.Scalar())
		}
	}
	return texts
}

// identifiedByARN reports whether a type's whole identifier is named as an ARN, its own or another's.
func identifiedByARN(t *schema.Type) bool { return isARNProperty(t.Identifier) }

func isARNProperty(parts []document.Path) bool {
	return len(parts) == 1 && strings.HasSuffix(strings.ToLower(parts[0].String()), "arn")
}

// prove judges a read. Many resources hold their parent's ARN, which must never count.
func (a ARN) prove(t *schema.Type, r resource.Resource) proof {
	if own := ownARNs(t, r.Properties); len(own) > 0 {
		if slices.ContainsFunc(own, a.is) {
			return byOwnARN
		}
		return disproved
	}
	fit, _ := a.fit(templateOf(t.Name))
	looksOwn := fit > unlike || a.names(t.Noun()) > unlike
	id, _ := t.IdentifierOf(r.Properties)
	switch {
	case a.is(id), looksOwn && slices.ContainsFunc(generatedTexts(t, r.Properties), a.is):
		return byValue
	case a.hasFormOf(t, r):
		return byForm
	}
	return disproved
}

// hasFormOf reports whether the ARN is what the type's template gives for a resource.
func (a ARN) hasFormOf(t *schema.Type, r resource.Resource) bool {
	parts := identifierParts(t, r.Identifier)
	template := templateOf(t.Name)
	if template == "" {
		return a.spellsOut(t, parts)
	}
	_, values := a.fit(template)
	known := slices.Clone(parts)
	for _, f := range r.Properties.Members() {
		known = append(known, f.Value.Scalar())
	}
	if len(values) == 0 || !holdsAll(known, values) {
		return false
	}
	last := values[len(values)-1:]
	// The identifier must not say more than the ARN does, unless the ARN is plainly of this type.
	return holdsAll(values, parts) || holdsAll(parts, last) && a.names(t.Noun()) > unlike
}

// spellsOut reports whether the ARN is pairs of a kind and an identifier's part,
// which end with the type's own, as in /restapis/a1/stages/prod.
func (a ARN) spellsOut(t *schema.Type, parts []string) bool {
	words := a.words()
	if len(words) != 2*len(parts) || wordNames(words[len(words)-2], t.Noun()) != exactly {
		return false
	}
	values := a.pairedValues()
	return a.isOfService(t.Name) && holdsAll(values, parts) && holdsAll(parts, values)
}

// pairedValues are every second word of the ARN.
func (a ARN) pairedValues() []string {
	var values []string
	for i, word := range a.words() {
		if i%2 == 1 {
			values = append(values, word)
		}
	}
	return values
}

func (a ARN) isOfService(typeName string) bool { return len(candidates(a, []string{typeName})) > 0 }

// holdsAll ignores a slash at the start, which a name loses in an ARN.
func holdsAll(texts, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(want string) bool {
		return !slices.ContainsFunc(texts, func(text string) bool {
			return strings.TrimPrefix(text, "/") == strings.TrimPrefix(want, "/")
		})
	})
}

func identifierParts(t *schema.Type, id string) []string {
	if len(t.Identifier) < 2 {
		return []string{id}
	}
	return strings.Split(id, "|")
}
