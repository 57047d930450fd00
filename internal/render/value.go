package render

import (
	"bytes"
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"ccctl/internal/cloud"
	"ccctl/internal/document"
	"ccctl/internal/resource"
)

// Format is a value of --output.
type Format string

// The output formats. Default is whatever suits people for the value being printed.
const (
	Default Format = ""
	JSON    Format = "json"
	JSONL   Format = "jsonl"
	YAML    Format = "yaml"
	Tabular Format = "table"
	CSV     Format = "csv"
	Text    Format = "text"
	ID      Format = "id"
)

// Formats lists what every command takes.
func Formats() []Format { return []Format{JSON, JSONL, YAML, Tabular, CSV, Text, ID} }

// View says how one kind of value looks, beyond its JSON form. Every field is optional.
type View struct {
	// Human prints the default form. Without it the default is Table, and without that YAML.
	Human func() error
	// Table gives the rows for -o table. Without it, or after a query, they come from the JSON form.
	Table func() Table
	// IDField is the member that -o id prints; "Identifier" unless set.
	IDField string
}

// WithoutHeaders leaves out the first line of the view's table.
func (v View) WithoutHeaders() View {
	table := v.Table
	v.Table = func() Table {
		t := table()
		t.NoHeaders = true
		return t
	}
	return v
}

// wantsTable reports whether a view's own table is what is printed.
func (p *Printer) wantsTable() bool {
	return p.query == nil && slices.Contains([]Format{Default, Tabular, CSV}, p.opts.Format)
}

// Print writes a value in the chosen format, after the query. A nil slice is an empty list.
func (p *Printer) Print(value any, view View) error {
	switch {
	case p.ForPeople() && view.Human != nil:
		return view.Human()
	case p.wantsTable() && view.Table != nil:
		return p.Table(view.Table())
	}
	n, err := p.toNode(value)
	if err != nil {
		return err
	}
	text, err := p.format(n, view)
	if err != nil {
		return err
	}
	return p.Data(text)
}

// Streams reports whether the format prints a list one item at a time, so that Item may be used.
func (p *Printer) Streams() bool {
	bareIDs := p.opts.Format == ID && p.query == nil
	return p.opts.Format == JSONL || bareIDs
}

// Item prints one item of a list at once, when Streams is true. It returns
// ErrClosedPipe when the reader has gone, which ends a command quietly.
func (p *Printer) Item(value any, view View) error {
	n, err := p.toNode(value)
	if err != nil {
		return err
	}
	text, err := p.format(document.NewList(n), view)
	if err != nil {
		return err
	}
	return p.writeData(text)
}

// toNode gives a value's JSON form, with its secrets masked.
func (p *Printer) toNode(value any) (*document.Node, error) {
	return convertItems(value, func(item any) (*document.Node, error) {
		switch item := item.(type) {
		case cloud.Request:
			return document.FromValue(p.redactRequest(item))
		case resource.Resource:
			return p.resourceNode(item), nil
		}
		return document.FromValue(item)
	})
}

// resourceNode is built by hand, so that a long listing does not write and parse each resource again.
func (p *Printer) resourceNode(r resource.Resource) *document.Node {
	n := document.NewObject()
	for _, f := range [][2]string{
		{"Name", r.Name}, {"Type", r.Type}, {"Identifier", r.Identifier}, {"Region", r.Region}, {"ReadIn", r.ReadIn},
	} {
		if f[1] != "" {
			n.Set(f[0], document.NewString(f[1]))
		}
	}
	n.Fields = append(n.Fields, document.Field{Key: "Properties", Value: p.mask(r.Properties)})
	return n
}

// convertItems converts a slice one item at a time, since the reader's node limit is for a single document.
func convertItems(value any, convert func(any) (*document.Node, error)) (*document.Node, error) {
	v := reflect.ValueOf(value)
	if v.Kind() != reflect.Slice {
		return convert(value)
	}
	list := document.NewList()
	for i := range v.Len() {
		item, err := convertItems(v.Index(i).Interface(), convert)
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (p *Printer) format(n *document.Node, view View) (string, error) {
	if p.opts.Format == JSONL {
		return p.jsonLines(n)
	}
	n, err := p.query.apply(n)
	if err != nil {
		return "", err
	}
	switch p.opts.Format {
	case JSON:
		return IndentedJSON(n), nil
	case Text:
		return p.textLines(items(n)), nil
	case ID:
		return p.textLines(identifiers(n, cmp.Or(view.IDField, "Identifier"))), nil
	case CSV:
		return tableOf(n).csv(), nil
	case Tabular:
		text, _ := tableOf(n).render(p.Out, p.Width())
		return text, nil
	}
	return YAMLText(n, p.Out), nil
}

// items is a list's items, or the value alone.
func items(n *document.Node) []*document.Node {
	if n.Is(document.List) {
		return n.Items
	}
	return []*document.Node{n}
}

// hasChildren reports whether n is a list or an object that is not empty.
func hasChildren(n *document.Node) bool { return len(n.Members())+len(n.Elements()) > 0 }

func (p *Printer) jsonLines(n *document.Node) (string, error) {
	var b strings.Builder
	for _, item := range items(n) {
		item, err := p.query.apply(item)
		if err != nil {
			return "", err
		}
		b.WriteString(Escape(item.JSON()) + "\n")
	}
	return b.String(), nil
}

// IndentedJSON writes a value as -o json does.
func IndentedJSON(n *document.Node) string {
	var b bytes.Buffer
	_ = json.Indent(&b, []byte(n.JSON()), "", "  ") // a Node is always valid JSON
	return EscapeLines(b.String()) + "\n"
}

// textLines leaves text exact for a script, and escapes it only for a terminal.
func (p *Printer) textLines(values []*document.Node) string {
	var b strings.Builder
	for _, n := range values {
		switch {
		case n == nil || n.Is(document.Null):
			if len(values) > 1 {
				b.WriteByte('\n')
			}
			continue
		case !n.IsScalar():
			b.WriteString(Escape(n.JSON()))
		case p.stdout.terminal:
			b.WriteString(EscapeLines(n.Text))
		default:
			b.WriteString(n.Text)
		}
		b.WriteByte('\n')
	}
	return b.String()
}

func identifiers(n *document.Node, field string) []*document.Node {
	if resources := n.Get("Resources"); resources.Is(document.List) {
		n = resources
	}
	var ids []*document.Node
	for _, item := range items(n) {
		if item.Is(document.Object) {
			item = item.Get(field)
		}
		if item.Scalar() != "" {
			ids = append(ids, item)
		}
	}
	return ids
}
