package render

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"ccctl/internal/deploy"
	"ccctl/internal/document"
	"ccctl/internal/resource"
	"ccctl/internal/source"
)

// Applied prints what an apply has deployed. People see the outputs, if there are any, and else the resources.
func (p *Printer) Applied(deployed deploy.Deployed) error {
	return p.printDeployed(deployed, func(resources Table, outputs string) error {
		switch {
		case outputs != "":
			return p.Data(outputs)
		case len(resources.Rows) > 1 && p.animates() && p.stdout.isSameAs(p.stderr):
			return nil // the progress has just named each write
		}
		return p.Table(resources)
	})
}

// Status prints what a record says is deployed, and warns of what is unfinished.
func (p *Printer) Status(deployed deploy.Deployed) error {
	err := p.printDeployed(deployed, func(resources Table, outputs string) error {
		if len(resources.Rows) == 0 {
			p.Notef("the record holds no resource")
			return nil
		}
		if err := p.Table(resources); err != nil || outputs == "" {
			return err
		}
		return p.Data("\n" + outputs)
	})
	p.warnOfUnfinished(deployed.Unfinished)
	if deployed.OutputsUnknown {
		p.Warnf("the record is from before ccctl kept outputs; the next apply adds them")
	}
	if deployed.Incomplete {
		p.Warnf("the last run did not finish, so the outputs may be out of date; run it again to continue")
	}
	return err
}

func (p *Printer) warnOfUnfinished(unfinished []deploy.Unfinished) {
	meanings := map[string]string{
		"failed":   "is what a failed create left",
		"replaced": "was replaced, and is not yet deleted",
	}
	running := map[string][]string{} // names, by state
	for _, u := range unfinished {
		if meaning, ended := meanings[u.State]; ended {
			p.Warnf("%s: %s %s", u.Name, strings.TrimSpace(u.Type+" "+u.Identifier), meaning)
		} else {
			running[u.State] = append(running[u.State], u.Name)
		}
	}
	for _, state := range slices.Sorted(maps.Keys(running)) {
		p.Warnf("still %s when last seen: %s", state, strings.Join(running[state], ", "))
	}
}

func (p *Printer) printDeployed(deployed deploy.Deployed, forPeople func(resources Table, outputs string) error) error {
	table := deployedTable(deployed.Resources)
	deployed.Resources = p.maskResources(deployed.Resources)
	deployed.Outputs = p.mask(deployed.Outputs)
	return p.Print(deployed, View{
		Table: func() Table { return table },
		Human: func() error {
			if len(deployed.Outputs.Fields) == 0 {
				return forPeople(table, "")
			}
			outputs := document.NewObject(document.Field{Key: "Outputs", Value: deployed.Outputs})
			return forPeople(table, YAMLText(outputs, p.Out))
		},
	})
}

// Created prints the resources of a create of several, as an array.
func (p *Printer) Created(deployed deploy.Deployed) error {
	table := func() Table { return deployedTable(deployed.Resources) }
	return p.Print(p.maskResources(deployed.Resources), View{Table: table})
}

func (p *Printer) maskResources(resources []resource.Resource) []resource.Resource {
	masked := []resource.Resource{}
	for _, r := range resources {
		r.Properties = p.mask(r.Properties)
		masked = append(masked, r)
	}
	return masked
}

func deployedTable(resources []resource.Resource) Table {
	table := Table{Headers: []string{"NAME", "TYPE", "IDENTIFIER"}, Whole: []int{0, 1, 2}, Spare: []int{1}}
	table.Foldable = "IDENTIFIER"
	for _, r := range resources {
		table.Rows = append(table.Rows, []string{cmp.Or(r.Name, source.SingleName), r.Type, r.Identifier})
	}
	return table
}
