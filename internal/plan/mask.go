package plan

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/schema"
)

// masker hides write-only values by their path, and other secrets by their text.
type masker struct {
	t       *schema.Type
	secrets []string
}

func newMasker(in Input) masker {
	return masker{in.Type, filter(in.Secrets, func(text string) bool { return text != "" })}
}

func (m masker) plan(p *Plan) {
	for i := range p.Changes {
		c := &p.Changes[i]
		c.Label = m.text(c.Label)
		c.Before, c.After = m.value(c.Before, c.Path), m.value(c.After, c.Path)
		// The value that a secret takes the place of was most likely one too.
		if c.Before != nil && m.holdsSecret(c.after) {
			c.Before = maskUnshared(c.Before, c.After)
		}
	}
	for i, op := range p.Patch {
		path, _ := document.ParsePointer(op.Path)
		p.Patch[i].Value = m.value(op.Value, path)
	}
	for _, places := range [][]Place{p.NotCompared, p.Resent, p.Kept, p.NotSent} {
		for i := range places {
			places[i].Label = m.text(places[i].Label)
		}
	}
	for i, text := range p.Warnings {
		p.Warnings[i] = m.text(text)
	}
}

func (m masker) value(n *document.Node, at document.Path) *document.Node {
	if n == nil {
		return nil
	}
	n = m.t.Masked(n, at)
	if len(m.secrets) > 0 {
		n.Walk(func(_ document.Path, n *document.Node) bool {
			if n.IsScalar() && m.text(n.Text) != n.Text {
				*n = *document.NewString(diag.Mask)
			}
			return true
		})
	}
	return n
}

func (m masker) text(text string) string {
	for _, secret := range m.secrets {
		text = strings.ReplaceAll(text, secret, diag.Mask)
	}
	return text
}

func (m masker) holdsSecret(n *document.Node) bool {
	return len(m.secrets) > 0 && slices.ContainsFunc(scalars(n), func(n *document.Node) bool { return m.text(n.Text) != n.Text })
}

// maskUnshared masks, in place, each scalar of before that after does not show.
func maskUnshared(before, after *document.Node) *document.Node {
	shown := map[string]bool{}
	for _, n := range scalars(after) {
		shown[n.Text] = true
	}
	for _, n := range scalars(before) {
		if !shown[n.Text] {
			*n = *document.NewString(diag.Mask)
		}
	}
	return before
}

func scalars(n *document.Node) (all []*document.Node) {
	n.Walk(func(_ document.Path, n *document.Node) bool {
		if n.IsScalar() {
			all = append(all, n)
		}
		return true
	})
	return all
}
