package template

import (
	"maps"
	"slices"
	"strings"
)

// Parameter is what a template says of one of its parameters.
type Parameter struct {
	Name    string
	NoEcho  bool
	Default string
}

// Parameters lists them in file order.
func (t *Template) Parameters() []Parameter {
	parameters := make([]Parameter, len(t.parameters))
	for i, p := range t.parameters {
		parameters[i] = Parameter{Name: p.name, NoEcho: p.noEcho}
		if n := p.body.Get("Default"); n.IsScalar() {
			parameters[i].Default = scalarText(n)
		}
	}
	return parameters
}

// Definition is a resource as it is written, with all else in the template that its values can come from.
// It may hold secrets.
func (b *Bound) Definition(name string) string {
	properties := b.Resource(name).body.Get("Properties")
	parts := []string{properties.Canonical(), b.mappings.Canonical(), b.conditions.Canonical()}
	for _, parameter := range slices.Sorted(maps.Keys(b.values)) {
		parts = append(parts, parameter+"="+b.values[parameter].Canonical())
	}
	resolved, _ := b.Resolve(b.Resource(name), nil)
	for _, q := range resolved.Queries {
		if answer, ok := newEvaluator(b, nil).ask(q, resolved.At); ok {
			parts = append(parts, q.String()+"="+answer.Value+strings.Join(answer.Items, ","))
		}
	}
	return strings.Join(parts, "\n")
}
