package quirks

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed warnings.yaml
var warningsData []byte

type pairsEntry struct {
	Why        string
	RepeatIn   string `yaml:"repeatIn"`
	RepeatWith string `yaml:"repeatWith"`
	PartOfName string `yaml:"partOfName"`
}

type arnsEntry struct {
	Why, Closed, Service, Also string
	Usual, Services            map[string]string
}

type warningsFile struct {
	Pairs []pairsEntry
	ARNs  []arnsEntry
}

// warnings is parsed on first use. A test keeps the file valid.
var warnings = sync.OnceValue(func() warningsFile {
	var file warningsFile
	if err := yaml.Unmarshal(warningsData, &file); err != nil {
		panic(err)
	}
	return file
})

// NamesMayRepeat reports whether a list of names and values, whose items have those members, may hold a name twice.
func NamesMayRepeat(list string, members []string) bool {
	return slices.ContainsFunc(warnings().Pairs, func(entry pairsEntry) bool {
		marksFilter := func(member string) bool { return matchesAny(entry.RepeatWith, member) }
		return matchesAny(entry.RepeatIn, list) || slices.ContainsFunc(members, marksFilter)
	})
}

// IsPartOfName reports whether a member tells apart two items of a list that have the same name.
func IsPartOfName(member string) bool {
	return slices.ContainsFunc(warnings().Pairs, func(entry pairsEntry) bool {
		return matchesAny(entry.PartOfName, member)
	})
}

// TakesOnlyKnownTargets reports whether the spec's relationships are complete for a property, or the members of one.
func TakesOnlyKnownTargets(property string) bool {
	return slices.ContainsFunc(warnings().ARNs, func(entry arnsEntry) bool { return matchesAny(entry.Closed, property) })
}

// IsUsualService reports whether a property's name alone shows that an ARN of the service is right for it.
func IsUsualService(property, service string) bool {
	return slices.ContainsFunc(warnings().ARNs, func(entry arnsEntry) bool {
		return matchesAny(entry.Usual[service], property)
	})
}

// ARNService gives what ARNs call a service of which the spec has no ARN template, such as kafka for MSK, or "".
func ARNService(service string) string {
	for _, entry := range warnings().ARNs {
		if name, found := entry.Services[service]; found {
			return name
		}
	}
	return ""
}

// StandsIn reports whether an ARN of one service may be given where one of another is wanted.
func StandsIn(given, wanted string) bool {
	return slices.ContainsFunc(warnings().ARNs, func(entry arnsEntry) bool {
		return entry.Service == wanted && slices.Contains(strings.Fields(entry.Also), given)
	})
}
