// Package quirks reads the one data file of what AWS's schemas get wrong or leave out.
package quirks

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"sync"

	"ccctl/internal/document"
)

//go:embed quirks.yaml
var data []byte

// Rule names what an entry says. The head of quirks.yaml describes each.
type Rule string

// The rules whose entries name types and paths.
const (
	Set          Rule = "set"
	Ordered      Rule = "ordered"
	Key          Rule = "key"
	Padded       Rule = "padded"
	Added        Rule = "added"
	Spelling     Rule = "spelling"
	Omitted      Rule = "omitted"
	Defaults     Rule = "defaults"
	Transform    Rule = "transform"
	Alternatives Rule = "alternatives"
	Duplicate    Rule = "duplicate"
	Synonyms     Rule = "synonyms"
	Excluded     Rule = "excluded"
	OwnedTags    Rule = "owned-tags"
)

// The naming rules, whose entries have no place.
const (
	Moves       Rule = "moves"
	Verbatim    Rule = "verbatim"
	Droppable   Rule = "droppable"
	Choice      Rule = "choice"
	OpenChoice  Rule = "open-choice"
	Host        Rule = "host"
	Principal   Rule = "principal"
	SetName     Rule = "set-name"
	OrderedName Rule = "ordered-name"
	NeutralName Rule = "neutral-name"
	Rank        Rule = "rank"
	PairKey     Rule = "pair-key"
	PairValue   Rule = "pair-value"
	SetItem     Rule = "set-item"
	KeyName     Rule = "key-name"
	RequiredKey Rule = "required-key"
	OptionalKey Rule = "optional-key"
	StrictKey   Rule = "strict-key"
)

// The arguments of the Spelling rule.
const (
	AnyCase     = "any-case"
	TrailingDot = "trailing-dot"
	Trimmed     = "trimmed"
	Network     = "network"
	Version     = "version"
	Typed       = "typed"
)

// Entry is one rule at one path of some types.
type Entry struct {
	Rule     Rule
	Why      string
	With     *document.Node // the rule's argument
	Type     string         // a name, a prefix ending in *, or * alone; "" for a naming rule
	Path     document.Path  // with * for a list item
	Anchored bool           // Path starts at the root; otherwise it is how a path ends
}

// Entries is a part of the data file.
type Entries []Entry

// All returns the whole data file, parsed on first use. A test keeps the file valid.
var All = sync.OnceValue(func() Entries {
	entries, err := parse(data)
	if err != nil {
		panic(err)
	}
	return entries
})

func parse(text []byte) (Entries, error) {
	docs, problems := document.Parse("quirks.yaml", text)
	if problems != nil {
		return nil, problems
	}
	var entries Entries
	for _, group := range docs[0].Elements() {
		e := Entry{Rule: Rule(group.Get("rule").Scalar()), Why: group.Get("why").Scalar(), With: group.Get("with")}
		if e.Rule == "" || e.Why == "" {
			return nil, fmt.Errorf("%s: an entry needs rule and why", group.At)
		}
		if len(group.Get("at").Members()) == 0 {
			entries = append(entries, e)
		}
		for _, f := range group.Get("at").Members() {
			for path := range strings.FieldsSeq(f.Value.Scalar()) {
				e.Type = f.Key
				e.Anchored = strings.HasPrefix(path, "/")
				e.Path = strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
				entries = append(entries, e)
			}
		}
	}
	return entries, nil
}

// IsGeneral reports whether the entry is for every type.
func (e Entry) IsGeneral() bool { return e.Type == "*" }

// IsNaming reports whether the entry is a naming rule, which has no place.
func (e Entry) IsNaming() bool { return e.Type == "" }

// AppliesTo reports whether the entry is for the named type. Only naming rules apply to types that are not AWS's own.
func (e Entry) AppliesTo(typeName string) bool {
	if e.IsNaming() {
		return true
	}
	return strings.HasPrefix(typeName, "AWS::") && Match(e.Type, typeName)
}

// AppliesAt reports whether the entry is for the path, which has * for list items.
func (e Entry) AppliesAt(p document.Path) bool {
	start := len(p) - len(e.Path)
	if e.IsNaming() || start < 0 {
		return false
	}
	return (start == 0 || !e.Anchored) && slices.Equal(p[start:], e.Path)
}

// Words returns the argument of a rule that takes a list of names.
func (e Entry) Words() Patterns { return strings.Fields(e.With.Scalar()) }

// Exclusion is the argument of the Excluded rule: Members are refused while Setting has one of Values.
type Exclusion struct {
	Members  []string
	Setting  document.Path
	FromRoot bool // Setting starts at the root, not beside Members
	Values   Patterns
}

// Exclusion returns the argument of an Excluded entry.
func (e Entry) Exclusion() Exclusion {
	setting, fromRoot := strings.CutPrefix(e.With.Get("while").Scalar(), "/")
	return Exclusion{
		Members:  strings.Fields(e.With.Get("members").Scalar()),
		Setting:  strings.Split(setting, "/"),
		FromRoot: fromRoot,
		Values:   strings.Fields(e.With.Get("is").Scalar()),
	}
}

// For keeps the entries of one type.
func (entries Entries) For(typeName string) Entries {
	return entries.filter(func(e *Entry) bool { return e.AppliesTo(typeName) })
}

// At keeps the entries of one path.
func (entries Entries) At(p document.Path) Entries {
	return entries.filter(func(e *Entry) bool { return e.AppliesAt(p) })
}

// Of keeps the entries of one rule.
func (entries Entries) Of(rule Rule) Entries {
	return entries.filter(func(e *Entry) bool { return e.Rule == rule })
}

// Words joins the arguments of one rule's entries, in the order of the file.
func (entries Entries) Words(rule Rule) Patterns {
	var words Patterns
	for _, e := range entries.Of(rule) {
		words = append(words, e.Words()...)
	}
	return words
}

func (entries Entries) filter(keep func(*Entry) bool) Entries {
	var kept Entries
	for i := range entries {
		if keep(&entries[i]) {
			kept = append(kept, entries[i])
		}
	}
	return kept
}

// Patterns are names, each of which may have * for any text at either end.
type Patterns []string

// Match reports whether any of the patterns matches the text.
func (patterns Patterns) Match(text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return Match(pattern, text) })
}

// Match compares text with a name, which may have * for any text at either end.
func Match(pattern, text string) bool {
	pattern, openEnd := strings.CutSuffix(pattern, "*")
	pattern, openStart := strings.CutPrefix(pattern, "*")
	switch {
	case openStart && openEnd:
		return strings.Contains(text, pattern)
	case openStart:
		return strings.HasSuffix(text, pattern)
	case openEnd:
		return strings.HasPrefix(text, pattern)
	}
	return pattern == text
}

// MovesOnUpdate reports whether an update may change the read-only attribute at p.
func MovesOnUpdate(typeName string, p document.Path) bool {
	if len(p) == 0 {
		return false
	}
	return slices.ContainsFunc(All(), func(e Entry) bool {
		return e.Rule == Moves && e.AppliesTo(typeName) && e.Words().Match(p[len(p)-1])
	})
}
