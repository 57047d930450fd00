package source

import (
	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/fail"
	"ccctl/internal/plan"
	"ccctl/internal/schema"
)

// Edited is a resource with --set, --set-file and --unset applied.
type Edited struct {
	Resource
	// Copied holds the live values that an edit started from, and Written the paths that the edits named.
	Copied  *document.Node
	Written []document.Path
}

// Edit applies edits to a resource that reads as live, which is nil for a create.
func Edit(r Resource, live *document.Node, edits []assign.Edit) (Edited, error) {
	if live != nil {
		live = plan.WithoutWriteOnly(r.Type, live)
	}
	result, err := assign.Apply(r.Type, r.Properties, live, edits)
	if err != nil {
		return Edited{Resource: r}, err
	}
	r.Properties = result.Document
	return Edited{r, result.Copied, result.Written}, nil
}

// CheckEdits refuses the edits of an update that the planner would pass over without a word.
func (l Loader) CheckEdits(t *schema.Type, edits []assign.Edit) error {
	for _, edit := range edits {
		path, err := assign.Check(t, edit.Selector)
		if err != nil && edit.Removes() && !l.SkipChecks {
			return fail.Invalidf("%s: %w", edit.Label, err)
		}
		if err == nil && t.ReadOnly.Covers(path) && !t.CreateOnly.Covers(path) {
			return fail.Invalidf("%s: %s is read-only, so it cannot be updated", edit.Label, path)
		}
	}
	return nil
}
