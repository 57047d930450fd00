package quirks

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/document"
	"ccctl/internal/schema"
)

//go:embed refs.yaml
var refsData []byte

// refEntry is one entry of refs.yaml, which describes the fields.
type refEntry struct {
	Why       string
	Whole     []string
	Gives     map[string]string
	Separator string
	Without   string
	Rewrite   []rewrite
}

type rewrite struct {
	From *regexp.Regexp
	To   string
}

// refEntries is parsed on first use. A test keeps the file valid.
var refEntries = sync.OnceValue(func() []refEntry {
	var entries []refEntry
	if err := yaml.Unmarshal(refsData, &entries); err != nil {
		panic(err)
	}
	return entries
})

// Certainty says how far a Ref can be trusted.
type Certainty int

const (
	// Confirmed rests on a recording or on AWS's guide, or on an identifier of one part.
	Confirmed Certainty = iota
	// Unconfirmed is the part of a composite identifier that looks like the resource's own.
	Unconfirmed
	// Unclear is a composite identifier with no evidence and no such part. It has no value.
	Unclear
)

// Ref is how CloudFormation's Ref makes its text for a resource.
type Ref struct {
	Certainty Certainty
	// Parts are the properties that the text is made of. With none, it is made of the whole identifier.
	Parts []document.Path

	t         *schema.Type
	separator string
	rewrites  []rewrite
}

// RefOf says what Ref gives for a resource with those properties in its template.
func RefOf(t *schema.Type, declared *document.Node) Ref {
	short := strings.TrimPrefix(t.Name, "AWS::")
	for _, entry := range refEntries() {
		names, listed := entry.Gives[short]
		if !listed && !slices.Contains(entry.Whole, short) {
			continue
		}
		if entry.Without != "" && declared.Get(entry.Without) != nil {
			continue
		}
		ref := Ref{t: t, separator: entry.Separator, rewrites: entry.Rewrite}
		for name := range strings.FieldsSeq(names) {
			ref.Parts = append(ref.Parts, document.Path{name})
		}
		// An older schema may lack the property.
		if !slices.ContainsFunc(ref.Parts, func(p document.Path) bool { return t.Root().Declared(p[0]) == nil }) {
			return ref
		}
	}
	if len(t.Identifier) < 2 {
		return Ref{t: t}
	}
	if own, ok := ownIdentifierPart(t); ok {
		return Ref{Certainty: Unconfirmed, Parts: []document.Path{own}, t: t}
	}
	return Ref{Certainty: Unclear, t: t}
}

// Value is the text for a resource as it was read. It is false when a part is missing, or the Ref is Unclear.
func (r Ref) Value(identifier string, read *document.Node) (string, bool) {
	text := identifier
	if len(r.Parts) > 0 {
		texts := make([]string, len(r.Parts))
		for i, p := range r.Parts {
			part, inIdentifier := r.t.IdentifierPart(identifier, p)
			if !inIdentifier {
				part = read.Find(p).Scalar()
			}
			if part == "" {
				return "", false
			}
			texts[i] = part
		}
		text = strings.Join(texts, r.separator)
	}
	if text == "" || r.Certainty == Unclear {
		return "", false
	}
	for _, rule := range r.rewrites {
		text = rule.From.ReplaceAllString(text, rule.To)
	}
	return text, true
}

// ownIdentifierPart picks the part of a composite identifier that names the resource and
// not its parent: the one named after the type, or else the one that AWS generates.
func ownIdentifierPart(t *schema.Type) (document.Path, bool) {
	noun := strings.ToLower(t.Noun())
	var named, generated []document.Path
	for _, p := range t.Identifier {
		part := strings.ToLower(p[len(p)-1])
		stem := part
		for _, suffix := range []string{"identifier", "id", "arn", "name", "number"} {
			if cut, ok := strings.CutSuffix(part, suffix); ok {
				stem = cut
			}
		}
		if strings.HasSuffix(noun, stem) {
			named = append(named, p)
		}
		if t.ReadOnly.Has(p) && !strings.HasSuffix(part, "type") {
			generated = append(generated, p)
		}
	}
	if len(named) == 0 {
		named = generated
	}
	if len(named) != 1 {
		return nil, false
	}
	return named[0], true
}
