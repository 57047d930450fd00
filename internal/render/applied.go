package render

import (
	"cmp"

	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// applied is the documented Applied value.
type applied struct {
	Resources []resource.Resource
	Outputs   *document.Node
}

// Applied prints a deployment's resources and outputs. People see the outputs, if there are any.
func (p *Printer) Applied(resources []resource.Resource, outputs *document.Node) error {
	value := applied{Resources: []resource.Resource{}, Outputs: p.mask(outputs)}
	table := Table{Headers: []string{"NAME", "TYPE", "IDENTIFIER"}, Whole: []int{2}}
	for _, r := range resources {
		r.Properties = p.mask(r.Properties)
		value.Resources = append(value.Resources, r)
		table.Rows = append(table.Rows, []string{cmp.Or(r.Name, source.SingleName), r.Type, r.Identifier})
	}
	return p.Print(value, View{
		Table: func() Table { return table },
		Human: func() error {
			if len(outputs.Fields) == 0 {
				return p.Table(table)
			}
			return p.Data(YAMLText(document.NewObject(document.Field{Key: "Outputs", Value: value.Outputs}), p.Out))
		},
	})
}
