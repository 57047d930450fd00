package spec

import (
	"slices"
	"strings"
	"sync"
)

// ARNTable names the pack's one entry that is not a block of types. Each of its lines
// holds a type, a tab and an ARN template, sorted by type.
const ARNTable = "-"

// ARNTemplate is the form of one type's ARN.
type ARNTemplate struct {
	Type     string
	Template string // such as arn:${Partition}:sqs:${Region}:${Account}:${QueueName}
}

// ARNTemplates lists every template, sorted by type, without opening any type. Do not change the result.
var ARNTemplates = sync.OnceValue(func() []ARNTemplate {
	var all []ARNTemplate
	for line := range strings.Lines(read(ARNTable)) {
		typeName, template, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		all = append(all, ARNTemplate{Type: typeName, Template: template})
	}
	return all
})

// ARNTemplate is the form of the type's ARN, or "". Its variables are named
// as in IAM's reference, which is not always as the type's properties are.
func (t *Type) ARNTemplate() string {
	if t == nil {
		return ""
	}
	all := ARNTemplates()
	i, found := slices.BinarySearchFunc(all, strings.ToLower(t.name), func(a ARNTemplate, name string) int {
		return strings.Compare(strings.ToLower(a.Type), name)
	})
	if !found {
		return ""
	}
	return all[i].Template
}
