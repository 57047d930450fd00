package plan

import (
	"maps"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/secret"
)

// mask hides the secrets in all that the plan shows.
func (p *Plan) mask(in Input) {
	// A label names a list item by one of its values, which may be sensitive.
	var labels secret.Redactor
	labels.Add(in.Desired.SensitiveTexts()...)
	labels.Add(in.Live.SensitiveTexts()...)

	for i := range p.Changes {
		c := &p.Changes[i]
		c.Label = labels.Redact(c.Label)
		unmaskedBefore := c.Before
		c.Before = in.Type.Masked(c.Before, c.Path)
		c.After = in.Type.Masked(c.After, c.Path)
		unreadable := c.Before == nil && in.Type.WriteOnly.Covers(c.Path)
		if p.Action != ActionCreate && unreadable && c.After.Scalar() == diag.Mask {
			c.WriteOnly = describeWriteOnly(c.unmaskedAfter)
		}
		if c.unmaskedAfter.IsSensitive() {
			c.hideReplacedSecrets(unmaskedBefore)
		}
	}
	for i := range p.AddedOutside {
		a := &p.AddedOutside[i]
		a.Label = labels.Redact(a.Label)
		a.Value = in.Type.Masked(a.Value, a.Path)
	}
	for i, op := range p.Patch {
		path, _ := document.ParsePointer(op.Path)
		p.Patch[i].Value = in.Type.Masked(op.Value, path)
	}
	for _, places := range [][]Place{p.NotCompared, p.Unproved, p.Resent, p.Kept, p.NotSent} {
		for i := range places {
			places[i].Label = labels.Redact(places[i].Label)
		}
	}
	for i, text := range p.Warnings {
		p.Warnings[i] = labels.Redact(text)
	}
}

// hideReplacedSecrets is for a masked change whose new value holds a secret.
func (c *Change) hideReplacedSecrets(unmaskedBefore *document.Node) {
	before, after := secretsByPlace(unmaskedBefore), secretsByPlace(c.unmaskedAfter)
	samePlaces := maps.EqualFunc(before, after, func(string, string) bool { return true })
	switch {
	case !samePlaces: // the value that a secret takes the place of was most likely one too
		maskUnshared(c.Before, c.After)
	case !maps.Equal(before, after) && !document.Equal(c.Before, c.After) && c.Note == "":
		c.Note = "a secret in it changes too"
	}
}

func secretsByPlace(n *document.Node) map[string]string {
	secrets := map[string]string{}
	n.Walk(func(p document.Path, value *document.Node) bool {
		if value.Mark == document.Sensitive {
			secrets[p.Pointer()] = value.Canonical()
		}
		return true
	})
	return secrets
}

// describeWriteOnly tells a long text, such as a function's source, from a password. It gives away no part of either.
func describeWriteOnly(n *document.Node) string {
	const longest = 200 // of a line that may be a password or a token
	lines := strings.Count(strings.TrimSuffix(n.Scalar(), "\n"), "\n") + 1
	if n.IsSensitive() || lines == 1 && len(n.Scalar()) <= longest {
		return "a new write-only value"
	}
	return "changed write-only text of " + diag.Count(lines, "line") + "; see --show-secrets"
}

// maskUnshared masks, in place, each scalar of before that after does not show.
func maskUnshared(before, after *document.Node) {
	shown := map[string]bool{}
	for _, n := range scalars(after) {
		shown[n.Text] = true
	}
	for _, n := range scalars(before) {
		if !shown[n.Text] {
			*n = *document.NewString(diag.Mask)
		}
	}
}
