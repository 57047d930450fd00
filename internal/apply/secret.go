package apply

import (
	"maps"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/record"
	"ccctl/internal/schema"
	"ccctl/internal/secret"
	"ccctl/internal/template"
)

// maskFindings keeps NoEcho values out of validation's messages, which quote
// them in cut and corrected forms that no search would find.
func maskFindings(findings diag.List, r template.Resolved) {
	for i, f := range findings {
		p, _ := document.ParsePointer(f.Path)
		if n := r.Properties.Find(p); n.IsScalar() && n.IsSensitive() && f.At == n.At && !slices.ContainsFunc(r.Type.Identifier, p.HasPrefix) && !r.Type.WriteOnly.Covers(p) {
			findings[i] = diag.Finding{At: f.At, Path: f.Path, Severity: f.Severity, Message: "the NoEcho value given for " + p.String() + " does not fit the schema"}.
				WithHint("see why with --show-secrets")
		}
	}
}

// markLive marks the sensitive values of the step's last read.
func (s *Step) markLive() {
	sent := []*document.Node{s.resolved.Properties, unmasked(s.entry.Sent.Properties)}
	if s.entry.Pending != nil {
		sent = append(sent, unmasked(s.entry.Pending.Sent.Properties))
	}
	s.live = secret.MarkLive(s.Type, s.live, sent, s.d.desired.secrets())
	s.d.opts.Report.Hide(s.live.Secrets()...)
}

// unmasked copies recorded properties with an Unknown for each mask.
func unmasked(properties *document.Node) *document.Node {
	properties = properties.Clone()
	properties.Walk(func(_ document.Path, n *document.Node) bool {
		if n.Scalar() == diag.Mask {
			*n = document.Node{Kind: document.Unknown, Mark: document.Sensitive}
		}
		return true
	})
	return properties
}

// writeOnlyValues lists the write-only values that get one hash each. A value is
// taken whole, as hashes are slow, unless only part of it is create-only.
func writeOnlyValues(t *schema.Type, properties *document.Node) []document.Path {
	var paths []document.Path
	properties.Walk(func(p document.Path, n *document.Node) bool {
		if !t.WriteOnly.Covers(p) {
			return t.WriteOnly.Below(p)
		}
		if t.CreateOnly.Below(p) && !t.CreateOnly.Covers(p) && len(n.Items)+len(n.Fields) > 0 {
			return true
		}
		if !n.Is(document.Null) {
			paths = append(paths, slices.Clone(p))
		}
		return false
	})
	return paths
}

// sealed is the step's request as the record holds it. Values for which hashed
// says no get an empty hash.
func (s *Step) sealed(hashed func(document.Path) bool) record.Sent {
	sent := record.Sent{Properties: s.request.Masked(), Hashes: map[string]string{}}
	// AWS keeps a create-only value whose line is deleted, so putting it back is no change.
	for pointer, hash := range s.entry.Sent.Hashes {
		if p, _ := document.ParsePointer(pointer); s.live != nil && s.Type.CreateOnly.Covers(p) {
			sent.Hashes[pointer] = hash
		}
	}
	for _, p := range writeOnlyValues(s.Type, s.request) {
		hash, value := "", s.request.Find(p)
		if s.ignored(p) {
			hash = s.entry.Sent.Hashes[p.Pointer()]
		} else if hashed(p) && !value.HasUnknown() {
			hash = s.d.opts.Record.Hash(value.Canonical())
		}
		sent.Hashes[p.Pointer()] = hash
	}
	if len(sent.Hashes) == 0 {
		sent.Hashes = nil // as it reads from the record, which is then not written for nothing
	}
	return sent
}

// ignored reports whether --ignore holds back any of the value at p, which only an update does.
func (s *Step) ignored(p document.Path) bool {
	held := map[*document.Node]bool{}
	for _, selector := range s.d.opts.Ignore {
		for _, n := range assign.Find(s.Type, s.request, selector) {
			held[n] = s.live != nil
		}
	}
	found := false
	s.request.Walk(func(at document.Path, n *document.Node) bool {
		related := at.Overlaps(p)
		found = found || related && held[n]
		return related && len(held) > 0
	})
	return found
}

func everyValue(document.Path) bool { return true }

// droppedWriteOnly lists the write-only values that were sent, could be changed, and are no longer given.
func (s *Step) droppedWriteOnly() []document.Path {
	var dropped []document.Path
	for _, pointer := range slices.Sorted(maps.Keys(s.entry.Sent.Hashes)) {
		p, _ := document.ParsePointer(pointer)
		if s.live != nil && len(p) > 0 && s.request.Find(p) == nil && s.request.Find(p[:len(p)-1]) != nil && !s.Type.CreateOnly.Covers(p) {
			dropped = append(dropped, p)
		}
	}
	return dropped
}

// changedWriteOnly lists the write-only values that differ from
// what AWS was last given. In doubt a value is sent again, but forces no replacement.
func (s *Step) changedWriteOnly() []document.Path {
	if s.entry.Sent.Properties == nil {
		return nil
	}
	var changed []document.Path
	for _, at := range writeOnlyValues(s.Type, s.request) {
		value := s.request.Find(at)
		hash, recorded := s.entry.Sent.Hashes[at.Pointer()]
		if recorded && hash == "" && s.Type.CreateOnly.Covers(at) || hash != "" && !value.HasUnknown() && hash == s.d.opts.Record.Hash(value.Canonical()) {
			continue
		}
		changed = append(changed, at)
	}
	return changed
}
