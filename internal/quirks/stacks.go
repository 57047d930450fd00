package quirks

import (
	_ "embed"
	"strings"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed stacks.yaml
var stacksData []byte

type stacksFile struct {
	Alternatives []struct{ Why, Type, Use string }
	PartOf       []struct {
		Why string
		At  map[string]string
	} `yaml:"partOf"`
}

// stacks is parsed on first use. A test keeps the file valid.
var stacks = sync.OnceValue(func() stacksFile {
	var file stacksFile
	if err := yaml.Unmarshal(stacksData, &file); err != nil {
		panic(err)
	}
	return file
})

// Substitutes lists the types that do the same job as this one, and need no stack.
func Substitutes(typeName string) []string {
	var types []string
	for _, entry := range stacks().Alternatives {
		if ListsType(entry.Type, typeName) {
			for short := range strings.FieldsSeq(entry.Use) {
				types = append(types, "AWS::"+short)
			}
		}
	}
	return types
}

// PartOf lists the properties that name what a resource in a stack is a part of.
func PartOf(typeName string) []string {
	var properties []string
	for _, entry := range stacks().PartOf {
		properties = append(properties, strings.Fields(entry.At[strings.TrimPrefix(typeName, "AWS::")])...)
	}
	return properties
}
