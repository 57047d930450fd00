package lastapplied

import (
	"slices"
	"strings"

	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

func inTheClear(r plan.Respelling) record.Respelling {
	stored := record.Respelling{Path: r.Path}
	if r.Sent != nil {
		stored.Sent = r.Sent.Canonical()
	}
	if r.Read != nil {
		stored.Read = r.Read.Canonical()
	}
	return stored
}

func (h History) hashed(r record.Respelling) record.Respelling {
	return record.Respelling{Path: r.Path, Hash: h.Hash(strings.Join([]string{r.Path, r.Sent, r.Read}, "\n"))}
}

// stored gives a difference as the record holds it.
func (h History) stored(r plan.Respelling) record.Respelling {
	if r.Sent.IsSensitive() || r.Read.IsSensitive() {
		return h.hashed(inTheClear(r))
	}
	return inTheClear(r)
}

// find looks for a difference among the record's respellings, doubted ones included.
func (h History) find(r plan.Respelling) (record.Respelling, bool) {
	for _, known := range h.Entry.Respelled {
		if known.Path != r.Path {
			continue
		}
		wanted := inTheClear(r)
		if known.Hash != "" {
			wanted = h.hashed(wanted)
		}
		wanted.Doubted = known.Doubted
		if known == wanted {
			return known, true
		}
	}
	return record.Respelling{}, false
}

// accepted is find for the differences that the record knows to be only AWS's spelling.
func (h History) accepted(r plan.Respelling) (record.Respelling, bool) {
	known, found := h.find(r)
	return known, found && !known.Doubted
}

// respellings sorts what still differs after a write, and returns those to keep.
// A difference is AWS's spelling if it is in a value that was only just written.
// Any other may be drift: it stays a difference until a write fails to move it.
func (h History) respellings(in plan.Input, w Write) ([]record.Respelling, Lesson) {
	var kept []record.Respelling
	var lesson Lesson
	keep := func(r record.Respelling) {
		if !slices.Contains(kept, r) {
			kept = append(kept, r)
		}
	}
	accept := func(r plan.Respelling) {
		keep(h.stored(r))
		lesson.Respelled = append(lesson.Respelled, r)
	}

	written := plan.Compute(in).Changes
	respelled, notApplied := plan.CompareAfterWrite(in, w.Read)
	for _, r := range respelled {
		known, isAccepted := h.accepted(r)
		justWritten := w.Outcome == Succeeded && (in.Live == nil || touches(written, r))
		switch {
		case isAccepted:
			keep(known)
		case justWritten || cannotDrift(in.Type, r):
			accept(r)
		default:
			doubted := h.stored(r)
			doubted.Doubted = true
			keep(doubted)
		}
	}
	for _, r := range notApplied {
		known, found := h.find(r)
		backToDefault := r.Sent == nil && in.Type.IsDefault(pathOf(r.Path), r.Read)
		switch {
		case found && w.Outcome == Unknown:
			keep(known)
		case found:
			accept(r)
		case w.Outcome != Unknown && !backToDefault:
			lesson.NotApplied = append(lesson.NotApplied, r)
		}
	}
	if in.Desired.HasUnknown() || len(in.Ignore) > 0 { // not everything was compared
		for _, known := range h.Entry.Respelled {
			if !known.Doubted {
				keep(known)
			}
		}
	}
	return kept, lesson
}

// touches reports whether any of the changes is to r's value, or to the list that holds it.
func touches(changes []plan.Change, r plan.Respelling) bool {
	p := pathOf(r.Path)
	if i := slices.Index(p, "*"); i >= 0 {
		p = p[:i]
	}
	return slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Path.Overlaps(p) })
}

func cannotDrift(t *schema.Type, r plan.Respelling) bool {
	p := pathOf(r.Path)
	return t.Lacks(schema.Update) || t.CreateOnly.Overlaps(p) || t.ConditionalCreateOnly.Covers(p)
}
