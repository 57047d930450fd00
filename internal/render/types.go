package render

import (
	"slices"
	"strings"

	"ccctl/internal/catalog"
	"ccctl/internal/schema"
)

// TypesTable gives operations by their initials on a terminal too narrow for their names.
func TypesTable(types []catalog.Info, width int) Table {
	if len(types) == 0 {
		return Table{}
	}
	longest := slices.MaxFunc(types, func(a, b catalog.Info) int { return len(a.Type) - len(b.Type) })
	narrow := width > 0 && len(longest.Type+"  "+schema.DescribeOperations(schema.AllOperations())) > width
	t := Table{Headers: []string{"TYPE", "OPERATIONS"}, Whole: []int{0, 1}}
	for _, info := range types {
		operations := schema.DescribeOperations(info.Operations)
		if narrow && info.Operations != nil {
			operations = initials(info.Operations)
		}
		t.Rows = append(t.Rows, []string{info.Type, operations})
	}
	return t
}

// initials writes CRUDL, with a dash for each operation that is missing.
func initials(operations []schema.Operation) string {
	var letters []byte
	for _, op := range schema.AllOperations() {
		letter := byte('-')
		if slices.Contains(operations, op) {
			letter = op[0]
		}
		letters = append(letters, letter)
	}
	return strings.ToUpper(string(letters))
}
