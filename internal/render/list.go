package render

import (
	"slices"
	"strings"

	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// ListOptions say what a listing holds, and how its table should look.
type ListOptions struct {
	Types []*schema.Type
	// Columns are the words of --columns. Without them the schemas suggest some.
	Columns []string
	// ShowRegion and ShowType add those to the default columns.
	ShowRegion, ShowType bool
	// Read means that each resource was read in full.
	Read bool
}

// ListTable lays out the resources of a listing.
type ListTable struct {
	p      *Printer
	opts   ListOptions
	fields []inventory.Field // those that are always shown
}

// NewListTable checks the columns, so that a mistake is told before anything is listed.
func (p *Printer) NewListTable(opts ListOptions) (*ListTable, error) {
	names := opts.Columns
	if len(names) > 0 && !p.wantsTable() {
		return nil, fail.Invalidf("--columns is for tables and CSV").
			WithHint("with other formats, pick fields with --query")
	}
	if len(names) == 0 {
		names = opts.locatingColumns()
	}
	l := &ListTable{p: p, opts: opts}
	for _, name := range names {
		field, err := inventory.ParseField("--columns", name, opts.Types)
		if err != nil {
			return nil, err
		}
		l.fields = append(l.fields, field)
	}
	return l, nil
}

// locatingColumns are the default columns that say which resource a row is.
func (opts ListOptions) locatingColumns() []string {
	var names []string
	if opts.ShowRegion {
		names = append(names, "Region")
	}
	if opts.ShowType {
		names = append(names, "Type")
	}
	return append(names, "Identifier")
}

// View shows resources in the table.
func (l *ListTable) View(resources []resource.Resource) View {
	return View{Table: func() Table { return l.table(resources) }}
}

func (l *ListTable) table(resources []resource.Resource) Table {
	if len(resources) == 0 && l.p.opts.Format != CSV {
		return Table{}
	}
	t := Table{Rows: make([][]string, len(resources))}
	for _, field := range l.fields {
		cells := cellsOf(field, resources)
		column := t.addColumn(field.Name, cells)
		empty := len(cells) > 0 && !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
		switch {
		case !field.NeedsRead:
			t.Whole = append(t.Whole, column)
		case empty && !l.opts.Read:
			l.p.Notef("the listing does not hold %s; --details reads each resource in full", t.Headers[column])
		}
	}
	if len(l.opts.Columns) == 0 {
		l.addDescription(&t, resources)
	} else {
		t.Spare = []int{} // each was asked for
		t.Foldable = "IDENTIFIER"
	}
	return t
}

// addDescription adds the default columns that say more than the identifiers: the
// name, what the user set, the status, and other values that AWS chose.
func (l *ListTable) addDescription(t *Table, resources []resource.Resource) {
	var set, generated []inventory.Field
	if l.opts.Read && len(l.opts.Types) == 1 {
		set, generated = inventory.TellingFields(l.opts.Types[0], resources)
	}
	add := func(fields ...inventory.Field) (columns []int) {
		for _, field := range fields {
			if cells := cellsOf(field, resources); addsToIdentifiers(cells, resources) {
				columns = append(columns, t.addColumn(field.Name, cells))
			}
		}
		return columns
	}
	name := add(inventory.NameField(l.opts.Types))
	userSet := add(set...)
	status := add(inventory.StatusField(l.opts.Types))
	t.Spare = slices.Concat(name, status, userSet, add(generated...))
	slices.Reverse(t.Spare)
}

func addsToIdentifiers(cells []string, resources []resource.Resource) bool {
	for i, cell := range cells {
		if cell != "" && cell != resources[i].Identifier {
			return true
		}
	}
	return false
}

func cellsOf(field inventory.Field, resources []resource.Resource) []string {
	cells := make([]string, len(resources))
	for i, r := range resources {
		cells[i] = Cell(field.Of(r))
	}
	return cells
}

// addColumn returns the new column's index.
func (t *Table) addColumn(name string, cells []string) int {
	t.Headers = append(t.Headers, strings.ToUpper(name))
	for i, cell := range cells {
		t.Rows[i] = append(t.Rows[i], cell)
	}
	return len(t.Headers) - 1
}
