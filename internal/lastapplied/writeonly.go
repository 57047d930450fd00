package lastapplied

import (
	"maps"
	"slices"

	"ccctl/internal/assign"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

// Sent is in.Desired as the record holds it: masked, with a hash of each write-only value.
func (h History) Sent(in plan.Input) record.Sent {
	return h.sent(in, func(document.Path) bool { return true })
}

// SentQuickly is Sent with only the create-only values hashed. Hashes are slow,
// and losing any other only means that a value is sent twice.
func (h History) SentQuickly(in plan.Input) record.Sent {
	return h.sent(in, in.Type.CreateOnly.Covers)
}

func (h History) sent(in plan.Input, hashed func(document.Path) bool) record.Sent {
	hashes := map[string]string{}
	// AWS keeps a create-only value whose line is deleted, so putting it back is no change.
	for pointer, hash := range h.Entry.Sent.Hashes {
		if in.Live != nil && in.Type.CreateOnly.Covers(pathOf(pointer)) {
			hashes[pointer] = hash
		}
	}
	for _, p := range writeOnlyValues(in.Type, in.Desired) {
		value := in.Desired.Find(p)
		switch {
		case isIgnored(in, p):
			hashes[p.Pointer()] = h.Entry.Sent.Hashes[p.Pointer()]
		case hashed(p) && !value.HasUnknown():
			hashes[p.Pointer()] = h.Hash(value.Canonical())
		default:
			hashes[p.Pointer()] = ""
		}
	}
	if len(hashes) == 0 {
		hashes = nil // as it reads from the record, which is then not written for nothing
	}
	return record.Sent{Properties: in.Desired.Masked(), Hashes: hashes}
}

// Guesses maps each of the entry's hashes to the text that it stands for if desired has not changed.
func (h History) Guesses(t *schema.Type, desired *document.Node) map[string]string {
	guesses := map[string]string{}
	for _, p := range writeOnlyValues(t, desired) {
		value := desired.Find(p)
		if hash := h.Entry.Sent.Hashes[p.Pointer()]; hash != "" && !value.HasUnknown() {
			guesses[hash] = value.Canonical()
		}
	}
	return guesses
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

// isIgnored reports whether --ignore holds back any of the value at p, which only an update does.
func isIgnored(in plan.Input, p document.Path) bool {
	if in.Live == nil || len(in.Ignore) == 0 {
		return false
	}
	ignored := map[*document.Node]bool{}
	for _, selector := range in.Ignore {
		for _, n := range assign.Find(in.Type, in.Desired, selector) {
			ignored[n] = true
		}
	}
	found := false
	in.Desired.Walk(func(at document.Path, n *document.Node) bool {
		if !at.Overlaps(p) {
			return false
		}
		found = found || ignored[n]
		return true
	})
	return found
}

// changedWriteOnly lists the write-only values that differ from what AWS was
// last given. In doubt a value is sent again, but forces no replacement.
func (h History) changedWriteOnly(in plan.Input) []document.Path {
	return slices.DeleteFunc(writeOnlyValues(in.Type, in.Desired), func(p document.Path) bool {
		hash, recorded := h.Entry.Sent.Hashes[p.Pointer()]
		if hash == "" {
			return recorded && in.Type.CreateOnly.Covers(p)
		}
		value := in.Desired.Find(p)
		return !value.HasUnknown() && hash == h.Hash(value.Canonical())
	})
}

// droppedWriteOnly lists the write-only values that were sent, could be changed, and are no longer given.
func (h History) droppedWriteOnly(in plan.Input) []document.Path {
	var dropped []document.Path
	for _, pointer := range slices.Sorted(maps.Keys(h.Entry.Sent.Hashes)) {
		p := pathOf(pointer)
		if len(p) == 0 || in.Type.CreateOnly.Covers(p) {
			continue
		}
		if parent := in.Desired.Find(p[:len(p)-1]); parent != nil && in.Desired.Find(p) == nil {
			dropped = append(dropped, p)
		}
	}
	return dropped
}

// neverSent reports whether the resource has had no write-only value at a path, which has * for list items.
func (h History) neverSent(pattern document.Path) bool {
	if h.Entry.Adopted {
		return false // whoever made it may have given one
	}
	for pointer := range h.Entry.Sent.Hashes {
		if (schema.PathSet{pattern}).Overlaps(pathOf(pointer)) {
			return false
		}
	}
	return true
}

// Doubt blanks the hashes of the values that a write may or may not have changed from old.
func Doubt(t *schema.Type, sent, old record.Sent) record.Sent {
	sent.Hashes = maps.Clone(sent.Hashes)
	for pointer, hash := range sent.Hashes {
		if hash != old.Hashes[pointer] && !t.CreateOnly.Covers(pathOf(pointer)) {
			sent.Hashes[pointer] = ""
		}
	}
	return sent
}
