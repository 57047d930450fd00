package plan

import (
	"encoding/json"

	"ccctl/internal/document"
)

// Change is one value that is added, changed or removed. An index in its path
// is the item's place in the live list, unless the item is new.
type Change struct {
	Path          document.Path
	Label         string
	Before, After *document.Node // nil when absent
	Unknown       bool           // some of After is not known yet
	Forces        bool           // it cannot be made in place
	Conditional   bool           // the service may refuse to make it in place
	Note          string         // why, when the desired state does not say so itself
	Unordered     bool           // Before and After are lists whose order means nothing
	Tag           bool           // it is one item of a list of tags
	WriteOnly     string         // what can be said of an update to a write-only value, which After only masks

	unmaskedAfter *document.Node
}

// MarshalJSON writes the documented form.
func (c Change) MarshalJSON() ([]byte, error) {
	out := struct {
		Path              string
		Before            *document.Node
		After             *document.Node `json:",omitempty"`
		Unknown           bool           `json:",omitempty"`
		ForcesReplacement bool           `json:",omitempty"`
		Note              string         `json:",omitempty"`
	}{c.Path.Pointer(), c.Before, c.After, c.Unknown, c.Forces, c.Note}
	if c.Unknown {
		out.After = nil
	} else if c.After == nil {
		out.After = &document.Node{Kind: document.Null}
	}
	return json.Marshal(out)
}
