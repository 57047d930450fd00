package render

import (
	"bytes"
	"encoding/json"
	"strings"

	"ccctl/internal/document"
)

// Template prints a template: for people as TemplateYAML, and otherwise as any other value.
func (p *Printer) Template(template *document.Node) error {
	if p.ForPeople() || p.opts.Format == YAML && p.query == nil {
		return p.Data(templateYAML(template, p.Out))
	}
	return p.Print(template, View{})
}

// TemplateJSON writes a template for a file.
func TemplateJSON(template *document.Node) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(template.JSON()), "", "  ") // a node's JSON is always valid
	return out.String() + "\n"
}

// TemplateYAML writes a template as people do: with short functions, and a blank line between sections and resources.
func TemplateYAML(template *document.Node) string {
	return templateYAML(template, Palette{Key: plain, Text: plain, Literal: plain})
}

func templateYAML(template *document.Node, palette Palette) string {
	w := yamlWriter{palette: palette, shortForms: true}
	for i, section := range template.Fields {
		if i > 0 {
			w.WriteByte('\n')
		}
		if section.Key != "Resources" || len(section.Value.Fields) == 0 {
			w.member(section, "")
			continue
		}
		w.WriteString(palette.Key(section.Key) + ":")
		for _, resource := range section.Value.Fields {
			w.WriteString("\n  ")
			w.member(resource, "  ")
		}
	}
	return w.String()
}

// function writes a function whose argument is a text or a list.
func (w *yamlWriter) function(n *document.Node, indent string) {
	tag, arg := shortForm(n)
	w.WriteString(w.palette.Literal(tag) + " ")
	if arg.Is(document.List) {
		w.WriteString(w.palette.Text(flow(arg)) + "\n")
		return
	}
	w.value(arg, indent)
}

func shortForm(n *document.Node) (tag string, arg *document.Node) {
	name, arg, _ := n.Function()
	if name == "Fn::GetAtt" && arg.Is(document.List) {
		arg = document.NewString(strings.Join(arg.Texts(), "."))
	}
	return "!" + strings.TrimPrefix(name, "Fn::"), arg
}

// flow writes a function's argument on one line.
func flow(n *document.Node) string {
	switch {
	case n.Short:
		tag, arg := shortForm(n)
		return tag + " " + flow(arg)
	case n.Is(document.List):
		items := make([]string, len(n.Items))
		for i, item := range n.Items {
			items[i] = flow(item)
		}
		return "[" + strings.Join(items, ", ") + "]"
	case n.Is(document.String) && !strings.ContainsAny(n.Text, ",[]{}?"):
		return YAMLString(n.Text)
	}
	return Escape(n.JSON())
}
