package apply

import (
	"slices"
	"strings"

	"ccctl/internal/diag"
	"ccctl/internal/document"
	"ccctl/internal/plan"
	"ccctl/internal/record"
	"ccctl/internal/schema"
)

func canonical(n *document.Node) string {
	if n == nil {
		return ""
	}
	return n.Canonical()
}

func inTheClear(r plan.Respelling) record.Respelling {
	return record.Respelling{Path: r.Path, Sent: canonical(r.Sent), Read: canonical(r.Read)}
}

func (s *Step) hashed(r record.Respelling) record.Respelling {
	return record.Respelling{Path: r.Path, Hash: s.d.opts.Record.Hash(strings.Join([]string{r.Path, r.Sent, r.Read}, "\n"))}
}

// recorded finds a difference among the record's respellings, doubted ones included.
func (s *Step) recorded(r plan.Respelling) (record.Respelling, bool) {
	plain := inTheClear(r)
	for _, known := range s.entry.Respelled {
		if known.Path == r.Path && (known.Hash == "" && known.Sent == plain.Sent && known.Read == plain.Read || known.Hash != "" && known.Hash == s.hashed(plain).Hash) {
			return known, true
		}
	}
	return record.Respelling{}, false
}

// accept reports whether the record knows a difference to be only AWS's spelling.
func (s *Step) accept(r plan.Respelling) bool {
	known, found := s.recorded(r)
	if found && !known.Doubted {
		s.accepted = append(s.accepted, known)
	}
	return found && !known.Doubted
}

// respellings sorts what still differs after a write, and returns those to keep.
// A difference is AWS's spelling if it is in a value that was only just written.
// Any other may be drift: it stays a difference until a write fails to move it.
func (s *Step) respellings(in plan.Input, how ending) []record.Respelling {
	var kept []record.Respelling
	keep := func(r record.Respelling) {
		if !slices.Contains(kept, r) {
			kept = append(kept, r)
		}
	}
	written := plan.Compute(in).Changes
	respelled, notTaken := plan.CompareAfterWrite(in, s.live)
	for _, r := range respelled {
		if known, found := s.recorded(r); found && !known.Doubted {
			keep(known)
		} else {
			keep(s.newRespelling(r, how == succeeded && (in.Live == nil || touches(written, r)) || cannotDrift(s.Type, r)))
		}
	}
	for _, r := range notTaken {
		switch known, found := s.recorded(r); {
		case found && how == unsure:
			keep(known)
		case found:
			keep(s.newRespelling(r, true))
		case how == unsure:
		case r.Sent != nil:
			s.d.opts.Report.Warnf("%s: %s did not take: it reads as it did before, and stays a difference", s, r.Label)
		case !s.Type.IsDefault(pathOf(r), r.Read):
			s.d.opts.Report.Warnf("%s: the removal of %s did not take: it reads as it did before, and stays a difference\n"+
				"AWS ignores the removal, or this is its default; write the value in the file to settle it", s, r.Label)
		}
	}
	if in.Desired.HasUnknown() || len(in.Ignore) > 0 { // not everything was compared
		for _, known := range s.entry.Respelled {
			if !known.Doubted {
				keep(known)
			}
		}
	}
	return kept
}

func pathOf(r plan.Respelling) document.Path {
	p, _ := document.ParsePointer(r.Path)
	return p
}

// touches reports whether any of the changes is to r's value, or to the list that holds it.
func touches(changes []plan.Change, r plan.Respelling) bool {
	p := pathOf(r)
	if i := slices.Index(p, "*"); i >= 0 {
		p = p[:i]
	}
	return slices.ContainsFunc(changes, func(c plan.Change) bool { return c.Path.Overlaps(p) })
}

func cannotDrift(t *schema.Type, r plan.Respelling) bool {
	p := pathOf(r)
	return t.Lacks(schema.Update) || t.CreateOnly.Overlaps(p) || t.ConditionalCreateOnly.Covers(p)
}

// newRespelling gives a difference as the record holds it, and lists it if it is accepted.
func (s *Step) newRespelling(r plan.Respelling, accepted bool) record.Respelling {
	stored, sent, read := inTheClear(r), shown(r.Sent), shown(r.Read)
	if r.Sent.IsSensitive() || r.Read.IsSensitive() {
		if stored = s.hashed(stored); !s.d.opts.ShowSecrets {
			sent, read = diag.Mask, diag.Mask
		}
	}
	switch stored.Doubted = !accepted; {
	case accepted && r.Sent == nil:
		s.d.opts.Report.Warnf("%s: AWS fills in %s as %s, which the file does not give; from now on that is no difference", s, r.Label, read)
	case accepted:
		s.d.opts.Report.Warnf("%s: AWS gives %s back as %s, not %s; from now on that counts as the same", s, r.Label, read, sent)
	}
	return stored
}

func shown(n *document.Node) string {
	const longest = 120
	if n == nil {
		return "nothing"
	}
	return diag.Shorten(n.JSON(), longest)
}
