package render

import "ccctl/internal/resource"

// ResourcesView names resources in a table, where their properties would be too much to read.
func ResourcesView(resources []resource.Resource) View {
	return View{Table: func() Table {
		table := Table{Headers: []string{"IDENTIFIER", "TYPE"}, Whole: []int{0}}
		for _, r := range resources {
			table.Rows = append(table.Rows, []string{r.Identifier, r.Type})
		}
		return table
	}}
}

// WarnIfRegionsAreLost is for output that spans regions. Another command would look for every identifier in one.
func (p *Printer) WarnIfRegionsAreLost() {
	if p.opts.Format == ID {
		p.Warnf("-o id leaves out each resource's region, " +
			"so a command that reads these may act on a namesake in another\n" +
			"use -o jsonl, which keeps it, or take one region at a time")
	}
}
