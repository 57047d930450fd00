package template

import (
	"slices"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/manifest"
)

// hideSecrets keeps secrets out of the source lines that findings show. What is
// misplaced, or belongs to an unknown type, may be one.
func (r *reader) hideSecrets(doc *document.Node) {
	hideAllBut(doc, manifest.Sections())
	for _, p := range r.parameters {
		if mayBeNoEcho(p) {
			hideAllBut(p.body, []string{
				"Type", "NoEcho", "Description", "AllowedPattern", "ConstraintDescription",
				"MinLength", "MaxLength", "MinValue", "MaxValue",
			})
		}
	}
	for _, res := range r.Resources {
		hideAllBut(res.body, manifest.Attributes())
		properties := res.body.Get("Properties")
		if res.Type != nil && properties.Is(document.Object) {
			res.Type.HideSecrets(properties)
		} else {
			properties.Hide()
		}
	}
}

// mayBeNoEcho is also true where NoEcho is misspelt.
func mayBeNoEcho(p *parameter) bool {
	_, near := diag.Nearest("NoEcho", p.body.Keys())
	return p.noEcho || (near && p.body.Field("NoEcho") == nil)
}

// hideAllBut hides an object's values, apart from those under the keys. What is not an object is hidden whole.
func hideAllBut(n *document.Node, keys []string) {
	if !hasKeys(n) {
		n.Hide()
		return
	}
	for _, f := range n.Fields {
		if !slices.Contains(keys, f.Key) {
			f.Value.Hide()
		}
	}
}

// hasKeys is false for !word and {word}, which are objects only for want of quotes.
func hasKeys(n *document.Node) bool { return n.Is(document.Object) && !n.Short && !n.IsBracedWord() }
