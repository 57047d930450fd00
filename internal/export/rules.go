package export

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"

	"ccctl/internal/document"
	"ccctl/internal/quirks"
	"ccctl/internal/schema"
)

//go:embed rules.yaml
var rulesData []byte

// rule is an entry of any section of rules.yaml, which describes the fields. Each holds words.
type rule struct {
	Why, Types, At, Beside      string
	Drop, Members, After, Names string
	When                        map[string]string
}

type ruleList []rule

type ruleFile struct {
	MadeByAWS           ruleList `yaml:"madeByAWS"`
	Redundant           ruleList
	Supplied            ruleList
	DependsOn           ruleList `yaml:"dependsOn"`
	NamedBy             ruleList `yaml:"namedBy"`
	AccountWideNames    ruleList `yaml:"accountWideNames"`
	NamedAcrossServices ruleList `yaml:"namedAcrossServices"`
	OwnAttributes       ruleList `yaml:"ownAttributes"`
}

// rules is parsed on first use. A test keeps the file valid.
var rules = sync.OnceValue(func() ruleFile {
	var file ruleFile
	if err := yaml.Unmarshal(rulesData, &file); err != nil {
		panic(err)
	}
	return file
})

func matches(patterns, text string) bool {
	return quirks.Patterns(strings.Fields(patterns)).Match(text)
}

func (l ruleList) of(t *schema.Type) ruleList {
	return slices.DeleteFunc(slices.Clone(l), func(r rule) bool { return !quirks.ListsType(r.Types, t.Name) })
}

// holdsFor reports whether an object has the rule's Beside, and matches its When.
func (r rule) holdsFor(object *document.Node) bool {
	for member, patterns := range r.When {
		if !matches(patterns, object.Get(member).Scalar()) {
			return false
		}
	}
	return r.Beside == "" || object.Get(r.Beside) != nil
}

// isAt reports whether the rule is for the object at p.
func (r rule) isAt(p document.Path) bool {
	var places schema.PathSet
	for place := range strings.FieldsSeq(r.At) {
		places = append(places, strings.Split(place, "/"))
	}
	return len(places)+len(p) == 0 || places.Has(p)
}
