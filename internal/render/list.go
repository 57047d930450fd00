package render

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/inventory"
	"ccctl/internal/resource"
	"ccctl/internal/schema"
)

// column is one column of a listing's table.
type column struct {
	header string
	cell   func(resource.Resource) string
	// optional columns are left out when they have nothing to add.
	optional bool
}

const identifierHeader = "IDENTIFIER"

// fieldColumn returns the column for a field of the Resource value.
func fieldColumn(name string) (column, bool) {
	c := column{header: strings.ToUpper(name)}
	switch c.header {
	case identifierHeader:
		c.cell = func(r resource.Resource) string { return r.Identifier }
	case "TYPE":
		c.cell = func(r resource.Resource) string { return r.Type }
	case "REGION":
		c.cell = func(r resource.Resource) string { return r.Region }
	}
	return c, c.cell != nil
}

// ListOptions say what a listing holds, and how its table should look.
type ListOptions struct {
	Types []*schema.Type
	// Columns are the words of --columns. Without them the schemas suggest some.
	Columns []string
	// ShowRegion and ShowType add those to the default columns.
	ShowRegion, ShowType bool
	// Details means that --details was given, and Read that each resource was read for any reason.
	Details, Read bool
}

// ListTable lays out the resources of a listing.
type ListTable struct {
	p       *Printer
	opts    ListOptions
	columns []column
}

// NewListTable checks the columns, so that a mistake is told before anything is listed.
func (p *Printer) NewListTable(opts ListOptions) (*ListTable, error) {
	l := &ListTable{p: p, opts: opts}
	if len(opts.Columns) == 0 {
		l.columns = defaultColumns(opts)
		return l, nil
	}
	if !p.wantsTable() {
		return nil, fail.Invalidf("--columns is for tables").WithHint("with other formats, pick fields with --query")
	}
	for _, name := range opts.Columns {
		c, err := namedColumn(strings.TrimSpace(name), opts.Types)
		if err != nil {
			return nil, err
		}
		l.columns = append(l.columns, c)
	}
	return l, nil
}

// View shows resources in the table.
func (l *ListTable) View(resources []resource.Resource) View {
	return View{Table: func() Table { return l.table(resources) }}
}

func defaultColumns(opts ListOptions) []column {
	var columns []column
	for _, field := range []struct {
		name  string
		shown bool
	}{{"Region", opts.ShowRegion}, {"Type", opts.ShowType}, {"Identifier", true}} {
		if c, _ := fieldColumn(field.name); field.shown {
			columns = append(columns, c)
		}
	}
	chosen := func(header string, choose func(*schema.Type) string) column {
		properties := map[string]string{} // by type, filled only for types that have rows
		return column{header: header, optional: true, cell: func(r resource.Resource) string {
			if _, ok := properties[r.Type]; !ok {
				i := slices.IndexFunc(opts.Types, func(t *schema.Type) bool { return t.Name == r.Type })
				properties[r.Type] = choose(opts.Types[i])
			}
			return Cell(r.Properties.Get(properties[r.Type]))
		}}
	}
	return append(columns, chosen("NAME", inventory.NameProperty), chosen("STATUS", inventory.StatusProperty))
}

// namedColumn reads one name of --columns. "Properties." before a PATH reaches a
// property that is called Type, Region or Identifier.
func namedColumn(name string, types []*schema.Type) (column, error) {
	if c, ok := fieldColumn(name); ok {
		return c, nil
	}
	selector, err := document.ParseSelector(name)
	if err != nil {
		return column{}, fail.Invalidf("--columns: %w", err)
	}
	if len(selector) > 1 && selector[0].Name == "Properties" {
		selector, name = selector[1:], strings.TrimPrefix(name, "Properties.")
	}
	known := []string{"Identifier", "Type", "Region"}
	for _, t := range types {
		known = append(known, t.Root().Names()...)
	}
	if !slices.ContainsFunc(known, func(property string) bool { return strings.EqualFold(property, selector[0].Name) }) {
		if near, ok := diag.Nearest(selector[0].Name, known); ok {
			return column{}, fail.Invalidf("--columns: there is no property %q", selector[0].Name).WithHint("did you mean %q?", near)
		}
	}
	return column{header: strings.ToUpper(name), cell: func(r resource.Resource) string {
		return Cell(inventory.Select(r.Properties, selector))
	}}, nil
}

// withDetailColumns adds a few short properties to a table of one type that
// would show only identifiers, although every resource was read in full.
func withDetailColumns(columns []column, t *schema.Type, resources []resource.Resource) []column {
	const most, longest = 3, 32
	if slices.ContainsFunc(columns, func(c column) bool { return c.optional && c.adds(resources) }) {
		return columns
	}
	var more []column
	for _, name := range inventory.ColumnCandidates(t) {
		c := column{header: strings.ToUpper(name), cell: func(r resource.Resource) string { return r.Properties.Get(name).Scalar() }}
		if len(more) < most && c.adds(resources) && !slices.ContainsFunc(resources, func(r resource.Resource) bool { return len(c.cell(r)) > longest }) {
			more = append(more, c)
		}
	}
	return slices.Concat(columns, more)
}

// adds reports whether the column says anything that the identifiers do not.
func (c column) adds(resources []resource.Resource) bool {
	return slices.ContainsFunc(resources, func(r resource.Resource) bool { return c.cell(r) != "" && c.cell(r) != r.Identifier })
}

func (l *ListTable) table(resources []resource.Resource) Table {
	if len(resources) == 0 {
		return Table{}
	}
	columns := l.columns
	if l.opts.Details && len(l.opts.Columns) == 0 && len(l.opts.Types) == 1 {
		columns = withDetailColumns(columns, l.opts.Types[0], resources)
	}
	t := Table{Rows: make([][]string, len(resources))}
	for _, c := range columns {
		if c.optional && !c.adds(resources) {
			continue
		}
		cells := make([]string, len(resources))
		filled := false
		for i, r := range resources {
			cells[i] = c.cell(r)
			filled = filled || cells[i] != ""
		}
		if !filled && c.header != "REGION" && !l.opts.Read {
			l.p.Notef("the listing does not hold %s; --details reads each resource in full", c.header)
		}
		if c.header == identifierHeader && l.p.fitsWhole(cells, len(t.Headers)) {
			t.Whole = append(t.Whole, len(t.Headers))
		}
		t.Headers = append(t.Headers, c.header)
		for i := range cells {
			t.Rows[i] = append(t.Rows[i], cells[i])
		}
	}
	return t
}

// fitsWhole reports whether identifiers, which people copy, can stay uncut on
// the terminal after the columns that come before them.
func (p *Printer) fitsWhole(identifiers []string, before int) bool {
	const leastColumn = 14
	room := p.Width() - before*leastColumn
	return !slices.ContainsFunc(identifiers, func(id string) bool { return TextWidth(id) > room })
}
